"""Namesakes in several projects of one repository, among which the manifests choose."""

SOURCES = ["src/main/java/A.java", "pom.xml", "A.cs", "p.csproj", "lib/a.rb", "core/__init__.py"]
PATHS = [
    *(f"{project}/{name}" for project in "xyz" for name in SOURCES),
    *("x/pyproject.toml", "y/pyproject.toml", "z/requirements.txt", "z/main.py"),
    *("x/Gemfile", "y/Gemfile", "y/y.gemspec", "x/build.gradle", "y/build.gradle"),
    "Directory.Build.props",
]


def parts(path, rng):
    pick = rng.choice
    own, used, other = pick("AB"), pick("AB"), pick("xyz")
    name, module = pick(["core", "x"]), pick(["core", "x", "main"])
    artifact = "<groupId>g</groupId><artifactId>{}</artifactId>".format
    dependencies = f"<dependencies><dependency>{artifact(other)}</dependency></dependencies>"
    start = pick(["../", "$(MSBuildThisFileDirectory)"])
    project = f'<Project><ProjectReference Include="{start}{other}/p.csproj" /></Project>'
    class_ = f"class {own} {{ public static void Go() {{ {used}.Go(); }} }}"
    folders = f'[tool.setuptools.package-dir]\n{module} = "core"'
    return [
        {
            "java": class_,
            "cs": class_,
            "xml": f"<project>{artifact(path[0])}{dependencies}</project>",
            "gradle": f"api project(':{other}')",
            "csproj": project,
            "props": project,
            "rb": f"class {own}; def self.go; {used}.go; end; end",
            "py": f"import {module}",
            "toml": f'[project]\nname = "{name}"\ndependencies = ["{module}"]\n{folders}',
            "txt": module,
        }.get(path.rpartition(".")[2], "")
    ]
