// What history.html says in words: the figures, the changes between two checkpoints, and the jumps.

const figure = (n) => n.toLocaleString("en");
const signed = (n) => n.toLocaleString("en", { signDisplay: "exceptZero" }).replace("-", "−");
const delta = (n, text = signed(n)) => span(n < 0 ? "down" : "up", text);
/** A path that wraps after its slashes. */
const wrapping = (text) => text.split(/(?<=\/)/).flatMap((piece) => [piece, el("wbr")]);
const entry = (name, ...rest) => el("div", { className: "entry" }, el("span", {}, ...[name].flat()), ...rest);

const TILES = {
  "Production lines": (row) => row.roles.production.lines,
  "Test lines": (row) => row.roles.test.lines,
  Routes: (row) => row.routes,
  Tables: (row) => row.tables,
  "Folder dependencies": (row) => row.folder_dependencies,
  "Import cycles": (row) => row.cycles,
  ...(data.hasRules && { "Rule violations": (row) => row.violations }),
};
const LISTS = {
  violations: "Rule violations",
  cycles: "Files in import cycles",
  routes: "Routes",
  tables: "Tables",
  dependencies: "Dependencies between folders",
};

function tiles(before, after) {
  return Object.entries(TILES).map(([name, of]) => {
    const change = el("small", {}, of(after) === of(before) ? "no change" : signed(of(after) - of(before)));
    return el("div", {}, el("dt", {}, name), el("dd", {}, figure(of(after)), change));
  });
}

/** Adds up one kind of change over some steps. What came and went again drops out. */
function netChanges(steps, kind) {
  const sums = new Map();
  for (const step of steps) {
    for (const [name, n] of Object.entries(step.changes[kind] ?? {})) sums.set(name, (sums.get(name) ?? 0) + n);
  }
  return [...sums].filter(([, n]) => n);
}

function changesIn(steps) {
  const part = (title, items, row) => (items.length ? [el("h2", {}, title), batched(items, row, 6)] : []);
  const largest = steps.flatMap((step) => step.largest).sort((a, b) => b[0] - a[0]).slice(0, 5);
  const files = netChanges(steps, "files").sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
  return [
    ...Object.entries(LISTS).flatMap(([kind, title]) => {
      const items = netChanges(steps, kind).sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]));
      return part(title, items, ([name, n]) => entry(wrapping(name), delta(n, n > 0 ? "new" : "gone")));
    }),
    ...part("Nodes by file", files, ([path, n]) => entry(wrapping(path), delta(n))),
    ...part("Largest commits", largest, ([size, id, subject]) =>
      entry([el("code", {}, id), subject], span("detail", count(size, "file"))),
    ),
  ];
}

function ranking(spots) {
  if (!spots.length) return [el("tr", {}, el("td", { className: "detail" }, "No file that others depend on has changed."))];
  const score = (spot) => spot.changes * spot.dependants;
  return spots.map((spot) => {
    const row = el("tr", {}, ...[spot.path, figure(spot.changes), figure(spot.dependants)].map((text) => el("td", {}, ...wrapping(text))));
    row.style.setProperty("--share", `${(100 * score(spot)) / score(spots[0])}%`);
    return row;
  });
}

function cause(commit) {
  const told = (verb, groups) =>
    Object.entries(groups).map(([kind, [size, names]]) => {
      const more = size > names.length ? ", …" : "";
      return el("p", { className: "detail" }, `${verb} ${count(size, kind)}: ${names.join(", ")}${more}`);
    });
  const lines = [told("Added", commit.added), told("Removed", commit.removed)];
  if (commit.nodes < 0) lines.reverse();
  return entry([el("code", {}, commit.commit.slice(0, 8)), commit.subject], delta(commit.nodes), ...lines.flat());
}

function jump({ checkpoint, nodes, causes }, choose) {
  const onclick = () => choose(checkpoint - 1, checkpoint);
  const button = el("button", { onclick, title: "See what changed" }, el("b", {}, delta(nodes)), data.rows[checkpoint].date);
  const rest = nodes - causes.reduce((sum, commit) => sum + commit.nodes, 0);
  const others = data.steps[checkpoint].commits - causes.length;
  const remainder = rest && others && entry(span("detail", count(others, "other commit")), delta(rest));
  return el("div", { className: "jump" }, button, el("div", {}, ...causes.map(cause), remainder));
}
