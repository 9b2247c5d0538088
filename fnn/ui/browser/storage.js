// Keeps the student's work in this tab, and on the device if they ask, and shares it between tabs.
// Its other half is fnn/ui/storage/sync.py.
import { Shelf, headOf, unneeded, withNeeds } from "./shelf.js";

const RETRY_MS = 4000;

// Whether the page was reloaded or gone back to. Community Cloud shows the app in a frame.
function isReturn() {
  let outermost = window;
  try {
    outermost = top.performance && top;
  } catch {
    // another site's frame
  }
  return outermost.performance.getEntriesByType("navigation")[0]?.type !== "navigate";
}

function keepNewer(known, pieces) {
  for (const [key, text] of pieces) {
    if (headOf(text).at >= headOf(known.get(key) ?? "").at) known.set(key, text);
  }
}

export class BrowserStore {
  tab = new Shelf(() => sessionStorage);
  device = new Shelf(() => localStorage);
  own = this.tab.all(); // also what there was no room for
  fromOthers = new Map(); // other tabs' pieces
  fromServer = new Map(); // not yet stored
  tabs = new BroadcastChannel("fnn");
  ended = new Set(); // sessions

  constructor() {
    this.tabs.onmessage = ({ data }) => this.hear(data);
    this.tabs.postMessage({ hello: true });
    keepNewer(this.fromOthers, this.device.all());
    const look = () => this.holdings && (keepNewer(this.fromOthers, this.device.all()), this.settle());
    document.addEventListener("visibilitychange", look);
    addEventListener("pageshow", look);
    addEventListener("beforeunload", (event) => this.holdings?.askBeforeLeaving && event.preventDefault());
  }

  hear({ hello, pieces, clear }) {
    if (hello) this.tell([...this.own]);
    if (pieces) keepNewer(this.fromOthers, pieces);
    if (clear) this.wipe(), this.report({ clear: true });
    else if (this.holdings) this.settle();
  }

  tell(pieces) {
    const shared = pieces.filter(([, text]) => headOf(text).isWhole && !headOf(text).tabOnly);
    if (shared.length) this.tabs.postMessage({ pieces: shared });
  }

  wipe() {
    [this.own, this.fromOthers, this.fromServer, this.tab, this.device].forEach((store) => store.clear());
  }

  receive(holdings, reporter) {
    this.reporter = reporter ?? this.reporter;
    if (this.ended.has(holdings.session)) return;
    if (holdings.session !== this.holdings?.session) {
      if (this.holdings) this.ended.add(this.holdings.session);
      this.holdings = holdings;
      if (holdings.cleared) this.wipe();
      if (holdings.cleared === "here") this.tabs.postMessage({ clear: true });
      this.fromServer.clear();
      Object.assign(this, { reports: 0, offered: new Set(), asked: new Set(), isNew: true, wasFull: false, kept: null });
    }
    // A rerun sends on several channels, which may be heard in any order.
    if (holdings.sentAt > this.holdings.sentAt) this.holdings = holdings;
    keepNewer(this.fromServer, Object.entries(holdings.pieces));
    this.settle();
  }

  get isInStep() {
    return !this.isNew && this.holdings.heard >= this.reports;
  }

  // Whether a piece has exactly this text in it.
  holds(text) {
    return text !== "" && [...this.own.values()].some((piece) => piece.includes(JSON.stringify(text)));
  }

  // Nothing is overwritten until the server has heard all that we have to tell it.
  settle() {
    if (!this.reporter || this.holdings.heard < this.reports) return;
    clearTimeout(this.retry);
    const pieces = this.news();
    if (pieces.length) return this.report({ pieces, isReturn: this.isNew && (this.ended.size > 0 || isReturn()) });
    this.isNew = false;
    const missing = this.store();
    const isFull = this.tab.failed.size + this.device.failed.size > 0;
    if (missing.length || isFull !== this.wasFull) (this.wasFull = isFull), this.report({ missing });
  }

