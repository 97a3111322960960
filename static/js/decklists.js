// Keeps a half-written list and a judge's ticks through a reload, and adds up what has been ticked.

const editor = () => document.getElementById("editor");
const fields = () => [...document.querySelectorAll("[data-draft]")];
const isTick = (field) => field.type === "checkbox";
// A draft belongs to the version that it began from, so handing a list in leaves it behind.
const store = () => `deck-draft:${location.pathname}:${editor()?.dataset.version ?? ""}`;

function keep() {
  if (!fields().length) return;
  try {
    sessionStorage[store()] = JSON.stringify(fields().map((field) => [field.id, isTick(field) ? field.checked : field.value]));
  } catch {
    // Past the browser's quota. The page itself still has the text.
  }
}

function restore() {
  for (const [id, value] of JSON.parse(sessionStorage[store()] ?? "[]")) {
    const field = document.getElementById(id);
    if (field) field[isTick(field) ? "checked" : "value"] = value;
  }
}

// A report is about the text that the server sent. It must not seem to pass any other.
function matchReports(isRestored) {
  for (const box of editor()?.querySelectorAll("textarea[data-draft]") ?? []) {
    const [draft, report] = ["draft", "report"].map((part) => document.getElementById(box.id.replace("text", part)));
    const differs = box.value !== box.defaultValue;
    if (isRestored || !differs) draft.hidden = !differs;
    if (!report) continue;
    report.hidden = !draft.hidden;
    report.querySelector(".deck-changed").hidden = !differs;
    report.querySelector(".verdict")?.toggleAttribute("hidden", differs);
  }
}

function addUp() {
  for (const part of document.querySelectorAll(".deck-ticks")) {
    const sum = [...part.querySelectorAll(":checked")].reduce((total, tick) => total + Number(tick.dataset.copies), 0);
    Object.assign(part.querySelector("[data-counted]"), { textContent: `${sum} / `, hidden: false });
  }
}

if (editor()?.matches("[data-posted]")) keep();
else restore();
addUp();
matchReports(true);

document.addEventListener("input", () => {
  keep();
  addUp();
  matchReports(false);
});

document.addEventListener("click", ({ target }) => {
  const box = document.getElementById(target.closest("[data-discards]")?.dataset.discards);
  if (!box) return;
  box.value = box.defaultValue;
  box.dispatchEvent(new Event("input", { bubbles: true }));
  box.focus({ preventScroll: true });
});

// An answer replaces the form, so nothing may be typed in the list while it is on its way.
function holdText({ detail }, isHeld) {
  if (!editor() || detail.requestConfig?.verb !== "post" || detail.requestConfig.elt.type === "search") return;
  for (const field of fields()) field.readOnly = isHeld;
}
document.addEventListener("htmx:beforeSend", (event) => {
  holdText(event, true);
  event.detail.xhr.addEventListener("loadend", () => holdText(event, false));
});
document.addEventListener("htmx:afterSettle", keep);
