// The side panel. Whatever the stage shows can be reached from here, by keyboard too.

function row(href, color, name, detail, aside) {
  const swatch = span("swatch");
  swatch.style.background = color;
  const text = el("span", { className: "text" }, span("name", name), span("detail", detail));
  return el("a", { className: "row", href, title: `${name}\n${detail}` }, swatch, text, aside && span("aside", aside));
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
    this.show("graph", document.title, `${count(all.length, "node")}, ${count(edges.source.length, "edge")}`, [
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

  node(n) {
    const { atlas } = this;
    const { nodes } = atlas;
    const symbols = nodes.kind[n] === "file" ? atlas.inFile[nodes.path[n]].filter((each) => each !== n) : [];
    this.show([nodes.mark[n], nodes.kind[n]].filter(Boolean).join(" "), nodes.name[n], atlas.place(n), [
      nodes.summary[n] && el("div", { className: "head" }, span("kind", "summary, by a model"), el("p", {}, nodes.summary[n])),
      section("Symbols", symbols.sort((a, b) => nodes.line[a] - nodes.line[b]), this.nodeRow, 10),
      ...this.neighbours(atlas.into[n], "source", "Incoming"),
      ...this.neighbours(atlas.out[n], "target", "Outgoing"),
    ]);
  }

  neighbours(list, end, direction) {
    const { atlas } = this;
    const { edges } = atlas;
    const edgeRow = (e) => {
      const n = edges[end][e];
      const site = atlas.paths[edges.path[e]] + (edges.lines[e].length ? `:${edges.lines[e].join(", ")}` : "");
      const doubt = edges.score[e] < 100 && `${atlas.confidence[edges.score[e]].toLowerCase()} ${edges.score[e] / 100}`;
      return row(atlas.href(n), atlas.color(n), atlas.nodes.name[n], site, [edges.mark[e], doubt].filter(Boolean).join(", "));
    };
    const title = (relation) =>
      relation === MEMBER ? (end === "target" ? "Members" : "Member of") : `${direction}: ${relation.replaceAll("_", " ")}`;
    const shown = list.filter((e) => atlas.shows(e));
    return atlas.relations.map((relation) =>
      section(title(relation), shown.filter((e) => atlas.relation(e) === relation), edgeRow, 12),
    );
  }

  results(query) {
    const found = search(this.atlas, query);
    const hint = found.length ? "Enter opens the first." : "No file or symbol has this in its name.";
    this.show("search", query, hint, [section("Matches", found, this.nodeRow)]);
  }
}
