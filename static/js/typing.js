// A page that must reload does so without disturbing what is being typed.

const PAUSE_MILLISECONDS = 1200;
const STORE = `typed:${location.pathname}`;
// A table number means another match after a reload, so it is not kept.
const KEPT = "input[id]:is([type=search], [type=text])";

let typedAt = -Infinity;
let isComposing = false;
let isDue = false;
document.addEventListener("input", () => (typedAt = performance.now()));
document.addEventListener("compositionstart", () => (isComposing = true));
document.addEventListener("compositionend", () => (isComposing = false));

let isLeaving = false;
window.addEventListener("beforeunload", () => (isLeaving = true));
window.addEventListener("pageshow", () => (isLeaving = false));

function reloadOnceIdle() {
  // The next page may have no place for a long text, so that holds the reload back until it is sent.
  const hasDraft = [...document.querySelectorAll("textarea")].some((area) => area.value.trim() !== area.defaultValue.trim());
  document.getElementById("outdated").hidden = !hasDraft;
  if (hasDraft || isComposing || isLeaving || performance.now() - typedAt < PAUSE_MILLISECONDS) {
    setTimeout(reloadOnceIdle, 300);
    return;
  }
  const fields = [...document.querySelectorAll(KEPT)].filter((field) => field.value);
  const focus = document.activeElement?.matches("input") ? document.activeElement.id : "";
  sessionStorage[STORE] = JSON.stringify({ values: fields.map((field) => [field.id, field.value]), focus });
  location.reload();
}

export function reloadGently() {
  if (!isDue) reloadOnceIdle();
  isDue = true;
}

document.addEventListener("htmx:beforeOnLoad", (event) => {
  if (event.detail.xhr.getResponseHeader("HX-Refresh") !== "true") return;
  event.preventDefault();
  reloadGently();
});

const kept = JSON.parse(sessionStorage[STORE] ?? "null");
sessionStorage.removeItem(STORE);
window.addEventListener("load", () => {
  for (const [id, value] of kept?.values ?? []) {
    const field = document.getElementById(id);
    if (!field) continue;
    field.value = value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  if (kept?.focus) document.getElementById(kept.focus)?.focus({ preventScroll: true });
});
