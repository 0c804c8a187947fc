// The view of folders: each lies above those that it uses, so a wire that leads up closes a cycle.

const MOST_BOXES = 14;

class Folders {
  constructor(atlas, panel) {
    Object.assign(this, { atlas, panel });
    const imports = [...atlas.edges.source.keys()].filter((e) => atlas.importing.includes(atlas.relation(e)));
    const pairs = [...groupBy(imports, (e) => this.pair(e))];
    this.typesOnly = new Set(pairs.filter(([, some]) => some.every((e) => atlas.context(e) === "type_import")).map(([pair]) => pair));
  }

  pair(e) {
    const { edges, nodes, paths } = this.atlas;
    return edges.path[e] * paths.length + nodes.path[edges.target[e]];
  }

  /** A unit is a folder (`a/b/`), the files that lie directly in one (`a/b/*`), or a file. */
  units(place, files) {
    const split = ([at, paths]) => {
      const below = [...groupBy(paths, (path) => at + (path.slice(at.length).match(/^[^/]*\//)?.[0] ?? "*"))];
      const isFlat = below.length === 1 && below[0][0].endsWith("*");
      return at.endsWith("*") || isFlat ? [[at, paths]] : below;
    };
    const folders = refine([[place, files]], split, MOST_BOXES);
    // Files are drawn where folders alone would say too little.
    const apart = ([at, paths]) => (split([at, paths])[0][0] === at ? paths.map((path) => [path, [path]]) : [[at, paths]]);
    if (folders.length === 1) return apart(folders[0]);
    if (folders.length <= 4 && files.length <= MOST_BOXES) return folders.flatMap(apart);
    return folders.map((unit) => (unit[0].endsWith("*") && unit[1].length === 1 ? apart(unit)[0] : unit));
  }

  /** Types, requests, tables and callbacks tie code together without making it load anything. */
  isLoose(e) {
    const { atlas } = this;
    const isContract = ["route", "table", "column"].includes(atlas.nodes.kind[atlas.edges.target[e]]);
    return isContract || atlas.context(e).startsWith(FLOW) || this.typesOnly.has(this.pair(e));
  }

  wires(boxOf) {
    const { atlas } = this;
    const { edges } = atlas;
    const wires = new Map();
    edges.target.forEach((target, e) => {
      const [from, to] = [boxOf.get(atlas.paths[edges.path[e]]), boxOf.get(atlas.path(target))];
      if (!from || !to || from === to || edges.score[e] <= AMBIGUOUS || atlas.ownership.includes(atlas.relation(e))) return;
      if (!atlas.shows(e) || !atlas.isVisible(edges.source[e])) return;
      const key = `${from.place}\n${to.place}`;
      if (!wires.has(key)) wires.set(key, { from, to, edges: [], weight: 0, firm: 0 });
      const wire = wires.get(key);
      wire.weight = wire.edges.push(e);
      wire.firm += !this.isLoose(e);
      wire.forbidden ||= e in atlas.forbidden;
    });
    return [...wires.values()].sort((a, b) => b.firm - a.firm || b.weight - a.weight);
  }

  /** In a crowded picture, fade the wires that a longer way implies, and the loose ones that lead back. */
  thin(wires) {
    const down = groupBy(wires.filter((wire) => !wire.leadsBack), (wire) => wire.from);
    for (const wire of wires.length > MOST_BOXES ? wires : []) {
      const reached = new Set([wire.from]);
      for (const box of reached) for (const each of down.get(box) ?? []) if (each !== wire) reached.add(each.to);
      wire.faint = !wire.forbidden && !wire.closes && (wire.leadsBack || reached.has(wire.to));
    }
  }

  view(place, pair) {
    const { atlas } = this;
    const folder = place.replace(/\*$/, "");
    const holds = (path) => path.startsWith(folder) && !(place.endsWith("*") && path.includes("/", folder.length));
    const every = atlas.all.filter((n) => atlas.nodes.kind[n] === "file" && holds(atlas.path(n)));
    const visible = every.filter(atlas.isVisible).map(atlas.path);
    // Settings and scripts that no dependency touches would crowd out the code.
    const tied = this.wires(new Map(visible.map((path) => [path, { place: path }]))).flatMap(({ from, to }) => [from.place, to.place]);
    const files = tied.length ? [...new Set(tied)].sort() : visible;
    const units = files.length ? this.units(place, files).sort((a, b) => b[1].length - a[1].length) : [];
    const boxes = units.map(([at, paths]) => this.box(at, paths, folder));
    const drawn = boxes.slice(0, 3 * MOST_BOXES);
    const wires = this.wires(new Map(drawn.flatMap((box) => box.paths.map((path) => [path, box]))));
    const layers = untangle(layered(drawn, wires), wires);
    for (const wire of wires) {
      wire.href = address({ folder: place, from: wire.from.place, to: wire.to.place });
      wire.closes = wire.leadsBack && wire.firm > 0;
      wire.tone = wire.forbidden ? "forbidden" : wire.closes ? "cycle" : wire.firm ? "" : "loose";
    }
    this.thin(wires);
    const chosen = wires.find(({ from, to }) => from.place === pair.from && to.place === pair.to);
    const steps = [...place.matchAll(/[^/]+\/?/g)].map((step) => [step[0].replace("*", "files"), link("folder", place.slice(0, step.index) + step[0])]);
    if (chosen) {
      Object.assign(chosen, { tone: `${chosen.tone} chosen`, faint: false });
      steps.push([`${chosen.from.name} → ${chosen.to.name}`, chosen.href]);
      this.uses(chosen);
    } else this.summary(place, every, boxes, wires);
    const cut = drawn.length < boxes.length ? `The largest ${drawn.length} of ${boxes.length}. ` : "";
    const faint = wires.some((wire) => wire.faint) ? " Point at one to see all its wires." : "";
    const key = { cycle: "closes a cycle", forbidden: "forbidden", loose: "types, requests, tables or callbacks only" };
    const legend = Object.keys(key).filter((tone) => wires.some((wire) => wire.tone.startsWith(tone))).map((tone) => span(`key ${tone}`, key[tone]));
    return { layers, wires, trail: steps, note: `${cut}Each lies above what it uses.${faint}`, legend };
  }

  box(place, paths, folder) {
    const { atlas } = this;
    const file = atlas.byId.get(place);
    const steps = place.slice(folder.length).replace(/\/?\*?$/, "").split("/");
    const last = steps.pop() || folder.split("/").at(-2) || "top level";
    const name = file === undefined && place !== "*" ? `${last}/${place.endsWith("*") ? "*" : ""}` : last;
    const size = file === undefined ? count(paths.length, "file") : count(atlas.inFile[atlas.nodes.path[file]].length - 1, "symbol");
    const hues = groupBy(paths, (path) => atlas.color(atlas.byId.get(path)));
    const [color] = [...hues].sort((a, b) => b[1].length - a[1].length)[0];
    const href = file === undefined ? link("folder", place) : atlas.href(file);
    const detail = steps.length ? `${steps.join("/")} · ${size}` : size;
    return { place, paths, name, size, detail, color, href, tone: "filled", flag: this.flag(new Set(paths)) };
  }

  /** What is wrong within a part, where no wire can show it. */
  flag(paths) {
    const { atlas } = this;
    const isWithin = (e) => paths.has(atlas.paths[atlas.edges.path[e]]) && paths.has(atlas.path(atlas.edges.target[e]));
    if (Object.keys(atlas.forbidden).some(isWithin)) return span("flag forbidden", "forbidden use inside");
    return atlas.cycles.some((loop) => loop.every(([n]) => paths.has(atlas.path(n)))) && span("flag cycle", "import cycle inside");
  }

  summary(place, files, boxes, wires) {
    const { atlas, panel } = this;
    const inside = new Set(files.map(atlas.path));
    const boxed = new Set(boxes.flatMap((box) => box.paths));
    const holds = (path) => inside.has(path);
    const wireRow = ({ from, to, href, tone, weight }) =>
      row(href, `var(--${tone || "wire"}, var(--wire))`, `${from.name} → ${to.name}`, `${count(weight, "use")} in ${from.place}`);
    const cycleRow = (loop) => {
      const names = [...loop, loop[0]].map(([n]) => atlas.nodes.name[n]).join(" → ");
      const sites = loop.map(([n, line]) => atlas.source.lines(atlas.path(n), [line]));
      return useRow(atlas.href(loop[0][0]), "var(--cycle)", names, sites);
    };
    const forbidden = Object.keys(atlas.forbidden).map(Number).filter((e) => holds(atlas.paths[atlas.edges.path[e]]));
    panel.show("folders", place || document.title, `${count(boxes.length, "part")}, with ${count(wires.length, "dependency", "dependencies")} among them`, [
      section("Forbidden", forbidden, (e) => panel.edgeRow(e, "target"), 8),
      section("Close a cycle", wires.filter((wire) => wire.closes), wireRow, 8),
      section("Import cycles", atlas.cycles.filter((loop) => loop.some(([n]) => holds(atlas.path(n)) && atlas.isVisible(n))), cycleRow, 4),
      section("Dependencies", wires.filter((wire) => !wire.closes), wireRow, 10),
      section("Parts", boxes, (box) => row(box.href, box.color, box.place, box.size), 16),
      section("Tied to no file here", files.filter((n) => atlas.isVisible(n) && !boxed.has(atlas.path(n))), panel.nodeRow, 4),
      panel.hiddenNote(files, "file"),
    ]);
  }

  uses({ from, to, edges, closes }) {
    const { atlas, panel } = this;
    const sorted = [...edges].sort((a, b) => (b in atlas.forbidden) - (a in atlas.forbidden));
    const detail = `${from.place} uses ${to.place}${closes ? ", which leads back to it." : ""}`;
    panel.show("dependency", `${from.name} → ${to.name}`, detail, [section("Uses", sorted, (e) => panel.edgeRow(e, "target"))]);
  }
}
