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

function reportNotSaved() {
  toasts.querySelector("[data-not-saved]")?.remove();
  const toast = document.getElementById("not-saved").content.firstElementChild.cloneNode(true);
  toast.dataset.notSaved = "";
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
  const fail = (unreachable) => {
    offline.hidden = !unreachable;
    if (requestConfig.verb !== "get") reportNotSaved();
  };
  xhr.addEventListener("error", () => fail(true));
  xhr.addEventListener("timeout", () => fail(true));
  xhr.addEventListener("load", () => {
    offline.hidden = true;
    if (xhr.status >= 400 && !hasParts(xhr)) fail(xhr.status >= 500);
  });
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
