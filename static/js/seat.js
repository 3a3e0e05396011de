import { wireAlerts } from "./alerts.js";
import { goLive, watch } from "./board.js";
import { wireCards } from "./cards.js";
import { wireControls, wireFolds } from "./controls.js";
import { wireDice } from "./dice.js";
import { wireKeys } from "./keys.js";
import { showNotice } from "./notice.js";
import { enqueue } from "./requests.js";
import "./terms.js";

let map, isMapHere, clock;

// Presses wait behind it.
function fetchMap() {
  if (map) return;
  map = import("./seat-map.js").catch(() => showNotice("The map could not be fetched. Reload this page.")).then(() => (isMapHere = true));
  enqueue(() => map);
}

// Its buttons are there before its scripts. If Ping did nothing, the tap that follows would be a move.
document.addEventListener("click", ({ target }) => {
  const button = !isMapHere && target.closest("[data-tool], [data-zoom]");
  if (button) fetchMap(), enqueue(() => button.click());
});

function fetchWhatShows() {
  document.body.toggleAttribute("data-map", Boolean(document.getElementById("map-pieces").dataset.version));
  if (document.querySelector(".round-clock")) clock ??= import("./round-clock.js").catch(() => null);
}
document.addEventListener("drawn", fetchWhatShows);
fetchWhatShows();
new IntersectionObserver((seen) => seen.some((each) => each.isIntersecting) && fetchMap()).observe(document.getElementById("map"));

// What it opens would otherwise lie under the action bar.
document.addEventListener("toggle", ({ target }) => target.matches(".this-table [open]") && target.scrollIntoView({ block: "center" }), true);

function showTab(name) {
  if (document.body.dataset.tab === name) return;
  document.body.dataset.tab = name;
  scrollTo(0, 0);
  if (name === "map") fetchMap();
  // Once a map that has just arrived has been laid out.
  queueMicrotask(() => document.dispatchEvent(new Event("tab-shown")));
  for (const tab of document.querySelectorAll("[data-show]")) tab.setAttribute("aria-pressed", tab.dataset.show === name);
}

document.addEventListener("click", ({ target }) => {
  const tab = target.closest("[data-show]");
  if (tab) showTab(tab.dataset.show);
  // A result that lies over the map goes at a tap, as it would by itself.
  for (const animation of target.closest(".last-roll")?.getAnimations() ?? []) animation.finish();
});
wireAlerts();
wireCards();
wireFolds();

// What calls for them, and the verdict, are at the top.
let wasOver;
document.addEventListener("called", ({ detail }) => {
  // The dice and the map need the room that a handout would take.
  if (["log", "map"].includes(document.body.dataset.tab) && detail.some((each) => each.startsWith("handout"))) showTab("order");
  scrollTo(0, 0);
});
document.addEventListener("drawn", () => {
  const isOver = document.getElementById("mine").hasAttribute("data-between-fights");
  if (isOver && wasOver === false) scrollTo(0, 0);
  if (!isOver && wasOver && document.body.dataset.tab !== "map") showTab("order");
  wasOver = isOver;
});

// The GM's "View as a player" has no seat to act from.
if (document.getElementById("draft")) {
  wireControls();
  wireDice();
  wireKeys();
  let wasExploring;
  document.addEventListener("drawn", () => {
    const { fills, picking, ontoTokens, turn } = document.getElementById("map-overlay").dataset;
    const isExploring = turn.startsWith("exploring");
    if (fills || picking !== undefined || ontoTokens !== undefined || (isExploring && !wasExploring)) showTab("map");
    wasExploring = isExploring;
  });
  goLive();
} else watch();
