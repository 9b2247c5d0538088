// Sends the player's requests, and repeats the latest until the server has heard it.

const SILENCE_MS = 4000; // doubled at each repeat, or a crowd's repeats bury a late server

export class Asker {
  number = 0;
  commanded = 0; // the last that was a Start, Stop or Step
  steps = []; // those that were a Step, and have yet to be heard

  send({ step, ...request }) {
    // A Start that has yet to be heard must not be lost under the request that follows it.
    const start = this.unheard?.start && request.restAt === undefined ? { start: true, shown: this.unheard.shown } : {};
    this.number = Math.max(this.number + 1, Date.now());
    if (step) this.steps.push(this.number);
    this.unheard = { ...request, ...start, steps: [...this.steps], number: this.number };
    if (request.start || request.restAt !== undefined) this.commanded = this.number;
    this.repeat();
  }

  repeat(silence = SILENCE_MS) {
    if (!this.unheard) return;
    if (!document.hidden) this.report?.("ask", { ...this.unheard, at: performance.now() });
    this.repeatAfter(document.hidden ? SILENCE_MS : silence);
  }

  repeatAfter(silence) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.repeat(2 * silence), silence);
  }

  hear({ heard }) {
    this.steps = this.steps.filter((number) => number > heard);
    if (heard >= this.number) this.unheard = null;
    else this.repeatAfter(SILENCE_MS); // the server is there, as after a lost connection
  }

  // The page has gone, so nothing that was asked of it matters.
  forget() {
    Object.assign(this, { unheard: null, commanded: 0, steps: [] });
  }
}
