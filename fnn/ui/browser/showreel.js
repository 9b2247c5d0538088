// Plays one set of frames over and over, with no word to the server.
import { release, unpack } from "./messages.js";
import { Painter } from "./painter.js";

const [FRAME_MS, PAUSE_FRAMES] = [90, 25];

export class Showreel {
  isPaused = matchMedia("(prefers-reduced-motion: reduce)").matches;

  constructor(palettes) {
    this.painter = new Painter(palettes);
    document.addEventListener("click", (event) => {
      if (!event.target.closest(".st-key-pause button")) return;
      event.stopPropagation();
      this.isPaused = !this.isPaused;
    }, true);
  }

  async receive({ still, frames }) {
    this.stop();
    const turn = this.turn;
    const messages = await Promise.all([still, frames].map(unpack));
    if (turn !== this.turn) return;
    this.messages = messages;
    const last = frames.epochs.length - 1;
    let count = this.isPaused ? last : 0;
    this.timer = setInterval(() => {
      count = (count + !this.isPaused) % (last + PAUSE_FRAMES);
      this.painter.forget();
      if (!document.hidden) this.painter.paint(messages.map((message, n) => ({ message, index: n && Math.min(count, last) })));
    }, FRAME_MS);
  }

  stop() {
    this.turn = {};
    clearInterval(this.timer);
    this.messages?.forEach(release);
  }
}
