// Counts an event's round down by the server's time, since a phone with no internet may be minutes out.

let ahead;

async function askTheTime() {
  ahead = 0;
  const response = await fetch("/health/", { cache: "no-store" }).catch(() => null);
  ahead = Date.parse(response?.headers.get("Date")) + 500 - Date.now() || 0;
}

function tick() {
  for (const clock of document.querySelectorAll(".round-clock")) {
    if (ahead === undefined) askTheTime();
    const { ends, left } = clock.dataset;
    const seconds = Math.max(0, Number(ends) ? Math.round((ends - Date.now() - ahead) / 1000) : Number(left));
    const text = seconds ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}` : "Time is up";
    if (clock.textContent !== text) clock.textContent = text;
    clock.toggleAttribute("data-over", !seconds);
  }
}

setInterval(tick, 250);
document.addEventListener("htmx:after:swap", tick);
tick();
