// Times the page from inside, so that no figure includes the delays of driving a browser.

window.stopwatch = (() => {
  const QUIET_MS = 500; // a page that has not changed for this long has finished
  const PATIENCE_MS = 120_000;
  const one = (selector) => document.querySelector(selector);
  const FROZEN_MS = 250;
  const epoch = () => Number(one("#fnn-epoch, #iter-number")?.textContent.replaceAll(",", "")); // ours, or Playground's
  const frame = () => new Promise(requestAnimationFrame).then(() => performance.now());

  let socket;
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (data) {
    send.call((socket = this), data);
  };

  const isDrawn = () =>
    one("[data-test-script-state=notRunning] .stMain h1") &&
    !one("[data-testid=stSkeleton]") &&
    !one("[data-testid=stGraphVizChart]:not(:has(.node))") &&
    !one("[data-testid=stVegaLiteChart]:not(:has(.marks))") &&
    !one(".st-key-graph:not(:has(.fnn-face))");

  // The time of the first frame from which `holds` stays true for `quiet` milliseconds.
  async function since(holds, quiet) {
    const deadline = performance.now() + PATIENCE_MS;
    for (let first = null, now = await frame(); now < deadline; now = await frame()) {
      first = holds() ? (first ?? now) : null;
      if (first !== null && now - first >= quiet) return first;
    }
    throw new Error("The page did not finish.");
  }

  // After a rerun, the first frame from which the lesson no longer changes.
  async function settled() {
    let [reran, changed] = [false, false];
    const reruns = new MutationObserver(() => (reran = true));
    reruns.observe(one("[data-test-script-state]"), { attributeFilter: ["data-test-script-state"] });
    // If the whole reply comes at once, the state never shows that it ran.
    socket.addEventListener("message", () => (reran = true), { once: true });
    const changes = new MutationObserver(() => (changed = true));
    const attributeFilter = ["d", "href", "stroke", "viewBox"];
    changes.observe(one(".stMain"), { subtree: true, childList: true, characterData: true, attributeFilter });
    let last = 0;
    const first = await since(() => {
      const still = !changed;
      if (changed) last = performance.now();
      changed = false;
      if (reran && isDrawn()) return still;
      last = null;
      return false;
    }, QUIET_MS);
    [reruns, changes].forEach((observer) => observer.disconnect());
    return last ?? first;
  }

  return {
    // Seconds from the start of navigation until every chart is drawn, and until the figure is.
    async loaded() {
      let [told, figure] = [false, null];
      const drawn = await since(() => {
        told ||= Boolean(one("[data-testid=stSpinner]"));
        if (one(".fnn-face") && one(".st-key-views .mark-image image, .st-key-views .marks")) figure ??= performance.now();
        return isDrawn();
      }, QUIET_MS);
      return { seconds: drawn / 1000, figure: (figure ?? drawn) / 1000, told };
    },

    // Seconds from the student's last input until the page settles, or the counter moves.
    arm(untilCounterMoves) {
      let input;
      const listening = new AbortController();
      for (const type of ["pointerup", "keydown", "change"]) {
        document.addEventListener(type, (event) => (input = event.timeStamp), { capture: true, signal: listening.signal });
      }
      const before = epoch();
      const end = untilCounterMoves ? since(() => epoch() > before, 0) : settled();
      this.result = end.then((time) => (listening.abort(), (time - input) / 1000));
    },

    // Seconds from the click until the figure looks stopped, and its counter moves no more.
    armForStop() {
      const clicked = new Promise((done) => document.addEventListener("pointerup", done, { capture: true, once: true }));
      this.result = clicked.then(async ({ timeStamp }) => {
        let shown = epoch();
        const isStill = () => shown === (shown = epoch()) && !one(".fnn-moving");
        return ((await since(isStill, QUIET_MS)) - timeStamp) / 1000;
      });
    },

    // Rates a second: the browser's frames, those that showed a new epoch, and epochs.
    // Also the share of the time that the counter stood still, and how often it went back.
    async watch(seconds) {
      const [began, first] = [await frame(), epoch()];
      let [now, shown, ticks, frames] = [began, first, 0, 0];
      let [moved, frozen, backwards] = [began, 0, 0];
      const stood = () => (now - moved > FROZEN_MS ? now - moved : 0);
      while (now - began < 1000 * seconds) {
        now = await frame();
        ticks += 1;
        if (epoch() === shown) continue;
        [frames, frozen, backwards, moved] = [frames + 1, frozen + stood(), backwards + (epoch() < shown), now];
        shown = epoch();
      }
      const rate = (count) => (1000 * count) / (now - began);
      return { ticks: rate(ticks), frames: rate(frames), epochs: rate(shown - first), frozen: rate(frozen + stood()) / 1000, backwards };
    },
  };
})();
