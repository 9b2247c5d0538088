// The drawing pad's pointer handling. It shows the strokes, and reports them when the pen is lifted.
const SIZE = 280;
const NEAREST = 0.015; // of the pad's width, between two places of a stroke

export class Pad {
  strokes = [];

  constructor() {
    const extend = ({ clientX, clientY }) => {
      const { left, top, width, height } = document.getElementById("fnn-pad").getBoundingClientRect();
      const place = [(clientX - left) / width, (clientY - top) / height].map((share) => Math.min(Math.max(share, 0), 1));
      const last = this.stroke.at(-1) ?? [-1, -1];
      if (Math.hypot(place[0] - last[0], place[1] - last[1]) > NEAREST) this.stroke.push(place), this.paint();
    };
    document.addEventListener("pointerdown", (event) => {
      if (!event.target.closest("#fnn-pad") || event.button !== 0) return;
      this.strokes.push((this.stroke = []));
      extend(event);
    });
    document.addEventListener("pointermove", (event) => this.stroke && extend(event));
    const lift = () => {
      if (this.stroke) this.report?.("drawn", { strokes: this.strokes, wiped: this.wiped, at: Date.now() });
      this.stroke = null;
    };
    ["pointerup", "pointercancel"].forEach((type) => document.addEventListener(type, lift));
  }

  // `wiped` changes whenever the server clears the pad, or no longer knows what is on it.
  receive({ wiped }, report) {
    if (wiped !== this.wiped) this.strokes = this.stroke ? [this.stroke] : [];
    Object.assign(this, { wiped, report });
    requestAnimationFrame(() => this.paint());
  }

  paint() {
    const pad = document.getElementById("fnn-pad");
    if (!pad) return;
    const canvas = pad.querySelector("canvas") ?? pad.appendChild(document.createElement("canvas"));
    const pen = Object.assign(canvas, { width: SIZE, height: SIZE }).getContext("2d");
    Object.assign(pen, { strokeStyle: "#fff", lineWidth: SIZE / 22, lineCap: "round", lineJoin: "round" });
    for (const stroke of this.strokes.filter((each) => each.length)) {
      pen.beginPath();
      [stroke[0], ...stroke].forEach(([x, y], n) => pen.lineTo(SIZE * x + 0.1 * !n, SIZE * y));
      pen.stroke();
    }
  }
}
