// Tells the table display of a roll that is part typed. Whoever types without a pause sends nothing.

const PAUSE_MS = 400;
let timer;
let told = "{}";

export function tellTyping(entry, faces) {
  const { command } = faces.length ? JSON.parse(entry.getAttribute("hx-vals")) : {};
  const typing = JSON.stringify(command ? { command: JSON.parse(command), faces: faces.map(Number).filter(Number.isInteger) } : {});
  clearTimeout(timer);
  if (typing === told) return;
  timer = setTimeout(() => {
    told = typing;
    const headers = JSON.parse(document.body.getAttribute("hx-headers:inherited"));
    fetch("typing/", { method: "POST", headers, body: new URLSearchParams({ typing }) }).catch(() => {});
  }, PAUSE_MS);
}
