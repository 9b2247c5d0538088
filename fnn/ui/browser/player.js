// Joins the painter, the projector and the pointer to Streamlit. It holds no mathematics.

const HALTING = "[class*=st-key-stop-] button, [class*=st-key-step-] button";
const TRAINING = ".st-key-start-side button, .st-key-run button";
const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

// Pictures are decoded before they are shown, so that no frame is ever blank.
async function unpack(message) {
  if (!message.epochs) return message;
  const load = async (sheet) => {
    const image = new Image();
    image.src = URL.createObjectURL(new Blob([bytes(sheet.url.split(",")[1])], { type: "image/png" }));
    await image.decode().catch(() => {}); // a hidden tab may refuse; it decodes when shown
    return { ...sheet, image, href: image.src };
  };
  return {
    ...message,
    styles: bytes(message.styles),
    weights: new Float32Array(bytes(message.weights).buffer),
    minimaps: await load(message.minimaps),
    large: message.large && (await load(message.large)),
  };
}

class Player {
  painter = new Painter();
  closing = new AbortController();
  arrivals = Promise.resolve();
  loaded = [];

  constructor() {
    const { signal } = this.closing;
    this.projector = new Projector({
      show: (now) => this.show(now),
      ask: (request) => this.ask(request),
      finish: (epoch) => this.send("halt", { edition: this.still.edition, epoch }),
    });
    this.pointer = new Pointer({ moved: () => this.hover(), picked: (pick) => this.send("pick", pick) }, signal);
    document.addEventListener("click", (event) => this.click(event.target), { signal, capture: true });
    document.addEventListener("fnn-reel", () => this.receive("reel", window.fnnReel.data), { signal });
    document.addEventListener("visibilitychange", () => this.noteEpoch(), { signal });
    this.watcher = new MutationObserver(() => this.paint());
    if (window.fnnReel) this.receive("reel", window.fnnReel.data);
  }

  close() {
    this.noteEpoch();
    this.projector.stop();
    this.setPlaying(false);
    this.closing.abort();
    this.watcher.disconnect();
    this.loaded.forEach((message) => this.release(message));
  }

  receive(kind, message) {
    this.arrivals = this.arrivals.then(async () => {
      const previous = this.still;
      // A change of theme delivers the same message again, which must not stop the play.
      if (kind === "still" && message.since === previous?.since) return;
      this.loaded.push((this[kind] = await unpack(message)));
      if (!this.still || this.closing.signal.aborted) return;
      if (kind === "still") this.rest(previous);
      const { reel, still } = this;
      if (reel?.take >= still.since && reel.edition === still.edition && !reel.added) {
        reel.added = true;
        this.setPlaying(true);
        this.projector.add(reel);
      }
      this.paint();
      const inUse = [still, reel, this.projector.frame.reel, ...this.projector.queue.map((f) => f.reel)];
      this.loaded.filter((old) => !inUse.includes(old)).forEach((old) => this.release(old));
      this.loaded = this.loaded.filter((old) => inUse.includes(old));
    }).catch(console.error);
  }

  release({ minimaps, large }) {
    [minimaps, large].forEach((sheet) => sheet && URL.revokeObjectURL(sheet.href));
  }

  // From the first reel until the page has been redrawn at rest.
  setPlaying(playing, announcement = "") {
    document.body.classList.toggle("fnn-playing", (this.playing = playing));
    write(document.getElementById("fnn-announcement"), announcement);
  }

  rest(previous) {
    const { still, projector } = this;
    if (!still.playing || still.edition !== previous?.edition) projector.stop();
    if (!projector.playing) projector.frame = { reel: still, index: 0 };
    if (!still.playing) this.setPlaying(false, this.playing ? `Stopped. ${still.description}` : "");
    if (still.attention !== previous?.attention && still.attention) {
      const target = document.querySelector(still.attention.split("|")[0]);
      if (target?.matches("input")) {
        target.select();
      } else if (target) {
        target.scrollIntoView();
        // The button that was pressed may be gone, and Start is what comes next.
        document.querySelectorAll("[class*=st-key-start-] .stButton button").forEach((start) => start.focus({ preventScroll: true }));
      }
    }
    this.watcher.observe(document.querySelector(".st-key-figure"), {
      subtree: true,
      childList: true,
      attributeFilter: ["width", "d"],
    });
  }

  show(now) {
    if (this.projector.frame !== this.painted) this.paint();
    this.painter.moveDashes(this.still, now);
  }

  paint() {
    const { still, reel, pointer, projector } = this;
    if (!projector.frame) return;
    const glanced = !this.playing && pointer.row !== null && reel?.glance === pointer.row;
    pointer.readings = glanced ? reel.readings[0] : null;
    this.painter.paint(still, (this.painted = projector.frame), pointer, this.playing);
    pointer.showTip(still, projector.frame);
    this.watcher.takeRecords(); // our own changes are no reason to paint again
  }

  // Only a data point needs the server: the activations for it are mathematics.
  hover() {
    this.paint();
    clearTimeout(this.lingering);
    this.lingering = setTimeout(() => {
      const { pointer, projector, reel } = this;
      if (pointer.row === (reel?.glance ?? null)) return;
      if (projector.playing) projector.retake();
      else if (pointer.row !== null) this.ask({});
    }, 60);
  }

  ask(request) {
    this.noteEpoch();
    window.fnnReel?.ask({ ...request, glance: this.pointer.row, at: performance.now() });
  }

  click(target) {
    if (target.closest(HALTING) && this.projector.playing) {
      this.projector.stop();
      this.send("halt", { edition: this.still.edition, epoch: this.projector.epoch });
    }
    if (target.closest(TRAINING)) {
      const { top, bottom } = document.querySelector(".st-key-graph").getBoundingClientRect();
      if (top < 0 || bottom > innerHeight) document.querySelector(".st-key-figure").scrollIntoView();
    }
    const chart = target.closest("button")?.closest("[class*=st-key-picture-]")?.className.match(/picture-(\w+)/);
    if (chart) savePicture(chart[1], this.still.minimaps);
  }

  // So that a reload in mid-play comes back to this epoch.
  noteEpoch() {
    if (this.projector.playing) window.fnnKeep?.(`shown:${this.still.page}`, String(this.projector.epoch));
  }
}

const players = new WeakMap();

export default function ({ data: { message: data }, parentElement, setTriggerValue }) {
  if (!players.has(parentElement)) players.set(parentElement, new Player());
  const player = players.get(parentElement);
  player.send = setTriggerValue;
  player.receive("still", data);
  return () => {
    player.close();
    players.delete(parentElement);
  };
}
