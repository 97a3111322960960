// On the player's page: sends a report that was still waiting when the counter was left.

import { openOutbox } from "./counter-storage.js";

const outbox = openOutbox(document.getElementById("counter").dataset.owner, "report/", ({ message }) => {
  if (!message) return; // the player's status shows a self-report that has arrived
  const toast = document.getElementById("not-saved").content.firstElementChild.cloneNode(true);
  toast.querySelector("p").textContent = message;
  document.getElementById("toasts").append(toast);
});

// What the player says here is newer, and the counter's report must not overwrite it.
document.addEventListener("submit", ({ target: form }) => {
  const isSameMatch = form.elements.match?.value === String(outbox.latest()?.fields?.match);
  if (isSameMatch && form.getAttribute("action") === "report/") outbox.forget();
});
