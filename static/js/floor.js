// A table's sheet over the floor. Without the server, a blank sheet is filled in from the table's tile.

import { box, isWaiting, post, say } from "./outbox.js";
import "./penalty.js";

const PATIENCE_MILLISECONDS = 2000;
const dialog = document.getElementById("sheet");
const body = document.getElementById("sheet-body");
const toasts = document.getElementById("toasts");
const panels = new Map(); // by address, how far an end-of-round panel has got without the server
let address = body?.dataset.address;
let shown = "";

const isTouched = (field) =>
  field.matches("[type=radio], [type=checkbox]") ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;
const isBeingFilled = () => [...body.querySelectorAll("input:not([type=hidden]), textarea")].some(isTouched);

async function fetched(from) {
  const options = { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout?.(PATIENCE_MILLISECONDS) };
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
  const open = [...body.querySelectorAll("details[open]")].map((fold) => fold.id);
  [shown, body.innerHTML] = [content, html];
  for (const id of open) document.getElementById(id)?.toggleAttribute("open", true);
}

function putBlank(values) {
  const sheet = document.getElementById("blank-sheet").content.cloneNode(true);
  const fill = (text) => text.replace(/@(\w+)@/g, (mark, name) => values[name] ?? mark);
  const walker = document.createTreeWalker(sheet, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    for (const part of node.attributes ?? [node]) part.nodeValue = fill(part.nodeValue);
  }
  for (const unknown of sheet.querySelectorAll('[data-needs=""]')) unknown.remove();
  sheet.getElementById("sheet-ruling")?.toggleAttribute("open", Boolean(values.call));
  body.replaceChildren(sheet);
  showScreen(panels.get(address) ?? values.overtime);
}

async function open(path) {
  address = path;
  const tile = document.querySelector(`.tile[href="${path}"]`);
  const html = tile && !navigator.onLine ? "" : await fetched(path);
  if (address !== path) return;
  if (!html && !tile) return location.assign(path);
  shown = "";
  body.replaceChildren();
  if (html) put(html);
  else putBlank(JSON.parse(tile.dataset.sheet));
  if (html && panels.has(path) && isWaiting()) showScreen(panels.get(path));
  // The rest of the page is out of reach under the sheet.
  body.before(box);
  body.after(toasts);
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

async function refresh() {
  const asked = address;
  if (!asked || isWaiting() || isBeingFilled()) return;
  const html = await fetched(asked);
  if (!html || asked !== address || isWaiting() || isBeingFilled()) return;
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
  form.classList.add("settling");
  setTimeout(() => form.classList.remove("settling"), 700);
  form.reset();
  if (screen) {
    panels.set(address, screen);
    showScreen(screen);
  }
  if (screen === "" || "closes" in form.dataset) dialog?.close();
  if (form.dataset.opens) saved.then(() => open(form.dataset.opens));
  if (form.dataset.then) {
    saved.then((text) => {
      sessionStorage.said = text;
      location.assign(form.dataset.then);
    });
  }
});

document.addEventListener("click", (event) => {
  if (event.target === dialog && event.clientY < dialog.getBoundingClientRect().top) return dialog.close();
  const link = event.target.closest("a[data-sheet]");
  if (!link || !dialog || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  open(link.getAttribute("href"));
});

dialog?.addEventListener("close", () => {
  if (dialog.open) return;
  address = null;
  body.replaceChildren();
  document.getElementById("outdated").after(box);
  document.body.append(toasts);
});

const countCalls = () => Number(document.getElementById("waiting")?.dataset.calls ?? 0);
let calls = countCalls();
document.addEventListener("htmx:afterSwap", () => {
  if (countCalls() > calls && navigator.userActivation?.hasBeenActive) navigator.vibrate?.([200, 100, 200]);
  calls = countCalls();
});
document.body.addEventListener("wake", refresh);

say(sessionStorage.said);
sessionStorage.removeItem("said");
