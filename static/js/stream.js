// Keeps one live stream open, and says so when it is not.

const SILENCE_MS = 5000; // The server pings every 2 s.
const RETRY_MS = 700;
const WORDS = { live: "Live", connecting: "Connecting", lost: "Not connected. Trying again" };

export function showConnection(state) {
  const light = document.getElementById("connection");
  if (light.dataset.state === state) return;
  light.dataset.state = state;
  light.textContent = WORDS[state];
}

// onBoard(html, stamp) gets each new board. onPing(stamp) gets the stamp of the board that should be showing.
// showing() gives the stamp of the board that is, which the server then need not send again.
export function listen(onBoard, onPing = () => {}, showing = () => "") {
  let source, timer;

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
    source = new EventSource(`${document.body.dataset.stream}?showing=${showing() ?? ""}`);
    source.onmessage = (event) => {
      expectMore();
      showConnection("live");
      onBoard(event.data, event.lastEventId);
    };
    source.addEventListener("ping", (event) => {
      expectMore();
      if (event.data === showing()) showConnection("live");
      onPing(event.data);
    });
    source.onerror = () => {
      const refused = source.readyState === EventSource.CLOSED;
      lost();
      if (refused) reloadIfShutOut();
    };
    expectMore();
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  addEventListener("offline", lost);
  addEventListener("pageshow", (event) => event.persisted && connect());
  connect();
}

// The page that explains a replaced link is better than a board that will never move again.
async function reloadIfShutOut() {
  const response = await fetch(location.href, { method: "HEAD" }).catch(() => null);
  if (response?.status === 404) location.reload();
}
