// What each view shows: discs (groups) joined by bands, and dots (nodes) joined by arrows.

const PROBLEMS = { broken: "#ee2b2b", forbidden: "#9257ea", cyclic: "#e561c5", "to check": "#f47c20" };
const MARKS = { ...PROBLEMS, removed: "#96604f", added: "#2fb663", changed: "#dcb30f", affected: "#4c8df6" };
const PLAIN = "#8792a5";
const MOST_ARROWS = 4000;
const MOST_BESIDE = 28;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

class Atlas {
  constructor(data) {
    Object.assign(this, data);
    this.marked = Object.keys({ ...this.nodes.mark, ...this.edges.mark }).length > 0;
    this.possibleByName = groupBy(this.possible, ([name]) => name);
    // Where nothing is the product's own, nothing is hidden.
    if (this.all.every((n) => this.role[n] || !this.path(n))) this.role = this.role.map(() => "");
    // The product's communities take their colours first, so that the first screen repeats few.
    const ranks = [...new Set(this.layouts.flatMap((layout) => layout.communities.map(({ number }) => number)))];
    this.hues = [];
    const { parts, communities } = this.layouts.at(-1);
    for (const { home, all } of parts) {
      const hue = this.palette[ranks.indexOf(communities[home].number) % this.palette.length];
      for (const n of all) this.hues[n] = hue;
    }
  }

  isVisible = (n) => !this.role[n] || filters.show.has(this.role[n]);

  /** Take the layout that suits the filters, and leave out what they hide. */
  arrange() {
    const layout = this.layouts.at(filters.show.size ? -1 : 0);
    const communities = layout.communities.map((disc) => {
      const [name, label] = this.names[disc.number];
      return { ...disc, name, label, parts: [], href: link("community", disc.number) };
    });
    this.partOf = [];
    this.parts = layout.parts.flatMap(({ all, home, x, y }) => {
      const members = all.filter(this.isVisible);
      if (!members.length) return [];
      const file = this.fileOf(members[0]);
      const part = { x, y, r: Math.sqrt(members.length) + 0.7, members, file, home: communities[home] };
      Object.assign(part, { name: this.nodes.name[file], href: this.href(file), color: this.tint(members, this.hues[members[0]]) });
      part.home.parts.push(part);
      for (const n of members) this.partOf[n] = part;
      return [part];
    });
    this.communities = communities.filter((community) => community.parts.length);
    for (const community of this.communities) {
      community.parts.sort((a, b) => b.r - a.r);
      community.members = community.parts.flatMap((part) => part.members);
      community.color = this.tint(community.members, this.hues[community.members[0]]);
    }
    this.communities.sort((a, b) => b.members.length - a.members.length);
  }

  fileOf(n) {
    return this.byId.get(this.path(n)) ?? n;
  }

  /** A node with all that it holds, at any depth. */
  family(n) {
    const found = new Set([n]);
    if (this.nodes.kind[n] !== "function") for (const each of found) this.members(each).forEach((member) => found.add(member));
    return found;
  }

  /** A method's namesakes in the subtypes (`into`) or the supertypes (`out`) of its owner. */
  namesakes(n, direction) {
    if (!["method", "property"].includes(this.nodes.kind[n]) || this.owner(n) === undefined) return [];
    const types = new Set([this.owner(n)]);
    const end = direction === "into" ? this.edges.source : this.edges.target;
    for (const type of types) {
      for (const e of this[direction][type]) if (this.subtyping.includes(this.relation(e))) types.add(end[e]);
    }
    return [...types].slice(1).flatMap(this.members).filter((each) => this.bare(each) === this.bare(n));
  }

  /** The unresolved uses of a node's name or a member's, as `graphify affected` lists them. */
  possibleUses(n) {
    if (!this.path(n) || n in this.nodes.summary) return [];
    const family = this.family(n);
    const fields = this.fields.filter(([owner]) => family.has(owner)).map(([, name]) => name);
    const stem = this.nodes.kind[n] === "file" ? [this.bare(n).replace(/\.[^.]*$/, "")] : [];
    const names = new Set([...stem, ...[...family].map(this.bare), ...fields]);
    const isOutside = ([, source]) => family.size + fields.length === 1 || !family.has(source);
    return [...names].flatMap((name) => this.possibleByName.get(name) ?? []).filter(isOutside);
  }

