// Lines go out in order, and typing never waits for an answer.

import { setLost } from "./connection.js";

const RETRY_MILLISECONDS = 2000;
const form = document.getElementById("slips");
const answers = document.getElementById("answers");
const waiting = [];

async function answerTo(line) {
  const body = new URLSearchParams(new FormData(form));
  body.set("line", line);
  for (;;) {
    const response = await fetch(location.pathname, { method: "POST", body, headers: { "HX-Request": "true" } }).catch(() => null);
    const text = response && response.status < 502 ? await response.text().catch(() => null) : null;
    setLost("slips", text === null);
    if (text !== null) return new DOMParser().parseFromString(text, "text/html").querySelector("li[data-chosen]");
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  }
}

async function sendWaiting() {
  while (waiting.length) {
    const [line, row] = waiting[0];
    const answer = await answerTo(line);
    form.elements.chosen.value = answer?.dataset.chosen ?? "";
    if (answer) row.replaceWith(answer);
    else Object.assign(row, { className: "notice notice-error", textContent: `${line} – ${form.dataset.signedOut}` });
    waiting.shift();
  }
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const line = form.elements.line.value;
  const row = Object.assign(document.createElement("li"), { className: "notice", textContent: `${line} …` });
  form.elements.line.value = "";
  answers.prepend(row);
  if (waiting.push([line, row]) === 1) sendWaiting();
});

document.getElementById("codes").addEventListener("toggle", () => form.elements.line.focus({ preventScroll: true }));
window.addEventListener("beforeunload", (event) => {
  if (waiting.length) event.preventDefault();
});
