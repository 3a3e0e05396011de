import { draw } from "./draw.js";
import { wireMapView } from "./map-view.js";
import { listen } from "./stream.js";

// The last alert is remembered across reloads, so that one turn buzzes once.
function alertOnce() {
  const { alert } = document.getElementById("banner").dataset;
  if (alert === (sessionStorage.getItem("alert") ?? "")) return;
  sessionStorage.setItem("alert", alert);
  // Browsers refuse, with an error, to vibrate before the first tap.
  if (alert && navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.([150, 80, 150]);
}

document.addEventListener("click", ({ target }) => {
  const tab = target.closest("[data-show]");
  if (!tab) return;
  document.body.dataset.tab = tab.dataset.show;
  for (const each of document.querySelectorAll("[data-show]")) each.setAttribute("aria-pressed", each === tab);
});
document.addEventListener("drawn", alertOnce);
wireMapView();
listen(draw);
