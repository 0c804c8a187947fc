// The side panel. Whatever the stage shows can be reached from here, by keyboard too.

function swatch(color) {
  const element = span("swatch");
  element.style.background = color;
  return element;
}

function row(href, color, name, detail, aside) {
  const text = el("span", { className: "text" }, span("name", name), span("detail", detail));
  return el("a", { className: "row", href, title: `${name}\n${detail}` }, swatch(color), text, aside && span("aside", aside));
}

/** A row whose details hold links of their own. */
function useRow(href, color, name, details, aside) {
  const text = el("span", { className: "text" }, el("a", { className: "name", href, title: name }, name), ...details);
  return el("div", { className: "row" }, swatch(color), text, aside && span("aside", aside));
}

function section(title, items, makeRow, batch) {
  const heading = el("h2", {}, title, span("aside", items.length.toLocaleString("en")));
  return items.length > 0 && el("section", {}, heading, batched(items, makeRow, batch));
}

class Panel {
  constructor(atlas) {
    this.atlas = atlas;
  }

  show(kind, title, detail, sections) {
    const head = el("div", { className: "head" }, span("kind", kind), el("h1", {}, title), el("p", {}, detail));
    $("panel").replaceChildren(head, ...sections.filter(Boolean));
    $("panel").scrollTop = 0;
  }

  nodeRow = (n) => {
    const { atlas } = this;
    const { name, mark, kind } = atlas.nodes;
    return row(atlas.href(n), atlas.color(n), name[n], atlas.place(n), mark[n] ?? kind[n]);
  };

  marks(members) {
    const { mark } = this.atlas.nodes;
    return Object.keys(MARKS).map((each) => section(each, members.filter((n) => mark[n] === each), this.nodeRow));
  }

  overview() {
    const { all, edges, communities, nodes } = this.atlas;
    const communityRow = ({ href, color, name, parts, members }) =>
      row(href, color, name, `${count(members.length, "node")} in ${count(parts.length, "file")}`);
    const hidden = all.filter((n) => !this.atlas.isVisible(n)).length;
    const rest = hidden ? `. The switches hide ${hidden.toLocaleString("en")} of the nodes.` : "";
    this.show("graph", document.title, `${count(all.length, "node")} and ${count(edges.source.length, "edge")}${rest}`, [
      ...this.marks(all),
      section("Communities", communities, communityRow),
      section("Hyperedges", all.filter((n) => nodes.kind[n] === "hyperedge"), this.nodeRow, 8),
      section("Outside packages", this.atlas.foremost(all.filter((n) => nodes.kind[n] === "package"), Infinity), this.nodeRow, 8),
    ]);
  }

  community({ name, parts, members }) {
    const { atlas } = this;
    const partRow = (part) => row(part.href, part.color, part.name, atlas.path(part.file), String(part.members.length));
    this.show("community", name, `${count(members.length, "node")} in ${count(parts.length, "file")}`, [
      ...this.marks(members),
      section("Files", parts, partRow, 8),
      section("Best connected", atlas.foremost(members, Infinity), this.nodeRow),
    ]);
  }

  node(n, first = []) {
    const { atlas } = this;
    const { nodes } = atlas;
    const symbols = nodes.kind[n] === "file" ? atlas.inFile[nodes.path[n]].filter((each) => each !== n) : [];
    const isEntry = !first.length && atlas.entries.some(([each]) => each === n);
    this.show([nodes.mark[n], nodes.kind[n]].filter(Boolean).join(" "), nodes.name[n], atlas.definition(n), [
      nodes.summary[n] && el("div", { className: "head" }, span("kind", "summary, by a model"), el("p", {}, nodes.summary[n])),
      isEntry && el("p", { className: "note" }, el("a", { href: link("entry", atlas.id(n)) }, "Follow it to its tables and services")),
      ...first,
      section("Symbols", symbols.sort((a, b) => nodes.line[a] - nodes.line[b]), this.nodeRow, 10),
      ...this.users(n),
      ...this.neighbours(atlas.out[n].filter((e) => atlas.isBeside(atlas.edges.target[e], n)), "target", "Outgoing"),
    ]);
  }

