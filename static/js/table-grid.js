// A table's sheet over the grid. Without the server, a blank sheet is filled in from the table's tile.

import { isBeingFilled } from "./choices.js";
import { wake } from "./connection.js";
import { expectToLeave, planToLeave } from "./navigation.js";
import { box, isWaiting, post, say, sayUnreachable } from "./outbox.js";
import "./penalty.js";
import { blankOf, fetchPeople, finder } from "./people-offline.js";
import { isInUse, onceFree } from "./redraw.js";

const PATIENCE_MILLISECONDS = 2000;
const REFRESH_PATIENCE_MILLISECONDS = 15000; // nobody is waiting for that one
const PAGE_PATIENCE_MILLISECONDS = 5000;
const dialog = document.getElementById("sheet");
const body = document.getElementById("sheet-body");
const toasts = document.getElementById("toasts");
const panels = new Map(); // by address, how far an end-of-round panel has got without the server
let address = body?.dataset.address;
let shown = "";

async function fetched(from, patience = PATIENCE_MILLISECONDS) {
  const options = { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout?.(patience) };
  const response = await fetch(from, options).catch(() => null);
  const html = response?.ok ? await response.text().catch(() => "") : "";
  return html.includes("sheet-parts") ? html : "";
}

function showScreen(key) {
  for (const screen of body.querySelectorAll("[data-screen]")) screen.hidden = screen.dataset.screen !== key;
}

function put(html) {
  const content = html.replace(/name="(key|csrfmiddlewaretoken)" value="[^"]*"/g, "");
  if (content === shown) return;
  [shown, body.innerHTML] = [content, html];
}

function filled(template, values) {
  const sheet = template.content.cloneNode(true);
  const fill = (text) => text.replace(/@(\w+)@/g, (mark, name) => values[name] ?? mark);
  const walker = document.createTreeWalker(sheet, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const part of node.attributes ?? [node]) part.nodeValue = fill(part.nodeValue);
  }
  return sheet;
}

function putBlank(values) {
  const sheet = filled(document.getElementById("blank-sheet"), values);
  for (const unknown of sheet.querySelectorAll('[data-needs=""]')) unknown.remove();
  sheet.getElementById("sheet-ruling")?.toggleAttribute("open", Boolean(values.call));
  if (values.call || !values.open_match) sheet.getElementById("sheet-result")?.removeAttribute("open");
  body.replaceChildren(sheet);
  showScreen(panels.get(address) ?? values.overtime);
}

// Every sheet has the same fields, and what was entered on one is not for the next.
let sheets = 0;

function startSheet(...parts) {
  [body.dataset.subject, hasEntered] = [++sheets, false];
  body.replaceChildren(...parts);
}

async function open(path) {
  address = path;
  const isLatest = planToLeave();
  const tile = document.querySelector(`.tile[href="${path}"]`);
  const html = tile && !navigator.onLine ? "" : await fetched(path);
  if (address !== path) return;
  if (!html && !tile) return isLatest() && leaveFor(path);
  shown = "";
  startSheet();
  if (html) put(html);
  else putBlank(JSON.parse(tile.dataset.sheet));
  if (html && panels.has(path) && isWaiting()) showScreen(panels.get(path));
  showSheet();
  if (!html && navigator.onLine) refresh(); // the server may only be slow
}

