"""Packages and their dependencies, as manifests and MCP configurations declare them.

declared    builds a manifest's nodes and edges
names       an ecosystem's spelling of a package, and the package that an import means
rules       whether a dependency is one of the project's packages or an outside one
masking     a manifest's text without credentials
pyproject, pom, servers   readers. Those that also steer a language's imports are in its folder.
"""
