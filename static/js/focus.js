// When an update replaces what has the keyboard's focus, its successor takes the focus.

const CONTROLS = "a[href], button, input:not([type=hidden]), select, textarea, summary, [tabindex='0']";
const identity = (control) =>
  [control.tagName, ...["id", "href", "formaction", "name", "value"].map((name) => control.getAttribute(name)), control.form?.getAttribute("action"), control.matches("summary") && control.textContent].join();

let held = null;

document.addEventListener("focusin", ({ target }) => {
  const places = [];
  for (let place = target.parentElement; place; place = place.parentElement) if (place.id) places.push(place.id);
  held = target.matches(":focus-visible") ? { target, places } : null;
});
document.addEventListener("pointerdown", () => (held = null));

function restore() {
  if (!held || held.target.isConnected || document.activeElement !== document.body) return;
  const { target, places } = held;
  held = null;
  const place = places.map((id) => document.getElementById(id)).find((found) => found?.getClientRects().length);
  if (!place) return;
  const twins = [...place.querySelectorAll(CONTROLS)].filter((control) => identity(control) === identity(target));
  // Never another button, nor one of several alike: a key on its way would press the wrong thing.
  if (twins.length === 1) twins[0].focus({ preventScroll: true });
  if (document.activeElement !== document.body) return;
  if (!place.hasAttribute("tabindex")) place.tabIndex = -1;
  place.focus({ preventScroll: true });
}

new MutationObserver(restore).observe(document.body, { childList: true, subtree: true });
