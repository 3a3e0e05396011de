// Keeps one live stream open, and says so when it is not. It connects as soon as it loads, before the other scripts are ready.
const SILENCE_MS = 5000; // The server pings every 2 s.
const RETRY_MS = 700;
// As in tracker/live/asgi.py.
const MARKUP = "6";
const WORDS = { live: "Live", connecting: "Connecting", lost: "Not connected. Trying again" };

const page = document.querySelector("[data-stream]").dataset;
let source, timer, begin;
const listener = new Promise((resolve) => (begin = resolve));

// onBoard(html, stamp) gets each new board. onPing(stamp) gets the stamp of the board that should be showing.
export const listen = (handlers) => begin(handlers);

// An address beside this page, about the fight that the page's own link names.
export function beside(path, query) {
  const fight = new URLSearchParams(location.search).get("fight");
  return `${path}?${new URLSearchParams({ ...query, ...(fight && { fight }) })}`;
}

function showConnection(state) {
  const light = document.getElementById("connection");
  if (!light || light.dataset.state === state) return;
  light.dataset.state = state;
  light.textContent = WORDS[state];
}

function hangUp() {
  clearTimeout(timer);
  source?.close();
}

function lost() {
  hangUp();
  showConnection("lost");
  timer = setTimeout(connect, RETRY_MS);
}

// A sleeping phone's link dies without an error, so silence counts as one.
function expectMore() {
  clearTimeout(timer);
  timer = setTimeout(lost, SILENCE_MS);
}

function connect() {
  hangUp();
  // A browser allows six connections to one server, so a hidden tab gives its own up.
  if (document.hidden) return showConnection("connecting");
  // The server need not send the board that is showing.
  source = new EventSource(beside(page.stream, { showing: page.stamp ?? "", markup: MARKUP }));
  source.onmessage = async ({ data, lastEventId }) => {
    expectMore();
    const { onBoard } = await listener;
    showConnection("live");
    onBoard(data, lastEventId);
  };
  source.addEventListener("ping", async ({ data }) => {
    expectMore();
    const { onPing } = await listener;
    if (data === page.stamp) showConnection("live");
    onPing?.(data);
  });
  source.onerror = () => {
    const refused = source.readyState === EventSource.CLOSED;
    lost();
    if (refused) reloadIfShutOut();
  };
  expectMore();
}

// The page that explains a replaced link is better than a board that will never move again.
async function reloadIfShutOut() {
  const response = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (response?.status === 404) location.reload();
}

document.addEventListener("visibilitychange", connect);
addEventListener("online", connect);
addEventListener("offline", lost);
addEventListener("pageshow", (event) => event.persisted && connect());
connect();
