"""Turns the config of a house game into a table, and finds the mistakes that no single key shows."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any

from housesim.banked.bets import Bet, Line, PayKind
from housesim.banked.definition import Action, Definition
from housesim.banked.definition_reader import read_examples, with_side_bets
from housesim.banked.rules import Meter, MeterRules, Rules, Seat
from housesim.banked.settings import (
    HouseSettings,
    meters_as_written,
    rules_of,
    seat_of,
    settings_model,
    why_not_playable,
)
from housesim.banked.solvers.shapes import refusal
from housesim.banked.table import HouseTable
from housesim.config.keys import Keys
from housesim.config.lookup import paytables_for
from housesim.config.nodes import KeyPath
from housesim.config.tree import NOTHING, ConfigTree
from housesim.config.validation import currency_of, validate
from housesim.core.errors import Problem
from housesim.core.money import Currency
from housesim.core.words import listed, quoted, squash


def open_table(tree: ConfigTree, game: Definition, table_type: type[HouseTable] = HouseTable) -> HouseTable:
    """The table that a config describes. Raises one InputError with every mistake in it."""
    assert isinstance(tree.root.value, dict)
    if not game.drawing and (reason := refusal(game)):
        tree.add_error(("game",), f"game: housesim has no solver for {game.name}, since {reason}")
        tree.problems.raise_any()
    currency = currency_of(tree)
    nodes = {key: tree.root.value.pop(squash(key), None) for key in ("side_bets", "examples")}
    given = {key: node for key, node in nodes.items() if node and str(node.value).lower() not in NOTHING}
    mistakes, definition = len(tree.problems.found), game
    if "side_bets" in given:
        definition = with_side_bets(game, given["side_bets"], currency, tree.problems)
    if len(tree.problems.found) > mistakes:
        # Every other key that names a faulty bet would be a mistake too.
        tree.problems.raise_any()
    if game.drawing:
        game.drawing.include_files(tree)
    written = {key: node.as_written() for key, node in given.items()}
    settings: Any = validate(
        tree, _model(_DefinitionKey(definition, repr((game.as_yaml, written.get("side_bets")))), currency)
    )
    keys = Keys(replace(tree.root, value=given), tree.problems)
    rules = replace(
        rules_of(settings, definition), examples=read_examples(keys.groups("examples"), definition, currency)
    )
    _check(settings, rules, tree)
    tree.problems.raise_any()
    named = settings.named(game.key, tree.name).of_game(game, written)
    seating = [seat_of(entry, rules) for entry in settings.seats for _ in range(entry.count)]
    return table_type(named, rules, seating)


@dataclass(frozen=True)
class _DefinitionKey:
    """A definition that equals any other with the same text, so that a search among paytables makes one model."""

    definition: Definition = field(compare=False)
    text: str


@lru_cache(maxsize=16)
def _model(key: _DefinitionKey, currency: Currency) -> type[HouseSettings]:
    return settings_model(key.definition, currency)


def _check(settings: Any, rules: Rules, tree: ConfigTree) -> None:
    _check_amounts(rules, tree)
    _check_progressive(settings, rules, tree)
    _check_seat_count([seat.count for seat in settings.seats], rules, tree)
    _check_seats(settings, rules, tree)
    for bet in (each for each in rules.bets if each is rules.sharing_paytable(each)[0]):
        if (paytable := dict(settings.paytables).get(bet.paytable)) is not None:
            _check_paytable(bet, paytable, tree)
            tree.warnings += _overridden_pays(bet, rules.definition)
        elif bet in rules.main_bets and not bet.is_custom and bet.paytable:
            if tree.is_valid("paytables", bet.paytable):
                unpaid = f"the {bet.label} has no paytable, so no hand is paid odds on it"
                tree.warn(("paytables",), f"paytables: {unpaid}; {_add_a_paytable(bet, rules)}")
        elif bet.is_offered:
            skipped = "has no pays, here or in a paytable, so it is skipped; add them, or 'optional: true'"
            tree.warnings += [_line_warning(bet, line, skipped) for line in _lines_that_win_nothing(bet)]
        if bet.is_offered and (bet.paytable or not rules.drawing):
            tree.warnings += [never_paid(bet, line) for line in bet.lines if _is_covered(bet, line)]


def _check_seats(settings: Any, rules: Rules, tree: ConfigTree) -> None:
    for key, fault in rules.drawing.conflicts(sum(seat.count for seat in settings.seats)) if rules.drawing else ():
        if tree.is_valid("rules"):
            tree.add_error(("rules", key), f"{key}: {fault}")
    for index, entry in enumerate(settings.seats):
        try:
            seat = seat_of(entry, rules)
        except ValueError as error:
            tree.add_error(("seats", index), str(error))
            continue
        _check_bets(seat, ("seats", index, "bets"), rules, tree)
        _check_strategy(seat, index, rules, tree)


def _check_amounts(rules: Rules, tree: ConfigTree) -> None:
    if rules.rounded_to == 0:
        tree.add_error(("rules", "rounding", "to"), "to: cannot be zero; write the smallest amount that is paid")
    if rules.payout_cap == 0:
        tree.add_error(("rules", "payout_cap"), "payout_cap: cannot be zero; write an amount, or none")
    for bet in rules.bets:
        if bet.limit.min is not None and bet.limit.max is not None and bet.limit.min > bet.limit.max:
            tree.add_error(("rules", "limits", bet.name), f"{bet.name}: min is above max; swap or correct them")
            tree.mark_invalid(("rules", "limits", bet.name))


def _check_progressive(settings: Any, rules: Rules, tree: ConfigTree) -> None:
    path, money, written = ("rules", "progressive"), rules.currency.format, dict(settings.rules).get("progressive")
    offered = [bet for bet in rules.bets if bet.is_progressive and bet.is_offered]
    if len(offered) > 1:
        names = listed(bet.name for bet in offered)
        tree.add_error(
            path, f"progressive: a table has one progressive bet, and {names} each are one; offer one of them"
        )
    if not (written or offered) or not tree.is_valid(*path):
        return
    meters = meters_as_written(written) if written else {"": None}
    for name, keys in meters.items():
        given = {"bet": written and written.bet, "seed": keys and keys.seed}
        given["contribution"] = keys and keys.contribution is not None
        if lacking := [key for key, is_given in given.items() if not is_given]:
            _report_lacking_keys(lacking, name, offered, bool(written), tree)
            return
    assert rules.meter is not None
    if sum(meter.contribution + meter.reserve for meter in rules.meter.meters) > 1:
        tree.add_error(path, "progressive: the contributions and reserves come to more than the bet; lower them")
    for meter in (each for each in rules.meter.meters if each.reading is not None and each.reading < each.seed):
        message = f"meter: is under the seed of {money(meter.seed)}; correct one of them"
        tree.add_error((*meter.key.split("."), "meter"), message)
    for bet in (each for each in offered if tree.is_valid("paytables", str(each.paytable))):
        _check_meters_paid(bet, rules.meter, tree)


def _report_lacking_keys(keys: list[str], meter: str, offered: list[Bet], is_written: bool, tree: ConfigTree) -> None:
    shares = "seed: 1000, contribution: 17%"
    example = f"meters: {{{meter}: {{{shares}}}}}" if meter else shares
    message = f"progressive: needs its {listed(keys)}; write them as in 'rules: {{progressive: {{bet: 1, {example}}}}}'"
    if is_written:
        tree.add_error(tuple(Meter(meter).key.split(".")), message)
    elif not offered[0].is_custom:
        tree.add_error(("paytables", str(offered[0].paytable)), message)
    else:
        jackpot = max(offered[0].lines, key=lambda line: bool(line.meter_share))
        assert jackpot.node is not None
        tree.problems.add(jackpot.node.problem(message))


def _check_meters_paid(bet: Bet, rules: MeterRules, tree: ConfigTree) -> None:
    """Each share must be of a meter that the table has, and each meter must be paid by some line."""
    paid = {line.key: rules.meter_of(line.pays) for line in bet.lines if line.pays and line.meter_share}
    for key, meter in (each for each in paid.items() if each[1] not in rules.meters):
        names = listed((repr(each.in_words.replace("the", "of", 1)) for each in rules.meters), "or")
        advice = f"write {names}, or add it under {meter.key}"
        message = f"{bet.name}: the line {key} pays {meter.in_words}, which the table lacks; {advice}"
        tree.add_conflict([("paytables", str(bet.paytable), key), ("rules", "progressive")], message)
    if set(paid.values()) <= set(rules.meters):
        for meter in (each for each in rules.meters if each not in paid.values()):
            advice = f"give one the pay '100% of {meter.in_words.removeprefix('the ')}'"
            tree.add_error(tuple(meter.key.split(".")), f"progressive: no line pays {meter.in_words}; {advice}")


def _check_seat_count(counts: list[int], rules: Rules, tree: ConfigTree) -> None:
    most, total = rules.definition.max_seats, sum(counts)
    if not counts and not tree.rules_only and tree.is_valid("seats"):
        tree.add_error(
            ("seats",), f"the table has no seat; add one, as in 'seats: [{{bets: {{{rules.base_bet.name}: 10}}}}]'"
        )
    if total > most:
        index = next(place for place, seated in enumerate(accumulate(counts)) if seated > most)
        message = f"seats: there are {total}, and a table has at most {most}; remove {total - most}"
        tree.add_error(("seats", index, "count"), message)


def _check_bets(seat: Seat, path: KeyPath, rules: Rules, tree: ConfigTree) -> None:
    base_bet = rules.base_bet.name
    if not seat.bets and tree.is_valid(*path):
        tree.add_error(path, f"this seat bets nothing; add 'bets: {{{base_bet}: 10}}', or remove the seat")
    for bet in (each for each in rules.side_bets if each.name in seat.bets and not each.is_offered):
        if tree.is_valid("paytables", str(bet.paytable)):
            tree.add_error((*path, bet.name), f"{bet.name}: is bet but has no paytable; {_add_a_paytable(bet, rules)}")
    for name, fault, allowed in rules.broken_limits(seat.bets):
        if tree.is_valid(*path, base_bet) and tree.is_valid("rules", "limits", name):
            rule = ("rules",) if allowed is None else ("rules", "limits", name)
            tree.add_conflict([(*path, name), rule], f"{name}: {fault}; change the bet or the rule")


def _add_a_paytable(bet: Bet, rules: Rules) -> str:
    """The advice for a bet that lacks a paytable."""
    bundled = [] if bet.is_custom else paytables_for(rules.definition.key, str(bet.paytable))
    example = next(iter(bundled), None) or f"{{{bet.settable_lines[0].key}: 10}}"
    return f"add one, as in 'paytables: {{{bet.paytable}: {example}}}'"


def _check_strategy(seat: Seat, index: int, rules: Rules, tree: ConfigTree) -> None:
    if seat.mistaken_folds and not rules.paths_with(Action.FOLD):
        tree.add_error(("seats", index, "mistaken_folds"), "mistaken_folds: this game has no fold; remove it")
    if reason := why_not_playable(seat.strategy, rules.definition):
        tree.add_error(("seats", index, "strategy"), f"strategy: {reason}; write optimal")


def _check_paytable(bet: Bet, paytable: Any, tree: ConfigTree) -> None:
    name, path = bet.paytable, ("paytables", str(bet.paytable))
    written = [line for line in bet.settable_lines if dict(paytable)[line.key]]
    if paytable.wager and squash(paytable.wager) != squash(str(name)):
        tree.add_error(path, f"{name}: this paytable is for {quoted(paytable.wager)}; name one that is for {name}")
    elif not written and tree.is_valid(*path):
        usual = (line.key for line in bet.paytable_lines if not bet.wider_lines(line))
        tree.add_error(path, f"{name}: the paytable has no lines; write them as in '{next(usual, 'flush')}: 40 to 1'")
    elif missing := [line.key for line in _lines_that_win_nothing(bet)]:
        tree.warn(path, f"{name}: the paytable has no line for {listed(missing, 'or')}, so that hand wins nothing")
    # In a shoe game, lines on how the round ended are in no order of strength.
    written = [line for line in written if not any(each.detail for each in line.conditions.showdowns)]
    odds = [(line.key, line.pays.value) for line in written if line.pays and line.pays.kind is PayKind.ODDS]
    for (stronger, less), (weaker, more) in pairwise(odds):
        if less < more:
            tree.warn((*path, stronger), f"{name}: {stronger} pays less than {weaker}, which is a weaker hand")


def _lines_that_win_nothing(bet: Bet) -> list[Line]:
    return [line for line in bet.lines if not (line.pays or line.is_optional or bet.wider_lines(line))]


def _overridden_pays(bet: Bet, definition: Definition) -> list[Problem]:
    """A bet that replaces one of the game's may inherit that one's paytable without its writer knowing."""
    if not bet.replaces_a_bet:
        return []
    defined = next(each for each in definition.bets if each.name == bet.name)
    advice = f"is paid by the paytable, not by its own pays; to use those, set 'paytables: {{{bet.paytable}: none}}'"
    pairs = zip(defined.lines, bet.lines, strict=True)
    return [_line_warning(bet, line, advice) for line, paid in pairs if line.pays not in (None, paid.pays)][:1]


def _is_covered(bet: Bet, line: Line) -> bool:
    earlier = bet.lines[: bet.lines.index(line)]
    return bool(line.pays) and any(each.pays and each.conditions.cover(line.conditions) for each in earlier)


def never_paid(bet: Bet, line: Line) -> Problem:
    """The warning for a line that no deal is paid on."""
    if line is bet.lines[0] or not line.conditions.showdowns:
        return _line_warning(bet, line, "can never pay: no deal meets all its conditions; correct it")
    advice = "every hand that fits it fits an earlier line, or none fits it; move it up, or correct it"
    return _line_warning(bet, line, f"can never pay: {advice}")


def _line_warning(bet: Bet, line: Line, words: str) -> Problem:
    assert line.node is not None
    return line.node.problem(f"{bet.name}: the line {line.key} {words}")
