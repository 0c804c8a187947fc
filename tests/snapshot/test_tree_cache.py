"""A cached listing is the listing, whatever the cache held before."""

from graphify.snapshot.repository import Repository
from graphify.snapshot.tree_cache import cached_entries


def test_it_equals_a_full_listing(repo, tmp_path):
    commits = [repo.commit({"a": "1", "sub/b": "2", "sub/gone": "3", "sub/é\n": "4"})]
    repo.write({"a": None, "sub/gone": None, "sub/b": "changed"})
    (repo.path / "sub/link").symlink_to("b")
    commits.append(repo.commit({"a/now a folder": "5"}))
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{commits[0]},sub/module")
    commits.append(repo.git("write-tree"))
    git, cache = Repository.discover(repo.path), tmp_path / "cache"

    def agrees(id, root=""):
        return sorted(cached_entries(git, id, root, cache)) == sorted(git.tree_entries(id, root))

    for root in ("sub/", ""):
        assert all(agrees(id, root) for id in (*commits, *reversed(commits), commits[2]))
    repo.git("reset", "-q")
    repo.git("prune")  # The tree in the cache is gone.
    assert agrees(commits[0])
    cache.write_bytes(cache.read_bytes().replace(b"sub/b", b"sub/x"))
    assert agrees(commits[0])
