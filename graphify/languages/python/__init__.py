"""Python.

Resolved: absolute, relative, star and local imports; `src` layouts, namespace packages and sibling
projects; the source folders that `pyproject.toml`, `setup.cfg` and `pytest.ini` name; unannotated
results and fields; `isinstance`; `with`; quoted annotations; pytest fixtures.

Not resolved: `getattr` and metaclasses; `sys.path` changes (a module named like an undeclared
import is AMBIGUOUS); what a decorator returns; fixtures from plugins;
`package_dir` in setup.py.
"""
