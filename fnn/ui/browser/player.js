// Joins the painter, the projector and the pointer to the server. It holds no mathematics.
import { Asker } from "./asker.js";
import { Library } from "./library.js";
import { unpack } from "./messages.js";
import { Painter } from "./painter.js";
import { FIGURE, Pointer } from "./pointer.js";
import { Projector } from "./projector.js";
import { watchSlider } from "./streamlit.js";
import { followStrokes } from "./stroke.js";
import { write } from "./svg.js";

const NOTE_MS = 500;
const REWIND = ".st-key-at-rest-rewind";
const buttons = (name) => `.st-key-${name}-side button, .st-key-${name}-main button`;

export class Player {
  seen = 0;
  notedAt = 0;
  followsControl = false;
  asker = new Asker();
  library = new Library();
  arrivals = Promise.resolve();

  constructor(store, palettes) {
    this.store = store;
    this.painter = new Painter(palettes);
    this.projector = new Projector({ show: (now) => this.show(now), ask: (request) => this.ask(request) });
    this.pointer = new Pointer({ moved: () => this.hover(), clicked: (click) => this.still && this.reportClick("click", click) });
    followStrokes((stroke) => this.still && this.reportClick("click", stroke));
    this.watcher = new MutationObserver(() => (this.painter.forget(), this.paint()));
    document.addEventListener("click", (event) => this.still && this.click(event), { capture: true });
    for (const type of ["pointerover", "focusin"]) {
      document.addEventListener(type, ({ target }) => target.closest?.(REWIND) && this.askForTimeline());
    }
    document.addEventListener("input", () => (this.followsControl = true));
    document.addEventListener("visibilitychange", () => this.noteEpoch());
    addEventListener("pagehide", () => this.noteEpoch());
  }

  // The page that sent this still has gone.
  leave({ sentAt }) {
    this.arrivals = this.arrivals.then(() => {
      if (this.still?.sentAt !== sentAt) return;
      this.projector.stop();
      this.asker.forget();
      this.setPlaying(false);
      this.watcher.disconnect();
      this.still = this.reel = null;
      this.pointer.tip.hidden = true;
    });
  }

  // `channel` is "still", or "reel" for all that answers an ask.
  receive(channel, message, report) {
    if (channel === "still") this.reportClick = report;
    else this.asker.report = report;
    this.arrivals = this.arrivals.then(async () => {
      const previous = this[channel];
      // A change of theme delivers the same message again, which must not stop the play.
      if (!message || message.sentAt === previous?.sentAt) return;
      this[channel] = await unpack(message);
      if (!document.querySelector(FIGURE)) return; // the page has gone meanwhile
      this.library.add(this[channel], this[channel].firstReel);
      this.asker.hear(message);
      if (channel === "still") this.rest(previous);
      const { reel, still, projector } = this;
      if (!still) return;
      if (reel?.play >= still.since && reel.runId === still.runId && reel.heard >= this.asker.commanded && !reel.added) {
        reel.added = true;
        this.seen = Math.max(this.seen, reel.sentAt);
        this.play(reel);
      }
      if (message.type === "timeline" && this.dragged !== undefined) this.showDragged(this.dragged);
      this.paint();
      const frames = [projector.frame, projector.before, ...projector.queue];
      this.library.tidy(still.course, [still, still.firstReel, reel, ...frames.map((frame) => frame?.message)]);
    }).catch(console.error);
  }

  play(reel) {
    this.stepped = null;
    this.setPlaying(true);
    this.projector.add(reel);
  }

  // From the first reel until the page has been redrawn at rest.
  setPlaying(playing, announcement = "") {
    document.body.classList.toggle("fnn-playing", (this.playing = playing));
    write(document.getElementById("fnn-announcement"), announcement);
  }

  rest(previous) {
    const { still, projector, asker } = this;
    const isNewRun = still.runId !== previous?.runId;
    // A still that was made before our last Start, Stop or Step was heard must not undo it.
    const isCurrent = still.heard >= asker.commanded;
    if (isCurrent || isNewRun) {
      if (!still.playing || isNewRun) projector.stop();
      if (!projector.playing) projector.frame = { message: still, index: 0 };
      if (!still.playing) this.setPlaying(false, this.playing ? `Stopped. ${still.description}` : "");
      Object.assign(this, { stepped: null, dragged: undefined });
    }
    if (isCurrent) Object.assign(this, { seen: still.sentAt, followsControl: false });
    for (const view of document.querySelectorAll(".st-key-views [class*=st-key-view-]")) {
      view.toggleAttribute("data-drawable", still.drawable.some((name) => view.matches(`.st-key-view-${name}`)));
    }
    if (still.attention && still.attention[1] !== this.attendedAt) this.attend(...still.attention);
    this.painter.forget();
    this.watcher.observe(document.querySelector(FIGURE), { subtree: true, childList: true, attributeFilter: ["width", "d", "transform"] });
  }

