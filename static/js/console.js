// Narrows a round's tables, and enters a result by table number and key.

import { searchKey, showRows } from "./search.js";

const [tables, find, onlyOpen, number, message] = ["tables", "find", "only-open", "table-number", "key-message"].map(
  (id) => document.getElementById(id),
);
let buttonToConfirm = null;
// Fixed when the box is ticked: a row that vanished on its result would slide the next under the finger.
let openWhenTicked = new Set();

const typedNumber = () => number?.value.normalize("NFKC").replace(/\D/g, "").replace(/^0+/, "") ?? "";

function narrow() {
  const [table, name] = [typedNumber(), searchKey(find.value)];
  showRows(document.getElementById("tables"), document.getElementById("no-tables"), (row) =>
    table
      ? row.dataset.table === table
      : row.dataset.search.includes(name) && (!onlyOpen?.checked || openWhenTicked.has(row.id)),
  );
}

function resetNumber(value) {
  number.value = value;
  buttonToConfirm = null;
  message.textContent = "";
  narrow();
}

function enterByKey(event) {
  // The key's position serves where a kana layout gives no Latin letter.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  if (event.key === "Escape") resetNumber("");
  const isOffered = "ABD".includes(letter) || tables.querySelector(`[data-key="${CSS.escape(letter)}"]`);
  if (letter.length !== 1 || !isOffered || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (event.repeat || !typedNumber()) return;

  const row = tables.querySelector(`[data-table="${typedNumber()}"]`);
  const withKey = (key) => row?.querySelector(`[data-key="${key}"]`);
  const button = (event.shiftKey && withKey(`Shift+${letter}`)) || withKey(letter);
  if (!button) {
    message.textContent = number.dataset.unknown;
  } else if (row.classList.contains("is-open") || button.ariaPressed === "true" || buttonToConfirm === button.id) {
    button.click();
    resetNumber("");
  } else {
    // A mistyped number must not silently overwrite another table's result.
    buttonToConfirm = button.id;
    message.textContent = number.dataset.again;
  }
}

if (tables && find) {
  find.addEventListener("input", narrow);
  onlyOpen?.addEventListener("change", () => {
    openWhenTicked = new Set([...tables.querySelectorAll(".is-open")].map((row) => row.id));
    narrow();
  });
  document.addEventListener("htmx:afterSettle", () => {
    if (typedNumber() || find.value || onlyOpen?.checked) narrow();
  });
}

if (number) {
  number.addEventListener("input", () => resetNumber(typedNumber()));
  number.addEventListener("keydown", enterByKey);
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !/^[\d/]$/.test(event.key)) return;
    if (event.key === "/") event.preventDefault();
    number.focus();
  });
}

// The step above the tables can change its height, and so move another button under the finger.
if (tables) {
  let top = tables.offsetTop;
  document.addEventListener("htmx:afterSettle", () => {
    if (tables.offsetTop !== top) document.dispatchEvent(new Event("rearranged"));
    top = tables.offsetTop;
  });
}

// Answers can arrive out of order. An older one must not put an old result back on the screen.
document.addEventListener("htmx:oobBeforeSwap", ({ detail }) => {
  const incoming = detail.fragment.querySelector?.("[data-revision]") ?? detail.fragment;
  if (Number(incoming.dataset?.revision) < Number(detail.target.dataset.revision)) detail.shouldSwap = false;
});
