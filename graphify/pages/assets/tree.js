// Folders, files and symbols as an outline. A branch is built when it is first opened.

function outline(data) {
  const branch = (name, node) => ({ name, node, children: new Map(), size: 0 });
  const root = branch("");
  const folder = (steps) =>
    steps.reduce((at, step) => at.children.get(step) ?? at.children.set(step, branch(step)).get(step), root);
  const inside = data.all.filter((n) => data.path(n));
  const branches = new Map(inside.map((n) => [n, branch(data.nodes.name[n], n)]));
  for (const n of inside) {
    const steps = data.path(n).split("/");
    const owner = data.owner(n);
    const isOwned = owner !== undefined && data.path(owner) === data.path(n);
    if (isOwned && data.nodes.rest[owner]) branches.get(n).name = data.bare(n);
    const parent = isOwned ? owner : data.nodes.rest[n] ? data.byId.get(data.path(n)) : undefined;
    (branches.get(parent) ?? folder(steps.slice(0, -1))).children.set(n, branches.get(n));
  }
  const measure = (at) => (at.size = [...at.children.values()].reduce((sum, each) => sum + measure(each), 0)) + (at.node !== undefined);
  measure(root);
  return root;
}

/** With `edges`, a row stands for these uses, and gives their lines in place of the definition's. */
function twig(data, { name, node, children = new Map(), size, edges }) {
  const known = node !== undefined;
  const sites = groupBy(edges ?? [], (e) => data.paths[data.edges.path[e]]);
  const lines = (some) => [...new Set(some.flatMap((e) => data.edges.lines[e]))].sort((a, b) => a - b);
  const places = edges ? [...sites].map(([path, some]) => data.source.lines(path, lines(some))) : [known && data.definition(node)];
  const kind = edges ? [...new Set(edges.map(data.relation))].join(", ").replaceAll("_", " ") : data.nodes.kind[node];
  const summary = el("summary", {}, span("name", name), known && span("kind", kind), ...places, size > 0 && span("aside", count(size, "node")));
  const ends = (title, list, end) => {
    const uses = [...groupBy(list.filter((e) => !data.ownership.includes(data.relation(e))), (e) => end[e])];
    const use = ([n, some]) => twig(data, { name: data.nodes.name[n], node: n, edges: some });
    return uses.length > 0 && lazily(el("summary", { className: "uses" }, `${title} (${uses.length})`), () => [batched(uses, use, data.batch)]);
  };
  return lazily(summary, () => [
    known && ends("Uses", data.out[node], data.edges.target),
    known && ends("Used by", data.into[node], data.edges.source),
    branches(data, children),
  ]);
}

function lazily(summary, build) {
  const details = el("details", {}, summary);
  details.addEventListener("toggle", () => details.append(...build().filter(Boolean)), { once: true });
  return details;
}

function branches(data, children) {
  const line = ({ node }) => (node === undefined ? -1 : data.nodes.line[node]);
  return batched([...children.values()].sort((a, b) => line(a) - line(b)), (child) => twig(data, child), data.batch);
}

loadData().then((data) => {
  const whole = branches(data, outline(data).children);
  const match = (node) => twig(data, { name: data.nodes.name[node], node });
  $("trail").append(el("a", {}, document.title));
  $("tree").append(whole);
  $("theme").onclick = toggleTheme;
  $("search").oninput = ({ target }) => {
    if (!target.value.trim()) return $("tree").replaceChildren(whole);
    const found = search(data, target.value);
    $("tree").replaceChildren(el("h2", {}, count(found.length, "match", "matches")), batched(found, match));
  };
});