  href(n) {
    return link("node", this.id(n));
  }

  tint(members, hue) {
    if (!this.marked) return hue ?? PLAIN;
    const found = new Set(members.map((n) => this.nodes.mark[n]));
    for (const mark in PROBLEMS) if (found.has(mark)) return MARKS[mark];
    const edits = ["removed", "added", "changed"].filter((mark) => found.has(mark));
    return MARKS[edits.length > 1 ? "changed" : edits[0]] ?? (found.has("affected") ? MARKS.affected : PLAIN);
  }

  color(n) {
    return this.tint([n], this.hues[n]);
  }

  shows(e) {
    const { hide } = filters;
    return !hide.size || !(hide.has(this.relation(e)) || hide.has(this.confidence[this.edges.score[e]].toLowerCase()));
  }

  /** Whether to show a node beside another. Whoever opens a test wants to see other tests. */
  isBeside(n, centre) {
    return this.isVisible(n) || this.role[n] === this.role[centre];
  }

  /** The marked, then the best connected. Files come last: their imports would outweigh all else. */
  foremost(members, limit = this.limit) {
    const weight = (n) => this.degree[n] + (this.nodes.mark[n] ? 1e9 : 0) - (this.nodes.kind[n] === "file" ? 1e6 : 0);
    return [...members].sort((a, b) => weight(b) - weight(a)).slice(0, limit);
  }

  dot(n, at, size, label = this.nodes.name[n]) {
    return { key: n, ...at, size, label, color: this.color(n), href: this.href(n) };
  }

  arrow(e) {
    const { source, target, mark } = this.edges;
    return { source: source[e], target: target[e], mark: MARKS[mark[e]] };
  }

  /** Sum the members' edges by the groups of their ends, the heaviest first. */
  bands(members, groupOf) {
    const sums = new Map();
    for (const n of members) {
      const from = groupOf(n);
      if (!sums.has(from)) sums.set(from, new Map());
      const row = sums.get(from);
      for (const e of this.out[n]) {
        const to = groupOf(this.edges.target[e]);
        if (to && to !== from && this.shows(e)) row.set(to, (row.get(to) ?? 0) + 1);
      }
    }
    const bands = [...sums].flatMap(([from, row]) => [...row].map(([to, weight]) => ({ from, to, weight })));
    return bands.sort((a, b) => b.weight - a.weight);
  }

  overview() {
    const members = this.communities.flatMap((community) => community.members);
    const bands = this.bands(members, (n) => this.partOf[n]?.home);
    const note = `${count(this.communities.length, "community", "communities")}. Open one to see its files.`;
    return { discs: this.communities, inner: this.parts, bands, dots: [], arrows: [], note };
  }

  community(community) {
    const shown = this.foremost(community.members);
    const inside = (n) => (this.partOf[n]?.home === community ? this.partOf[n] : null);
    const size = (n) => Math.min(0.8, 0.28 + Math.log1p(this.degree[n]) / 11);
    // A file's symbols spiral outwards, as a sunflower's seeds do.
    const at = new Map(community.parts.flatMap(({ x, y, members }) => members.map((n, i) => {
      const r = i && Math.sqrt(i + 0.5);
      return [n, { x: x + r * Math.cos(i * GOLDEN_ANGLE), y: y + r * Math.sin(i * GOLDEN_ANGLE) }];
    })));
    return {
      discs: community.parts,
      bands: this.bands(community.members, inside),
      dots: shown.map((n) => ({ ...this.dot(n, at.get(n), size(n)), quiet: true })),
      arrows: [],
      scaled: true,
      note: `${this.share(shown, community.members)} in ${count(community.parts.length, "file")}. Open a file or a symbol.`,
    };
  }

