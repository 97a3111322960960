// The desk's search is ready for the next person, and an entry list's preview follows its choices.

const find = document.querySelector("[data-focus]");
if (find && matchMedia("(pointer: fine)").matches) {
  find.focus({ preventScroll: true });
  find.select();
}

for (const form of document.querySelectorAll("[data-applies-itself]")) {
  form.addEventListener("change", () => form.requestSubmit());
}

for (const input of document.querySelectorAll("[data-most-bytes]")) {
  input.addEventListener("change", () => {
    input.setCustomValidity(input.files[0]?.size > Number(input.dataset.mostBytes) ? input.dataset.tooLarge : "");
    input.reportValidity();
  });
}
