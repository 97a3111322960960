// Shows how far a slow request has got. Mark its form, button or link `data-long`, and its view `shows_progress`.

import { expectToLeave } from "./navigation.js";

const SLOW_MILLISECONDS = 700;
const ASK_MILLISECONDS = 400;
const MOST_UNANSWERED = 50;
const panel = document.getElementById("working");
const [text, bar] = [document.getElementById("working-text"), panel.querySelector("progress")];
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
let followed = null;

function stop() {
  followed = null;
  panel.hidden = true;
}

function show(words, share) {
  if (text.textContent !== words) text.textContent = words;
  bar.value = share;
  panel.hidden = false;
}

async function follow(address, staysOnPage) {
  const bytes = [...crypto.getRandomValues(new Uint8Array(16))];
  const key = (followed = bytes.map((byte) => byte.toString(16).padStart(2, "0")).join(""));
  const path = new URL(address, location.href).pathname;
  // A cookie, since a field would make a second tap another request. One path, so that it replaces the last.
  document.cookie = `work=${key}; path=/; max-age=5; samesite=strict`;
  await pause(SLOW_MILLISECONDS);
  if (followed === key && !staysOnPage) show(text.dataset.waiting, 0);
  for (let unanswered = 0; followed === key; await pause(ASK_MILLISECONDS)) {
    const reading = await fetch(path, { headers: { "X-Work": key }, cache: "no-store" })
      .then((answer) => answer.json())
      .catch(() => ({}));
    if (followed !== key) return;
    if (reading.text) expectToLeave(); // a reload would cancel it
    if (reading.ended && !staysOnPage) return show(text.dataset.waiting, 1); // the next page is on its way
    if (reading.ended || (staysOnPage && !reading.text && ++unanswered > MOST_UNANSWERED)) return stop();
    show(reading.text ?? text.dataset.waiting, reading.share ?? 0);
  }
}

window.addEventListener("submit", ({ target: form, submitter, defaultPrevented }) => {
  const marked = [submitter, form].find((element) => element?.matches("[data-long]"));
  if (defaultPrevented || !marked) return;
  const address = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? "";
  follow(address, marked.matches("[data-download]"));
});
window.addEventListener("click", ({ target, defaultPrevented }) => {
  const link = target.closest("a[data-long]");
  if (link && !defaultPrevented) follow(link.href, true);
});
window.addEventListener("pagehide", stop);
window.addEventListener("keydown", ({ key }) => key === "Escape" && stop()); // which also stops the loading
