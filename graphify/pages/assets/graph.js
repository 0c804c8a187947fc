// Ties the page together. The address says what is shown, so links and Back work.

class Viewer {
  constructor(atlas) {
    this.atlas = atlas;
    this.panel = new Panel(atlas);
    try {
      this.stage = new Stage();
    } catch (error) {
      console.warn(error); // Without WebGL, the panel and the search still work.
    }
    this.board = new Board();
    this.entries = new Entries(atlas, this.panel);
    this.verdict = atlas.review && new Verdict(atlas);
    drawFilters(atlas);
    $("search").oninput = ({ target }) => (target.value.trim() ? this.panel.results(target.value) : this.show(true));
    $("theme").onclick = () => {
      toggleTheme();
      this.stage?.retheme();
    };
    matchMedia("(prefers-color-scheme: dark)").onchange = () => this.stage?.retheme();
    // A link to the current view fires no hashchange, yet must put the search away.
    $("panel").onclick = ({ target }) => {
      if (target.closest("a")?.hash === location.hash) this.show();
    };
    document.querySelector("main").onpointerdown = () => void ($("filters").open = false);
    addEventListener("hashchange", () => this.show());
    addEventListener("filterchange", () => this.show(true));
    addEventListener("keydown", (event) => this.press(event));
    this.show();
  }

  show(keepCamera = false) {
    const { atlas } = this;
    const view = currentView();
    readFilters();
    atlas.source.prefersEditor = filters.open.has("editor");
    atlas.arrange();
    const tabs = [address({}), link("entries", ""), link("folder", "")];
    const entry = atlas.byId.get(view.entry);
    const tab = "folder" in view ? 2 : "entries" in view || "entry" in view ? 1 : 0;
    const scene = [
      () => this.map(view),
      () => (entry === undefined ? this.entries.overview(view.entries ?? "") : this.entries.one(entry)),
      () => (this.folders ??= new Folders(atlas, this.panel)).view(view.folder, view),
    ][tab]();
    const wanted = view.node ?? view.entry;
    if (wanted && !atlas.byId.has(wanted)) scene.note = `${wanted} is not in this graph.`;
    const trail = [[document.title, tabs[tab]], ...scene.trail];
    this.above = trail.at(-2)?.[1];
    [...$("views").children].slice(-tabs.length).forEach((each, i) => Object.assign(each, { href: tabs[i], ariaCurrent: i === tab ? "page" : null }));
    $("search").value = "";
    $("trail").replaceChildren(...trail.map(([name, href]) => el("a", { href, title: name }, name)));
    const note = this.stage || scene.layers ? scene.note : "The map needs WebGL. All else works without.";
    $("status").replaceChildren(note, ...(scene.legend ?? []));
    $("board").hidden = !scene.layers;
    this.verdict?.show(view);
    if (scene.layers) this.board.show(scene);
    this.stage?.show(scene.layers ? { dots: [], arrows: [] } : scene, keepCamera);
  }

  map(view) {
    const { atlas, panel } = this;
    const n = atlas.byId.get(view.node);
    const community = atlas.partOf[n]?.home ?? atlas.communities.find(({ number }) => String(number) === view.community);
    const trail = community ? [[community.label, community.href]] : [];
    if (n !== undefined) {
      for (const step of new Set([atlas.fileOf(n), n])) trail.push([atlas.nodes.name[step], atlas.href(step)]);
      const hasSymbols = !("uses" in view) && atlas.nodes.kind[n] === "file" && atlas.inFile[atlas.nodes.path[n]].length > 1;
      panel.node(n);
      return { trail, ...(hasSymbols ? atlas.file(n) : atlas.nodes.kind[n] === "hyperedge" ? atlas.group(n) : atlas.symbol(n)) };
    }
    if (community) {
      panel.community(community);
      return { trail, ...atlas.community(community) };
    }
    panel.overview();
    const isHidden = view.community in atlas.names;
    return { trail, ...atlas.overview(), ...(isHidden && { note: `The switches hide all of community ${view.community}.` }) };
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.matches("#choices input:not([type])") && event.key !== "Escape") return;
    const typing = event.target === $("search");
    const rows = [...$("panel").querySelectorAll("a:not(.line), button")];
    const move = (by) => (rows[rows.indexOf(document.activeElement) + by] ?? $("search")).focus();
    const camera = this.stage?.camera;
    const anywhere = { ArrowDown: () => move(1), ArrowUp: () => move(-1), Escape: () => this.leave() };
    const own = typing
      ? { Enter: () => event.target.value && rows[0] && (rows[0].click(), event.target.blur()) }
      : {
          "/": () => $("search").focus(),
          ...Object.fromEntries([...$("views").children].map((tab, i) => [i + 1, () => tab.click()])),
          t: () => $("theme").click(),
          "+": () => camera?.animatedZoom(),
          "-": () => camera?.animatedUnzoom(),
          0: () => camera?.animatedReset(),
        };
    const action = anywhere[event.key] ?? own[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  leave() {
    if ($("filters").open) $("filters").open = false;
    else if ($("search").value) this.show(true);
    else if (this.above) location.hash = this.above;
    $("search").blur();
  }
}

loadData().then((data) => (window.viewer = new Viewer(new Atlas(data))));
