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
    $("choices").append(
      this.choices("Relation", atlas.relations, atlas.hidden.relations),
      this.choices("Confidence", [...new Set(Object.values(atlas.confidence))].reverse(), atlas.hidden.confidence),
    );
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
    addEventListener("keydown", (event) => this.press(event));
    this.show();
  }

  choices(title, values, hidden) {
    const box = (value) => {
      const onchange = () => {
        if (!hidden.delete(value)) hidden.add(value);
        $("filters").classList.toggle("active", Boolean($("choices").querySelector("input:not(:checked)")));
        this.show(true);
      };
      return el("label", {}, el("input", { type: "checkbox", checked: true, onchange }), value.toLowerCase());
    };
    return el("fieldset", {}, el("legend", {}, title), ...values.map(box));
  }

  show(keepCamera = false) {
    const { atlas, panel } = this;
    const address = new URLSearchParams(location.hash.slice(1));
    const n = atlas.byId.get(address.get("node"));
    const community = atlas.partOf[n]?.home ?? atlas.communities[parseInt(address.get("community"))];
    const trail = [[document.title, "#"]];
    if (community) trail.push([community.name, community.href]);
    let scene;
    if (n !== undefined) {
      for (const step of new Set([atlas.partOf[n]?.file ?? n, n])) trail.push([atlas.nodes.name[step], atlas.href(step)]);
      const hasSymbols = atlas.nodes.kind[n] === "file" && atlas.inFile[atlas.nodes.path[n]].length > 1;
      scene = hasSymbols ? atlas.file(n) : atlas.nodes.kind[n] === "hyperedge" ? atlas.group(n) : atlas.symbol(n);
      panel.node(n);
    } else if (community) {
      scene = atlas.community(community);
      panel.community(community);
    } else {
      scene = atlas.overview();
      if (address.has("node")) scene.note = `${address.get("node")} is not in this graph.`;
      panel.overview();
    }
    this.above = trail.at(-2)?.[1];
    $("search").value = "";
    $("trail").replaceChildren(...trail.map(([name, href]) => el("a", { href }, name)));
    $("status").textContent = this.stage ? scene.note : "The picture needs WebGL. The panel and the search work without.";
    this.stage?.show(scene, keepCamera);
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const typing = event.target === $("search");
    const rows = [...$("panel").querySelectorAll("a, button")];
    const move = (by) => (rows[rows.indexOf(document.activeElement) + by] ?? $("search")).focus();
    const camera = this.stage?.camera;
    const anywhere = { ArrowDown: () => move(1), ArrowUp: () => move(-1), Escape: () => this.leave() };
    const own = typing
      ? { Enter: () => event.target.value && rows[0] && (rows[0].click(), event.target.blur()) }
      : {
          "/": () => $("search").focus(),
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
