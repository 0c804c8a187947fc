"""Which language a path is written in. Importing this loads no grammar and no language."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from graphify.model import media
from graphify.model.roles import is_data


class Language(NamedTuple):
    name: str
    #: The package under `languages/`. Its `rules.py` has `RULES`.
    folder: str
    #: Lower-case extensions with their dot, whole file names, or `prefix*suffix`.
    files: str
    #: A tree-sitter grammar, read with the folder's `syntax.py`. Without one, the module
    #: named by `reader` has `read(text) -> Facts`.
    grammar: str = ""
    reader: str = ""
    #: The `file_type` of its nodes. A file that only steers linking has none, and no node.
    file_type: str = "code"
    #: A type satisfies an interface by having its methods, without saying so.
    implicit_interfaces: bool = False
    #: The module that finds the code in such a file, and has it parsed. A name without a dot is
    #: under `languages/embedded/`.
    host: str = ""
    #: For prose that may hold code: the language that reads it under `--code-only`.
    code_only: str = ""
    #: A module under `languages/` whose `shown(text)` leaves out what is not to be searched.
    shown_by: str = ""
    #: Its files are binary, and have nodes only once they have stored inputs.
    stored: bool = False

    @property
    def has_stored_text(self) -> bool:
        """Whether `update` extracts a text from its files. An image has none."""
        return self.stored and self.file_type != "image"

    @property
    def is_prose(self) -> bool:
        """Whether it is text for people: `--code-only` leaves it out, and it is linked last."""
        return self.file_type not in ("code", "")


def _manifest(name: str, folder: str, files: str, reader: str = "manifest") -> Language:
    return Language(name, folder, files, reader=reader, file_type="")


def _package(name: str, folder: str, files: str, reader: str = "manifest") -> Language:
    return Language(name, folder, files, reader=reader, shown_by="packages.masking")


def _stored(name: str, extensions: tuple[str, ...], file_type: str) -> Language:
    return Language(name, "prose", " ".join(extensions), "", "extracted", file_type, stored=True)


#: A real `.env` holds secrets, and is never read.
_ENV_EXAMPLES = ".env.example .env.sample .env.template .env.dist"
_SPRING = " ".join(
    f"{stem}{extension}"
    for stem in ("application", "application-*")
    for extension in (".properties", ".yml", ".yaml")
)
_MYBATIS = "*Mapper.xml *-mapper.xml *Dao.xml *DAO.xml *Repository.xml"
_MCP = (
    "mcp.json *.mcp.json mcp*config.json mcp*servers.json *mcp_settings.json"
    " claude_desktop_config.json"
)

LANGUAGES = {
    language.name: language
    for language in (
        Language("python", "python", ".py .pyi .pyw", "python"),
        Language("javascript", "javascript", ".js .jsx .mjs .cjs", "javascript"),
        Language("typescript", "javascript", ".ts .mts .cts", "typescript"),
        Language("tsx", "javascript", ".tsx", "tsx"),
        _package("npm", "javascript", "package.json"),
        _manifest("pnpm", "javascript", "pnpm-workspace.yaml", "pnpm"),
        _manifest("tsconfig", "javascript", "tsconfig*.json jsconfig*.json"),
        Language("vue", "javascript", ".vue", host="vue"),
        Language("svelte", "javascript", ".svelte", host="svelte"),
        Language("astro", "javascript", ".astro", host="astro"),
        Language("notebook", "python", ".ipynb", host="notebook", shown_by="embedded.notebook"),
        Language("java", "java", ".java", "java"),
        Language("kotlin", "kotlin", ".kt .kts", "kotlin"),
        Language("spring_settings", "java", _SPRING, reader="settings", shown_by="java.settings"),
        Language("protobuf", "protobuf", ".proto", reader="reader"),
        Language("swift", "swift", ".swift", "swift"),
        Language("dart", "dart", ".dart", "dart"),
        _manifest("pub", "dart", "pubspec.yaml"),
        Language("scala", "scala", ".scala .sc .sbt", "scala"),
        Language("apex", "apex", ".cls .trigger", "apex"),
        Language("solidity", "solidity", ".sol", "solidity"),
        _manifest("foundry", "solidity", "remappings.txt foundry.toml"),
        Language("groovy", "groovy", ".groovy .gradle .gvy Jenkinsfile", "groovy"),
        Language("php", "php", ".php .phtml .php3 .php4 .php5 .php7 .phps", "php", host="php"),
        Language("blade", "php", "*.blade.php", host="templates.blade"),
        Language("template", "templates", ".jinja .jinja2 .j2 .twig", host="templates.jinja"),
        _package("composer", "php", "composer.json"),
        Language("ruby", "ruby", ".rb .rake .gemspec .ru Rakefile", "ruby"),
        Language("erb", "ruby", ".erb", host="templates.erb"),
        Language("bash", "bash", ".sh .bash .ksh", "bash"),
        Language("lua", "lua", ".lua", "lua"),
        Language("verilog", "verilog", ".v .vh .sv .svh", reader="reader"),
        Language("fortran", "fortran", ".f .for .ftn .f77 .f90 .f95 .f03 .f08", reader="reader"),
        Language("pascal", "pascal", ".pas .pp .dpr .lpr", reader="reader"),
        Language("powershell", "powershell", ".ps1 .psm1 .psd1", reader="reader"),
        Language("zig", "zig", ".zig", "zig"),
        Language("rust", "rust", ".rs", "rust"),
        _package("cargo", "rust", "Cargo.toml"),
        Language("csharp", "csharp", ".cs .csx", "csharp"),
        Language("razor", "csharp", ".razor .cshtml", host="templates.razor"),
        _package("msbuild", "csharp", ".csproj Directory.Build.props"),
        _manifest("msbuild_import", "csharp", ".props .targets"),
        Language("go", "go", ".go", "go", implicit_interfaces=True),
        Language("julia", "julia", ".jl", "julia"),
        Language("r", "r", ".r .rprofile", "r"),
        _manifest("r_package", "r", "DESCRIPTION NAMESPACE"),
        Language("lisp", "lisp", ".lisp .cl .lsp .asd", reader="reader"),
        _package("gomod", "go", "go.mod"),
        _manifest("gowork", "go", "go.work"),
        _package("pyproject", "packages", "pyproject.toml", "pyproject"),
        _manifest("setuptools", "packages", "setup.cfg pytest.ini", "setuptools"),
        _manifest("requirements", "packages", "requirements.txt", "requirements"),
        _package("pom", "packages", "pom.xml", "pom"),
        Language("mcp", "packages", _MCP, reader="servers", shown_by="packages.servers"),
        _manifest("framework", "packages", "*.graphify.toml"),
        Language("haskell", "haskell", ".hs", "haskell"),
        Language("ocaml", "ocaml", ".ml", "ocaml"),
        Language("ocaml_interface", "ocaml", ".mli", "ocaml_interface"),
        _manifest("dune", "ocaml", "dune"),
        Language("elixir", "elixir", ".ex .exs", "elixir"),
        Language("erlang", "erlang", ".erl .hrl .escript", "erlang"),
        Language("markdown", "prose", ".md .markdown .mdx .qmd .skill", "", "markdown", "document"),
        Language("rst", "prose", ".rst", "", "rst", "document"),
        Language("text", "prose", ".txt", "", "plain", "document"),
        _stored("pdf", media.PDF, "paper"),
        _stored("docx", media.DOCX, "document"),
        _stored("xlsx", media.XLSX, "document"),
        _stored("recording", media.RECORDINGS, "document"),
        _stored("image", media.IMAGES, "image"),
        Language(
            "html",
            "prose",
            ".html .htm .xhtml",
            "",
            "",
            "document",
            host="html",
            code_only="html-scripts",
        ),
        Language("html-scripts", "prose", "", host="html_scripts"),
        Language("sql", "sql", ".sql .ddl .pgsql .psql", reader="reader"),
        Language("mybatis", "sql", _MYBATIS, reader="mybatis"),
        Language("prisma", "prisma", ".prisma", reader="reader"),
        Language(
            "hcl", "hcl", ".tf .tfvars .tofu .hcl", reader="reader", shown_by="packages.masking"
        ),
        Language("dotenv", "hcl", _ENV_EXAMPLES, reader="dotenv"),
        Language("c", "cfamily", ".c", "c"),
        Language("objc", "cfamily", ".m .mm", "objc"),
        Language("cuda", "cfamily", ".cu .cuh", "cuda"),
        # Only its content tells which of these languages a `.h` file is in.
        Language("header", "cfamily", ".h", "c"),
        Language(
            "cpp", "cfamily", ".cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inl .ipp .tpp .tcc", "cpp"
        ),
    )
}

_EXACT = {
    pattern: language
    for language in LANGUAGES.values()
    for pattern in language.files.split()
    if "*" not in pattern
}
_WILD = [
    (pattern.partition("*")[0], pattern.partition("*")[2], language)
    for language in LANGUAGES.values()
    for pattern in language.files.split()
    if "*" in pattern
]
_WILD_SUFFIXES = tuple(suffix for _, suffix, _ in _WILD)


def language_of(path: str, overrides: Mapping[str, str] | None = None) -> Language | None:
    """Return a path's language. `overrides` maps an extension, with its dot, to a language name.

    A script without an extension has none here: `index.scripts` reads its first line.
    """
    name = path[path.rfind("/") + 1 :]
    extension = name[name.rfind(".") :].lower() if "." in name else ""
    if overrides and extension in overrides:
        return LANGUAGES.get(overrides[extension])
    if name in _EXACT:
        return _EXACT[name]
    if name.endswith(_WILD_SUFFIXES):
        for prefix, suffix, language in _WILD:
            if name.startswith(prefix) and name.endswith(suffix):
                return language
    return None if extension == ".txt" and is_data(path) else _EXACT.get(extension)
