// The frames that the browser has been sent, kept so that Step and rewind need not wait for more.
import { release } from "./messages.js";

const MOST_KEPT = 8;

export class Library {
  messages = [];

  add(...messages) {
    this.messages.push(...messages.filter(Boolean));
  }

  // Let go of all but the latest that still show the present course, and those in use.
  tidy(course, inUse) {
    const kept = new Set([...inUse, ...this.messages.filter((each) => each.course === course).slice(-MOST_KEPT)]);
    this.messages.filter((each) => !kept.has(each)).forEach(release);
    this.messages = this.messages.filter((each) => kept.has(each));
  }

  nearest(course, epoch) {
    let [best, gap] = [null, Infinity];
    for (const message of this.messages.filter((each) => each.course === course && each.type !== "hovered")) {
      message.epochs.forEach((each, index) => {
        if (Math.abs(each - epoch) <= gap) [best, gap] = [{ message, index }, Math.abs(each - epoch)];
      });
    }
    return { frame: best, gap };
  }
}
