// What a person has chosen, typed or unfolded outlives a redraw, whatever made it. See control-identity.js for where it goes.

import { hiddenBeside, isTick, markOf, successorOf } from "./control-identity.js";

const FIELDS = ":is(input:not([type=hidden]), select, textarea):is([id], [name])";
const STORE = `choices:${location.pathname}`;
const notes = new Map(); // by control: its mark, whether a person set it, and the hidden fields that they saw
const newer = new WeakMap(); // by hidden field: the server's value, while it holds the one that was seen
const witnessed = new WeakSet(); // hidden fields that were there at a choice: only a script changes those
let isRestoring = false;

const isFold = (control) => control.matches("details");

function stateOf(control) {
  if (isFold(control)) return control.open;
  if (control.matches("select")) return [...control.selectedOptions].map((option) => option.value);
  if (control.type === "file") return control.files;
  return isTick(control) ? control.checked : control.value;
}

function isChanged(field) {
  if (!field.matches("select")) return isTick(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
  const first = field.multiple || field.querySelector("[selected]") ? null : field.querySelector("option:enabled");
  return [...field.options].some((option) => option.selected !== (option.defaultSelected || option === first));
}

export const isBeingFilled = (part) => [...part.querySelectorAll("input:not([type=hidden]), select, textarea")].some(isChanged);

function isKept(control, { isSet }) {
  if (isFold(control)) return true;
  return (isSet || isChanged(control)) && (control.type !== "radio" || control.checked);
}

// A list of hidden fields under one name is what the form is about, and is never carried over.
function singlesBeside(control) {
  const hidden = isFold(control) ? [] : hiddenBeside(control);
  return hidden.filter((field) => control.form.elements.namedItem(field.name) === field);
}

const seenBeside = (control) => Object.fromEntries(singlesBeside(control).map(({ name, value }) => [name, value]));

function note(control, isSet) {
  const known = notes.get(control);
  for (const field of singlesBeside(control)) witnessed.add(field);
  notes.set(control, { mark: known?.mark ?? markOf(control), isSet: isSet || known?.isSet, seen: seenBeside(control) });
}

// The server judges a choice by the screen that it was made on, and so can still refuse it as stale.
function holdSeen(control, { seen }) {
  for (const field of singlesBeside(control)) {
    if (!(field.name in seen) || field.value === seen[field.name] || witnessed.has(field) || newer.has(field)) continue;
    newer.set(field, field.value);
    field.value = seen[field.name];
  }
}

// Once it is sent or cleared, the next try is made on the screen as it is.
function release(form) {
  for (const field of form.elements) {
    if (newer.has(field)) field.value = newer.get(field);
    newer.delete(field);
  }
  for (const [control, known] of notes) if (control.form === form) known.seen = {};
}

function set(control, state) {
  if (isFold(control)) control.open = state;
  else if (control.type === "file") control.files = state;
  else if (isTick(control)) control.checked = state;
  else if (!control.matches("select")) control.value = state;
  else {
    for (const option of control.options) option.selected = state.includes(option.value);
    // The chosen option is gone. Another must not be sent in its place.
    if (!control.multiple && !state.includes(control.value)) Object.assign(control, { selectedIndex: -1, required: true });
  }
}

// In the page's order, as a person would: a script may answer one choice by changing a later one.
function restore(kept) {
  const found = kept.map((known) => [successorOf(known.mark), known]).filter(([control]) => control);
  found.sort(([a], [b]) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  isRestoring = true;
  for (const [control, known] of found) holdSeen(control, known);
  for (const [control, { state, ...known }] of found) {
    notes.set(control, known);
    if (JSON.stringify(stateOf(control)) === JSON.stringify(state)) continue;
    set(control, state);
    if (!isFold(control)) control.dispatchEvent(new Event("input", { bubbles: true }));
  }
  isRestoring = false;
}

const keptOf = (controls) =>
  controls.filter((control) => isKept(control, notes.get(control))).map((control) => ({ ...notes.get(control), state: stateOf(control) }));

function noteOpenFolds() {
  for (const fold of document.querySelectorAll("details[open]")) if (!notes.has(fold)) note(fold);
}

export function afterRedraw() {
  const gone = [...notes.keys()].filter((control) => !control.isConnected);
  const kept = keptOf(gone);
  for (const control of gone) notes.delete(control);
  restore(kept);
  for (const [control, known] of notes) if (!isFold(control) && isChanged(control)) holdSeen(control, known);
  noteOpenFolds();
}

export function keepForReload() {
  const controls = [...notes.keys()].filter((control) => control.isConnected && !control.matches("[type=password], [type=file]"));
  sessionStorage[STORE] = JSON.stringify(keptOf(controls));
}

export const isByPerson = () => !isRestoring;

// On the window, so after the scripts that answer a choice by making another in the same form.
window.addEventListener("input", ({ target }) => {
  if (!target.matches(FIELDS) || !target.isConnected) return;
  if (!isRestoring) note(target, true);
  for (const field of target.form?.querySelectorAll(FIELDS) ?? []) if (!notes.has(field) && isChanged(field)) note(field);
});
document.addEventListener("click", ({ target }) => {
  const fold = target.closest("summary")?.parentElement;
  if (fold?.isConnected) note(fold);
});
document.addEventListener("toggle", ({ target }) => isFold(target) && target.isConnected && note(target), { capture: true });
document.addEventListener("submit", ({ target: form }) => setTimeout(release, 0, form));

function forget(part) {
  for (const control of notes.keys()) if (!isFold(control) && part.contains(control)) notes.delete(control);
}

document.addEventListener("reset", ({ target: form }) => {
  release(form);
  forget(form);
});
// The answer to a form that was sent is no redraw: it says what the form now holds.
document.addEventListener("htmx:beforeSwap", ({ detail: { target, requestConfig, shouldSwap } }) => {
  if (shouldSwap && requestConfig.verb === "post" && target.contains(requestConfig.elt)) forget(target);
});

const beforeReload = JSON.parse(sessionStorage[STORE] ?? "[]");
sessionStorage.removeItem(STORE);
export const afterReload = () => restore(beforeReload.filter(({ mark }) => !notes.get(successorOf(mark))?.isSet));
noteOpenFolds();
