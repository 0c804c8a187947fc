// What the reader has chosen to see. It is kept in the address, so a link keeps it too.

const ROLES = { tests: "Tests", docs: "Docs", generated: "Generated" };
const ROLE_NAMES = { tests: "tests", docs: "documents and examples", generated: "generated code" };

const filters = {
  /** Roles beside the product's own code. */
  show: new Set(),
  /** Relations and confidence levels. */
  hide: new Set(),
  /** Holds `editor` if source is to open there. */
  open: new Set(),
};

const encodeValue = (value) => encodeURIComponent(value).replace(/%2F|%3A|%2C/g, decodeURIComponent);

/** The address of a view, with the filters. */
function address(view) {
  const kept = Object.entries(filters).filter(([, set]) => set.size).map(([key, set]) => [key, [...set].sort().join(",")]);
  const own = Object.entries(view).filter(([key]) => !Object.hasOwn(filters, key));
  return `#${[...own, ...kept].map(([key, value]) => `${encodeValue(key)}=${encodeValue(value)}`).join("&")}`;
}

const link = (key, value) => address({ [key]: value });
const currentView = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function readFilters() {
  const view = currentView();
  for (const key in filters) filters[key] = new Set(view[key]?.split(",").filter(Boolean));
  for (const box of document.querySelectorAll("input[data-filter]")) {
    box.checked = filters[box.dataset.filter].has(box.value) !== (box.dataset.filter === "hide");
  }
  $("filters").classList.toggle("active", filters.hide.size > 0);
}

function toggleFilter(key, value) {
  if (!filters[key].delete(value)) filters[key].add(value);
  history.replaceState(null, "", address(currentView()));
  dispatchEvent(new Event("filterchange"));
}

function checkbox(key, value, text, title = "") {
  const box = el("input", { type: "checkbox", value, onchange: () => toggleFilter(key, value) });
  box.dataset.filter = key;
  return el("label", { title }, box, text);
}

function drawFilters({ role, relations, confidence, source }) {
  const group = (title, ...fields) => el("fieldset", {}, el("legend", {}, title), ...fields);
  const hiding = (values) => values.map((value) => checkbox("hide", value.toLowerCase(), value.toLowerCase()));
  const present = Object.keys(ROLES).filter((each) => role.includes(each));
  $("roles").append(...present.map((each) => checkbox("show", each, ROLES[each], `Show ${ROLE_NAMES[each]}`)));
  const onchange = ({ target }) => {
    source.root = target.value.trim();
    dispatchEvent(new Event("filterchange"));
  };
  const folder = el("input", { value: source.root, placeholder: "The project's folder", ariaLabel: "The project's folder", onchange });
  const editor = source.onDisk && group("Source", source.forge && checkbox("open", "editor", "open in VS Code"), folder);
  $("choices").append(
    group("Relation", ...hiding(relations)),
    el("div", {}, group("Confidence", ...hiding([...new Set(Object.values(confidence))].reverse())), editor),
  );
}
