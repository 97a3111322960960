// On a narrow screen a bracket scrolls sideways. It opens where the action is, and stays where it is put.

const brackets = () => [...document.querySelectorAll(".bracket")];

for (const bracket of brackets()) {
  const box = [...bracket.querySelectorAll(".b-box.is-marked")].at(-1) ?? bracket.querySelector(".b-table")?.parentNode;
  if (!box) continue;
  const { left, width } = box.getBoundingClientRect();
  bracket.scrollLeft = left - bracket.getBoundingClientRect().left - (bracket.clientWidth - width) / 2;
}

let offsets = [];
document.addEventListener("htmx:beforeSwap", () => (offsets = brackets().map((bracket) => bracket.scrollLeft)));
document.addEventListener("htmx:afterSwap", () => brackets().forEach((bracket, i) => (bracket.scrollLeft = offsets[i] ?? 0)));