  /** A file's symbols in a ring, in the order of their lines. */
  file(file) {
    const members = this.inFile[this.nodes.path[file]].filter((n) => this.isBeside(n, file));
    const shown = this.foremost(members).sort((a, b) => this.nodes.line[a] - this.nodes.line[b]);
    const ring = shown.filter((n) => n !== file);
    const most = Math.min(12, 2 + 500 / (ring.length + 1));
    const dots = ring.map((n, i) => {
      const angle = (2 * Math.PI * (i + 0.5)) / ring.length;
      const size = Math.min(most, 3 + Math.sqrt(this.degree[n]) / 1.5);
      return this.dot(n, { x: Math.sin(angle), y: Math.cos(angle) }, size);
    });
    const present = new Set(shown);
    const edges = shown.flatMap((n) => this.out[n]).filter((e) => present.has(this.edges.target[e]) && this.shows(e));
    const uses = edges.filter((e) => !this.ownership.includes(this.relation(e)));
    const cut = uses.length > MOST_ARROWS ? `${MOST_ARROWS} of ` : "";
    return {
      dots: [this.dot(file, { x: 0, y: 0 }, 11), ...dots],
      arrows: uses.slice(0, MOST_ARROWS).map((e) => this.arrow(e)),
      ring: true,
      note: `${this.share(shown, members)} in source order, clockwise, and ${cut}${count(uses.length, "use")} among them.`,
    };
  }

  /** A hyperedge: one disc around all of its members, with the edges among them. */
  group(n) {
    const members = this.out[n].filter((e) => this.relation(e) === MEMBER).map((e) => this.edges.target[e]);
    const dots = members.map((member, i) => {
      const angle = (2 * Math.PI * (i + 0.5)) / members.length;
      return this.dot(member, { x: 0.62 * Math.sin(angle), y: 0.62 * Math.cos(angle) }, 8);
    });
    const among = members.flatMap((member) => this.out[member]).filter((e) => members.includes(this.edges.target[e]) && this.shows(e));
    return {
      discs: [{ x: 0, y: 0, r: 1, name: this.nodes.name[n], color: this.color(n), href: this.href(n) }],
      dots,
      arrows: among.map((e) => this.arrow(e)),
      note: `${count(members.length, "member")}, and ${count(among.length, "edge")} among them.`,
    };
  }

  /** A node, with what leads to it on the left and what it leads to on the right. */
  symbol(centre) {
    // A narrow picture needs its room for the neighbours' names. The breadcrumb has the centre's.
    const isNarrow = $("picture").clientWidth < 600;
    const dots = [{ ...this.dot(centre, { x: 0, y: 0 }, isNarrow ? 9 : 14, isNarrow ? "" : undefined), above: true }];
    const arrows = [];
    const notes = [[this.into, "source", -1, "Incoming"], [this.out, "target", 1, "Outgoing"]].map(([lists, end, side, word]) => {
      const edges = lists[centre].filter((e) => this.shows(e) && this.isBeside(this.edges[end][e], centre));
      const ends = new Set(edges.map((e) => this.edges[end][e]));
      const shown = this.foremost(ends, Math.min(MOST_BESIDE, Math.floor($("picture").clientHeight / 20), Math.floor((this.limit - 1) / 2) || 1)).sort((a, b) => a - b);
      shown.forEach((n, i) => {
        const y = ((shown.length - 1) / 2 - i) * Math.min(0.2, 2 / shown.length);
        const key = `${side}:${n}`;
        dots.push({ ...this.dot(n, { x: side * (isNarrow ? 0.26 : 0.62 - 0.2 * y * y), y }, 6), key });
        const mark = edges.filter((e) => this.edges[end][e] === n).map((e) => this.edges.mark[e]).find(Boolean);
        arrows.push({ source: centre, target: centre, [end]: key, mark: MARKS[mark] });
      });
      return `${word}: ${this.share(shown, [...ends])}.`;
    });
    return { dots, arrows, note: notes.join(" ") };
  }

  share(shown, all) {
    const part = shown.length < all.length ? `${shown.length.toLocaleString("en")} best connected of ` : "";
    return part + count(all.length, "node");
  }
}
