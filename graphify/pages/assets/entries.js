// The view of entry points: from routes, jobs and commands to the tables and services they reach.

const ENTRY_KINDS = { route: "Routes", job: "Jobs and listeners", command: "Commands" };
const HUES = { route: "#4c8df6", job: "#9a72ee", command: "#25aecb", table: "#2fb68a", service: "#f08c3a" };
const DEEPEST = 8;
const MOST_ROWS = 40;
const MOST_CALLERS = 6;

class Entries {
  constructor(atlas, panel) {
    Object.assign(this, { atlas, panel, kinds: new Map(atlas.entries) });
    const called = (n) => atlas.into[n].some((e) => atlas.context(e) === "service");
    this.services = new Set(atlas.all.filter((n) => !atlas.path(n) && called(n)));
    const tables = atlas.all.filter((n) => atlas.nodes.kind[n] === "table");
    this.tables = new Map(tables.map((n) => [atlas.nodes.name[n], n]));
  }

  isEnd = (n) => this.services.has(n) || ["table", "view"].includes(this.atlas.nodes.kind[n]);

  targets(n, test) {
    return this.atlas.out[n].filter((e) => this.atlas.shows(e) && test(e)).map((e) => this.atlas.edges.target[e]);
  }

  /** `main` and `Command.handle` say nothing, so such an entry point is called after its file. */
  title(n) {
    const { name } = this.atlas.nodes;
    return /^(\w+\.)?main$|^Command\./i.test(name[n]) ? name[this.atlas.fileOf(n)] : name[n];
  }

  handlers(n) {
    return this.targets(n, (e) => this.atlas.relation(e) === "handles");
  }

  /** What may run, or be queried, when a node runs. */
  steps(n, isHandler) {
    const { atlas } = this;
    const { kind, name } = atlas.nodes;
    const members = isHandler ? atlas.members(n) : [];
    // A model leads to its own table, and not on through its associations.
    const mapped = this.targets(n, (e) => atlas.context(e) === "model").filter(this.isEnd);
    const passive = [...atlas.ownership, ...atlas.importing, "alters"];
    const used = mapped.length ? mapped : this.targets(n, (e) => !passive.includes(atlas.relation(e)) && atlas.edges.score[e] > AMBIGUOUS);
    const tableOf = (each) => (kind[each] === "column" ? this.tables.get(name[each].replace(/\.[^.]*$/, "")) : each);
    const leadsOn = (each) => this.isEnd(each) || (atlas.path(each) && kind[each] !== "route" && atlas.role[each] !== "tests");
    return [...used.map(tableOf), ...members, ...atlas.namesakes(n, "into")].filter((each) => each !== undefined && leadsOn(each));
  }

  /** Search outwards. Each node that is reached maps to the one before it on a shortest way. */
  trace(entry, known = new Map()) {
    const steps = (n) => known.get(n) ?? known.set(n, this.steps(n, false)).get(n);
    const before = new Map([[entry, null]]);
    const handlers = this.handlers(entry);
    let level = [entry];
    for (let depth = 0; depth < DEEPEST; depth++) {
      level = level.flatMap((n) => {
        const fresh = [...new Set(this.isEnd(n) ? [] : handlers.includes(n) ? this.steps(n, true) : steps(n))].filter((each) => !before.has(each));
        fresh.forEach((each) => before.set(each, n));
        return fresh;
      });
    }
    return before;
  }

  box(n, href = this.atlas.href(n)) {
    const { atlas } = this;
    const end = this.isEnd(n) && (this.services.has(n) ? "service" : "table");
    const hue = HUES[this.kinds.get(n) ?? end];
    const detail = end || atlas.place(n).split("/").slice(-2).join("/");
    return { name: atlas.nodes.name[n], detail, href, color: hue ?? PLAIN, tone: hue ? "filled" : "" };
  }

  entryRow = (n) => {
    const { atlas } = this;
    const detail = this.handlers(n).map((each) => atlas.nodes.name[each]).join(", ") || atlas.place(n);
    return row(link("entry", atlas.id(n)), HUES[this.kinds.get(n)], this.title(n), detail);
  };

  endSections(ends) {
    const { atlas } = this;
    const endRow = (hue) => (n) => row(atlas.href(n), hue, atlas.nodes.name[n], atlas.place(n));
    return [
      section("Tables", ends.filter((n) => !this.services.has(n)), endRow(HUES.table), 10),
      section("Outside services", ends.filter((n) => this.services.has(n)), endRow(HUES.service), 10),
    ];
  }

