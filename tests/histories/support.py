"""Audits histories given as text."""

from pathlib import Path

from housesim.auditing.histories.audit import audit_histories
from housesim.auditing.histories.replay import replay_history
from housesim.auditing.inputs import InputFile
from housesim.auditing.rule_book import RuleBook
from housesim.games import load_config
from housesim.records.formats import detect_format
from housesim.views.audit.histories import HistoryPages
from housesim.views.audit.history_replay import history_replay_view

FIVE_PERCENT = {"game": "poker", "rake": {"percent": 5, "cap": 3, "no_flop_no_drop": True}}


def saved(text, name="hands.txt"):
    path = Path(name)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return InputFile(path, name, detect_format(path))


def rule_book(rules):
    return RuleBook(load_config(rules, rules_only=True)) if rules else None


class Audit:
    def __init__(self, *texts, rules=None):
        files = [saved(text, f"hands-{number}.txt") for number, text in enumerate(texts, 1)]
        self.result = audit_histories(files, rule_book(rules), lambda _: None)
        self.pages = HistoryPages(self.result)
        self.rows = self.result.findings.to_dicts()
        self.messages = " | ".join(row["message"] for row in self.rows)
        self.notes, self.diagnosis = " | ".join(self.result.notes), " | ".join(self.result.diagnosis)
        counts = self.result.counts.values()
        names = ("checked", "unchecked", "rejected", "duplicate")
        self.counts = {name: total for name in names if (total := sum(getattr(each, name) for each in counts))}
        assert sum(self.counts.values()) == sum(each.read for each in counts)

    @property
    def kinds(self):
        return [row["kind"] for row in self.rows]

    @property
    def money(self):
        return sorted((row["kind"], row["player"] or row["wager"], row["expected"], row["actual"]) for row in self.rows)

    def ledger(self, side, currency="USD"):
        return self.pages.data()["currencies"][currency][side]

    def passes(self, hands=1):
        assert not self.rows, self.messages
        assert self.counts == {"checked": hands}
        return self


def replay(text, rules=None, hand=None, line=None, table=None):
    return history_replay_view(replay_history(saved(text), rule_book(rules), hand=hand, line=line, table=table))


def changed(text, *pairs):
    """Every `old` becomes `new`, and must be there."""
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text, old
        text = text.replace(old, new)
    return text


def line_of(text, words):
    return text[: text.index(words)].count("\n") + 1
