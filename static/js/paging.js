// Where a list is too long for one page, the server finds the rows.

import { setLost } from "./connection.js";
import { reloadGently } from "./redraw.js";

const PAUSE_MILLISECONDS = 150;
const RETRY_MILLISECONDS = 3000;

// Gives this page under another query, or nothing if the server did not answer with it.
export async function ask(query, headers = {}) {
  try {
    const answer = await fetch(location.pathname + query, { headers, signal: AbortSignal.timeout?.(15000) });
    setLost("request", answer.status >= 500);
    if (answer.status >= 500) return null;
    if (!answer.ok || answer.redirected || answer.headers.has("HX-Refresh")) return reloadGently();
    return new DOMParser().parseFromString(await answer.text(), "text/html");
  } catch {
    setLost("request", true);
  }
}

export function replaceFrom(page, ...ids) {
  for (const id of ids) {
    const fresh = page.getElementById(id);
    if (!fresh) return reloadGently();
    document.getElementById(id).replaceWith(fresh);
    window.htmx.process(fresh);
  }
}

// Follows a search form as it is filled in, and the links to other windows. Only the newest answer is shown.
export function follow(form, show, headers = {}) {
  let timer;
  let turn = 0;

  function go(query, delay, then) {
    const ownTurn = ++turn;
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const page = await ask(query, headers);
      if (ownTurn !== turn) return;
      if (!page) return go(query, RETRY_MILLISECONDS, then);
      history.replaceState(null, "", location.pathname + query); // a reload keeps the place
      for (const next of document.querySelectorAll("[name=next]")) next.value = location.pathname + query;
      show(page);
      then?.();
    }, delay);
  }

  function search(delay) {
    const given = [...new FormData(form)].filter(([name, value]) => value && name !== "table");
    go(given.length ? `?${new URLSearchParams(given)}` : "", delay);
  }

  document.addEventListener("input", ({ target, isTrusted }) => {
    if (target.form !== form || target.name === "table") return;
    // A value put back after a reload is in the address already, with the place in the list.
    if (isTrusted || target.value.trim() !== target.defaultValue) search(PAUSE_MILLISECONDS);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (document.activeElement.name !== "table") search(0);
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("#window-links a");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(link.search, 0, () => {
      const top = document.querySelector("#tables, #roster");
      top.tabIndex = -1;
      top.focus({ preventScroll: true });
      document.getElementById("find").scrollIntoView();
    });
  });
}
