import { wireAlerts } from "./alerts.js";
import { wireDice } from "./dice.js";
import { draw } from "./draw.js";
import { goLive } from "./exchange.js";
import { wireKeys } from "./keys.js";
import { wireMapPlay } from "./map-play.js";
import { wireMapView } from "./map-view.js";
import { wireControls } from "./orders.js";
import { listen } from "./stream.js";
import { followTargets } from "./targets.js";

function showTab(name) {
  document.body.dataset.tab = name;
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
