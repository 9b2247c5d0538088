// Pieces of work in one of the browser's two stores. fnn/lab/work/browser_copy.py gives their form.

const PREFIX = "fnn:";

// A piece's first line. One that has none is damaged or of version 1, which the server deals with.
export function headOf(text) {
  try {
    const { at, needs = [], tab_only: tabOnly } = JSON.parse(text.slice(0, Math.max(text.indexOf("\n"), 0)));
    return { at: Number(at) || 0, needs: [...needs], tabOnly, isWhole: true };
  } catch {
    return { at: -1, needs: [] };
  }
}

export class Shelf {
  failed = new Set(); // the keys that there was no room for

  // A browser may forbid storage by throwing at its very name, so `open` is called each time.
  constructor(open) {
    this.open = open;
  }

  get(key) {
    try {
      return this.open().getItem(PREFIX + key) ?? undefined;
    } catch {
      return undefined;
    }
  }

  all() {
    try {
      const keys = Object.keys(this.open()).filter((key) => key.startsWith(PREFIX));
      return new Map(keys.map((key) => [key.slice(PREFIX.length), this.open().getItem(key)]));
    } catch {
      return new Map();
    }
  }

  put(key, text) {
    try {
      this.open().setItem(PREFIX + key, text);
      this.failed.delete(key);
    } catch {
      this.failed.add(key);
    }
  }

  remove(key) {
    this.failed.delete(key);
    if (this.get(key) !== undefined) this.open().removeItem(PREFIX + key);
  }

  clear() {
    [...this.all().keys(), ...this.failed].forEach((key) => this.remove(key));
  }
}

// The keys of `roots`, and of all that they need in turn.
export function withNeeds(roots, find) {
  const keys = new Set(roots);
  for (const key of keys) headOf(find(key) ?? "").needs.forEach((needed) => keys.add(needed));
  return keys;
}

// A piece with no time, such as a table, is kept only while another needs it.
export function unneeded(pieces) {
  const roots = [...pieces.keys()].filter((key) => headOf(pieces.get(key)).at > 0);
  const needed = withNeeds(roots, (key) => pieces.get(key));
  return [...pieces.keys()].filter((key) => !needed.has(key));
}
