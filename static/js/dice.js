// Typing real dice. The last face sends the roll, so a whole attack is one key a die.

import { enqueue, send } from "./exchange.js";
import { clearNotice, showNotice } from "./notice.js";
import { requestFrom } from "./orders.js";

// People press Enter after their last die out of habit, and it must not roll the next pool for them.
const HABIT_MS = 800;
const root = document.documentElement;
let sentAt = -Infinity;

const fieldOf = (entry) => entry.querySelector("label.by-face input");
const facesOf = (entry) => [...fieldOf(entry).value.replace(/[\s,;+]/g, "")];
const takesTotal = (entry) => entry.classList.contains("countable") && root.hasAttribute("data-totals");
const activeEntry = () => document.activeElement.closest("[data-entry]") ?? document.querySelector("[data-entry]");

function paint() {
  const active = activeEntry();
  for (const entry of document.querySelectorAll("[data-entry]")) {
    const { count, sides, success } = entry.dataset;
    const faces = facesOf(entry);
    const dice = Array.from({ length: Math.max(count, faces.length) }, (_, position) => {
      const face = faces[position];
      const up = entry === active && position === faces.length;
      const die = document.createElement("span");
      die.className = `die d${sides} ${face ? (Number(face) < success ? "miss" : "") : up ? "blank up" : "blank"}`;
      die.textContent = face ?? (up ? "?" : "");
      return die;
    });
    const scored = faces.filter((face) => Number(face) >= success).length;
    const soFar = Object.assign(document.createElement("span"), { className: "so-far", textContent: `${scored} so far` });
    entry.querySelector(".slots").replaceChildren(...dice, ...(Number(success) && faces.length && entry.querySelector(".pad") ? [soFar] : []));
  }
}

async function answer(entry, reply) {
  const done = await send({ ...requestFrom(entry, entry.dataset.entry), reply: { prompt: entry.dataset.prompt, ...reply } });
  if (done) for (const field of entry.querySelectorAll("input")) field.value = "";
  sentAt = done ? performance.now() : -Infinity;
  paint();
}

async function sendIfComplete(entry) {
  paint();
  if (facesOf(entry).length >= entry.dataset.count) await answer(entry, { typed: fieldOf(entry).value });
}

export async function typeDigit(digit, entry = activeEntry()) {
  if (!entry) {
    const surplus = performance.now() - sentAt < 3 * HABIT_MS;
    return surplus && showNotice(`The roll was already complete, so the ${digit} was not used. Undo it if that is wrong.`);
  }
  if (takesTotal(entry)) return answer(entry, { successes: digit });
  const { sides } = entry.dataset;
  if (digit === "0" || Number(digit) > sides) return showNotice(`A d${sides} has no “${digit}”. Its faces are 1 to ${sides}.`);
  clearNotice();
  fieldOf(entry).value += digit;
  await sendIfComplete(entry);
}

// Says whether there was a typed face to remove.
export function removeFaces(howMany, entry = activeEntry()) {
  const faces = entry ? facesOf(entry) : [];
  if (!faces.length) return false;
  fieldOf(entry).value = faces.slice(0, -howMany).join("");
  paint();
  return true;
}

// With faces typed, rolling sends those, for the server to accept or to say how many it needs. Says whether it did.
export async function sendTypedFaces() {
  const entry = activeEntry();
  if (!entry || !facesOf(entry).length) return false;
  await answer(entry, { typed: fieldOf(entry).value });
  return true;
}

// True once, for an Enter that comes hard on the heels of a roll's last die.
export function isHabitualEnter() {
  const habitual = performance.now() - sentAt < HABIT_MS;
  sentAt = -Infinity;
  return habitual;
}

export function toggleTotals() {
  localStorage.setItem("totals", root.toggleAttribute("data-totals") ? "on" : "");
}

export function wireDice() {
  root.toggleAttribute("data-totals", Boolean(localStorage.getItem("totals")));
  document.addEventListener("drawn", paint);
  document.addEventListener("focusin", paint);
  document.addEventListener("pointerdown", () => (sentAt = -Infinity));
  document.addEventListener("input", ({ target }) => {
    const entry = target.closest(".by-face")?.closest("[data-entry]");
    if (entry) enqueue(() => entry.isConnected && sendIfComplete(entry));
  });
  document.addEventListener("click", (event) => {
    const successes = event.target.closest("[data-successes]")?.dataset.successes;
    const entry = event.target.closest("[data-entry]");
    if (successes && event.detail !== 2) enqueue(() => answer(entry, { successes }));
    const face = event.target.closest("[data-face]")?.dataset.face;
    if (face) enqueue(() => (face === "back" ? removeFaces(1, entry) : typeDigit(face, entry.isConnected ? entry : undefined)));
    if (event.target.closest("button[data-totals]")) toggleTotals();
  });
  document.addEventListener("keydown", ({ key, target, repeat }) => {
    if (key === "Enter" && !repeat && target.matches(".by-count input")) {
      enqueue(() => answer(target.closest("[data-entry]"), { successes: target.value }));
    }
  });
  paint();
}