  /** All that uses a node or may, so that an empty list means what it does in `graphify affected`. */
  users(n) {
    const { atlas } = this;
    const { source } = atlas.edges;
    const family = atlas.family(n);
    const uses = (ends) => ends.flatMap((each) => atlas.into[each]).filter((e) => !atlas.ownership.includes(atlas.relation(e)));
    const [ofMembers, dispatched] = [[...family].slice(1), atlas.namesakes(n, "out")].map((ends) => uses(ends).filter((e) => !family.has(source[e])));
    const possible = atlas.possibleUses(n);
    const users = [...[...uses([n]), ...ofMembers, ...dispatched].map((e) => source[e]), ...possible.map((use) => use[1])];
    const beside = (list) => list.filter((e) => atlas.isBeside(source[e], n));
    const through = (e) => this.edgeRow(e, "source", atlas.bare(atlas.edges.target[e]));
    const possibleRow = ([name, user, reason, path, lines]) =>
      useRow(atlas.href(user), atlas.color(user), atlas.nodes.name[user], [atlas.source.lines(atlas.paths[path], lines), span("detail", `${name}: ${reason}`)]);
    const none = !users.length && "No known or possible use. `graphify affected` also searches strings and other text.";
    const note = atlas.complete ? none : "A graph file does not record possible uses.";
    return [
      note && el("p", { className: "note" }, note),
      this.hiddenNote(users.filter((user) => !atlas.isBeside(user, n)), "use"),
      ...this.neighbours(beside(atlas.into[n]), "source", "Incoming"),
      section("Uses of its members", beside(ofMembers).filter((e) => atlas.shows(e)), through, 8),
      section("Uses of what it overrides", beside(dispatched).filter((e) => atlas.shows(e)), through, 8),
      section("Possible uses", possible.filter((use) => atlas.isBeside(use[1], n)), possibleRow, 8),
    ];
  }

  /** Say how many of these nodes the switches hide, and offer to show them. */
  hiddenNote(nodes, noun) {
    const hidden = groupBy(nodes.filter((n) => !this.atlas.isVisible(n)), (n) => this.atlas.role[n]);
    const button = ([role, some]) =>
      el("button", { className: "more", onclick: () => toggleFilter("show", role) }, `Show ${count(some.length, noun)} in ${ROLE_NAMES[role]}`);
    return hidden.size > 0 && el("div", { className: "hidden" }, ...[...hidden].map(button));
  }

  edgeRow(e, end, aside) {
    const { atlas } = this;
    const { edges } = atlas;
    const n = edges[end][e];
    const doubt = edges.score[e] < 100 && `${atlas.confidence[edges.score[e]].toLowerCase()} ${edges.score[e] / 100}`;
    const details = [
      atlas.source.lines(atlas.paths[edges.path[e]], edges.lines[e]),
      atlas.context(e).startsWith(FLOW) && span("detail", atlas.context(e).slice(FLOW.length)),
      e in atlas.forbidden && span("detail forbidden", `forbid=${atlas.forbidden[e]}`),
    ];
    return useRow(atlas.href(n), atlas.color(n), atlas.nodes.name[n], details, [edges.mark[e], aside, doubt].filter(Boolean).join(", "));
  }

  neighbours(list, end, direction) {
    const { atlas } = this;
    const title = (relation) =>
      relation === MEMBER ? (end === "target" ? "Members" : "Member of") : `${direction}: ${relation.replaceAll("_", " ")}`;
    const shown = list.filter((e) => atlas.shows(e));
    return atlas.relations.map((relation) =>
      section(title(relation), shown.filter((e) => atlas.relation(e) === relation), (e) => this.edgeRow(e, end), 12),
    );
  }

  results(query) {
    const found = search(this.atlas, query);
    const hint = found.length ? "Enter opens the first." : "No file or symbol has this in its name.";
    this.show("search", query, hint, [section("Matches", found, this.nodeRow)]);
  }
}
