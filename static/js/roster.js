import { searchKey, showRows } from "./search.js";

const find = document.getElementById("find");
find?.addEventListener("input", () => {
  const wanted = searchKey(find.value);
  showRows(document.getElementById("roster"), document.getElementById("nobody"), (row) =>
    row.dataset.search.includes(wanted),
  );
});
