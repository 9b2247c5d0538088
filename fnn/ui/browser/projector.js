// Plays reels in time, and asks for the next. A hidden tab gets no ticks, and so stops asking.

const SILENCE_MS = 4000; // after this long with no answer, ask again

class Projector {
  queue = [];
  playing = false;

  constructor({ show, ask, finish }) {
    Object.assign(this, { show, ask, finish });
  }

  get epoch() {
    return this.frame.reel.epochs[this.frame.index];
  }

  add(reel) {
    if (reel.take === this.stoppedTake) return;
    let shown = -1;
    if (reel.take !== this.reel?.take || !this.playing) {
      // A control was touched. The server guessed what was on screen; never step back from it.
      if (this.playing && !reel.hurrying) shown = this.epoch;
      this.queue = [];
    } else if (reel.after !== this.received) {
      return;
    }
    const seconds = reel.seconds / reel.epochs.length;
    reel.epochs.forEach((epoch, index) => epoch > shown && this.queue.push({ reel, index, seconds }));
    Object.assign(this, { reel, received: reel.epochs.at(-1), askedAt: -Infinity });
    if (!this.playing) {
      Object.assign(this, { playing: true, clock: seconds / 2, lastTick: null });
      this.request = requestAnimationFrame(this.tick);
    }
  }

  // Drop all but the next moment, and ask for it again.
  retake() {
    let seconds = 0;
    this.queue = this.queue.filter((frame) => (seconds += frame.seconds) < 0.3);
    const { reel, index } = this.queue.at(-1) ?? this.frame;
    Object.assign(this, { received: reel.epochs[index], askedAt: -Infinity });
  }

  stop() {
    if (this.playing) this.stoppedTake = this.reel.take;
    cancelAnimationFrame(this.request);
    Object.assign(this, { playing: false, queue: [] });
  }

  tick = (now) => {
    this.clock += Math.min((now - (this.lastTick ?? now)) / 1000, 0.25);
    this.lastTick = now;
    while (this.queue.length && this.clock >= this.queue[0].seconds) {
      this.frame = this.queue.shift();
      this.clock -= this.frame.seconds;
    }
    if (!this.queue.length) this.clock = Math.min(this.clock, this.frame.seconds / 2 || 0);
    this.show(now);

    const left = this.queue.reduce((sum, frame) => sum + frame.seconds, -this.clock);
    if (now - this.askedAt > SILENCE_MS) {
      if (this.reel.last && this.received === this.reel.epochs.at(-1)) {
        if (!this.queue.length) (this.askedAt = now), this.finish(this.received);
      } else if (left < Math.max(this.reel.seconds / 2, 0.7)) {
        this.askedAt = now;
        this.ask({ take: this.reel.take, after: this.received, shown: this.epoch });
      }
    }
    this.request = requestAnimationFrame(this.tick);
  };
}
