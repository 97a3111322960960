// A large round's list holds one page of its tables, and the last few that were asked for by number.

import { wake } from "./connection.js";
import { ask, follow, replaceFrom } from "./paging.js";

const MOST_FETCHED = 20;
const list = () => document.getElementById("tables");
const headers = { "X-Round": list()?.dataset.window };
const fetched = new Set(); // table numbers, the oldest first
const onTheirWay = new Map();

export const isWindow = Boolean(list()?.dataset.window);
export const rowAt = (table) => list().querySelector(`[data-table="${table}"]`);
export const isInWindow = (row) => !fetched.has(row.dataset.table);

async function fetchRow(table) {
  const page = await ask(`?table=${table}`, headers);
  onTheirWay.delete(table);
  const row = page?.querySelector(`[data-table="${table}"]`);
  if (row && !rowAt(table)) {
    row.hidden = true;
    list().append(row);
    fetched.delete(table);
    fetched.add(table);
    for (const old of [...fetched].slice(0, -MOST_FETCHED)) {
      rowAt(old)?.remove();
      fetched.delete(old);
    }
    wake(); // it may have changed on the way
  }
  return Boolean(page);
}

// Resolves to whether the server answered.
export function bringRow(table) {
  if (!onTheirWay.has(table)) onTheirWay.set(table, fetchRow(table));
  return onTheirWay.get(table);
}

export function followToolbar(changed) {
  const show = (page) => {
    replaceFrom(page, "tables", "no-tables", "window-links");
    fetched.clear();
    changed();
    wake();
  };
  follow(document.getElementById("finding"), show, headers);
}

if (isWindow) {
  // The server patches only these rows, and only those that have moved on.
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (detail.parameters.seen === undefined) return;
    const rows = [...list().children].map((row) => `${row.id.replace("match-", "")}.${row.dataset.revision}`);
    detail.parameters.shown = rows.join("_");
  });
  // A patch may hold a row that has left since it was asked for.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    if (detail.requestConfig.parameters.shown === undefined) return;
    const patch = document.createElement("template");
    patch.innerHTML = detail.serverResponse;
    for (const row of patch.content.querySelectorAll(".table-row")) if (!document.getElementById(row.id)) row.remove();
    detail.serverResponse = patch.innerHTML;
  });
}
