// What makes a control the same one after a redraw: what it is about, and never where it stands.
//
// That is every `data-subject` around it, and its form's address and hidden fields. A hidden field that only
// says how new the screen was is no part of it. Those are the usual names below, or are marked `data-seen`.

const PLUMBING = "[name=csrfmiddlewaretoken], [name=key], [name=next], [name=at]";
const SEEN = "[name=version], [name=revision], [name=last_penalty], [name=open_match], [data-seen]";

export const isTick = (control) => control.matches("[type=radio], [type=checkbox]");

export function hiddenBeside(control) {
  const form = control.form ?? control.closest("form");
  return [...(form?.elements ?? [])].filter((field) => field.type === "hidden" && !field.matches(PLUMBING));
}

function nameOf(control) {
  const fold = control.matches("summary") ? control.parentElement : control;
  if (fold.matches("details")) return fold.id || fold.querySelector("summary")?.textContent;
  const value = isTick(control) || control.matches("button") ? control.value : "";
  return [...["id", "name", "href", "formaction"].map((name) => control.getAttribute(name)), value];
}

function identityOf(control) {
  const subjects = [];
  for (let part = control; (part = part?.closest("[data-subject]")); part = part.parentElement) subjects.push(part.dataset.subject);
  const about = hiddenBeside(control).filter((field) => !field.matches(SEEN)).map(({ name, value }) => [name, value]);
  const place = control.id ? "" : control.parentElement.closest("[id]")?.id;
  return JSON.stringify([control.tagName, nameOf(control), subjects, place, control.form?.getAttribute("action"), about]);
}

// Narrows the search, since a large console has thousands of buttons.
function kindOf(control) {
  if (control.id) return `#${CSS.escape(control.id)}`;
  const place = control.parentElement.closest("[id]");
  return `${place ? `#${CSS.escape(place.id)} ` : ""}${control.tagName}`;
}

const allLike = ({ kind, identity }) => [...document.querySelectorAll(kind)].filter((found) => identityOf(found) === identity);

// Enough to find its successor, on this page or after a reload. Of several alike, only its words tell one apart.
export function markOf(control) {
  const mark = { kind: kindOf(control), identity: identityOf(control) };
  return allLike(mark).length > 1 ? { ...mark, words: wordsAround(control) } : mark;
}

const wordsAround = (control) => (control.closest("li, tr, details, form") ?? control).textContent;

export function successorOf(mark) {
  const found = allLike(mark).filter((control) => mark.words === undefined || wordsAround(control) === mark.words);
  return found.length === 1 ? found[0] : null;
}
