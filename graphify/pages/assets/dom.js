// Building elements. Strings only ever become text nodes, never markup.

const $ = (id) => document.getElementById(id);
const count = (n, one, many = `${one}s`) => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;

function el(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const span = (className, text) => el("span", { className }, text);

/** A list that makes its rows a batch at a time, so that its length does not matter. */
function batched(items, row, batch = 30) {
  const list = el("div", { className: "list" });
  const more = el("button", { className: "more", onclick: () => extend(batch * 5).focus() });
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

function toggleTheme() {
  const root = document.documentElement;
  const dark = getComputedStyle(root).colorScheme === "dark";
  root.dataset.theme = dark ? "light" : "dark";
}
