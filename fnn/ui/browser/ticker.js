// Asks for one more rerun after a pause. A hidden tab gets no animation frame, and so waits.

const RETRY_SECONDS = 5;

export class Ticker {
  receive({ pause }, report) {
    this.stop();
    this.timer = setTimeout(() => {
      this.request = requestAnimationFrame(() => {
        report("tick", Date.now());
        this.receive({ pause: RETRY_SECONDS }, report);
      });
    }, 1000 * pause);
  }

  stop() {
    clearTimeout(this.timer);
    cancelAnimationFrame(this.request);
  }
}
