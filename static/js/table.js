import { watch } from "./board.js";
import { wireMapView } from "./map-view.js";

// With no network there is no address for the code to hold.
document.addEventListener("error", ({ target }) => target.closest?.(".join-code")?.remove(), true);
wireMapView();
watch();
