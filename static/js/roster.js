import { searchKey, showRows } from "./search.js";

const find = document.getElementById("find");

function narrow() {
  if (!find) return;
  const [wanted, roster] = [searchKey(find.value), document.getElementById("roster")];
  if (roster) showRows(roster, document.getElementById("nobody"), (row) => row.dataset.search.includes(wanted));
}

find?.addEventListener("input", narrow);
document.addEventListener("htmx:afterSwap", narrow);
