import pytest

from graphify.project.links import forge
from graphify.snapshot.repository import Repository


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("https://me:p@ss@github.com/acme/shop.git", "https://github.com/acme/shop/blob/{}#L3"),
        ("git@github.com-work:acme/shop.git", "https://github.com/acme/shop/blob/{}#L3"),
        ("ssh://git@gitlab.a.test:22/a/b/c", "https://gitlab.a.test/a/b/c/-/blob/{}#L3"),
        ("https://key@bitbucket.org/a/b/", "https://bitbucket.org/a/b/src/{}#lines-3"),
        ("https://github.com/acme/shop?token=secret", None),
        ("https://me:pass/word@github.com/acme/shop", None),
        ("git@example.test:acme/shop.git", None),
        ("/srv/github.com/shop", None),
    ],
)
def test_a_link_has_no_credentials(repo, remote, address):
    repo.commit({"web/a b#.py": ""})
    repo.git("remote", "add", "origin", remote)
    found = Repository.discover(repo.path)
    links = forge(found, "web/")
    place = f"{found.head()}/web/a%20b%23.py"
    assert (links and links.to("a b#.py", 3)) == (address and address.format(place))


def test_links_lead_to_the_last_commit_that_was_pushed(repo):
    repo.commit({"a.py": ""})
    found = Repository.discover(repo.path)
    pushed = found.head()
    repo.git("remote", "add", "origin", "https://github.com/acme/shop")
    repo.git("update-ref", "refs/remotes/origin/main", "HEAD")
    repo.commit({"b.py": ""})
    assert forge(found, "").commit == forge(found, "", pushed).commit == pushed
