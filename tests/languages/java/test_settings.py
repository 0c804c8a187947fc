from graphify.languages.java import settings
from graphify.languages.shown import shown

TEXT = "db:\r\n  password: hunter2\r\n  key: |\r\n    inner: hunter2\r\n# was hunter2\r\n"


def test_no_value_is_kept_or_shown():
    facts = settings.read(TEXT)
    assert [each.value for each in facts.interface["#settings"]] == [
        ("db.password", 2),
        ("db.key", 3),
    ]
    assert facts == settings.read(TEXT.replace("hunter2", "other"))
    assert "hunter2" not in shown("src/main/resources/application.yml", TEXT)
