import { searchKey, showRows } from "./search.js";
import { follow, replaceFrom } from "./paging.js";

const find = document.getElementById("find");

function narrow() {
  if (!find) return;
  const [wanted, roster] = [searchKey(find.value), document.getElementById("roster")];
  if (roster) showRows(roster, document.getElementById("nobody"), (row) => row.dataset.search.includes(wanted));
}

// A player who has been chosen stays in view while the other is looked for.
function showFound(page) {
  const chosen = [...document.querySelectorAll("#roster > li")].filter((row) => row.querySelector(":checked"));
  for (const row of chosen) page.getElementById(row.id)?.remove();
  replaceFrom(page, ...find.form.dataset.replaces.split(" "));
  document.getElementById("roster").prepend(...chosen);
}

if (find?.form?.id === "finding") {
  follow(find.form, showFound);
} else {
  find?.addEventListener("input", narrow);
  document.addEventListener("htmx:afterSwap", narrow);
}
