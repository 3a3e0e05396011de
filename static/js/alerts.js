// Buzzes, and beeps if asked to, when the banner or a notice names a new occasion. Both work on plain http.

const REMEMBERED = 5;
let audio;

function beep() {
  if (!audio || !localStorage.getItem("sound")) return;
  const [tone, volume] = [audio.createOscillator(), audio.createGain()];
  tone.frequency.value = 880;
  volume.gain.setValueAtTime(0.3, audio.currentTime);
  volume.gain.exponentialRampToValueAtTime(0.001, audio.currentTime + 0.4);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.4);
}

// The last few are remembered across reloads, so that one occasion buzzes once.
function alertOnce() {
  const alerts = Array.from(document.querySelectorAll("[data-alert]"), ({ dataset }) => dataset.alert);
  const past = JSON.parse(sessionStorage.getItem("alerts") ?? "[]");
  const [alert, ...more] = alerts.filter((each) => each && !past.includes(each));
  if (!alert) return;
  sessionStorage.setItem("alerts", JSON.stringify([...past, alert, ...more].slice(-REMEMBERED)));
  document.dispatchEvent(new CustomEvent("called", { detail: [alert, ...more] }));
  // Browsers refuse, with an error, to vibrate before the first tap.
  if (navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(alert.startsWith("next") ? 100 : [150, 80, 150]);
  beep();
}

export function wireAlerts() {
  const button = document.getElementById("sound");
  const show = () => button?.setAttribute("aria-pressed", Boolean(localStorage.getItem("sound")));
  document.addEventListener("click", ({ target }) => {
    if (target === button) localStorage.setItem("sound", localStorage.getItem("sound") ? "" : "on");
    // An iPhone's silent switch mutes every other type.
    if (navigator.audioSession) navigator.audioSession.type = localStorage.getItem("sound") ? "playback" : "auto";
    // Sound may start only from a tap, and stops again whenever the phone sleeps.
    if (localStorage.getItem("sound")) (audio ??= new AudioContext()).resume();
    if (target === button) beep();
    show();
  });
  document.addEventListener("drawn", alertOnce);
  show();
}
