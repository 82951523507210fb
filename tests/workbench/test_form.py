"""The form of a config, and the edits that it makes to the text."""

import re
from pathlib import Path

import pytest

from housesim.config.editing import with_value
from housesim.config.lookup import BundledKind
from housesim.config.nodes import Source
from housesim.config.tree import Draft
from housesim.core.errors import InputError
from housesim.games import load_config
from housesim.web.table_form import TableForm, edited

TEXT = """\
# Mine
rules:
  ties: push  # why
  limits: {ante: {min: 5}}

# Seats
seats:
  - bets: {ante: 1}
    count: 2
"""


@pytest.mark.parametrize(
    ("path", "value", "old", "new"),
    [
        (("rules", "Ties"), "player", "push", "player"),
        (("rules", "ties"), None, "  ties: push  # why\n", ""),
        (("rules", "payout_cap"), "1,000", "5}}\n", "5}}\n  payout_cap: 1,000\n"),
        (("rules", "limits", "ante", "max"), "1,000", " {ante: {min: 5}}", "\n    ante: {min: 5, max: '1,000'}"),
        (("seats", 0, "count"), "3", "count: 2", "count: 3"),
        (("seats", 1), {"count": "1"}, "count: 2\n", "count: 2\n  - {count: 1}\n"),
        (("name",), "a: #b", "count: 2\n", "count: 2\nname: 'a: #b'\n"),
    ],
)
def test_an_edit_changes_only_its_own_lines(path, value, old, new):
    assert with_value(TEXT, Source(""), path, value) == TEXT.replace(old, new)


def test_an_edit_leaves_alone_the_keys_that_share_its_anchor():
    assert with_value("a: &x {n: 1}\nb: *x\n", Source(""), ("a", "n"), "2") == "a: {n: 2}\nb: {n: 1}\n"


def test_a_list_or_a_paytable_that_is_inherited_is_written_out_whole():
    draft = Draft("extends: massachusetts\n", Path("mine.yaml"))
    for key, typed in (("paytables.pair_plus.flush", "4"), ("seats.0.bets.ante", "25")):
        draft = Draft(edited(draft, key, typed), draft.path)
    resolved = load_config(draft).resolved()
    pays = [pays for line, pays in resolved["paytables"]["pair_plus"].items() if line != "wager"]
    assert pays == ["35 to 1", "25 to 1", "5 to 1", "4 to 1", "1 to 1"]
    assert [resolved["seats"][0]["bets"][bet] for bet in ("ante", "pair_plus")] == ["25.00", "10.00"]


def test_an_inherited_key_cannot_be_blanked():
    with pytest.raises(InputError, match="comes from the config that this one extends"):
        edited(Draft("extends: massachusetts\n", Path("mine.yaml")), "rules.dealer_qualifies", "")


def test_comments_outlast_edits_to_a_list_and_to_a_paytable_with_a_source():
    text = """\
extends: massachusetts
paytables:
  pair_plus:
    source: The felt
    flush: 3  # approved
seats:
  - bets: {ante: 1}  # the regular
  - bets: {ante: 2}
"""
    draft = Draft(text, Path("mine.yaml"))
    for key, typed in (("paytables.pair_plus.flush", "4"), ("seats.2", "{bets: {ante: 3}}"), ("seats.1", "")):
        draft = Draft(edited(draft, key, typed), draft.path)
    assert draft.text == text.replace("    source: The felt\n", "").replace("3  #", "4  #").replace(
        "ante: 2", "ante: 3"
    )


def fields_of(group):
    return [*group.fields, *(field for inner in group.groups for field in fields_of(inner))]


@pytest.mark.slow
@pytest.mark.parametrize("name", BundledKind.CONFIGS.files())
def test_each_field_holds_a_value_that_reads_back_the_same(name):
    draft = Draft(BundledKind.CONFIGS.files()[name].read_text(encoding="utf-8"), Path("mine.yaml"))
    form = TableForm(draft)
    before = [field for group in (form.root, *form.side_bets) for field in fields_of(group)]
    # A long list of levels repeats the same keys.
    for field in (each for each in before if each.value and not re.search(r"\.([2-9]|\d\d)\.", each.key)):
        draft = Draft(edited(draft, field.key, field.value), draft.path)
    form = TableForm(draft)
    assert [field for group in (form.root, *form.side_bets) for field in fields_of(group)] == before
    assert len(before) > 5
