// Typing real dice. The last face sends the roll, so a whole attack is one key a die.

import { clearNotice, showNotice } from "./notice.js";
import { enqueue, isRepeated, isSecondHalf, post } from "./requests.js";

// People press Enter after their last die out of habit, and it must not roll the next pool for them.
const HABIT_MS = 800;
const root = document.documentElement;
const typedFor = new WeakMap();
let sentAt = -Infinity;
// The entry that has faces typed in it and not sent, and when one was last taken away so.
let halfTyped;
let lostAt = -Infinity;
let sending;
let leftToTheApp;
let typing;
let rollsSent = 0;
let lastTapSent;

const fieldOf = (entry) => entry.querySelector("label.by-face input");
const isLarge = (entry) => entry.dataset.sides > 9;
// Faces with one digit may be run together. A larger die's face is open until a space follows it.
const facesOf = (entry) => fieldOf(entry).value.match(isLarge(entry) ? /[^\s,;+]+/g : /[^\s,;+]/g) ?? [];
const openFace = (entry) => (isLarge(entry) ? fieldOf(entry).value.match(/[^\s,;+]*$/)[0] : "");
// What the top face of these dice shows.
const ZEROS = { 10: "0", 100: "00" };
const takesTotal = (entry) => entry.classList.contains("countable") && root.hasAttribute("data-totals");
// The box for a formula's total, which can have several digits.
const totalBox = (entry) => (entry && takesTotal(entry) ? entry.querySelector(".summed input") : null);
// A check’s pad counts only once it is opened, and after any roll of the fight’s.
const activeEntry = () =>
  document.activeElement.closest(".entry") ?? document.querySelector("#panel .entry") ?? document.querySelector(".entry:not(details:not([open]) *)");

function lookOf(face, success, up) {
  if (up) return "blank up";
  if (!face) return "blank";
  return Number(face) < success ? "miss" : "";
}

// A morph keeps what is typed. That suits a change of chips, and not of the action, its actor, its target or its weapon.
function dropStrayFaces(entry) {
  const { kind, actor, target, weapon, to } = JSON.parse(JSON.parse(entry.getAttribute("hx-vals")).command ?? "{}");
  const roll = JSON.stringify([kind, actor, target, weapon, to]);
  const faces = facesOf(entry);
  if (faces.length && typedFor.has(entry) && typedFor.get(entry) !== roll) {
    fieldOf(entry).value = "";
    showNotice(`That is another roll now, so the ${faces.join(" ")} that you had entered was cleared.`);
  }
  typedFor.set(entry, roll);
}

// Someone else can answer a roll while it is being typed, and its next die must not land on the roll beneath.
function noticeLostFaces() {
  if (halfTyped?.isConnected === false && facesOf(halfTyped).length) {
    lostAt = performance.now();
    const why = halfTyped === leftToTheApp ? "You asked the app to roll" : "That roll is no longer open";
    showNotice(`${why}, so the ${facesOf(halfTyped).join(" ")} that you had entered was not used.`);
  }
  halfTyped = [...document.querySelectorAll(".entry")].find((entry) => entry !== sending && facesOf(entry).length);
}

function paint() {
  const active = activeEntry();
  noticeLostFaces();
  for (const entry of document.querySelectorAll(".entry")) {
    dropStrayFaces(entry);
    const { count, sides, success } = entry.dataset;
    const faces = facesOf(entry);
    const dice = Array.from({ length: Math.max(count, faces.length) }, (_, position) => {
      const face = faces[position];
      const up = entry === active && position === faces.length - Boolean(openFace(entry));
      const die = document.createElement("span");
      die.className = `die d${sides} ${lookOf(face, success, up)}`;
      die.textContent = face ?? (up ? "?" : "");
      return die;
    });
    const scored = faces.filter((face) => Number(face) >= success).length;
    const soFar = Object.assign(document.createElement("span"), { className: "so-far", textContent: `${scored} so far` });
    entry.querySelector(".slots").replaceChildren(...dice, ...(Number(success) && faces.length && entry.querySelector(".pad") ? [soFar] : []));
  }
  const [entry, faces] = [halfTyped, halfTyped ? facesOf(halfTyped) : []];
  if (entry) typing ??= import("./typing.js").catch(() => null);
  typing?.then((module) => module?.tellTyping(entry, faces));
}

// The entry's own hx-post carries what is typed in it.
async function answer(entry, fields = {}) {
  [halfTyped, sending] = [undefined, entry];
  const done = entry.isConnected && (await post(fields, entry));
  sending = undefined;
  // The next digit starts another total.
  if (!done && totalBox(entry)) totalBox(entry).value = "";
  if (done) for (const field of entry.querySelectorAll("input")) field.value = "";
  sentAt = done ? performance.now() : -Infinity;
  rollsSent += done;
  paint();
}

// No further digit could make another face of it.
function isWhole(face, sides) {
  if (face === ZEROS[sides]) return true;
  return face.startsWith("0") ? face.length > 1 && Number(face) > 0 : face * 10 > sides;
}

async function sendIfComplete(entry) {
  const open = openFace(entry);
  if (open && isWhole(open, entry.dataset.sides)) fieldOf(entry).value += " ";
  paint();
  if (facesOf(entry).length >= entry.dataset.count && !openFace(entry)) await answer(entry);
}

