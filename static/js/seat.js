import { wireAlerts } from "./alerts.js";
import { wireDice } from "./dice.js";
import { draw } from "./draw.js";
import { goLive } from "./exchange.js";
import { wireKeys } from "./keys.js";
import { wireMapPlay } from "./map-play.js";
import { closeInOn, wireMapView, zoom } from "./map-view.js";
import { wireControls } from "./orders.js";
import { listen } from "./stream.js";
import { followTargets } from "./targets.js";

function showTab(name) {
  if (document.body.dataset.tab === name) return;
  document.body.dataset.tab = name;
  const mover = document.querySelector(".banner.yours") && document.querySelector(".piece.current");
  if (name === "map" && mover) closeInOn(mover.dataset.space.split(",").map(Number));
  else if (document.getElementById("map-pieces").dataset.version) zoom("fit");
  for (const tab of document.querySelectorAll("[data-show]")) tab.setAttribute("aria-pressed", tab.dataset.show === name);
}

document.addEventListener("click", ({ target }) => {
  const tab = target.closest("[data-show]");
  if (tab) showTab(tab.dataset.show);
});
wireAlerts();

// The GM's "View as a player" has no seat to act from.
if (document.body.dataset.screen) {
  document.addEventListener("drawn", () => {
    const { fills, picking } = document.getElementById("map-overlay").dataset;
    if (fills || picking !== undefined) showTab("map");
  });
  followTargets();
  wireControls();
  wireDice();
  wireKeys();
  wireMapPlay();
  goLive();
} else {
  wireMapView();
  listen(draw);
}
