// Suggests a level as the judge taps. The levels themselves come from the server, in the form.

const nameOf = (radio) => radio?.labels[0].querySelector("[data-name]").textContent;

function suggest(form) {
  const infraction = form.querySelector("[name=infraction]:checked");
  if (!infraction) return;
  const byMinute = JSON.parse(form.dataset.levelsByMinute);
  const minutes = Math.min(Math.max(0, Math.ceil(form.elements.minutes_late.value || 0)), byMinute.length - 1);
  const usual = "late" in infraction.dataset ? byMinute[minutes] : Number(infraction.dataset.level);
  const chosen = form.querySelector("[name=players]:checked");
  const people = chosen?.dataset.repeats ? [chosen] : [...form.querySelectorAll("[data-repeats]")];
  const dueTo = (person) => Math.max(usual, JSON.parse(person.dataset.repeats)[infraction.value] ?? 0);
  const level = Math.max(usual, ...people.map(dueTo));
  const levels = [...form.querySelectorAll('[name=level]:not([value=""])')];
  const radioFor = (due) => levels.find((found) => found.value >= due); // a spectator has only some of them
  // A repeat is judged for each player alone, so two at once may be due different levels.
  const each = form.querySelector("[data-each]");
  const differ = Boolean(chosen) && new Set(people.map(dueTo)).size > 1;
  if (each) {
    const told = people.map((person) => `${person.labels[0].textContent}: ${nameOf(radioFor(dueTo(person)))}`);
    each.querySelector("[data-name]").textContent = told.join(" / ");
    each.hidden = !differ;
  }
  const suggested = differ ? each.control : radioFor(level);
  for (const found of levels) found.labels[0].querySelector("[data-suggested]").hidden = found !== suggested;
  form.querySelector("[data-repeat]").hidden = level === usual;
  suggested.checked = true;
}

function nameTheLevel(form) {
  const name = nameOf(form.querySelector("[name=level]:checked"));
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
