import pytest

from tracker.engine.documents import Format, Frozen, Unreadable


class Card(Frozen):
    title: str


CARD = Format("card", Card, upgrades=[lambda old: {"title": old["name"]}])


def test_an_older_document_is_upgraded_on_read():
    assert CARD.load({"schema": 1, "data": {"name": "Ace"}}) == Card(title="Ace")


def test_a_newer_document_gets_a_plain_refusal():
    with pytest.raises(Unreadable, match="newer Roundkeeper"):
        CARD.load({"schema": 3, "data": {}})


@pytest.mark.parametrize("document", [None, [], {"schema": "2"}, {"schema": 2}, {"schema": 2, "data": {"title": 1}}])
def test_a_damaged_document_is_called_damaged(document):
    with pytest.raises(Unreadable, match="damaged"):
        CARD.load(document)


def test_damaged_bytes_are_called_damaged():
    with pytest.raises(Unreadable, match="damaged"):
        CARD.unpack(CARD.pack(Card(title="Ace"))[:-3])
