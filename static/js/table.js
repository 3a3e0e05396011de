import { draw, followCurrentRow } from "./draw.js";
import { wireMapView } from "./map-view.js";
import { listen } from "./stream.js";

followCurrentRow();
wireMapView();
listen(draw);
