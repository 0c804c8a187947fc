// Folders, files and symbols as an outline. A branch is built when it is first opened.

function outline(data) {
  const branch = (name) => ({ name, children: new Map(), size: 0 });
  const root = branch("");
  for (const n of data.all.filter((each) => data.path(each))) {
    // A symbol goes under its owner, where the file has one of that name.
    const steps = data.path(n).split("/");
    const name = data.nodes.name[n];
    let at = root;
    for (const step of data.nodes.rest[n] ? [...steps, ...name.split(".").filter(Boolean)] : steps) {
      if (!at.children.has(step)) at.children.set(step, branch(step));
      at.size += 1;
      at = at.children.get(step);
    }
    at.node = n;
  }
  return root;
}

function twig(data, { name, node, children = new Map(), size }) {
  const known = node !== undefined;
  const summary = el("summary", {}, span("name", name), known && span("kind", data.nodes.kind[node]),
    known && span("detail", data.place(node)), size > 0 && span("aside", count(size, "node")));
  const ends = (title, list, end) => {
    const uses = list.filter((e) => !data.ownership.includes(data.relation(e)));
    const use = (e) => twig(data, { name: data.nodes.name[end[e]], node: end[e] });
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
