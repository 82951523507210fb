"""Finds the mistakes in a tournament's config that span several keys."""

from fractions import Fraction
from itertools import pairwise

from housesim.config.nodes import KeyPath
from housesim.config.tree import ConfigTree
from housesim.core.numbers import percent_text
from housesim.core.words import counted, listed, squash
from housesim.games.poker.config_checks import check_game_and_styles, check_stakes
from housesim.games.poker.kernel.state import MAX_STYLES
from housesim.games.poker.settings import CASH_KEYS, LARGEST_AMOUNT_IN_UNITS, Settings
from housesim.games.poker.tournament.entrants import styles_in_field
from housesim.games.poker.tournament.settings import AddOn, LevelSettings, TournamentSettings

_SECTION = "tournament"
_MAX_LEVELS = 200
_MIN_GROWTH_PERCENT = 5
_REQUIRED = {
    "entrants": "entrants: 100",
    "entry": "entry: 1,000",
    "starting_chips": "starting_chips: 10,000",
    "prizes": "prizes: [50%, 30%, 20%]",
    "levels": "levels: [25/50, 50/100]",
}
_REQUIRED_IN_GROUPS = {
    "late_registration": {"until_level": "4", "entrants": "25%"},
    "add_on": {"after_level": "4", "cost": "100", "chips": "10,000"},
    "bounty": {"amount": "50"},
}
_LEVEL_KEYS = {"re_entry": "until_level", "late_registration": "until_level", "add_on": "after_level"}
_MONEY_KEYS = ("entry", "fee", "staff_fee", "bounty", "guarantee")
_ANTES = ("ante", "big_blind_ante")
_NEVER_FALLING = ("small_blind", "big_blind", "button_blind", "bring_in", "small_bet", "big_bet")


def check_tournament(settings: Settings, event: TournamentSettings, tree: ConfigTree) -> None:
    """Report to `tree` the mistakes in a tournament's field, entry, prizes, clock and levels."""
    for key, example in _REQUIRED.items():
        if getattr(event, key) in (None, ()) and tree.is_valid(_SECTION, key):
            tree.add_error((_SECTION, key), f"tournament: needs {key}; add it, as in '{example}'")
    _check_groups(event, tree)
    check_game_and_styles(settings, tree)
    _check_field(settings, event, tree)
    _warn_of_cash_keys(settings, tree)
    if all(tree.is_valid(_SECTION, key) for key in _MONEY_KEYS) and event.entry is not None:
        _check_money(settings, event, event.entry, tree)
    if event.late_registration and event.entrants and tree.is_valid(_SECTION, "late_registration"):
        _check_late_entrants(event, tree)
    if event.add_on and tree.is_valid(_SECTION, "add_on"):
        _check_add_on(settings, event.add_on, tree)
    _check_ladder(event, tree)
    _check_clock(event, tree)
    if len(event.levels) > _MAX_LEVELS:
        tree.add_error((_SECTION, "levels"), f"levels: there are over {_MAX_LEVELS}; remove some, and let growth go on")
    elif tree.is_valid("betting") and tree.is_valid(_SECTION, "smallest_chip"):
        _check_levels(settings, event, tree)


def _check_groups(event: TournamentSettings, tree: ConfigTree) -> None:
    """Check that late registration, an add-on and a bounty have their keys, and that a level they name is listed."""
    for name, examples in _REQUIRED_IN_GROUPS.items():
        group = getattr(event, name)
        missing = [key for key in examples if group and getattr(group, key) is None]
        if missing and tree.is_valid(_SECTION, name):
            example = ", ".join(f"{key}: {examples[key]}" for key in missing)
            advice = f"add {'them' if missing[1:] else 'it'}, as in '{example}'"
            tree.add_error((_SECTION, name), f"{name}: needs {listed(missing)}; {advice}")
            tree.mark_invalid((_SECTION, name))
    for name, key in _LEVEL_KEYS.items():
        if (group := getattr(event, name)) and (getattr(group, key) or 0) > len(event.levels) > 0:
            fault = f"{key}: only {counted(len(event.levels), 'level')} are listed; lower it, or list more"
            tree.add_error((_SECTION, name, key), fault)


def _check_late_entrants(event: TournamentSettings, tree: ConfigTree) -> None:
    paths = [(_SECTION, "late_registration", "entrants"), (_SECTION, "entrants")]
    late, field = event.late_entrants, counted(event.field_size, "entrant")
    if not late:
        tree.add_conflict(paths, f"entrants: the late share of {field} comes to nobody; raise it, or remove the group")
    elif late > event.field_size - 2:
        fault = f"entrants: with {late:,} late out of {field} in all, fewer than two are there to start"
        tree.add_conflict(paths, f"{fault}; lower it, or count the late ones in the tournament's entrants too")


