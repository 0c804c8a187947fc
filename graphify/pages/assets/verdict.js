// The first view of a diff's page: what the pull-request comment says, with the source of each line.

const OPEN_PROBLEMS = 4;

class Verdict {
  constructor(atlas) {
    this.atlas = atlas;
    Object.assign(this, atlas.review);
    this.tab = el("a", {}, "Verdict");
    this.sheet = el("div", { id: "verdict", tabIndex: -1 });
    // The viewer would take the arrow keys, which are to scroll here.
    this.sheet.addEventListener("keydown", (event) => event.key.startsWith("Arrow") && event.stopPropagation());
    $("views").prepend(this.tab);
    $("picture").append(this.sheet);
    this.sheet.append(this.article());
    if (!location.hash) history.replaceState(null, "", "#verdict");
  }

  /** Cover the viewer's picture, or else add to it what the change did there. */
  show(view) {
    const isOpen = "verdict" in view;
    const opens = isOpen && !document.body.classList.contains("on-verdict");
    document.body.classList.toggle("on-verdict", isOpen);
    if (isOpen) for (const tab of $("views").children) tab.ariaCurrent = null;
    Object.assign(this.tab, { href: link("verdict", ""), ariaCurrent: isOpen ? "page" : null });
    if (opens) this.sheet.focus();
    if ($("board").hidden) $("status").append(...this.colourKey());
    if (view.node) $("panel").querySelector(".head").after(...this.about(view.node));
  }

  colourKey() {
    const used = new Set([this.atlas.nodes.mark, this.atlas.edges.mark].flatMap(Object.values));
    const marks = Object.entries(MARKS).filter(([mark]) => used.has(mark));
    return [...marks, ["unchanged", PLAIN]].map(([mark, color]) => el("span", { className: "mark" }, swatch(color), mark));
  }

  /** The old name of a node, and the problems and changed signatures that name it. */
  about(id) {
    const names = (row) => row.pieces.some((piece) => Array.isArray(piece) && piece[1] === id);
    const told = this.sections.filter(({ urgent, title }) => urgent || title === "Changed signatures");
    const notes = told.flatMap(({ title, rows }) =>
      rows.filter(names).slice(0, 10).map((row) => el("p", { className: "told" }, span("kind", title), "\n", ...this.words(row.pieces))),
    );
    const was = Object.hasOwn(this.was, id) && el("p", { className: "told" }, "Was ", el("code", {}, this.was[id]));
    return [was, ...notes].filter(Boolean);
  }

  article() {
    const sign = { problems: "✕", doubts: "!", clear: "✓" }[this.grade];
    const words = el("div", {}, el("h1", {}, this.verdict), el("p", {}, ...this.words(this.summary)), el("p", { className: "detail" }, document.title));
    const head = el("div", { className: `grade ${this.grade}` }, el("span", { className: "sign", ariaHidden: "true" }, sign), words);
    const limit = this.isCut ? " The change is so large that later rows have no source." : "";
    const note = this.excerpts.length > 0 && el("p", { className: "detail" }, `Strings are masked, since any of them may be a secret.${limit}`);
    this.opened = 0;
    return el("article", {}, head, ...this.sections.map((section) => this.section(section)), note);
  }

  section({ title, urgent, rows }) {
    const size = !title.endsWith(")") && span("aside", rows.length.toLocaleString("en"));
    const list = batched(rows, (row) => this.row(row, urgent && row === rows[0] && this.opened++ < OPEN_PROBLEMS), 12);
    const open = urgent || ["Changed signatures", "Symbols"].includes(title);
    return el("details", { className: "part", open }, el("summary", {}, title, size), list);
  }

  row({ pieces, excerpts }, isOpen) {
    const source = el("div", { hidden: true });
    const toggle = () => {
      if (!source.firstChild) source.append(...excerpts.map((n) => this.excerpt(this.excerpts[n])));
      source.hidden = !source.hidden;
      button.ariaExpanded = String(!source.hidden);
    };
    const button = excerpts.length > 0 && el("button", { onclick: toggle, ariaExpanded: "false" }, "Source");
    if (button && isOpen) toggle();
    return el("div", { className: "finding", tabIndex: -1 }, el("p", {}, ...this.words(pieces)), button, source);
  }

  words(pieces) {
    return pieces.map((piece) => {
      if (!Array.isArray(piece)) return piece;
      const [text, id] = piece;
      const code = el("code", {}, text);
      return id ? el("a", { href: address({ node: id, uses: "" }), title: "Show it in the picture" }, code) : code;
    });
  }

  excerpt({ old_path: oldPath, path, lines, marked, cut }) {
    const number = (side, file, n) => el("td", {}, n > 0 && new Source({ forge: this.forges[side] }).link(String(n), file, n));
    const gap = (text) => el("tr", { className: "gap" }, el("td", { colSpan: 2 }), el("td", { colSpan: 2 }, text));
    const seen = [0, 0];
    const rows = lines.flatMap(([before, after, text]) => {
      const skips = [before, after].some((n, side) => seen[side] && n > seen[side] + 1);
      [before, after].forEach((n, side) => (seen[side] = n || (skips ? 0 : seen[side])));
      const [className, sign] = !after ? ["gone", "−"] : !before ? ["new", "+"] : ["", ""];
      const cells = [number(0, oldPath, before), number(1, path, after), el("td", {}, sign), el("td", {}, text)];
      const row = el("tr", { className: marked.includes(after) ? `${className} here` : className }, ...cells);
      return skips ? [gap("⋯"), row] : [row];
    });
    const table = el("table", {}, ...rows, cut > 0 && gap(`and ${count(cut, "more line")}`));
    return el("div", { className: "excerpt" }, el("div", {}, oldPath === path ? path : `${oldPath} → ${path}`), table);
  }
}
