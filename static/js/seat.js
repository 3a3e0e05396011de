import { wireAlerts } from "./alerts.js";
import { goLive, onNewTurn, watch } from "./board.js";
import { wireCards } from "./cards.js";
import { wireControls } from "./controls.js";
import { wireDice } from "./dice.js";
import { wireKeys } from "./keys.js";
import { wireMapPlay } from "./map-play.js";
import { centreOf, numbers } from "./map-grid.js";
import { closeInOn, isFitted, keepInView, wireMapView, zoom } from "./map-view.js";
import { wireFolds } from "./order.js";
import "./round-clock.js";
import "./terms.js";

const isExploring = () => document.getElementById("panel").dataset.turnToken.startsWith("exploring");

// The space of whoever has the turn, if that is this player's, or of the one whom they explore with.
function mover() {
  const explorer = isExploring() && document.getElementById(`piece-${document.getElementById("map-overlay").dataset.mover}`);
  const piece = explorer || (document.querySelector(".banner.yours") && document.querySelector(".piece.current"));
  return piece && numbers(piece.dataset.space);
}

// What it opens would otherwise lie under the action bar.
document.addEventListener("toggle", ({ target }) => target.matches(".this-table [open]") && target.scrollIntoView({ block: "center" }), true);

function showTab(name) {
  if (document.body.dataset.tab === name) return;
  document.body.dataset.tab = name;
  scrollTo(0, 0);
  if (name === "map" && mover()) closeInOn(mover());
  else if (document.getElementById("map-pieces").dataset.version) zoom("fit");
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
  wireMapPlay();
  // After the map's own listener, which lays out a map that has just arrived.
  document.addEventListener("drawn", () => {
    const { fills, picking, ontoTokens } = document.getElementById("map-overlay").dataset;
    if (fills || picking !== undefined || ontoTokens !== undefined) showTab("map");
  });
  onNewTurn(() => document.body.dataset.tab === "map" && mover() && closeInOn(mover()));
  let wasExploring, lastAt, wantsAll;
  document.addEventListener("click", ({ target }) => target.closest("[data-zoom], [data-show]") && (wantsAll = target.dataset.zoom === "fit"));
  document.addEventListener("drawn", () => {
    if (isExploring() && !wasExploring) showTab("map");
    const at = document.body.dataset.tab === "map" && mover();
    // As more is explored, a view that fits all of it would grow too small to tap.
    if (at && isExploring() && (!lastAt || (isFitted() && !wantsAll))) closeInOn(at);
    else if (at && `${at}` !== `${lastAt}`) keepInView(centreOf(at), isExploring() ? 5 : 3);
    [wasExploring, lastAt] = [isExploring(), at];
  });
  goLive();
} else {
  wireMapView();
  watch();
}
