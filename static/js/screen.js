// Pages through the venue screen's slides, with as many rows on a page as fit the display.

const PAGE_MILLISECONDS = 8000;
const CONTROLS_MILLISECONDS = 4000;
const COLUMN_WIDTHS = { wide: 7.5, narrow: 5 }; // in row heights

const hold = document.getElementById("hold");
let pages = [];
let current = 0;
let firstHeading;

function pagesOf(slide) {
  const list = slide.querySelector(".slide-rows");
  if (!list) return [{ slide, rows: [] }];
  const rows = [...list.children];
  slide.hidden = false;
  rows.forEach((row, index) => (row.hidden = index > 0));
  const height = rows[0].offsetHeight;
  const down = Math.max(1, Math.floor(list.clientHeight / height));
  const across = Math.max(1, Math.floor(list.clientWidth / (height * COLUMN_WIDTHS[list.matches(".is-narrow") ? "narrow" : "wide"])));
  slide.hidden = true;
  const count = Math.ceil(rows.length / (down * across));
  const columns = count > 1 ? across : Math.ceil(rows.length / down);
  list.style.gridTemplate = `repeat(${count > 1 ? down : Math.ceil(rows.length / columns)}, auto) / repeat(${columns}, minmax(0, 1fr))`;
  rows[0].hidden = true;
  return Array.from({ length: count }, (_, page) => ({
    slide,
    rows: rows.slice(page * down * across, (page + 1) * down * across),
    folio: count > 1 ? `${page + 1} / ${count}` : "",
  }));
}

function turnTo(index) {
  const setShown = ({ slide, rows }, isShown) => [slide, ...rows].forEach((element) => (element.hidden = !isShown));
  if (pages[current]) setShown(pages[current], false);
  current = (index + pages.length) % pages.length;
  if (!pages[current]) return;
  setShown(pages[current], true);
  const folio = pages[current].slide.querySelector(".folio");
  if (folio) folio.textContent = pages[current].folio;
}

function layOut() {
  const slides = [...document.querySelectorAll(".slide")];
  slides.forEach((slide) => (slide.hidden = true));
  pages = slides.flatMap(pagesOf);
  // A result keeps the page that people are reading; a new round starts from the first.
  const heading = slides[0]?.id + slides[0]?.querySelector("h2").firstChild.textContent;
  turnTo(heading === firstHeading || !slides[0]?.id ? current % pages.length || 0 : 0);
  firstHeading = heading;
}

function fitAnnouncements() {
  const hall = document.getElementById("hall");
  for (let fit = 1; fit > 0.35; fit -= 0.1) {
    hall.style.setProperty("--fit", fit);
    if (hall.scrollHeight <= hall.clientHeight + 1) return;
  }
}

setInterval(() => hold.ariaPressed === "false" && turnTo(current + 1), PAGE_MILLISECONDS);
hold.addEventListener("click", () => (hold.ariaPressed = hold.ariaPressed === "false"));
document.getElementById("turn").addEventListener("click", () => turnTo(current + 1));
document.getElementById("fill").addEventListener("click", () => document.documentElement.requestFullscreen?.());
document.addEventListener("keydown", ({ key }) => key.match(/^Arrow(Left|Right)$/) && turnTo(current + (key === "ArrowRight" ? 1 : -1)));

let idle;
for (const name of ["pointermove", "pointerdown"]) {
  document.addEventListener(name, () => {
    document.body.classList.add("is-handled");
    clearTimeout(idle);
    idle = setTimeout(() => document.body.classList.remove("is-handled"), CONTROLS_MILLISECONDS);
  });
}

const stayAwake = () => !document.hidden && navigator.wakeLock?.request().catch(() => {});
document.addEventListener("visibilitychange", stayAwake);
document.addEventListener("htmx:afterSwap", layOut);
document.addEventListener("hall", fitAnnouncements);
window.addEventListener("resize", () => [layOut(), fitAnnouncements()]);
layOut();
fitAnnouncements();
stayAwake();
