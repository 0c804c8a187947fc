// Draws a scene. Sigma has the dots, the arrows and the camera; a canvas beneath it has the discs
// and bands, and one above it the labels, which are placed so that none covers another.

const FONT = "system-ui, -apple-system, 'Segoe UI', sans-serif";
const MOST_BANDS = 110;

class Stage {
  constructor() {
    this.scene = { discs: [], bands: [], dots: [], arrows: [] };
    this.graph = new graphology.MultiDirectedGraph();
    this.sigma = new Sigma(this.graph, $("stage"), {
      renderLabels: false,
      allowInvalidContainer: true,
      enableCameraRotation: false,
      minCameraRatio: 0.01,
      maxCameraRatio: 3,
      minEdgeThickness: 1,
      defaultDrawNodeHover() {},
      edgeReducer: (_, edge) => this.styled(edge),
    });
    this.camera = this.sigma.getCamera();
    this.sigma.on("afterRender", () => this.paint());
    this.sigma.on("moveBody", ({ event }) => this.hover(this.find(event)));
    for (const name of ["clickStage", "clickNode"]) {
      this.sigma.on(name, ({ event }) => {
        const found = this.find(event);
        if (found) location.hash = found.href;
      });
    }
    new ResizeObserver(() => this.sigma.resize().scheduleRender()).observe($("stage"));
    this.retheme();
  }

  retheme() {
    const style = getComputedStyle(document.documentElement);
    for (const name of ["ink", "paper", "wire", "accent"]) this[name] = style.getPropertyValue(`--${name}`).trim();
    this.sigma.refresh();
  }

  styled(edge) {
    const lit = this.hovered && [edge.source, edge.target].includes(this.hovered.key);
    return { ...edge, color: edge.mark ?? (lit ? this.accent : this.wire), size: lit || edge.mark ? 3 : 2 };
  }

  show(scene, keepCamera) {
    this.scene = scene = { discs: [], bands: [], ...scene };
    this.hovered = null;
    this.graph.clear();
    // Sigma 3.0 does not place its camera while its graph is empty, as that of the first view is.
    this.graph.addNode("anchor", { x: 0, y: 0, hidden: true });
    for (const { key, x, y, size, color } of scene.dots) this.graph.addNode(key, { x, y, size, color });
    for (const arrow of scene.arrows) this.graph.addEdge(arrow.source, arrow.target, { ...arrow, type: "arrow" });
    const isNarrow = $("stage").clientWidth < 600;
    const extent = (axis, plain) =>
      scene.discs.length
        ? scene.discs.reduce(([lo, hi], d) => [Math.min(lo, d[axis] - d.r), Math.max(hi, d[axis] + d.r)], [Infinity, -Infinity])
        : [-plain, plain];
    this.sigma.setCustomBBox({ x: extent("x", scene.ring ? (isNarrow ? 2.3 : 1.65) : 1.15), y: extent("y", 1) });
    this.sigma.setSettings({
      stagePadding: isNarrow ? 18 : 36,
      itemSizesReference: scene.scaled ? "positions" : "screen",
      zoomToSizeRatioFunction: scene.scaled ? (ratio) => ratio : Math.sqrt,
    });
    if (!keepCamera) this.camera.setState({ x: 0.5, y: 0.5, ratio: 1 });
    this.sigma.refresh();
  }

  /** Where a disc or a dot is on the screen. */
  project(item) {
    const r = item.r ? item.r * this.unit : this.sigma.scaleSize(item.size);
    return { x: this.origin.x + item.x * this.unit, y: this.origin.y - item.y * this.unit, r };
  }

  find({ x, y }) {
    if (!this.labels || x < 0 || y < 0 || x > $("stage").clientWidth) return undefined;
    const under = (slack) => (item) => {
      const at = this.project(item);
      return Math.hypot(at.x - x, at.y - y) <= at.r + slack;
    };
    const label = this.labels.find((box) => x > box.left && x < box.right && Math.abs(y - box.y) < 8);
    return label?.item ?? this.scene.dots.find(under(this.scene.scaled ? 0 : 3)) ?? this.scene.discs.find(under(0));
  }

  hover(item) {
    if (item === this.hovered) return;
    this.hovered = item;
    $("stage").classList.toggle("pointing", Boolean(item));
    if (this.scene.arrows.length) this.sigma.scheduleRefresh();
    else this.sigma.scheduleRender();
  }

  context(id) {
    const { width, height } = this.sigma.getDimensions();
    Object.assign($(id), { width: width * devicePixelRatio, height: height * devicePixelRatio });
    const pen = $(id).getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    return pen;
  }

