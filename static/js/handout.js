// Nobody can scroll a table display. So a handout shrinks to fit while it can be read, and past that turns its own pages.

const SMALLEST = 0.6;
const PAGE_SECONDS = 20;
// Each page repeats the last lines of the one before.
const PAGE_SHARE = 0.88;
let shown, since;

function shrink(handout, prose) {
  for (let fit = 1; fit >= SMALLEST; fit -= 0.05) {
    handout.style.setProperty("--fit", fit);
    for (const inColumns of [false, fit < 0.85]) {
      handout.classList.toggle("long", inColumns);
      if (prose.scrollHeight <= prose.clientHeight && prose.scrollWidth <= prose.clientWidth) return;
    }
  }
  handout.classList.remove("long");
  handout.style.setProperty("--fit", 0.8);
}

function turnPage() {
  const prose = document.querySelector(".handout .prose");
  if (!prose) return;
  const step = prose.clientHeight * PAGE_SHARE;
  const pages = 1 + Math.ceil(Math.max(prose.scrollHeight - prose.clientHeight - 1, 0) / step);
  const page = Math.floor((Date.now() - since) / 1000 / PAGE_SECONDS) % pages;
  prose.scrollTop = page * step;
  prose.parentElement.dataset.page = pages > 1 ? `Page ${page + 1} of ${pages}` : "";
}

function fit() {
  const handout = document.querySelector(".handout");
  if (handout?.id !== shown) [shown, since] = [handout?.id, Date.now()];
  if (handout) shrink(handout, handout.querySelector(".prose"));
  turnPage();
}

document.addEventListener("drawn", fit);
document.addEventListener("load", fit, true);
addEventListener("resize", fit);
setInterval(turnPage, 1000);
fit();