// Ends a face such as the 1 of a d20, which could have gone on to be 17. Says whether there was one.
export async function closeFace(entry = activeEntry()) {
  if (totalBox(entry)?.value) return answer(entry, { successes: totalBox(entry).value }).then(() => true);
  if (!entry || !openFace(entry)) return false;
  fieldOf(entry).value += " ";
  await sendIfComplete(entry);
  return true;
}

async function tapFace(face, entry) {
  if (!entry || !isLarge(entry)) return typeDigit(face, entry);
  fieldOf(entry).value += `${openFace(entry) ? " " : ""}${face} `;
  await sendIfComplete(entry);
}

function whyUnused(digit) {
  const surplus = performance.now() - sentAt < 3 * HABIT_MS;
  if (surplus) return `The roll was already complete, so the ${digit} was not used. Undo it if that is wrong.`;
  const objection = document.querySelector("#panel .launch > .t-warn")?.textContent;
  return `The dice that you typed were not used. ${objection || "Nothing is waiting for a roll."}`;
}

export async function typeDigit(digit, entry = activeEntry()) {
  if (performance.now() - lostAt < 3 * HABIT_MS) return;
  if (!entry) return showNotice(whyUnused(digit));
  const total = totalBox(entry);
  // One digit waits for Enter. It may be the start of a total that is too high, which has to be refused whole.
  if (total) return (total.value += digit).length > 1 && total.value * 10 > total.dataset.most && closeFace(entry);
  if (takesTotal(entry)) return answer(entry, { successes: digit });
  const { sides } = entry.dataset;
  const face = openFace(entry) + digit;
  const impossible = Number(face) > sides || (face === "0" && !isLarge(entry));
  if (impossible) return showNotice(`A d${sides} has no “${face}”. Its faces are 1 to ${sides}.`);
  clearNotice();
  fieldOf(entry).value += digit;
  await sendIfComplete(entry);
}

// Says whether there was a typed face to remove.
export function removeFaces(howMany, entry = activeEntry()) {
  const total = totalBox(entry);
  if (total?.value) {
    total.value = total.value.slice(0, -howMany);
    return true;
  }
  const faces = entry ? facesOf(entry) : [];
  if (!faces.length) return false;
  fieldOf(entry).value = faces.slice(0, -howMany).map((face) => (isLarge(entry) ? `${face} ` : face)).join("");
  paint();
  return true;
}

// With faces typed, rolling sends those, for the server to accept or to say how many it needs. Says whether it did.
export async function sendTypedFaces() {
  const entry = activeEntry();
  if (!entry || !facesOf(entry).length) return false;
  await answer(entry);
  return true;
}

// True once, for an Enter that comes hard on the heels of a roll's last die.
export function isHabitualEnter() {
  const habitual = performance.now() - sentAt < HABIT_MS;
  sentAt = -Infinity;
  return habitual;
}

export const noteSent = () => (sentAt = performance.now());

export function toggleTotals() {
  localStorage.setItem("totals", root.toggleAttribute("data-totals") ? "on" : "");
}

function sendWholeRoll(event) {
  const entry = event.target.closest("#roll")?.closest(".launch")?.querySelector(".entry");
  leftToTheApp = entry ?? leftToTheApp;
  if (!entry || (facesOf(entry).length < entry.dataset.count && !totalBox(entry)?.value)) return;
  event.stopPropagation();
  if (!isSecondHalf(event)) enqueue(async () => (totalBox(entry) && (await closeFace(entry))) || (facesOf(entry).length && answer(entry)));
}

// A double tap on a roll's last die must not give the next roll its first.
function onPad(event, tap) {
  const isDouble = isRepeated(event);
  enqueue(async () => {
    const before = rollsSent;
    if (!(isDouble && lastTapSent)) await tap();
    lastTapSent = rollsSent > before;
  });
}

export function wireDice() {
  root.toggleAttribute("data-totals", Boolean(localStorage.getItem("totals")));
  document.addEventListener("drawn", paint);
  document.addEventListener("focusin", paint);
  document.addEventListener("pointerdown", () => (sentAt = lostAt = -Infinity));
  document.addEventListener("input", ({ target }) => {
    const entry = target.closest(".by-face")?.closest(".entry");
    if (entry) enqueue(() => entry.isConnected && sendIfComplete(entry));
  });
  // A pool that shrinks can leave a whole roll typed and unsent. Roll then sends it, as Enter does.
  document.addEventListener("click", sendWholeRoll, true);
  document.addEventListener("click", (event) => {
    if (isSecondHalf(event)) return;
    const successes = event.target.closest("[data-successes]")?.dataset.successes;
    const entry = event.target.closest(".entry");
    if (successes) enqueue(() => answer(entry, { successes }));
    if (event.target.closest("[data-send-total]")) enqueue(() => closeFace(entry));
    const { face, digit } = event.target.closest("[data-face], [data-digit]")?.dataset ?? {};
    // A quick finger is already on the next roll's pad when this one has gone.
    const meant = () => (entry.isConnected ? entry : activeEntry());
    if (face) onPad(event, () => (face === "back" ? removeFaces(1, entry) : tapFace(face, meant())));
    if (digit) onPad(event, () => (digit === " " ? closeFace(meant()) : typeDigit(digit, meant())));
    if (event.target.closest("button[data-totals]")) toggleTotals();
  });
  document.addEventListener("keydown", ({ key, target, repeat }) => {
    if (key === "Enter" && !repeat && target.matches(".by-count input")) {
      enqueue(() => answer(target.closest(".entry"), { successes: target.value }));
    }
  });
  paint();
}
