// Requests that a page makes by itself: catching up, writing in place, and saying when the server is gone.

import { isInUse, onceFree, reloadGently } from "./redraw.js";

const RETRY_MILLISECONDS = 3000;
const TICK_MILLISECONDS = 700;
const offline = document.getElementById("offline");
const toasts = document.getElementById("toasts");
const causes = new Set();

export function setLost(cause, isLost) {
  if (isLost) causes.add(cause);
  else causes.delete(cause);
  offline.hidden = causes.size === 0;
}

// News that comes while a fetch is on its way may be newer than its answer, so it waits its turn.
let fetching = 0;
let isWakeDue = false;

export function wake() {
  isWakeDue = fetching > 0 || document.hidden;
  if (!isWakeDue) document.body.dispatchEvent(new Event("wake"));
}

document.addEventListener("visibilitychange", wake);
window.addEventListener("online", wake);
document.addEventListener("htmx:beforeRequest", (event) => {
  const { elt, verb } = event.detail.requestConfig;
  const fold = document.getElementById(elt.dataset.whileOpen);
  if (verb === "get" && (document.hidden || fold?.open === false)) event.preventDefault();
});

const forgetNotSaved = (path) => toasts.querySelector(`[data-not-saved="${CSS.escape(path)}"]`)?.remove();

export function showError(text) {
  const toast = document.getElementById("not-saved").content.firstElementChild.cloneNode(true);
  if (text) toast.querySelector("p").textContent = text;
  return toasts.appendChild(toast);
}

// What it was about may be out of sight by now, among many others.
function reportNotSaved({ path, elt }, text) {
  forgetNotSaved(path);
  const toast = showError(text);
  toast.dataset.notSaved = path;
  if (elt.dataset.about) toast.querySelector("p").prepend(`${elt.dataset.about} · `);
}

// A refusal that carries parts of the page shows them; any other failure is no answer at all.
const hasParts = (xhr) => xhr.responseText.includes("hx-swap-oob");
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status >= 400 && hasParts(detail.xhr)) detail.shouldSwap = true;
  const isRegion = detail.requestConfig.headers["X-Shown"] !== undefined;
  if (isRegion && detail.xhr.status === 200 && new URL(detail.xhr.responseURL).pathname !== location.pathname) {
    detail.shouldSwap = false; // the page has no more to show, and leads on to another
    reloadGently();
  } else if (isRegion && detail.shouldSwap && isInUse(detail.target)) {
    detail.shouldSwap = false;
    onceFree(detail.target, wake);
  }
});

// Listening on the request itself: its element may have left the page before the answer comes.
let retry;
document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  const isFetch = requestConfig.verb === "get";
  const isWrite = !isFetch && !("onlyReads" in requestConfig.elt.dataset);
  const fail = (unreachable) => {
    // The server itself answered, so nobody should be sent to look at the Wi-Fi.
    const isFault = isWrite && xhr.status === 500;
    setLost("request", unreachable && !isFault);
    if (isWrite) reportNotSaved(requestConfig, isFault && document.getElementById("not-saved").dataset.fault);
    clearTimeout(retry);
    if (unreachable) retry = setTimeout(wake, RETRY_MILLISECONDS);
  };
  fetching += isFetch;
  xhr.addEventListener("error", () => fail(true));
  xhr.addEventListener("timeout", () => fail(true));
  xhr.addEventListener("load", () => {
    setLost("request", false);
    if (isWrite && xhr.status < 400) forgetNotSaved(requestConfig.path);
    if (xhr.status >= 400 && !hasParts(xhr)) fail(xhr.status >= 500);
  });
  xhr.addEventListener("loadend", () => {
    fetching -= isFetch;
    if (isWakeDue) setTimeout(wake);
  });
});

// A write is sent by an element of its own: its form may be replaced before the answer comes, and htmx
// drops an answer whose sender has left the page.
const onTheirWay = new Set();
document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-in-place]") || submitter?.matches("[data-whole-page]")) return;
  event.preventDefault();
  const path = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  if (onTheirWay.has(path)) return;
  onTheirWay.add(path);
  form.classList.add("is-sending");
  const sender = document.body.appendChild(document.createElement("span"));
  sender.dataset.about = form.dataset.about ?? "";
  const values = Object.fromEntries(new FormData(form));
  if (submitter?.name) values[submitter.name] = submitter.value;
  const seen = document.getElementById("seen");
  if (seen) values.seen = seen.value;
  window.htmx
    .ajax("post", path, { source: sender, target: sender, swap: "none", values })
    .catch(() => {}) // reportNotSaved has said so
    .finally(() => {
      // The second half of a double tap would take a tick back.
      setTimeout(() => onTheirWay.delete(path), submitter?.matches(".tick") ? TICK_MILLISECONDS : 0);
      form.classList.remove("is-sending");
      sender.remove();
      document.dispatchEvent(new Event("written"));
    });
});

// With the server gone, an ordinary form would lead to the browser's own error page, and its text be lost.
window.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (event.defaultPrevented || offline.hidden || form.getAttribute("method") !== "post") return;
  event.preventDefault();
  const asking = fetch("/healthz", { cache: "no-store", signal: AbortSignal.timeout?.(RETRY_MILLISECONDS) });
  const answer = await asking.catch(() => null);
  if (!answer || answer.status === 502) return reportNotSaved({ path: location.pathname, elt: form });
  forgetNotSaved(location.pathname);
  [...causes].forEach((cause) => setLost(cause, false));
  if (form.isConnected) form.requestSubmit(submitter);
});
