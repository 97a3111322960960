// Suggests a level as the judge taps. The levels themselves come from the server, in the form.

function suggest(form) {
  const infraction = form.querySelector("[name=infraction]:checked");
  if (!infraction) return;
  const byMinute = JSON.parse(form.dataset.levelsByMinute);
  const minutes = Math.min(Math.max(0, Math.ceil(form.elements.minutes_late.value || 0)), byMinute.length - 1);
  const usual = "late" in infraction.dataset ? byMinute[minutes] : Number(infraction.dataset.level);
  const chosen = form.querySelector("[name=players]:checked");
  const people = chosen?.dataset.repeats ? [chosen] : [...form.querySelectorAll("[data-repeats]")];
  const level = Math.max(usual, ...people.map((person) => JSON.parse(person.dataset.repeats)[infraction.value] ?? 0));
  const levels = [...form.querySelectorAll("[name=level]")];
  const suggested = levels.find((found) => found.value >= level); // a spectator has only some of them
  for (const found of levels) found.labels[0].querySelector("[data-suggested]").hidden = found !== suggested;
  form.querySelector("[data-repeat]").hidden = level === usual;
  suggested.checked = true;
}

function nameTheLevel(form) {
  const name = form.querySelector("[name=level]:checked")?.labels[0].querySelector("[data-name]").textContent;
  form.querySelector("[data-chosen]").textContent = name ? `: ${name}` : "";
}

document.addEventListener("input", ({ target }) => {
  if (!target.form?.matches(".penalty-form")) return;
  if (["players", "infraction", "minutes_late"].includes(target.name)) suggest(target.form);
  nameTheLevel(target.form);
  const next = { players: ".after-person", infraction: ".after-infraction" }[target.name];
  if (next && !target.matches(":focus-visible")) target.form.querySelector(next).scrollIntoView({ block: "nearest" });
});

for (const form of document.querySelectorAll(".penalty-form")) {
  suggest(form);
  nameTheLevel(form);
}
