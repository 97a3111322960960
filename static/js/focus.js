// When a redraw replaces what has the focus, its successor takes the focus, and the caret.

import { markOf, successorOf } from "./control-identity.js";

const STORE = `focus:${location.pathname}`;
let held = null;

// A tapped button keeps no focus, which would only draw a ring around it.
const isWorthKeeping = (target) => target.matches(":focus-visible, input, select, textarea");
const caretOf = (field) => (typeof field.selectionStart === "number" ? [field.selectionStart, field.selectionEnd, field.selectionDirection] : null);

document.addEventListener("focusin", ({ target }) => {
  const places = [];
  for (let place = target.parentElement; place; place = place.parentElement) if (place.id) places.push(place.id);
  held = target.isConnected && isWorthKeeping(target) ? { target, places, mark: markOf(target) } : null;
});
document.addEventListener("pointerdown", ({ target }) => {
  if (target !== held?.target) held = null;
});

// Never another button, nor that of another row: a key on its way would press the wrong thing.
function focusOn({ mark, caret }) {
  const successor = successorOf(mark);
  successor?.focus({ preventScroll: true });
  if (successor && caret) successor.setSelectionRange(...caret);
}

export function afterRedraw() {
  if (!held || held.target.isConnected || document.activeElement !== document.body) return;
  const { target, places, mark } = held;
  held = null;
  focusOn({ mark, caret: caretOf(target) });
  if (document.activeElement !== document.body) return;
  const place = places.map((id) => document.getElementById(id)).find((found) => found?.getClientRects().length);
  if (!place) return;
  if (!place.hasAttribute("tabindex")) place.tabIndex = -1;
  place.focus({ preventScroll: true });
}

// Only a field's: after a reload the same button may do another thing.
export function keepForReload() {
  const field = document.activeElement;
  if (field?.matches("input, select, textarea")) sessionStorage[STORE] = JSON.stringify({ mark: markOf(field), caret: caretOf(field) });
}

const beforeReload = JSON.parse(sessionStorage[STORE] ?? "null");
sessionStorage.removeItem(STORE);
export const afterReload = () => beforeReload && focusOn(beforeReload);
