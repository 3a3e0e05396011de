import { watch } from "./board.js";
import { wireMapView } from "./map-view.js";

wireMapView();
watch();
