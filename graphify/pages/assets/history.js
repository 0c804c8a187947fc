// The charts of history.html. All of them show the same stretch of time.

const data = JSON.parse($("data").textContent);
const times = data.rows.map((row) => Date.parse(row.time));
const DAY = 864e5;
const margin = times[0] === times.at(-1) ? DAY : 0;
const whole = { min: times[0] - margin, max: times.at(-1) + margin };
let shown = whole;
let charts = [];

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
const signed = (n) => n.toLocaleString("en", { signDisplay: "exceptZero" });
const iso = (time) => new Date(time).toISOString();

/** Ticks on the starts of years, months, days or hours, whichever give a handful. */
function calendarTicks(axis) {
  const days = (axis.max - axis.min) / DAY;
  const [year, month, day] = iso(axis.min).slice(0, 10).split("-").map(Number);
  const [at, from, to] =
    days > 1100 ? [(n) => Date.UTC(year + n), 0, 4]
    : days > 90 ? [(n) => Date.UTC(year, month - 1 + n), 0, 7]
    : days > 2 ? [(n) => Date.UTC(year, month - 1, day + n), 0, 10]
    : [(n) => Date.UTC(year, month - 1, day, n), 11, 16];
  axis.ticks = [];
  for (let n = 0; at(n) <= axis.max; n++) if (at(n) >= axis.min) axis.ticks.push({ value: at(n) });
  axis.spell = (time) => iso(time).slice(from, to);
}

/** A tick for every tag, and the names that fit, the roundest version numbers first. */
const roundness = (tag) => tag.tags[0].replace(/(\.0)+$/, "").length;
const tagMarks = {
  id: "tags",
  afterDatasetsDraw({ ctx, chartArea: area, scales }) {
    if (!$("tags").checked) return;
    const taken = [];
    ctx.save();
    ctx.fillStyle = colour("--soft");
    ctx.textAlign = "center";
    for (const tag of [...data.tags].sort((a, b) => roundness(a) - roundness(b))) {
      const x = scales.x.getPixelForValue(Date.parse(tag.time));
      if (x < area.left || x > area.right) continue;
      const half = ctx.measureText(tag.tags[0]).width / 2 + 8;
      ctx.globalAlpha = 1;
      ctx.fillRect(x, area.top - 4, 1, 4);
      if (taken.some(([other, width]) => Math.abs(other - x) < half + width)) continue;
      taken.push([x, half]);
      ctx.fillText(tag.tags[0], x, area.top - 9);
      ctx.globalAlpha = 0.25;
      ctx.fillRect(x, area.top, 1, area.height);
    }
    ctx.restore();
  },
};

const dragToZoom = {
  id: "zoom",
  afterEvent(chart, args) {
    const { type, x } = args.event;
    const start = chart.drag?.[0];
    if (type === "mousedown" && args.inChartArea) chart.drag = [x, x];
    else if (type === "mousemove" && chart.drag) chart.drag[1] = x;
    else if (type === "mouseup" || type === "mouseout") chart.drag = null;
    if (type === "mouseup" && Math.abs(x - start) > 8) {
      const ends = [start, x].map((pixel) => chart.scales.x.getValueForPixel(pixel));
      setTimeout(zoom, 0, Math.min(...ends), Math.max(...ends));
    }
    args.changed ||= start !== undefined;
  },
  afterDraw({ ctx, chartArea: area, drag }) {
    if (!drag) return;
    ctx.fillStyle = "#8884";
    ctx.fillRect(drag[0], area.top, drag[1] - drag[0], area.height);
  },
};

