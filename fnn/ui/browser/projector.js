// Plays reels in time, and asks for the next. A hidden tab gets no ticks, and so stops asking.

const SILENCE_MS = 4000; // after this long with no answer, ask again
const LONGEST_GLIDE = 0.25; // seconds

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
    if (!this.playing || reel.play !== this.reel.play) this.queue = [];
    else if (reel.after !== this.received) return;
    // When a control is touched the server guesses what was on screen. Never step back from it.
    const shown = this.playing && !reel.hurrying ? this.epoch : -1;
    const seconds = reel.seconds / reel.epochs.length;
    reel.epochs.forEach((epoch, index) => epoch > shown && this.queue.push({ message: reel, index, seconds }));
    Object.assign(this, { reel, received: reel.epochs.at(-1), lead: reel.lead, askedAt: -Infinity });
    if (!this.playing) {
      Object.assign(this, { playing: true, clock: seconds / 2, lastTick: null });
      this.request = requestAnimationFrame(this.tick);
    }
  }

  // Drop all but the next moment, and ask for it again.
  refetch() {
    let seconds = 0;
    this.queue = this.queue.filter((frame) => (seconds += frame.seconds) < 0.3);
    const { message, index } = this.queue.at(-1) ?? this.frame;
    if (message.epochs[index] === this.received) return;
    Object.assign(this, { received: message.epochs[index], lead: Infinity, askedAt: -Infinity });
  }

  stop() {
    if (this.playing) this.stoppedPlay = this.reel.play;
    cancelAnimationFrame(this.request);
    Object.assign(this, { playing: false, queue: [] });
  }

  tick = (now) => {
    this.clock += Math.min((now - (this.lastTick ?? now)) / 1000, 0.25);
    this.lastTick = now;
    while (this.queue.length && this.clock >= this.queue[0].seconds) {
      Object.assign(this, { before: this.frame, frame: this.queue.shift(), turnedAt: now });
      this.clock -= this.frame.seconds;
    }
    if (!this.queue.length) this.clock = Math.min(this.clock, this.frame.seconds / 2 || 0);
    this.request = requestAnimationFrame(this.tick);
    this.show(now);

    const left = this.queue.reduce((sum, frame) => sum + frame.seconds, -this.clock);
    if (left <= this.lead && now - this.askedAt > SILENCE_MS) {
      this.askedAt = now;
      this.ask({ play: this.reel.play, after: this.received, shown: this.epoch });
    }
  };
}
