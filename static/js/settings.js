// Shows only the settings that matter for what is chosen. A field needs one condition of its data-when, and all of its data-only-when.

const form = document.querySelector("main [name=name]").form; // a prompt to announce changes may come before it

function holds([name, values]) {
  const other = form.elements[name];
  if (!other) return false;
  const isShown = !other.closest(".field").hidden;
  if (other.type === "checkbox") return values.includes(isShown && other.checked);
  return isShown && values.includes(other.value);
}

function showWhatMatters() {
  // A field that hides can hide one before it, so a second pass follows.
  const inputs = [...form.querySelectorAll("[data-when], [data-only-when]")];
  for (const input of [...inputs, ...inputs]) {
    const [some, every] = [input.dataset.when, input.dataset.onlyWhen].map((text) => Object.entries(JSON.parse(text ?? "{}")));
    const matters = (!some.length || some.some(holds)) && every.every(holds);
    input.closest(".field").hidden = !matters && input.ariaInvalid !== "true";
  }
  for (const section of form.querySelectorAll("section")) {
    section.hidden = !section.querySelector(".field:not([hidden])");
  }
}

// A format belongs to certain kinds of event, so each of the two choices leads the other.
function keepKindAndFormatTogether({ target }) {
  const { kind, format } = form.elements;
  if (!format) return; // a new event has a preset instead
  const kindsOf = JSON.parse(format.dataset.kinds);
  if (kindsOf[format.value].includes(kind.value)) return;
  if (target === kind) format.value = Object.keys(kindsOf).find((key) => kindsOf[key].includes(kind.value));
  else kind.value = kindsOf[format.value][0];
}

// A cut goes to a number or at a points line, so typing one clears the other.
function keepOneLine({ target }) {
  const other = { cut_size: "cut_points", cut_points: "cut_size" }[target.name];
  if (other && target.value) form.elements[other].value = "";
}

// The bye follows the win until a number of its own is typed.
function keepByeWithWin({ target }) {
  const { win_points: win, bye_points: bye, bye_follows_win: follows } = form.elements;
  if (!follows) return;
  if (target === bye) follows.checked = false;
  else if (follows.checked && (target === win || target === follows)) bye.value = win.value;
}

form.addEventListener("input", keepByeWithWin);
form.addEventListener(
  "change",
  (event) => {
    keepKindAndFormatTogether(event);
    keepOneLine(event);
    keepByeWithWin(event);
    showWhatMatters();
  },
  { capture: true },
);
showWhatMatters();
