// Building elements. Strings only ever become text nodes, never markup.

const $ = (id) => document.getElementById(id);
const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const span = (className, text) => el("span", { className }, text);

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** Split [name, members] groups, the largest first, while `most` hold them. One with most members always splits. */
function refine(groups, split, most) {
  const total = groups.reduce((sum, [, members]) => sum + members.length, 0);
  for (const group of [...groups].sort((a, b) => b[1].length - a[1].length)) {
    const [parts, share] = [split(group), group[1].length / total];
    const fits = share > 0.5 || (share > 1 / most && groups.length + parts.length - 1 <= most);
    if (parts.length > 1 ? fits : parts[0][0] !== group[0]) {
      return refine(groups.flatMap((each) => (each === group ? parts : [each])), split, most);
    }
  }
  return groups;
}

/** A list that makes its rows a batch at a time, so that its length does not matter. */
function batched(items, row, batch = 30) {
  const list = el("div", { className: "list" });
  const more = el("button", { className: "more", onclick: () => focusOn(extend(batch * 5)) });
  let shown = 0;
  function extend(size) {
    const rows = items.slice(shown, (shown += size)).map((item) => row(item));
    more.remove();
    list.append(...rows);
    more.textContent = `${(items.length - shown).toLocaleString("en")} more`;
    if (shown < items.length) list.append(more);
    return rows[0];
  }
  extend(batch);
  return list;
}

const focusOn = (row) => (row.querySelector("a.name, summary") ?? row).focus();

function toggleTheme() {
  const root = document.documentElement;
  const dark = getComputedStyle(root).colorScheme === "dark";
  root.dataset.theme = dark ? "light" : "dark";
}
