// Sends the change as soon as enough players are chosen.

const form = document.getElementById("arrange");
const chosen = () => form.querySelectorAll("[name=chosen]:checked");

form.addEventListener("change", ({ target }) => {
  if (target.name !== "chosen" && target.name !== "mode") return;
  if (chosen().length === (form.elements.mode.value === "bye" ? 1 : 2)) form.requestSubmit();
});
window.addEventListener("pageshow", () => chosen().forEach((box) => (box.checked = false)));
// Enter would press the first table's Lock button.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input:not([form=finding])")) event.preventDefault();
});
