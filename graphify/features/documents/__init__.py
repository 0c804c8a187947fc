"""The text of PDFs, Office files and recordings, and fetching documents. Knows nothing of git.

Each converter of a binary file imports an optional package, which a file may crash or hang: only
`job` calls them, in a child process.

    text      the stored form, and its cap
    pdf       pages and headings
    office    Word and Excel
    speech    transcripts
    whisper   which model transcribes, and getting it
    job       the child's side
    web       downloads
    page      a web page as Markdown
"""
