// The charts of history.html. All of them show the same stretch of time, and the same choice.

const data = JSON.parse($("data").textContent);
const times = data.rows.map((row) => Date.parse(row.time));
/** The checkpoints by time, which a wrong clock makes differ from their order. */
const byTime = [...times.keys()].sort((a, b) => times[a] - times[b]);
const DAY = 864e5;

/** The time from one checkpoint to another, and a little more so that the later has a width. */
function stretch(a, b) {
  const [min, max] = [Math.min(times[a], times[b]), Math.max(times[a], times[b])];
  return { min, max: max + ((max - min) / 30 || DAY) };
}

const whole = stretch(byTime[0], byTime.at(-1));
/** The time on the axes, and the two checkpoints that are compared. */
const view = { shown: whole, from: 0, to: times.length - 1 };
const isAllChosen = () => view.from === 0 && view.to === times.length - 1;

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name);
const iso = (time) => new Date(time).toISOString();
/** A checkpoint holds until the next, so the one at a time is the last that is not after it. */
const checkpointAt = (time) => byTime.findLast((n) => times[n] <= time) ?? byTime[0];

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

const choiceBand = {
  id: "choice",
  afterDatasetsDraw({ ctx, chartArea: area, scales }) {
    if (isAllChosen()) return;
    const clamp = (x) => Math.max(area.left, Math.min(area.right, x));
    const [a, b] = [view.from, view.to].map((n) => clamp(scales.x.getPixelForValue(times[n])));
    ctx.save();
    ctx.fillStyle = colour("--ink");
    ctx.fillRect(b - 0.5, area.top, 1.5, area.height);
    ctx.globalAlpha = 0.12;
    ctx.fillRect(a, area.top, b - a, area.height);
    ctx.restore();
  },
};

Chart.Interaction.modes.checkpoint = (chart, { x }) => {
  const n = checkpointAt(chart.scales.x.getValueForPixel(x));
  return chart.getSortedVisibleDatasetMetas().flatMap(({ index: datasetIndex, data: elements }) => {
    const index = chart.data.datasets[datasetIndex].data.findIndex((point) => point.n === n);
    return index < 0 ? [] : [{ element: elements[index], datasetIndex, index }];
  });
};

/** The points in view. The values that hold at its edges are among them, so the axis fits those too. */
function points(values) {
  const { min, max } = view.shown;
  const inside = byTime.filter((n) => min < times[n] && times[n] <= max);
  const point = (n, x = times[n]) => ({ x, y: values[n], n });
  return [point(checkpointAt(min), min), ...inside.map((n) => point(n)), point(checkpointAt(max), max)];
}

const rowOf = (items) => data.rows[items[0]?.raw.n];
const tooltip = {
  filter: (item) => item.raw.y || (item.raw.y === 0 && !item.dataset.fill),
  itemSort: (a, b) => b.raw.y - a.raw.y,
  callbacks: {
    title: (items) => (items.length ? `${rowOf(items).date}  ${rowOf(items).commit.slice(0, 8)}` : ""),
  },
};

/** Draws series of `name`, `colour` and a value for each checkpoint. */
function plot(id, series, { stacked = false, format = { precision: 0 } } = {}) {
  Chart.getChart(id)?.destroy();
  const letters = Math.floor($(id).parentNode.clientWidth / 8);
  const datasets = series.map(({ name, colour, values }, n) => ({
    label: name.length > letters ? `…${name.slice(1 - letters)}` : name,
    data: points(values),
    borderColor: colour,
    backgroundColor: colour,
    borderWidth: stacked ? 0 : 1.8,
    stepped: true, // A slope would be growth that never was.
    pointRadius: (point) => (stacked || values[point.raw?.n + 1] !== null ? 0 : 1.5),
    fill: stacked && (n ? "-1" : "origin"),
  }));
  const ticks = { maxRotation: 0, autoSkipPadding: 24, callback(time) { return this.spell(time); } };
  new Chart($(id), {
    type: "line",
    data: { datasets },
    plugins: stacked ? [tagMarks, choiceBand] : [choiceBand],
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: "en",
      layout: { padding: { top: stacked ? 24 : 10, right: 14 } },
      interaction: { mode: "checkpoint" },
      scales: {
        x: { type: "linear", ...view.shown, afterBuildTicks: calendarTicks, ticks, grid: { display: false } },
        y: { stacked, min: 0, grace: "4%", ticks: { maxTicksLimit: 6, ...format }, border: { display: false } },
      },
      plugins: { tooltip, legend: { position: "bottom", maxHeight: 140, labels: { boxWidth: 10, boxHeight: 10 } } },
    },
  });
}

/** Lets a mouse, a finger or the arrow keys call `choose(from, to)` on a chart. */
function makeChoosable(canvas, choose) {
  Object.assign(canvas, { tabIndex: 0, role: "application" });
  canvas.setAttribute("aria-describedby", "help");
  const under = (event) => checkpointAt(Chart.getChart(canvas).scales.x.getValueForPixel(event.offsetX));
  let start = null;
  const follow = (event) => {
    const n = under(event);
    choose(n === start.n ? n - 1 : start.n, n);
  };
  canvas.onpointerdown = (event) => {
    if (event.button || event.offsetY > Chart.getChart(canvas).chartArea.bottom) return;
    start = { n: under(event), x: event.offsetX };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => start && Math.abs(event.offsetX - start.x) > 8 && follow(event);
  canvas.onpointerup = (event) => (start && follow(event), (start = null));
  canvas.onpointercancel = () => (start = null); // The finger scrolls the page.
  canvas.onkeydown = (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const to = Math.max(1, Math.min(times.length - 1, view.to + (isAllChosen() ? 0 : by)));
    if (!event.shiftKey) choose(to - 1, to);
    else if (by < 0) choose(view.from - 1, view.to);
    else choose(view.from, view.to + 1);
  };
}
