// What every page does: toasts, the lost connection, and the browser's own date and time zone.

const SUCCESS_MILLISECONDS = 4000;
const toasts = document.getElementById("toasts");
const offline = document.getElementById("offline");

function tidyToasts() {
  const successes = [...toasts.querySelectorAll(".toast-success")];
  successes.slice(0, -1).forEach((toast) => toast.remove());
  const newest = successes.at(-1);
  if (newest) setTimeout(() => newest.remove(), SUCCESS_MILLISECONDS);
}

const forgetNotSaved = (path) => toasts.querySelector(`[data-not-saved="${path}"]`)?.remove();

function reportNotSaved(path) {
  forgetNotSaved(path);
  const toast = document.getElementById("not-saved").content.firstElementChild.cloneNode(true);
  toast.dataset.notSaved = path;
  toasts.append(toast);
}

tidyToasts();
new MutationObserver(tidyToasts).observe(toasts, { childList: true });
toasts.addEventListener("click", (event) => event.target.closest("[data-dismiss]")?.parentElement.remove());

// A refusal that carries parts of the page shows them; any other failure is no answer at all.
const hasParts = (xhr) => xhr.responseText.includes("hx-swap-oob");

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status >= 400 && hasParts(detail.xhr)) detail.shouldSwap = true;
});

// Listening on the request itself: its element may have left the page before the answer comes.
document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  const isWrite = requestConfig.verb !== "get" && !("onlyReads" in requestConfig.elt.dataset);
  const fail = (unreachable) => {
    offline.hidden = !unreachable;
    if (isWrite) reportNotSaved(requestConfig.path);
  };
  xhr.addEventListener("error", () => fail(true));
  xhr.addEventListener("timeout", () => fail(true));
  xhr.addEventListener("load", () => {
    offline.hidden = true;
    if (isWrite && xhr.status < 400) forgetNotSaved(requestConfig.path);
    if (xhr.status >= 400 && !hasParts(xhr)) fail(xhr.status >= 500);
  });
});

// The second half of a double tap must not press whatever has taken the first button's place.
const SETTLE_MILLISECONDS = 700;
const main = document.getElementById("main");

function settleSince(since, element = main, milliseconds = SETTLE_MILLISECONDS) {
  const left = since + milliseconds - Date.now();
  if (!(left > 0 && left <= milliseconds)) return;
  element.classList.add("settling");
  setTimeout(() => element.classList.remove("settling"), left);
}

// What has only just started cannot have finished, so it waits out a slow double tap too.
const JUST_STARTED_MILLISECONDS = 2000;
const firstSeen = new Map();

function settleWhatJustStarted(since) {
  for (const element of document.querySelectorAll("[data-just-started]")) {
    if (!firstSeen.has(element.id)) firstSeen.set(element.id, since);
    settleSince(firstSeen.get(element.id), element, JUST_STARTED_MILLISECONDS);
  }
}

settleSince(Number(sessionStorage.tappedAt));
settleWhatJustStarted(Number(sessionStorage.tappedAt));
document.addEventListener("htmx:afterSettle", () => settleWhatJustStarted(Date.now()));
document.addEventListener("rearranged", () => settleSince(Number(sessionStorage.tappedAt)));
main.addEventListener("click", (event) => {
  const button = event.target.closest("button, a.button");
  if (!button || event.detail === 0) return; // a key press is no tap
  sessionStorage.tappedAt = Date.now();
  if (button.closest("[data-rearranges]")) settleSince(Date.now());
});

// A hidden tab asks for nothing, and catches up the moment that it is shown.
document.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden && event.detail.requestConfig.verb === "get") event.preventDefault();
});
const wake = () => document.body.dispatchEvent(new Event("wake"));
document.addEventListener("visibilitychange", wake);
window.addEventListener("online", wake);

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.matches("textarea")) {
    event.target.form.requestSubmit();
  }
});

const zone = document.querySelector("[data-local-zone]");
const localZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zone && [...zone.options].some((option) => option.value === localZone)) zone.value = localZone;

const date = document.querySelector("[data-local-date]");
if (date) date.value = new Date(Date.now() - new Date().getTimezoneOffset() * 60000).toISOString().slice(0, 10);

document.querySelector("[aria-invalid=true]")?.focus();
