// Draws boxes in layers, joined by wires. The boxes are links, and the browser lays them out.

class Board {
  constructor() {
    new ResizeObserver(() => this.wire()).observe($("board"));
    // Across, the last layer stays in sight while the others scroll.
    $("board").onscroll = () => this.across && this.wire();
  }

  /** Layers lie from top to bottom, or with `across` from left to right. */
  show({ layers, wires, across, headings = [] }) {
    // A box that has the focus loses it as it goes, which must not light the new wires yet.
    $("board").replaceChildren();
    Object.assign(this, { wires, across, lit: undefined });
    this.svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
    this.boxes = new Map(layers.flat().map((box) => [box, this.element(box)]));
    const layer = (boxes, i) =>
      el("div", { className: "layer" }, headings[i] && el("h2", {}, headings[i]), el("div", {}, ...boxes.map((box) => this.boxes.get(box))));
    $("board").replaceChildren(el("div", { className: across ? `sheet across ${wires.length > 150 ? "crowded" : ""}` : "sheet" }, this.svg, ...layers.map(layer)));
    $("board").style.setProperty("--rows", layers.at(-1)?.length ?? 0);
    $("board").scrollTo(0, 0);
    this.wire();
  }

  element(box) {
    const { href, name, detail, color, flag, tone = "" } = box;
    const [on, off] = [() => this.light(box), () => this.light()];
    const events = { onpointerenter: on, onfocus: on, onpointerleave: off, onblur: off };
    const element = el("a", { className: `box ${tone}`, href, title: `${name}\n${detail}`, ...events }, span("name", name), span("detail", detail), flag);
    element.style.setProperty("--hue", color);
    return element;
  }

  wire() {
    if (!this.wires || $("board").hidden) return;
    const sheet = this.svg.getBoundingClientRect();
    const rects = new Map([...this.boxes].map(([box, element]) => [box, element.getBoundingClientRect()]));
    const heaviest = Math.max(2, ...this.wires.map((wire) => wire.weight ?? 1));
    const shape = (d, className) => {
      const path = document.createElementNS(this.svg.namespaceURI, "path");
      path.setAttribute("d", d);
      path.classList.add(className);
      return path;
    };
    const groups = this.wires.map((wire) => {
      const [line, tip] = this.curve(rects.get(wire.from), rects.get(wire.to), sheet);
      wire.element = document.createElementNS(this.svg.namespaceURI, "g");
      wire.element.setAttribute("class", `${wire.tone ?? ""} ${wire.faint ? "faint" : ""}`);
      wire.element.style.strokeWidth = 1.2 + 3.3 * Math.sqrt(((wire.weight ?? 1) - 1) / heaviest);
      if (wire.color) wire.element.style.setProperty("--tone", wire.color);
      wire.element.append(shape(line, "wire"), shape(tip, "tip"));
      return wire.element;
    });
    this.svg.replaceChildren(...groups);
    this.light(this.lit);
  }

  /** The line from one box to another, and its arrowhead. */
  curve(from, to, sheet) {
    if (this.across) {
      const [x0, x1] = [from.right - sheet.left, to.left - sheet.left - 6];
      const [y0, y1] = [from, to].map((box) => box.top + box.height / 2 - sheet.top);
      return [`M${x0},${y0}C${(x0 + x1) / 2},${y0} ${(x0 + x1) / 2},${y1} ${x1},${y1}`, `M${x1},${y1 - 4}l6,4l-6,4z`];
    }
    const down = Math.sign(Math.round(to.top - from.top));
    const [leaves, enters] = [down || 1, down || -1];
    // Each end leans towards the other, and a wire that leads back keeps to the right.
    const lean = Math.tanh((to.left - from.left) / 400) * 0.3;
    const x = (box, share) => box.left - sheet.left + box.width * (0.5 + share + (down > 0 ? 0 : 0.12));
    const [x0, x1] = [x(from, lean), x(to, -lean)];
    const y0 = (leaves > 0 ? from.bottom : from.top) - sheet.top;
    const y1 = (enters > 0 ? to.top : to.bottom) - sheet.top - 7 * enters;
    const bend = Math.max(24, Math.abs(y1 - y0) / 2);
    const bow = Math.abs(y1 - y0) > 110 && Math.abs(x1 - x0) < from.width / 2 ? -down * from.width * 0.8 : 0;
    const line = `M${x0},${y0}C${x0 + bow},${y0 + bend * leaves} ${x1 + bow / 2},${y1 - bend * enters} ${x1},${y1}`;
    return [line, `M${x1 - 4.5},${y1}l4.5,${7 * enters}l4.5,${-7 * enters}z`];
  }

  /** Bring out a box with its neighbours; across, with all that leads to it or from it. */
  light(box) {
    this.lit = box;
    const [boxes, wires] = [new Set([box]), new Set()];
    for (const [near, far] of [["from", "to"], ["to", "from"]]) {
      const reached = new Set([box]);
      const leaving = groupBy(this.wires, (wire) => wire[near]);
      for (const at of reached) {
        for (const wire of leaving.get(at) ?? []) {
          wires.add(wire);
          boxes.add(wire[far]);
          if (this.across) reached.add(wire[far]);
        }
      }
    }
    for (const [each, element] of this.boxes) element.classList.toggle("dim", Boolean(box) && !boxes.has(each));
    for (const wire of this.wires) {
      wire.element.classList.toggle("lit", wires.has(wire));
      wire.element.classList.toggle("dim", Boolean(box) && !wires.has(wire));
    }
  }
}

/** Put each box above those that it leads to. Earlier wires win; one that closes a loop `leadsBack`. */
function layered(boxes, wires) {
  const above = new Map(boxes.map((box) => [box, []]));
  for (const wire of wires) {
    const higher = new Set([wire.from]);
    for (const box of higher) above.get(box).forEach((each) => higher.add(each));
    wire.leadsBack = higher.has(wire.to);
    if (!wire.leadsBack) above.get(wire.to).push(wire.from);
  }
  const depths = new Map();
  const depth = (box) => depths.get(box) ?? depths.set(box, 1 + Math.max(-1, ...above.get(box).map(depth))).get(box);
  const tied = new Set(wires.flatMap(({ from, to }) => [from, to]));
  const layers = groupBy([...tied].sort((a, b) => depth(a) - depth(b)), depth);
  return [...layers.values(), boxes.filter((box) => !tied.has(box))].filter((layer) => layer.length);
}

/** Put each layer's boxes near the boxes above that lead to them, so that fewer wires cross. */
function untangle(layers, wires) {
  const place = new Map();
  for (const layer of layers) {
    const pull = new Map(layer.map((box) => {
      const above = wires.filter(({ from, to }) => to === box && place.has(from));
      return [box, above.length ? above.reduce((sum, { from }) => sum + place.get(from), 0) / above.length : 0.5];
    }));
    layer.sort((a, b) => pull.get(a) - pull.get(b));
    layer.forEach((box, i) => place.set(box, (i + 0.5) / layer.length));
  }
  return layers;
}
