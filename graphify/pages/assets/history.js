// Ties history.html together. The address holds the two checkpoints that are compared.

const [BLUE, ORANGE, GREEN, RED, PURPLE] = ["#4c78d8", "#f0913a", "#3fae8c", "#d9596b", "#9673d3"];
const last = data.rows.at(-1);
const short = (n) => data.rows[n].commit.slice(0, 8);

function draw() {
  Object.assign(Chart.defaults, { color: colour("--soft"), borderColor: colour("--rule") });
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  $("measure").disabled = $("split").value === "relations";
  if ($("measure").disabled) $("measure").value = "edges";
  const line = (name, colour, of) => ({ name, colour, values: data.rows.map(of) });
  plot("growth", data.stacks[`${$("split").value} ${$("measure").value}`], { stacked: true });
  plot("roles", [line("production", BLUE, TILES["Production lines"]), line("tests", GREEN, TILES["Test lines"])]);
  plot("surface", [line("routes", BLUE, TILES.Routes), line("tables", ORANGE, TILES.Tables)]);
  plot("coupling", [
    line("dependencies", PURPLE, (row) => row.folder_dependencies),
    line("pairs that depend on each other", RED, (row) => row.mutual_dependencies),
  ]);
  plot("cycles", [
    line("cycles", RED, (row) => row.cycles),
    line("files in them", ORANGE, (row) => row.files_in_cycles),
    ...(data.hasRules ? [line("violations", PURPLE, (row) => row.violations)] : []),
  ]);
  plot("spots", data.hotSpots);
  plot("hubs", data.hubs);
  const shares = [
    line("dependencies that leave their folder", PURPLE, (row) => row.cross_folder_share),
    line("unknown references", ORANGE, (row) => row.unknown_share),
  ];
  plot("shares", shares, { format: { format: { style: "percent", maximumFractionDigits: 1 } } });
}

/** Compares two checkpoints, given in either order. */
function compare(a, b) {
  const [from, to] = [a, b].map((n) => Math.max(0, Math.min(times.length - 1, n))).sort((x, y) => x - y);
  Object.assign(view, { from, to });
  const [before, after] = [data.rows[from], data.rows[to]];
  const steps = data.steps.slice(from + 1, to + 1);
  const commits = Math.abs(steps.reduce((sum, step) => sum + step.commits, 0));
  const sizes = ["files", "nodes", "edges"].map((size) => `${size} ${signed(after[size] - before[size])}`);
  const command = [el("h2", {}, "In full"), el("code", {}, `graphify diff ${short(from)} ${short(to)}`)];
  [$("from").selectedIndex, $("to").selectedIndex] = [from, to];
  $("span").textContent = steps.length ? `${count(commits, "commit")}: ${sizes.join(", ")}.` : "Choose two checkpoints.";
  $("changes").replaceChildren(...changesIn(steps), ...(steps.length ? command : []));
  $("tiles").replaceChildren(...tiles(before, after));
  $("ranked-on").textContent = `On ${after.date}`;
  $("ranking").replaceChildren(...ranking(after.hot_spots));
  $("zoom").disabled = isAllChosen() || from === to;
  $("reset").disabled = isAllChosen() && view.shown === whole;
  for (const chart of Object.values(Chart.instances)) chart.draw();
}

function choose(a, b) {
  $("between").open = true;
  if (a === view.from && b === view.to) return;
  compare(a, b);
  history.replaceState(null, "", isAllChosen() ? "#" : `#${short(view.from)}..${short(view.to)}`);
}

function zoom(shown, from, to) {
  view.shown = shown;
  draw();
  choose(from, to);
  $("reset").disabled = isAllChosen() && shown === whole;
}

function followAddress() {
  const ends = location.hash.slice(1).split("..").map((id) => data.rows.findIndex((_, n) => short(n) === id));
  const named = ends.length === 2 && !ends.includes(-1);
  compare(...(named ? ends : [0, times.length - 1]));
  $("between").open = named || matchMedia("(min-width: 1001px)").matches;
}

const { partial, skipped, unsupported } = last.not_parsed;
$("title").textContent = `History of ${data.title}`;
$("lead").textContent =
  `${count(times.length, "checkpoint")}, by ${data.every}, from ${data.rows[0].date} to ${last.date}. ` +
  `The last has ${count(last.files, "file")}, ${count(last.nodes, "node")} and ${count(last.edges, "edge")}. ` +
  `Not parsed: ${count(unsupported, "file")} in no supported language, ${skipped} skipped, ${partial} in part.`;
for (const select of [$("from"), $("to")]) {
  const name = (row, n) => [row.date, data.every === "commit" ? short(n) : row.tags[0]].join(" ");
  data.rows.forEach((row, n) => select.add(new Option(name(row, n))));
  select.onchange = () => choose($("from").selectedIndex, $("to").selectedIndex);
}
for (const canvas of document.querySelectorAll("canvas")) makeChoosable(canvas, choose);
if (!data.hasRules) $("rules").textContent = "Imports at load. No forbid rule is set.";
$("jumps").append(...data.jumps.map((each) => jump(each, choose)));
$("jumps").parentNode.hidden = !data.jumps.length;
$("theme").onclick = () => (toggleTheme(), draw());
$("zoom").onclick = () => zoom(stretch(view.from, view.to), view.from, view.to);
$("reset").onclick = () => zoom(whole, 0, times.length - 1);
$("measure").onchange = $("split").onchange = $("tags").onchange = draw;
matchMedia("(prefers-color-scheme: dark)").onchange = draw;
addEventListener("hashchange", followAddress);
followAddress();
draw();