function plot(id, series, { stacked = false, format = { precision: 0 }, legend = "bottom" } = {}) {
  const datasets = series.map(({ name, colour, values }, n) => ({
    label: name,
    data: values.map((y, i) => ({ x: times[i], y })),
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: stacked ? 0 : 1.8,
    stepped: true, // A checkpoint holds until the next: a slope would be growth that never was.
    pointRadius: times.length < 30 ? 2.5 : 0,
    fill: stacked && (n ? "-1" : "origin"),
  }));
  const rowOf = (items) => data.rows[items[0]?.dataIndex];
  const tooltip = {
    filter: (item) => item.parsed.y,
    itemSort: (a, b) => b.parsed.y - a.parsed.y,
    callbacks: {
      title: (items) => (items.length ? `${rowOf(items).date}  ${rowOf(items).commit.slice(0, 8)}` : ""),
      footer: (items) => rowOf(items)?.subject.slice(0, 60),
    },
    footerFont: { weight: "normal" },
  };
  const ticks = { maxRotation: 0, autoSkipPadding: 24, callback(time) { return this.spell(time); } };
  return new Chart($(id), {
    type: "line",
    data: { datasets },
    plugins: stacked ? [tagMarks, dragToZoom] : [dragToZoom],
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: "en",
      layout: { padding: { top: stacked ? 24 : 10, right: 14 } },
      events: ["mousemove", "mouseout", "mousedown", "mouseup", "click", "touchstart", "touchmove"],
      interaction: { mode: "index", intersect: false },
      scales: {
        x: { type: "linear", ...shown, afterBuildTicks: calendarTicks, ticks, grid: { display: false } },
        y: { stacked, beginAtZero: true, ticks: format, border: { display: false } },
      },
      plugins: {
        tooltip,
        legend: { position: legend, labels: { boxWidth: 10, boxHeight: 10 }, events: ["click"] },
      },
    },
  });
}

function draw() {
  for (const chart of charts) chart.destroy();
  Object.assign(Chart.defaults, { color: colour("--soft"), borderColor: colour("--rule") });
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  $("measure").disabled = $("split").value === "relations";
  if ($("measure").disabled) $("measure").value = "edges";
  $("reset").hidden = shown === whole;
  const line = (name, key, colour) => ({ name, colour, values: data.rows.map((row) => row[key]) });
  const percent = { format: { style: "percent", maximumFractionDigits: 1 } };
  charts = [
    plot("growth", data.stacks[`${$("split").value} ${$("measure").value}`], { stacked: true }),
    plot("hubs", data.hubs),
    plot("cycles", [line("cycles", "cycles", "#d9596b"), line("files in them", "files_in_cycles", "#f0913a")]),
    plot("unknown", [line("share of all references", "unknown_share", "#9673d3")], { format: percent }),
  ];
}

function zoom(min, max) {
  shown = { min: Math.max(min, whole.min), max: Math.min(max, whole.max) };
  draw();
}

function jumpRow(jump) {
  const time = Date.parse(jump.time);
  const reach = (whole.max - whole.min) / 30;
  const show = () => (zoom(time - reach, time + reach), scrollTo(0, 0));
  const cells = [
    el("button", { className: "more", title: "Show it in the charts", onclick: show }, jump.date),
    ...[jump.nodes, jump.edges, jump.files].map(signed),
    jump.folders.map(([name, nodes]) => `${name === "." ? "top level" : `${name}/`}\u00a0${signed(nodes)}`).join(", "),
  ];
  const range = el("code", {}, `${jump.after.slice(0, 8)}..${jump.commit.slice(0, 8)}`);
  return el("tr", {}, ...cells.map((cell) => el("td", {}, cell)), el("td", {}, range, ` ${jump.subject}`));
}

const last = data.rows.at(-1);
const { partial, skipped, unsupported } = last.not_parsed;
$("title").textContent = `History of ${data.title}`;
$("lead").textContent =
  `${count(times.length, "checkpoint")}, by ${data.every}, from ${data.rows[0].date} to ${last.date}. ` +
  `The last has ${count(last.files, "file")}, ${count(last.nodes, "node")} and ${count(last.edges, "edge")}. ` +
  `Not parsed: ${count(unsupported, "file")} in no supported language, ${skipped} skipped, ${partial} in part.`;
$("jumps").append(...data.jumps.map(jumpRow));
$("theme").onclick = () => (toggleTheme(), draw());
$("reset").onclick = () => ((shown = whole), draw());
$("measure").onchange = $("split").onchange = $("tags").onchange = draw;
matchMedia("(prefers-color-scheme: dark)").onchange = draw;
draw();
