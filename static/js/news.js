// Brings a person their notices while they are on any page but a fight's own.
import { wireAlerts } from "./alerts.js";
import "./second-press.js";
import { listen } from "./stream.js";

const place = document.querySelector("[data-stream]");

wireAlerts();
listen({
  async onBoard(html, stamp) {
    place.dataset.stamp = stamp;
    const before = document.getElementById("news").dataset.gear;
    await htmx.swap({ text: html, sourceElement: place, target: place, swap: "none" });
    if (before && before !== document.getElementById("news").dataset.gear) document.body.dispatchEvent(new Event("gear-changed"));
    document.dispatchEvent(new Event("drawn"));
  },
});
