// Joins the painter, the projector and the pointer to the server. It holds no mathematics.
import { release, unpack } from "./messages.js";
import { Painter } from "./painter.js";
import { savePicture } from "./pictures.js";
import { Pointer } from "./pointer.js";
import { Projector } from "./projector.js";
import { keyOf, keyed } from "./streamlit.js";
import { write } from "./svg.js";

const HALTING = `${keyed("stop-")} button, ${keyed("queued-step-")} button`;
const TRAINING = ".st-key-start-side button, .st-key-run button";

export class Player {
  painter = new Painter();
  arrivals = Promise.resolve();
  loaded = [];
  reporters = {};

  constructor(store) {
    this.store = store;
    this.projector = new Projector({ show: (now) => this.show(now), ask: (request) => this.ask(request) });
    this.pointer = new Pointer({
      moved: () => this.hover(),
      clicked: (click) => this.still && this.reporters.still("click", click),
    });
    this.watcher = new MutationObserver(() => (this.painter.forget(), this.paint()));
    document.addEventListener("click", (event) => this.click(event.target), { capture: true });
    document.addEventListener("visibilitychange", () => this.noteEpoch());
    addEventListener("pagehide", () => this.noteEpoch());
  }

  // The page that sent this still has gone.
  leave({ since }) {
    this.arrivals = this.arrivals.then(() => {
      if (this.still?.since !== since) return;
      this.projector.stop();
      this.setPlaying(false);
      this.watcher.disconnect();
      this.still = this.reel = null;
      this.pointer.tip.hidden = true;
    });
  }

  // `channel` is "still" or "reel".
  receive(channel, message, report) {
    this.reporters[channel] = report;
    this.arrivals = this.arrivals.then(async () => {
      const previous = this.still;
      // A change of theme delivers the same message again, which must not stop the play.
      if (channel === "still" && message.since === previous?.since) return;
      this.loaded.push((this[channel] = await unpack(message)));
      if (channel === "still") this.rest(previous);
      const { reel, still, projector } = this;
      if (still && reel?.play >= still.since && reel.runId === still.runId && !reel.added) {
        reel.added = true;
        this.setPlaying(true);
        projector.add(reel);
      }
      this.paint();
      const inUse = [still, reel, ...[projector.frame, ...projector.queue].map((frame) => frame?.message)];
      this.loaded.filter((old) => !inUse.includes(old)).forEach(release);
      this.loaded = this.loaded.filter((old) => inUse.includes(old));
    }).catch(console.error);
  }

  // From the first reel until the page has been redrawn at rest.
  setPlaying(playing, announcement = "") {
    document.body.classList.toggle("fnn-playing", (this.playing = playing));
    write(document.getElementById("fnn-announcement"), announcement);
  }

  rest(previous) {
    const { still, projector } = this;
    if (!still.playing || still.runId !== previous?.runId) projector.stop();
    if (!projector.playing) projector.frame = { message: still, index: 0 };
    if (!still.playing) this.setPlaying(false, this.playing ? `Stopped. ${still.description}` : "");
    if (still.attention && still.attention[1] !== this.attendedAt) this.attend(...still.attention);
    this.painter.forget();
    this.watcher.observe(document.querySelector(".st-key-figure"), {
      subtree: true,
      childList: true,
      attributeFilter: ["width", "d", "transform"],
    });
  }

  attend(selector, time) {
    this.attendedAt = time;
    const target = document.querySelector(selector);
    if (target?.matches("input")) return target.select();
    target?.scrollIntoView();
    // The button that was pressed may be gone, and Start is what comes next.
    document.querySelectorAll(".st-key-start-side button, .st-key-start-main button").forEach((start) => start.focus({ preventScroll: true }));
  }

  show(now) {
    const { frame, glide } = this.projector;
    if (frame !== this.painted) this.paint();
    else if (glide || this.glided) this.paint({ alone: true });
    this.painter.moveDashes(now);
  }

  // `alone` paints only what glides.
  paint({ alone } = {}) {
    const { still, reel, pointer, projector, painter } = this;
    if (!still) return;
    const frames = [{ message: still, index: 0 }, (this.painted = projector.frame)];
    if (!this.playing && reel?.runId === still.runId && !reel.play) frames.push({ message: reel, index: 0 });
    this.glided = projector.glide;
    painter.paint(still, frames, pointer.hovered, this.glided && { ...this.glided, alone });
    for (const node of painter.elements(".st-key-figure .node[id^=node-]")) {
      node?.classList.toggle("selected", node.id === (pointer.node ?? still.selected));
    }
    pointer.paint();
    this.watcher.takeRecords(); // our own changes are no reason to paint again
  }

  // Only a data point needs the server: the activations for it are mathematics.
  hover() {
    this.paint();
    clearTimeout(this.lingering);
    this.lingering = setTimeout(() => {
      const { pointer, projector, reel, still } = this;
      if (!still || pointer.row === null || pointer.row === reel?.hoveredRow) return;
      if (projector.playing) projector.refetch();
      else this.ask({});
    }, 60);
  }

  ask(request) {
    this.noteEpoch();
    this.reporters.reel("ask", { ...request, hoveredRow: this.pointer.row, at: performance.now() });
  }

  click(target) {
    const { projector } = this;
    if (target.closest(HALTING) && projector.playing) {
      projector.stop();
      this.paint();
      this.reporters.still("halt", { runId: this.still.runId, epoch: projector.epoch });
    }
    if (target.closest(TRAINING)) {
      const { top, bottom } = document.querySelector(".st-key-figure svg").getBoundingClientRect();
      if (top < 0 || bottom > innerHeight) document.querySelector(".st-key-figure").scrollIntoView();
    }
    if (target.closest(`${keyed("picture-")} button`)) savePicture(keyOf(target).replace("picture-", ""));
  }

  // So that a reload in mid-play comes back to this epoch.
  noteEpoch() {
    const { projector, still } = this;
    if (projector.playing) this.store.noteEpoch(still.page, projector.reel.sentAt, projector.epoch);
  }
}
