"""What a table does that no rule of its pack examines."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from housesim.compliance.subject import Subject
from housesim.config.lookup import BundledKind
from housesim.games import bundled_definition, load_config


def uncovered(subject: Subject, covered: Collection[str]) -> dict[str, str]:
    """Each such dotted key, with its name in a sentence."""
    if subject.is_banked:
        topics = {f"paytables.{name}": f"what {subject.paytable_spots[name].label} pays" for name in subject.paytables}
        topics |= {key: f"{key}, which is not the game's default" for key in _departures(subject, covered)}
        topics |= _rewritten(subject)
    else:
        topics = {key: f"the {key.replace('_', ' ')}" for key in subject.takings if subject.value(key)}
    return {key: words for key, words in topics.items() if key not in covered}


def _rewritten(subject: Subject) -> dict[str, str]:
    """A pack's rules are about a game as it is bundled. The same names over other lines would pass unexamined."""
    rules = subject.table.rules
    if rules.definition.key not in BundledKind.GAMES.files():
        return {}
    bundled = bundled_definition(rules.definition.key, subject.currency)
    if rules.definition.written != bundled.written:
        return {"game": "this table's own definition of the game"}
    replaced = (bet for bet in rules.side_bets if bet.is_custom and any(bet.name == each.name for each in bundled.bets))
    return {f"side_bets.{bet.name}": f"this table's own lines for {bet.label}" for bet in replaced}


def _departures(subject: Subject, covered: Collection[str]) -> Iterator[str]:
    """The rules that differ from the game's defaults and can change what is paid."""
    standard = Subject(load_config(subject.bare_config, rules_only=True).game)
    has_fractions = any(odds.denominator > 1 for lines in subject.paytables.values() for odds in lines.values())
    idle = ["limits", *([] if has_fractions else ["rounding"])]
    # A wager whose paytable no rule examines is reported once, not again for each of its settings.
    idle += [name for name in subject.paytable_spots if not subject.offers(name) or f"paytables.{name}" not in covered]
    for key in _dotted_keys(subject.config.get("rules", {}), "rules"):
        is_idle = any(step.startswith(tuple(idle)) for step in key.split("."))
        if not is_idle and subject.value(key) != standard.value(key):
            yield key


def _dotted_keys(group: Mapping[str, Any], prefix: str) -> Iterator[str]:
    for key, value in group.items():
        yield from _dotted_keys(value, f"{prefix}.{key}") if isinstance(value, dict) else [f"{prefix}.{key}"]