  /** All entry points, or those of one group. Where they are many, a row stands for a group. */
  overview(chosen) {
    const { atlas } = this;
    const order = Object.keys(ENTRY_KINDS);
    const key = (n) => `${order.indexOf(this.kinds.get(n))} ${this.title(n).split(" ").reverse().join(" ")}`;
    const every = [...this.kinds.keys()].filter((n) => !chosen || `${this.place(n)}/`.startsWith(`${chosen}/`));
    const entries = every.filter(atlas.isVisible).sort((a, b) => (key(a) < key(b) ? -1 : 1));
    const groups = this.grouped(entries, chosen);
    const rows = groups.slice(0, 3 * MOST_ROWS);
    const layers = [[], [], []];
    const [wires, ends, known] = [[], new Map(), new Map()];
    for (const [place, members] of rows) {
      const [first, second] = members.length > 1 ? this.groupBoxes(place, members) : this.entryBoxes(members[0]);
      layers[0].push(first);
      layers[1].push(second);
      wires.push({ from: first, to: second });
      for (const n of new Set(members.flatMap((entry) => [...this.trace(entry, known).keys()].filter(this.isEnd)))) {
        if (!ends.has(n)) ends.set(n, this.box(n));
        wires.push({ from: second, to: ends.get(n), color: ends.get(n).color });
      }
    }
    layers[2].push(...ends.values());
    const none = "None was found. `graphify coverage` names the frameworks that were recognised.";
    this.panel.show("entry points", chosen || document.title, entries.length ? "Where the outside world comes in, and what that reaches." : none, [
      this.panel.hiddenNote(every, "entry point"),
      ...order.map((kind) => section(ENTRY_KINDS[kind], entries.filter((n) => this.kinds.get(n) === kind), this.entryRow, 12)),
      ...this.endSections([...ends.keys()]),
    ]);
    const cut = rows.length < groups.length ? ` The first ${rows.length} of ${groups.length} rows are drawn; the panel has all.` : "";
    return {
      layers: untangle(layers.filter((layer) => layer.length), wires),
      wires,
      across: true,
      headings: ["Entry points", "Handlers", "Tables and services"],
      trail: chosen ? [[chosen, link("entries", chosen)]] : [],
      note: `${count(entries.length, "entry point")}. Open one to follow it.${cut}`,
    };
  }

  /** Its kind, and then its handler's path. */
  place(n) {
    return `${this.kinds.get(n)}s/${this.atlas.path(this.handlers(n)[0] ?? n)}`;
  }

  /** Split the largest group by the next step of its places, for as long as the rows fit. */
  grouped(entries, chosen) {
    if (entries.length <= MOST_ROWS) return entries.map((n) => [this.place(n), [n]]);
    const split = ([place, members]) => {
      const depth = place ? place.split("/").length : 0;
      const below = [...groupBy(members, (n) => this.place(n).split("/").slice(0, depth + 1).join("/"))];
      return below.flatMap(([at, some]) => (at === place ? some.map((n) => [at, [n]]) : [[at, some]]));
    };
    return refine([[chosen, entries]], split, MOST_ROWS);
  }

  entryBoxes(n) {
    const href = link("entry", this.atlas.id(n));
    const [handler = n, ...others] = this.handlers(n);
    const second = { ...this.box(handler), color: PLAIN, tone: "" };
    if (others.length) second.name += ` and ${others.length} more`;
    return [{ ...this.box(n, href), name: this.title(n), detail: this.kinds.get(n) === "route" ? "" : this.kinds.get(n) }, second];
  }

  groupBoxes(place, members) {
    const [href, kind] = [link("entries", place), this.kinds.get(members[0])];
    // A route's name without its method, and without the parts of a URL that vary.
    const names = new Set(members.map((n) => this.title(n).replace(/^\S+ /, "").replace(/(?<=.)\/[:{<(*].*/, "")));
    const [name, folder] = place.split("/").reverse();
    return [
      { name: [...names].slice(0, 6).join(", "), detail: count(members.length, kind), href, color: HUES[kind], tone: "filled" },
      { name, detail: folder ?? "", href, color: PLAIN },
    ];
  }

  /** One entry point: who calls it, what its handlers call, and the ways to tables and services. */
  one(entry) {
    const { atlas, panel } = this;
    const before = this.trace(entry);
    const ends = [...before.keys()].filter(this.isEnd);
    const handlers = this.handlers(entry);
    const calls = (n) => this.targets(n, (e) => atlas.relation(e).includes("call") || atlas.context(e) === "middleware");
    const kept = new Set([...ends, ...handlers, entry, ...[entry, ...handlers].flatMap(calls).filter((n) => before.has(n))]);
    for (const n of kept) if (n !== entry) kept.add(before.get(n));
    const boxes = new Map([...kept].map((n) => [n, this.box(n)]));
    const inner = [...before.keys()].filter((n) => kept.has(n) && !this.isEnd(n));
    const wires = inner.flatMap((n) =>
      [...new Set(this.steps(n, handlers.includes(n)))]
        .filter((each) => kept.has(each) && each !== n)
        .map((each) => ({ from: boxes.get(n), to: boxes.get(each), faint: kept.size > 15 && before.get(each) !== n })),
    );
    const last = ends.map((n) => boxes.get(n));
    const layers = [...layered([...boxes.values()], wires).map((layer) => layer.filter((box) => !last.includes(box))), last];
    const uses = atlas.into[entry].filter((e) => atlas.shows(e) && ![...atlas.ownership, ...atlas.importing].includes(atlas.relation(e)));
    // A generated client is the only way from a page to its route, so it is drawn all the same.
    const senders = [...new Set(uses.map((e) => atlas.edges.source[e]))].filter((n) => atlas.isVisible(n) || atlas.role[n] === "generated");
    const callers = senders.slice(0, MOST_CALLERS).map((n) => this.box(n));
    wires.push(...callers.map((from) => ({ from, to: boxes.get(entry), tone: "loose" })));
    panel.node(entry, this.endSections(ends));
    const unknown = new Set(atlas.possible.filter(([, source]) => before.has(source)).map(([name]) => name)).size;
    const notes = [
      ends.length ? "The shortest ways to its tables and services." : "No table or service is known to be reached.",
      senders.length > callers.length && `${callers.length} of ${senders.length} callers.`,
      unknown > 0 && `${count(unknown, "unresolved name")} on the way may lead further.`,
    ];
    return {
      layers: untangle([callers, ...layers].filter((layer) => layer.length), wires),
      wires,
      trail: [[atlas.nodes.name[entry], link("entry", atlas.id(entry))]],
      note: notes.filter(Boolean).join(" "),
    };
  }
}