  // What the server has not seen: at first this tab's own pieces, and then newer ones from others.
  news() {
    const isNewer = ([key, text]) => headOf(text).at > Math.max(headOf(this.own.get(key) ?? "").at, 0);
    const others = document.hidden && !this.isNew ? [] : [...this.fromOthers].filter(isNewer);
    const name = ([key, text]) => `${key} ${headOf(text).at}`;
    const pieces = [...(this.isNew ? this.own : []), ...others].filter((piece) => !this.offered.has(name(piece)));
    pieces.forEach((piece) => this.offered.add(name(piece)));
    const find = (key) => this.own.get(key) ?? this.fromOthers.get(key);
    const needed = withNeeds(pieces.flatMap(([, text]) => headOf(text).needs), find);
    pieces.forEach(([key]) => needed.delete(key));
    return [...pieces, ...[...needed].filter(find).map((key) => [key, find(key)])];
  }

  report(fields) {
    const report = { ...fields, session: this.holdings?.session, number: ++this.reports, isFull: this.wasFull };
    const send = () => {
      this.reporter?.("report", { ...report, at: Date.now() });
      this.retry = setTimeout(() => this.holdings.session === report.session && send(), RETRY_MS);
    };
    clearTimeout(this.retry);
    this.isNew = false;
    send();
  }

  // Makes the stores hold what the server holds. Returns the keys that it must send for that.
  store() {
    const { own, fromServer, fromOthers, holdings } = this;
    const changed = new Map([...fromServer].filter(([, text]) => headOf(text).at === 0));
    const missing = [];
    for (const [key, at] of Object.entries(holdings.times)) {
      if (headOf(own.get(key) ?? "").at >= at) continue;
      const text = [fromServer.get(key), fromOthers.get(key)].find((each) => each && headOf(each).at >= at);
      if (text) changed.set(key, text);
      else missing.push(`${key} ${at}`);
    }
    const find = (key) => changed.get(key) ?? own.get(key) ?? fromOthers.get(key);
    for (const key of withNeeds(changed.keys(), find)) {
      if (!find(key)) missing.push(`${key} ${this.reports}`);
      else if (!own.has(key)) changed.set(key, find(key));
    }
    changed.forEach((text, key) => own.set(key, text));
    if (changed.size && !missing.length) unneeded(own).forEach((key) => (own.delete(key), this.tab.remove(key)));
    [...changed.keys(), ...this.tab.failed].filter((key) => own.has(key)).forEach((key) => this.tab.put(key, own.get(key)));
    this.storeOnDevice(this.kept === holdings.device ? changed : own);
    this.tell([...changed].filter(([key, text]) => fromServer.get(key) === text));
    fromServer.clear();
    const unasked = missing.filter((name) => !this.asked.has(name));
    unasked.forEach((name) => this.asked.add(name));
    return unasked.map((name) => name.replace(/ \d+$/, ""));
  }

  storeOnDevice(pieces) {
    const { device } = this;
    if (this.holdings.device === "shared" && this.kept !== "shared") device.clear();
    this.kept = this.holdings.device;
    if (this.kept !== "own" || !pieces.size) return;
    for (const [key, text] of [...pieces, ...[...this.own].filter(([key]) => device.failed.has(key))]) {
      if (headOf(text).tabOnly) device.remove(key);
      else if (headOf(text).at >= headOf(device.get(key) ?? "").at) device.put(key, text);
    }
    unneeded(device.all()).forEach((key) => device.remove(key));
  }

  // The one piece that the browser writes by itself: how far a playing page has got.
  noteEpoch(page, at, epoch) {
    const piece = [`shown:${page}`, `${JSON.stringify({ version: 2, at })}\n${epoch}`];
    this.own.set(...piece);
    this.tab.put(...piece);
    if (this.kept === "own") this.device.put(...piece);
    if (document.hidden) this.tell([piece]);
  }
}
