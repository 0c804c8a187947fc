// Links to lines of source: on the forge, or in the editor for what the forge does not have.

class Source {
  constructor({ forge, unpushed, onDisk }) {
    Object.assign(this, { forge, onDisk, unpushed: new Set(unpushed), prefersEditor: false });
    // The page does not say where it was written. In graphify-out/, its own address does.
    const root = location.protocol === "file:" && location.pathname.match(/^(.*)\/graphify-out\/[^/]+$/)?.[1];
    this.root = root ? decodeURIComponent(root) : "";
  }

  href(path, line) {
    // A path of the graph spells some bytes as %XX already.
    const encoded = path.split("/").map((step) => encodeURIComponent(step).replace(/%25(?=[0-9A-F]{2})/gi, "%")).join("/");
    const root = encodeURI(this.root.replaceAll("\\", "/").replace(/^\/|\/$/g, "")).replace(/[#?]/g, encodeURIComponent);
    const editor = this.onDisk && root && { base: `vscode://file/${root}/`, anchor: ":" };
    const forge = !this.unpushed.has(path) && this.forge;
    const site = this.prefersEditor ? editor || forge : forge || editor;
    return path && site ? site.base + encoded + (line ? site.anchor + line : "") : "";
  }

  /** A link, or plain text where none is known. */
  link(text, path, line) {
    const href = this.href(path, line);
    if (!href) return span("line", text);
    const isWeb = href.startsWith("http");
    const title = `Open ${path}${line ? `:${line}` : ""} ${isWeb ? `on ${href.split("/")[2]}` : "in the editor"}`;
    return el("a", { className: "line", href, title, target: isWeb ? "_blank" : "", rel: "noreferrer" }, text);
  }

  /** `path:3, 8`, in which each line is a link. */
  lines(path, lines) {
    const links = lines.slice(1).flatMap((line) => [", ", this.link(String(line), path, line)]);
    return el("span", { className: "detail" }, this.link(lines[0] ? `${path}:${lines[0]}` : path, path, lines[0]), ...links);
  }
}
