// Plays reels in time, and asks for the next. A hidden tab gets no ticks, and so stops asking.

const LONGEST_GLIDE = 0.25; // seconds
const LOW_WATER = 0.3; // with fewer seconds in hand, play slows down so as not to freeze

export class Projector {
  queue = [];
  playing = false;

  constructor({ show, ask }) {
    Object.assign(this, { show, ask });
  }

  get epoch() {
    return this.frame.message.epochs[this.frame.index];
  }

  // The frame before, and the share of the way from it that is still to go.
  get glide() {
    const left = 1 - (this.lastTick - this.turnedAt) / 1000 / Math.min(this.frame.seconds, LONGEST_GLIDE);
    return this.playing && this.frame.seconds > 0.04 && left > 0 ? { ...this.before, left } : null;
  }

  add(reel) {
    if (reel.play === this.stoppedPlay) return;
    if (this.playing && reel.play === this.reel.play && reel.after !== this.received) return;
    // When a control is touched the server guesses what was on screen. Never step back from it.
    const shown = this.playing && !reel.hurrying ? this.epoch : -1;
    this.queue = this.queue.filter(({ message, index }) => message.epochs[index] <= reel.after);
    reel.epochs.forEach((epoch, index) => {
      const seconds = (epoch - (reel.epochs[index - 1] ?? reel.after)) / reel.rate || 0.02;
      if (epoch > shown) this.queue.push({ message: reel, index, seconds });
    });
    Object.assign(this, { reel, received: reel.epochs.at(-1), lead: reel.lead, isWaiting: false });
    if (!this.playing) {
      Object.assign(this, { playing: true, clock: this.queue[0].seconds, lastTick: null });
      this.request = requestAnimationFrame(this.tick);
      document.body.classList.add("fnn-moving");
    }
  }

  // Drop all but the next moment, and ask for it again.
  refetch() {
    let seconds = 0;
    this.queue = this.queue.filter((frame) => (seconds += frame.seconds) < 0.3);
    const { message, index } = this.queue.at(-1) ?? this.frame;
    if (message.epochs[index] === this.received) return;
    Object.assign(this, { received: message.epochs[index], lead: Infinity, isWaiting: false });
  }

  stop() {
    if (this.playing) this.stoppedPlay = this.reel.play;
    cancelAnimationFrame(this.request);
    document.body.classList.remove("fnn-moving");
    Object.assign(this, { playing: false, queue: [] });
  }

  get secondsLeft() {
    return this.queue.reduce((sum, frame) => sum + frame.seconds, -this.clock);
  }

  tick = (now) => {
    const pace = this.isWaiting ? Math.min(Math.max(this.secondsLeft / LOW_WATER, 0.15), 1) : 1;
    this.clock += pace * Math.min((now - (this.lastTick ?? now)) / 1000, 0.25);
    this.lastTick = now;
    while (this.queue.length && this.clock >= this.queue[0].seconds) {
      Object.assign(this, { before: this.frame, frame: this.queue.shift(), turnedAt: now });
      this.clock -= this.frame.seconds;
    }
    if (!this.queue.length) this.clock = Math.min(this.clock, this.frame.seconds / 2 || 0);
    this.request = requestAnimationFrame(this.tick);
    this.show(now);
    if (!this.isWaiting && this.secondsLeft <= this.lead) {
      this.isWaiting = true;
      this.ask({ play: this.reel.play, after: this.received, shown: this.epoch });
    }
  };
}