  paint() {
    this.origin = this.sigma.graphToViewport({ x: 0, y: 0 });
    this.unit = (this.sigma.graphToViewport({ x: 1000, y: 0 }).x - this.origin.x) / 1000;
    const pen = this.context("under");
    const { discs, inner = [], bands } = this.scene;
    const focus = this.hovered?.r && this.hovered;
    const drawn = bands.filter(({ from, to }) => !focus || from === focus || to === focus);
    for (const band of drawn.slice(0, MOST_BANDS).reverse()) this.paintBand(pen, band, focus);
    for (const disc of discs) {
      this.circle(pen, disc, this.paper, 0.72);
      this.circle(pen, disc, disc.color, disc === focus ? 0.24 : 0.11);
      Object.assign(pen, { strokeStyle: disc.color, globalAlpha: disc === focus ? 1 : 0.5, lineWidth: 1.2 });
      pen.stroke();
    }
    for (const part of inner) this.circle(pen, part, part.color, 0.72);
    this.paintLabels(this.context("over"));
  }

  circle(pen, item, fillStyle, globalAlpha) {
    const { x, y, r } = this.project(item);
    Object.assign(pen, { fillStyle, globalAlpha });
    pen.beginPath();
    pen.arc(x, y, r, 0, 2 * Math.PI);
    pen.fill();
  }

  paintBand(pen, { from, to, weight }, lit) {
    const [a, b] = [this.project(from), this.project(to)];
    const share = Math.sqrt(weight / this.scene.bands[0].weight);
    Object.assign(pen, { strokeStyle: from.color, lineWidth: 0.6 + 7 * share, globalAlpha: lit ? 0.8 : 0.16 + 0.4 * share });
    pen.beginPath();
    pen.moveTo(a.x, a.y);
    pen.quadraticCurveTo((a.x + b.x) / 2 + (b.y - a.y) / 6, (a.y + b.y) / 2 - (b.x - a.x) / 6, b.x, b.y);
    pen.stroke();
  }

  /** Shorten a label to some letters and pixels. A symbol gives up its owner's name first. */
  fitted(pen, whole, most, room, isGroup) {
    const fits = (text) => text.length <= most && pen.measureText(text).width <= room;
    if (fits(whole)) return whole;
    let text = isGroup ? whole : whole.replace(/^.*(?=\.[^.]{5,}$)/, "");
    if (fits(text)) return text;
    while (text.length > 1 && !fits(`${text}…`)) text = text.slice(0, -1);
    return `${text}…`;
  }

  paintLabels(pen) {
    const { width, height } = this.sigma.getDimensions();
    const dots = [...this.scene.dots].sort((a, b) => b.size - a.size);
    Object.assign(pen, { textBaseline: "middle", lineJoin: "round", lineWidth: 4, strokeStyle: this.paper, fillStyle: this.ink });
    this.labels = [];
    for (const item of new Set([this.hovered, ...this.scene.discs, ...dots].filter(Boolean))) {
      const at = this.project(item);
      const small = item.r ? at.r < (this.scene.inner ? 16 : 13) : item.quiet && at.r < 10;
      if ((small && item !== this.hovered) || at.x < 0 || at.y < 0 || at.x > width || at.y > height + at.r) continue;
      const whole = item === this.hovered ? (item.name ?? item.label) : (item.label ?? item.name);
      const most = item === this.hovered ? 120 : item.r ? Math.max(22, at.r / 2.4) : 36;
      pen.font = item.r || item.above ? `600 ${at.r > 60 || item.above ? 13 : 11}px ${FONT}` : `12px ${FONT}`;
      const centred = item.r || item.above || item.quiet;
      const room = (centred ? width : (item.x < 0 ? at.x : width - at.x) - at.r - 5) - 8;
      const text = this.fitted(pen, whole, most, Math.max(room, 60), item.r);
      const length = pen.measureText(text).width;
      const wanted = centred ? at.x - length / 2 : item.x < 0 ? at.x - at.r - 5 - length : at.x + at.r + 5;
      const left = Math.max(4, Math.min(wanted, width - length - 4));
      const isFree = (y) => !this.labels.some((b) => b.left < left + length + 4 && left < b.right + 4 && Math.abs(b.y - y) < 14);
      const y = (item.r ? [at.y + at.r + 1, at.y - at.r - 3] : [centred ? at.y - at.r - 11 : at.y]).find(isFree);
      if (y === undefined) continue;
      const box = { item, left, right: left + length, y };
      pen.strokeText(text, left, y);
      pen.fillText(text, left, y);
      if (this.labels.push(box) > 250) break;
    }
  }
}
