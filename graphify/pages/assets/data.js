// Unpacks what payload.py wrote. Nodes and edges are indexes into columns.

const MEMBER = "has_member"; // From a hyperedge to each of its nodes.
const FLOW = "flow: "; // Starts the context of a call that the flow of values explains.
const AMBIGUOUS = 30;

async function loadData() {
  const bytes = Uint8Array.from(atob($("data").textContent), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const data = await new Response(stream).json();
  const { nodes, edges, paths } = data;
  data.all = [...nodes.name.keys()];
  data.path = (n) => paths[nodes.path[n]];
  data.id = (n) => data.path(n) + nodes.rest[n];
  data.place = (n) =>
    nodes.rest[n] && nodes.line[n] ? `${data.path(n)}:${nodes.line[n]}` : data.path(n) || data.id(n);
  data.out = data.all.map(() => []);
  data.into = data.all.map(() => []);
  edges.source.forEach((source, e) => {
    data.out[source].push(e);
    data.into[edges.target[e]].push(e);
  });
  data.degree = data.all.map((n) => data.out[n].length + data.into[n].length);
  data.relation = (e) => data.relations[edges.relation[e]];
  data.context = (e) => data.contexts[edges.context[e]];
  data.byId = new Map(data.all.map((n) => [data.id(n), n]));
  data.bare = (n) => nodes.bare[n] ?? (nodes.kind[n] === "file" ? nodes.name[n] : nodes.name[n].split(".").at(-1));
  const owns = (e) => data.ownership.includes(data.relation(e));
  data.owner = (n) => edges.source[data.into[n].find(owns)];
  data.members = (n) => data.out[n].filter(owns).map((e) => edges.target[e]);
  data.source = new Source(data);
  data.definition = (n) => (data.path(n) ? data.source.lines(data.path(n), [nodes.rest[n] && nodes.line[n]]) : span("detail", data.id(n)));
  data.inFile = paths.map(() => []);
  for (const n of data.all) data.inFile[nodes.path[n]].push(n);
  return data;
}

/** Nodes whose id or name holds every word: exact names first, then prefixes; the product's own and the best connected lead. */
function search(data, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  data.lower ??= data.all.map((n) => `${data.id(n)} ${data.nodes.name[n]}`.toLowerCase());
  const last = words.at(-1);
  const rank = (n) => {
    const name = `.${data.nodes.name[n].toLowerCase()}`;
    return name.endsWith(`.${last}`) ? 0 : name.includes(`.${last}`) ? 1 : name.includes(last) ? 2 : 3;
  };
  return data.all
    .filter((n) => words.every((word) => data.lower[n].includes(word)))
    .map((n) => [2 * rank(n) + Boolean(data.role?.[n]), n])
    .sort((a, b) => a[0] - b[0] || data.degree[b[1]] - data.degree[a[1]])
    .map(([, n]) => n);
}