  attend(selector, time) {
    this.attendedAt = time;
    const target = document.querySelector(selector);
    if (target?.matches("input")) return target.select();
    target?.scrollIntoView();
    // The button that was pressed may be gone, and Start is what comes next.
    document.querySelectorAll(buttons("start")).forEach((start) => start.focus({ preventScroll: true }));
  }

  show(now) {
    const { frame, glide } = this.projector;
    if (frame !== this.painted) this.paint();
    else if (glide || this.glided) this.paint({ alone: true });
    this.painter.moveDashes(now);
    if (now - this.notedAt > NOTE_MS) this.noteEpoch();
  }

  // `alone` paints only what glides.
  paint({ alone } = {}) {
    const { still, reel, pointer, projector, painter } = this;
    if (!still) return;
    const frames = [{ message: still, index: 0 }, (this.painted = projector.frame)];
    if (reel?.type === "hovered" && reel.sentAt > still.sentAt) frames.push({ message: reel, index: 0 });
    this.glided = projector.glide;
    painter.paint(frames, pointer.hovered, this.glided && { ...this.glided, alone });
    for (const node of painter.elements(`${FIGURE} .node[id^=node-]`)) {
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
      if (!still || pointer.row === null || (pointer.row === reel?.hoveredRow && reel.sentAt > still.sentAt)) return;
      if (projector.playing) projector.refetch();
      else if (!this.asker.unheard) this.ask({});
    }, 60);
  }

  ask(request) {
    const { still, seen, pointer } = this;
    const followsControl = this.followsControl && Boolean(request.start || request.step);
    this.asker.send({ ...request, runId: still.runId, seen, followsControl, hoveredRow: pointer.row });
  }

  click(event) {
    const { target } = event;
    const pressed = ["start", "stop", "step"].find((name) => target.closest(buttons(name)));
    if (pressed) {
      event.stopPropagation(); // the server is told in one message, not two
      this[pressed]();
    } else this.followsControl = true;
    if (target.closest(`${buttons("start")}, .st-key-run button`)) {
      const boxes = [...document.querySelectorAll(".st-key-views svg:has(.node, .role-mark)")].map((svg) => svg.getBoundingClientRect());
      if (boxes.slice(0, 3).some(({ top, bottom }) => top < 0 || bottom > innerHeight)) document.querySelector(FIGURE).scrollIntoView();
    }
  }

  // Where the run rests, as far as the student is concerned. The server may have yet to hear.
  get epoch() {
    return this.stepped ?? this.projector.epoch;
  }

  start() {
    const { still, projector, epoch } = this;
    const first = still.firstReel;
    if (projector.playing) return this.ask({ play: projector.reel.play, after: projector.received, shown: epoch, start: true });
    const isReady = first && first.after <= epoch && epoch < first.epochs.at(-1);
    if (isReady) {
      projector.stoppedPlay = null;
      this.play(first);
      projector.queue = projector.queue.filter(({ index }) => first.epochs[index] > epoch);
      projector.isWaiting = true;
    }
    this.ask({ start: true, shown: epoch, after: isReady ? first.epochs.at(-1) : epoch });
  }

  stop() {
    if (!this.projector.playing && !this.asker.unheard?.start && !this.still.playing) return;
    this.restAt(this.epoch);
  }

  toggle() {
    if (this.projector.playing || this.asker.unheard?.start) this.stop();
    else this.start();
  }

  step(by = 1) {
    this.restAt(Math.max(this.epoch + by, 0), { step: by > 0 });
  }

  restAt(epoch, { step } = {}) {
    this.projector.stop();
    const { frame, gap } = this.library.nearest(this.still.course, epoch);
    if (gap === 0) this.projector.frame = frame;
    this.stepped = epoch;
    this.paint();
    this.ask({ restAt: epoch, step });
  }

  // The slider shows what frames there are as it is dragged, and the server fills in the gaps.
  askForTimeline() {
    const { still } = this;
    if (!still || this.playing || this.asker.unheard || this.timelineOf === still.sentAt) return;
    this.timelineOf = still.sentAt;
    this.slider?.disconnect();
    this.slider = watchSlider(document.querySelector(REWIND), (epoch) => this.showDragged(epoch));
    const last = Number(document.querySelector(`${REWIND} input`).max);
    const hasAll = [0, 0.25, 0.5, 0.75, 1].every((share) => this.library.nearest(still.course, share * last).gap <= last / 60 + 0.5);
    if (!hasAll) this.ask({ timeline: true });
  }

  showDragged(epoch) {
    if (!this.still || this.playing) return;
    this.dragged = epoch;
    this.projector.frame = this.library.nearest(this.still.course, epoch).frame;
    this.paint();
  }

  // So that a reload or a restart in mid-play comes back to this epoch.
  noteEpoch() {
    const { projector, still } = this;
    this.notedAt = performance.now();
    if (projector.playing) this.store.noteEpoch(still.page, projector.reel.sentAt, projector.epoch);
  }
}
