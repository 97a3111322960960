// A navigation cancels the one before it, so those that a page starts by itself give way to a person's.
// No browser tells when one ends without leaving, as a download or "Stop" does. So each counts for a while only.

const PAGE_MILLISECONDS = 8000;
const WRITE_MILLISECONDS = 30000; // cancelling one would leave it unknown whether it was saved

let leavingUntil = 0;
let departures = 0;

export const isLeaving = () => performance.now() < leavingUntil;

export function expectToLeave(milliseconds = PAGE_MILLISECONDS) {
  leavingUntil = Math.max(leavingUntil, performance.now() + milliseconds);
}

function depart(milliseconds) {
  departures += 1;
  expectToLeave(milliseconds);
}

// For a navigation that must first wait for something. The test that it gives fails once a later one has begun.
export function planToLeave() {
  const own = ++departures;
  return () => own === departures;
}

window.addEventListener("beforeunload", () => depart());
// Safari on a phone has no beforeunload.
window.addEventListener("click", ({ target, defaultPrevented }) => {
  if (!defaultPrevented && target.closest('a[href]:not([href^="#"], [target], [download])')) depart();
});
window.addEventListener("submit", (event) => {
  const method = event.target.getAttribute("method");
  const isWrite = method === "post" && !event.target.matches("[data-download]");
  // Once every script has had its say.
  setTimeout(() => event.defaultPrevented || method === "dialog" || depart(isWrite ? WRITE_MILLISECONDS : PAGE_MILLISECONDS));
});
window.addEventListener("pageshow", ({ persisted }) => persisted && (leavingUntil = 0));
