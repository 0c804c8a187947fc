"""Files that hold code of another language. Each host has `read(text, parse) -> Facts`.

markup      tags, text and braces, with their offsets
program     pieces of code joined for a grammar, and their facts put back on the true lines
component   what Vue, Svelte and Astro share
scripts     a page's `<script>` elements and event handlers
vue, svelte, astro, html, php, notebook   the hosts
"""
