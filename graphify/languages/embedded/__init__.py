"""Files that hold code of another language. Each host has `read(text, parse) -> Facts`.

markup      tags, text and braces, with their offsets
program     pieces of code joined for a grammar, and their facts put back on the true lines
component   what Vue, Svelte and Astro share
scripts     a page's `<script>` elements and event handlers
vue, svelte, astro, html, php, notebook   the hosts

Resolved in Vue: `<script>` and `<script setup>`; the template's expressions, handlers, `v-for` and
slot variables; the options `components`, `methods`, `computed`, `setup` and `data`.

Not resolved in Vue: Pug and CoffeeScript, which are reported; mixins; auto-imports outside Nuxt;
`app.component()` under another name.

Resolved in Svelte: both scripts; expressions, blocks, snippets, actions and transitions; `$store`.

Not resolved in Svelte: the type of a store's value. A snippet has no node.

Resolved in Astro: front matter; expressions and the markup in them; the browser's scripts, whose
names are apart.

Not resolved in Astro: `define:vars`.

Resolved in HTML and PHP: inline scripts, `<script src>` and handlers such as `onclick`. PHP blocks
and the tags of Jinja, Blade, ERB and their like count as unknown values.

Not resolved in HTML and PHP: scripts that PHP prints from a string; import maps; a page's functions
called from another file.

Resolved in Jupyter: Python code cells, as one module. Magics and shell commands are passed over,
but the code after `%time` and `%%time` is read. `section` and search see the cells without their
outputs.

Not resolved in Jupyter: other kernels, which are reported; `%run`; headings.
"""
