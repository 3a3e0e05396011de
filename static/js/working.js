// Shows that a request or a form is being worked on, once it has taken a second.

const PATIENCE_MS = 1000;
const timers = new Map();
const slow = new Set();
const sign = Object.assign(document.createElement("p"), { className: "working", role: "status", textContent: "Working…" });
sign.append(Object.assign(document.createElement("progress"), { ariaHidden: "true" }));

function begin(job) {
  clearTimeout(timers.get(job));
  timers.set(job, setTimeout(show, PATIENCE_MS, job));
}

function show(job) {
  slow.add(job);
  // Nothing outside an open dialog can lie over it.
  (document.querySelector("dialog[open]") ?? document.body).append(sign);
}

function end(job) {
  clearTimeout(timers.get(job));
  timers.delete(job);
  slow.delete(job);
  if (!slow.size) sign.remove();
}

document.addEventListener("htmx:before:request", ({ detail }) => begin(detail.ctx));
document.addEventListener("htmx:finally:request", ({ detail }) => end(detail.ctx));
// Only a post is sure to end in a new page. Another form may close a dialog, or start a download.
addEventListener("submit", (event) => !event.defaultPrevented && event.target.matches('[method="post"]') && begin("form"));
// Back brings a page back as it was left.
addEventListener("pagehide", () => end("form"));
// Its forms have been answered under their old ids.
addEventListener("pageshow", ({ persisted }) => {
  for (const id of persisted ? document.querySelectorAll('input[name="once"]') : []) id.value = crypto.getRandomValues(new Uint32Array(2)).join("");
});
