// Paints one frame into the charts that Streamlit has laid out. Python chose every colour and word.

const DASHES_PER_FRAME = 64;
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
const SVG = "http://www.w3.org/2000/svg";

function add(parent, tag, attributes = {}) {
  return set(parent.appendChild(document.createElementNS(SVG, tag)), attributes);
}

function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
  return element;
}

function write(element, text) {
  if (!element || element.textContent === text) return;
  // Changing a text node in place spares the browser a pass over the style sheet.
  if (element.firstChild) element.firstChild.data = text;
  else element.textContent = text;
}

// The rectangle inside a chart's axes. Vega leaves each mark's size and data on its element.
function frameOf(chart) {
  return document.querySelector(`.st-key-${chart} .frame_marks path`);
}

// Moves a sheet so that one tile fills the box; whatever holds the image clips the rest. The box
// ends at the centres of the tile's outer pixels, which is where the map's edges were sampled.
function showTile(image, box, { pixels, across, height, href }, tile) {
  const [wide, tall] = [box.width / (pixels - 1), box.height / (pixels - 1)];
  const x = box.x - ((tile % across) * pixels + 0.5) * wide;
  const y = box.y - (Math.floor(tile / across) * pixels + 0.5) * tall;
  set(image, { href, width: across * pixels, height, transform: `matrix(${wide} 0 0 ${tall} ${x} ${y})` });
}

class Painter {
  parts = new Map();
  turn = 0;

  // Streamlit replaces a chart when it likes, so what was added to one is looked up afresh.
  part(id, decorate) {
    if (!this.parts.get(id)?.group.isConnected) {
      const group = document.getElementById(id);
      if (!group) return null;
      group.querySelectorAll("title, .fnn-added").forEach((element) => element.remove());
      group.querySelector("a")?.removeAttributeNS("http://www.w3.org/1999/xlink", "title");
      this.parts.set(id, { group, ...decorate(group, group.querySelector("path")) });
    }
    return this.parts.get(id);
  }

  paint(still, { reel, index }, pointer, playing) {
    document.querySelectorAll(".fnn-value").forEach((value, n) => write(value, reel.readouts[index][n]));
    write(document.getElementById("fnn-status"), playing ? (reel.status ?? "") : "");
    const tileOf = (node) => {
      const place = node - (still.nodes.length - reel.tilesPerFrame);
      return place < 0 ? [still.minimaps, node] : [reel.minimaps, index * reel.tilesPerFrame + place];
    };
    const selected = pointer.node ?? still.selected;
    const glanced = reel.glance ?? pointer.row;
    const readings = pointer.readings ?? (glanced === pointer.row ? reel.readings?.[index] : null);
    this.paintLinks(still, reel, index);
    this.paintNodes(still, tileOf, selected, readings);

    const node = still.nodes.indexOf(selected);
    const own = reel.large && [reel.large, index];
    this.paintMap(selected === still.selected ? own : node >= 0 && tileOf(node), pointer.point);
    this.paintKey(selected === still.selected ? null : still.keys[node]);
    this.uncoverCurves(playing ? reel.epochs[index] : null);
  }

  paintLinks(still, reel, index) {
    still.links.forEach((id, n) => {
      const link = this.part(id, (group, path) => {
        add(group, "path", { d: path.getAttribute("d"), class: "fnn-added fnn-reach" });
        path.classList.add("fnn-link");
        return { path };
      });
      const style = reel.styles[index * still.links.length + n];
      if (!link || link.style === style) return;
      const [stroke, width, negative] = still.linkStyles[(link.style = style)];
      set(link.path, { stroke, "stroke-width": width }).classList.toggle("negative", negative);
    });
  }

  paintNodes(still, tileOf, selected, readings) {
    still.nodes.forEach((id, n) => {
      const node = this.part(id, (group, path) => {
        const [box, d] = [path.getBBox(), path.getAttribute("d")];
        const { x, y, width, height } = box;
        const layer = add(group, "g", { class: "fnn-added" });
        add(add(layer, "clipPath", { id: `clip-${id}` }), "path", { d });
        const image = add(add(layer, "g", { "clip-path": `url(#clip-${id})` }), "image", { class: "fnn-sheet" });
        const face = add(layer, "path", { d, class: "fnn-face" });
        const number = add(layer, "text", { x: x + width / 2, y: y + height / 2, class: "fnn-number" });
        number.style.fontSize = `${Math.min(15, width / 2.6)}px`;
        return { image, box, face, number };
      });
      if (!node) return;
      const [text, shade] = readings?.[n] ?? [""];
      const [fill, ink] = still.colours[shade] ?? ["transparent", "none"];
      showTile(node.image, node.box, ...tileOf(n));
      set(node.face, { fill });
      write(set(node.number, { fill: ink }), text);
      node.group.classList.toggle("selected", id === selected);
      node.group.classList.toggle("off", still.off.includes(id));
    });
  }

  // With no tile, the chart's own finer picture shows.
  paintMap(tile, point) {
    const [frame, marks] = [frameOf("map"), document.querySelector(".st-key-map .map_marks")];
    if (!frame || !marks) return;
    const { width, height } = frame.__data__;
    const image = marks.querySelector(".fnn-sheet") ?? add(marks, "image", { class: "fnn-sheet" });
    set(image, { display: tile ? "inline" : "none" });
    if (tile) showTile(image, { x: 0, y: 0, width, height }, ...tile);
    const ring = marks.querySelector(".fnn-ring") ?? add(marks, "circle", { r: 12, class: "fnn-ring" });
    set(ring, { cx: point?.x ?? 0, cy: point?.y ?? 0, display: point ? "inline" : "none" });
  }

  paintKey(words) {
    document.querySelectorAll(".st-key-map :is(.heading_marks, .key_marks) text").forEach((label, n) => {
      if (words || label.overwritten) write(label, words?.[n] ?? label.__data__.text);
      label.overwritten = Boolean(words);
    });
  }

  // While playing, the chart's lines run ahead of the frame on screen.
  uncoverCurves(epoch) {
    const frame = frameOf("curves")?.__data__;
    if (!frame) return;
    const right = (epoch / frame.datum.end) * frame.width;
    const clip = `polygon(-9px -9px, ${right}px -9px, ${right}px 9999px, -9px 9999px) view-box`;
    for (const lines of document.querySelectorAll(".st-key-curves .errors_marks")) {
      lines.style.clipPath = epoch === null ? "" : clip;
    }
  }

  // Restyling hundreds of links costs more than all the rest, so in a large graph they take turns.
  moveDashes(still, time) {
    if (REDUCED_MOTION.matches) return;
    for (let n = 0; n < Math.min(still.links.length, DASHES_PER_FRAME); n++) {
      this.turn = (this.turn + 1) % still.links.length;
      this.parts.get(still.links[this.turn])?.path.setAttribute("stroke-dashoffset", -((time / 40) % 16));
    }
  }
}