function showSheet() {
  // The rest of the page is out of reach under the sheet.
  body.before(box);
  body.after(toasts);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function showOffline(sheet) {
  address = null;
  startSheet(sheet);
  showSheet();
}

// Someone who is playing gets their table's sheet, since a loss must take that match.
function choosePerson(person) {
  if (!person) return showOffline(filled(blankOf("spectator"), {}));
  const tile = [...document.querySelectorAll(".tile")].find((found) => {
    const values = JSON.parse(found.dataset.sheet);
    return values.open_match && [values.a_id, values.b_id].includes(person.id);
  });
  return tile ? open(tile.getAttribute("href")) : showOffline(filled(blankOf("player"), person));
}

// A page that fails to load would take this one with it, and with it the only way to enter anything.
async function leaveFor(path, otherwise = sayUnreachable) {
  const options = { method: "HEAD", cache: "no-store", redirect: "error", signal: AbortSignal.timeout?.(PAGE_PATIENCE_MILLISECONDS) };
  const isLatest = planToLeave();
  expectToLeave();
  const response = await fetch(import.meta.url, options).catch(() => null);
  if (!isLatest()) return; // the judge has gone elsewhere meanwhile
  if (response?.ok) location.assign(path);
  else otherwise();
}

// An answer that was asked for before a later one, or before an entry, would turn the sheet back a step.
let askings = 0;
let outdatedUpTo = 0;
// A sheet stands still while it is being filled in, but for showing what this judge has just entered.
let hasEntered = false;
const standsStill = () => isWaiting() || (!hasEntered && isBeingFilled(body));

async function refresh() {
  const [asked, asking] = [address, ++askings];
  if (!asked || standsStill()) return;
  const html = await fetched(asked, REFRESH_PATIENCE_MILLISECONDS);
  if (!html || asked !== address || asking <= outdatedUpTo || standsStill()) return;
  if (isInUse(body)) return onceFree(body, refresh);
  [outdatedUpTo, hasEntered] = [asking, false];
  if (panels.delete(asked)) shown = "";
  put(html);
}

// Empty where the step ends the match, and undefined for a form of another kind.
function leadsTo(form, submitter) {
  if (!form.dataset.byLife) return submitter?.dataset.leadsTo;
  const [ofA, ofB, level] = form.dataset.byLife.split(",");
  const lead = form.elements.life_a.value - form.elements.life_b.value;
  return lead > 0 ? ofA : lead < 0 ? ofB : level;
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[data-outbox]")) return;
  event.preventDefault();
  if (form.classList.contains("settling")) return; // a double tap
  const [saved, screen] = [post(form, submitter), leadsTo(form, submitter)];
  [outdatedUpTo, hasEntered] = [askings, Boolean(body?.contains(form))];
  form.classList.add("settling");
  setTimeout(() => form.classList.remove("settling"), 700);
  form.reset();
  if (screen) {
    panels.set(address, screen);
    showScreen(screen);
  }
  if (screen === "" || "closes" in form.dataset) dialog?.close();
  // The answer may be long in coming, and must not take the place of a sheet that has been opened since.
  if (form.dataset.opens) saved.then(() => dialog.open || open(form.dataset.opens));
  if (form.dataset.then) {
    const isLatest = planToLeave();
    saved.then((text) => {
      if (!isLatest()) return;
      sessionStorage.said = text;
      location.assign(form.dataset.then);
    });
  }
});

document.addEventListener("click", (event) => {
  if (event.target === dialog && event.clientY < dialog.getBoundingClientRect().top) return dialog.close();
  const link = event.target.closest('a[href]:not([href^="#"], [target], [download])');
  if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (dialog && link.matches("[data-sheet]")) open(link.getAttribute("href"));
  else if (link.id === "find-person" && blankOf("finder")) leaveFor(link.href, () => showOffline(finder(choosePerson)));
  else leaveFor(link.href);
});

dialog?.addEventListener("close", () => {
  if (dialog.open) return;
  address = null;
  body.replaceChildren();
  document.getElementById("outdated").after(box);
  document.body.append(toasts);
});

// As a round ends, results come faster than anyone reads, and every tablet would ask for the grid at each.
const REDRAW_MILLISECONDS = 1000;
let redrawnAt = -Infinity;
let redraw;
document.addEventListener("htmx:beforeRequest", (event) => {
  if (event.target.id !== "floor") return;
  const wait = redrawnAt + REDRAW_MILLISECONDS - performance.now();
  clearTimeout(redraw);
  if (wait <= 0) return;
  event.preventDefault();
  redraw = setTimeout(wake, wait);
});
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id === "floor") redrawnAt = performance.now();
});

const countCalls = () => Number(document.getElementById("waiting")?.dataset.calls ?? 0);
let calls = countCalls();
document.addEventListener("htmx:afterSwap", () => {
  if (countCalls() > calls && navigator.userActivation?.hasBeenActive) navigator.vibrate?.([200, 100, 200]);
  calls = countCalls();
  fetchPeople();
});
document.body.addEventListener("wake", refresh);
document.body.addEventListener("wake", fetchPeople);
fetchPeople();

say(sessionStorage.said);
sessionStorage.removeItem("said");