def _check_add_on(settings: Settings, add_on: AddOn, tree: ConfigTree) -> None:
    money, path, cost = settings.currency.format, (_SECTION, "add_on"), add_on.cost or 0
    if cost > LARGEST_AMOUNT_IN_UNITS:
        tree.add_error((*path, "cost"), f"cost: is over the limit; write at most {money(LARGEST_AMOUNT_IN_UNITS)}")
    elif add_on.fee_each > cost:
        fault = f"fee: {money(add_on.fee_each)} is more than the add-on's cost of {money(cost)}, which includes it"
        tree.add_conflict([(*path, "fee"), (*path, "cost")], f"{fault}; lower it")


def _check_field(settings: Settings, event: TournamentSettings, tree: ConfigTree) -> None:
    limiting = min(settings.variant, key=lambda variant: variant.max_seats, default=None)
    if limiting and (event.table_size or 0) > limiting.max_seats:
        fault = f"table_size: the deck serves at most {limiting.max_seats} in {limiting.title}; lower it"
        tree.add_conflict([(_SECTION, "table_size"), ("variant",)], fault)
    if len({squash(seat.style) for seat in settings.seats}) > MAX_STYLES:
        tree.add_error(("seats",), f"seats: a field has at most {MAX_STYLES} styles; remove some")
    elif event.entrants and tree.is_valid("seats"):
        seated = set(map(squash, styles_in_field(settings, event.entrants)))
        for index, seat in enumerate(settings.seats):
            if squash(seat.style) not in seated:
                fault = f"seats: the share of {seat.style} in {event.entrants:,} entrants comes to nobody"
                tree.warn(("seats", index), f"{fault}; raise its count, or remove it")


def _warn_of_cash_keys(settings: Settings, tree: ConfigTree) -> None:
    paths: list[KeyPath] = [(key,) for key in CASH_KEYS if key in settings.model_fields_set and getattr(settings, key)]
    paths += [("seats", index, "buy_in") for index, seat in enumerate(settings.seats) if seat.buy_in]
    for path in paths:
        tree.warn(path, f"{path[-1]}: is for a cash table, and is not used in a tournament")


def _check_money(settings: Settings, event: TournamentSettings, entry: int, tree: ConfigTree) -> None:
    money, pool = settings.currency.format, event.money(event.field_size).prize_pool
    if entry > LARGEST_AMOUNT_IN_UNITS:
        tree.add_error((_SECTION, "entry"), f"entry: is over the limit; write at most {money(LARGEST_AMOUNT_IN_UNITS)}")
    elif event.fee_per_entry > entry:
        fault = f"fee: {money(event.fee_per_entry)} is more than the entry of {money(entry)}, which includes it"
        tree.add_conflict([(_SECTION, "fee"), (_SECTION, "entry")], f"{fault}; lower it")
    elif event.bounty and not event.bounty.amount:
        tree.add_error((_SECTION, "bounty", "amount"), "bounty: cannot be zero; write an amount, or 'bounty: none'")
    elif event.entry_payment.prize_pool < 0:
        parts = {key: units for key, units in event.entry_payment._asdict().items() if units > 0}
        total = f"{listed(f'{key} {money(units)}' for key, units in parts.items())} cannot come out of"
        fault = f"{next(iter(parts))}: {total} an entry of {money(entry)}, which is all that a player pays"
        tree.add_conflict([(_SECTION, key) for key in (*parts, "entry")], f"{fault}; raise the entry, or take less")
    elif event.staff_share == 1:
        tree.add_error((_SECTION, "staff_fee"), "staff_fee: takes the whole prize pool; lower it")
    elif event.round_prizes_to == 0:
        tree.add_error(
            (_SECTION, "round_prizes_to"), "round_prizes_to: cannot be zero; write the smallest unit to pay in"
        )
    elif event.entrants and not pool:
        tree.add_error(
            (_SECTION, "entry"), "entry: leaves nothing for prizes; raise it, lower the fee or add a guarantee"
        )
    elif event.entrants and any(0 < prize.share * pool < event.round_prizes_to for prize in event.prizes):
        fault = f"the lowest prize of a pool of {money(pool)} rounds down to nothing; pay fewer places, or round finer"
        tree.add_conflict([(_SECTION, "round_prizes_to"), (_SECTION, "prizes")], f"prizes: {fault}")


def _check_ladder(event: TournamentSettings, tree: ConfigTree) -> None:
    path, place, above = (_SECTION, "prizes"), 1, None
    for index, prize in enumerate(event.prizes):
        if tree.is_valid(*path, index):
            share = percent_text(prize.share)
            if not prize.share:
                tree.add_error((*path, index), f"prizes: place {place:,} gets nothing; give it a share, or remove it")
            elif above and prize.share > above:
                fault = f"prizes: place {place:,} gets {share}, more than the {percent_text(above)} of the place above"
                tree.add_error((*path, index), f"{fault}; put the largest first")
            above = prize.share
        place += prize.count
    if not (event.prizes and tree.is_valid(*path)):
        return
    if (total := sum((prize.share * prize.count for prize in event.prizes), Fraction())) != 1:
        advice = f"{'add' if total < 1 else 'take off'} {percent_text(abs(total - 1))}"
        tree.add_error(path, f"prizes: add up to {percent_text(total)} of the pool, not 100%; {advice}")
    if event.entrants and place - 1 > event.entrants:
        fault = f"prizes: {place - 1:,} places are paid, and there are only {counted(event.entrants, 'entrant')}"
        tree.add_conflict([path, (_SECTION, "entrants")], f"{fault}; pay fewer, or let more enter")


