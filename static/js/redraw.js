// A page that redraws or reloads itself does not disturb the person at it.

import * as choices from "./choices.js";
import * as focus from "./focus.js";
import { isLeaving } from "./navigation.js";

const PAUSE_MILLISECONDS = 1200;
const LOOK_MILLISECONDS = 300;
const RELOAD_AGAIN_MILLISECONDS = 30000;
const ABANDONED_MILLISECONDS = 20000; // a tablet that was put down with a list open must still show calls

// This runs before the browser paints, or takes another tap.
new MutationObserver((changes) => {
  if (!changes.some(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes].some((node) => node instanceof Element))) return;
  choices.afterRedraw();
  focus.afterRedraw();
}).observe(document.body, { childList: true, subtree: true });
window.addEventListener("load", () => {
  choices.afterReload();
  focus.afterReload();
});

// A select's open list, and a word that an input method is still converting, would be lost with their element.
const knowsOpenLists = CSS.supports("selector(:open)");
let [typedAt, touchedAt] = [-Infinity, -Infinity];
let unfinished = null;
document.addEventListener("compositionstart", ({ target }) => (unfinished = target));
document.addEventListener("pointerdown", ({ target }) => !knowsOpenLists && (unfinished = target.closest("select")));
for (const name of ["compositionend", "change", "focusout"]) document.addEventListener(name, () => (unfinished = null));
for (const name of ["pointerdown", "keydown"]) document.addEventListener(name, () => (touchedAt = performance.now()));
document.addEventListener("input", () => choices.isByPerson() && (typedAt = touchedAt = performance.now()));

export function isInUse(part) {
  if (performance.now() - touchedAt > ABANDONED_MILLISECONDS) return false;
  return part.contains(unfinished) || (knowsOpenLists && part.querySelector("select:open") !== null);
}

// Only the newest redraw of a part waits.
const waiting = new WeakMap();

export function onceFree(part, redraw) {
  clearTimeout(waiting.get(part));
  if (isInUse(part)) waiting.set(part, setTimeout(onceFree, LOOK_MILLISECONDS, part, redraw));
  else redraw();
}

let isDue = false;

function reloadOnceIdle() {
  // The next page may have no place for a long text, and a chosen file cannot be kept. So those hold it back.
  const hasDraft = [...document.querySelectorAll("textarea, [type=file]")].some((field) => field.value.trim() !== field.defaultValue.trim());
  document.getElementById("outdated").hidden = !hasDraft;
  if (hasDraft || isInUse(document.body) || isLeaving() || performance.now() - typedAt < PAUSE_MILLISECONDS) {
    setTimeout(reloadOnceIdle, LOOK_MILLISECONDS);
    return;
  }
  window.addEventListener("pagehide", keepAll); // typing can go on until the new page comes
  location.reload();
  setTimeout(reloadOnceIdle, RELOAD_AGAIN_MILLISECONDS); // if the page is still here, the reload was stopped
}

function keepAll() {
  choices.keepForReload();
  focus.keepForReload();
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
