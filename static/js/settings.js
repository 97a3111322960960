// Shows only the settings that matter for what is chosen. Each field's data-when says when that is.

const form = document.querySelector("main form");

function showWhatMatters() {
  for (const input of form.querySelectorAll("[data-when]")) {
    const matters = Object.entries(JSON.parse(input.dataset.when)).some(([name, values]) => {
      const other = form.elements[name];
      return other && values.includes(other.value) && !other.closest(".field").hidden;
    });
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

form.addEventListener(
  "change",
  (event) => {
    keepKindAndFormatTogether(event);
    keepOneLine(event);
    showWhatMatters();
  },
  { capture: true },
);
showWhatMatters();