def _check_clock(event: TournamentSettings, tree: ConfigTree) -> None:
    is_sound = tree.is_valid(_SECTION, "level_minutes") and tree.is_valid(_SECTION, "levels")
    if is_sound and not event.level_minutes and not all(level.minutes for level in event.levels):
        tree.add_error((_SECTION,), "tournament: needs the length of a level; add it, as in 'level_minutes: 20'")
    if event.growth * 100 < _MIN_GROWTH_PERCENT:
        fault = f"growth: the blinds must go on rising, or it may never end; write at least {_MIN_GROWTH_PERCENT}%"
        tree.add_error((_SECTION, "growth"), fault)
    if event.re_entry and tree.is_valid(_SECTION, "re_entry") and event.re_entry.until_level is None:
        tree.add_error((_SECTION, "re_entry"), "re_entry: needs its last level; add it, as in 'until_level: 4'")


def _check_levels(settings: Settings, event: TournamentSettings, tree: ConfigTree) -> None:
    sound = [(index, level) for index, level in enumerate(event.levels) if tree.is_valid(_SECTION, "levels", index)]
    amounts: list[tuple[KeyPath, int]] = [((_SECTION, "starting_chips"), event.starting_chips or 0)]
    amounts.append(((_SECTION, "add_on", "chips"), event.add_on_chips))
    for index, level in sound:
        path = (_SECTION, "levels", index)
        check_stakes(settings.at_level(level), path, tree)
        _check_forced_bets(settings, level, path, tree)
        amounts += [((*path, name), chips) for name, chips in level.amounts.items()]
    for where, chips in amounts if event.smallest_chip else ():
        if chips % event.chip:
            fault = f"{where[-1]}: {chips:,} cannot be made from chips of {event.chip:,}; change it or smallest_chip"
            tree.add_error(where, fault)
    for (_, before), (index, level) in pairwise(sound):
        for name in _NEVER_FALLING:
            if 0 < (chips := getattr(level, name)) < (earlier := getattr(before, name)):
                fault = f"{name}: falls from {earlier:,} to {chips:,} at level {index + 1}"
                tree.add_error((_SECTION, "levels", index, name), f"{fault}; blinds and bets only rise")
                break
    # Release 0.1.0 played a falling ante, and its reports must still be verified and replayed.
    if not tree.root.source.is_stored:
        _check_antes(settings, sound, tree)


def _check_antes(settings: Settings, levels: list[tuple[int, LevelSettings]], tree: ConfigTree) -> None:
    """An ante never falls or stops, though one kind may replace the other. A mix with stud uses both kinds."""
    has_stud = any(variant.is_stud for variant in settings.variant)
    latest = dict.fromkeys(_ANTES, 0)
    for position, (index, level) in enumerate(levels):
        for name in _ANTES:
            chips, earlier = getattr(level, name), latest[name]
            # A stud game without its ante has an error of its own.
            may_be_absent = name == "ante" if has_stud else bool(level.ante or level.big_blind_ante)
            has_stopped = not chips and not may_be_absent and earlier and getattr(levels[position - 1][1], name)
            if 0 < chips < earlier or has_stopped:
                fault = f"{name}: falls from {earlier:,} to {f'{chips:,}' if chips else 'nothing'} at level {index + 1}"
                tree.add_error(
                    (_SECTION, "levels", index, name), f"{fault}; antes only rise, so write at least {earlier:,}"
                )
            latest[name] = chips or earlier


def _check_forced_bets(settings: Settings, level: LevelSettings, path: KeyPath, tree: ConfigTree) -> None:
    """Two players must put chips in every pot, or a field that always folds would never finish."""
    has_stud = any(variant.is_stud for variant in settings.variant)
    has_blinds = not all(variant.is_stud for variant in settings.variant)
    if has_stud and not level.ante:
        tree.add_error(path, "levels: a stud game needs an ante; add it")
    elif (
        has_blinds
        and (level.big_blind or level.button_blind)
        and not (level.small_blind or level.ante * (not has_stud))
    ):
        tree.add_error(path, "levels: needs a small blind or an ante from every player; add one")
    if level.big_blind_ante and level.ante and not has_stud:
        tree.add_error((*path, "big_blind_ante"), "big_blind_ante: replaces the ante; remove one of them")
    elif level.big_blind_ante and not has_blinds:
        tree.warn((*path, "big_blind_ante"), "big_blind_ante: is not used in this game")
