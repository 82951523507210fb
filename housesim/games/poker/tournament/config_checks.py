"""Finds the mistakes in a tournament's config that span several keys."""

from fractions import Fraction
from itertools import pairwise

from housesim.config.nodes import KeyPath
from housesim.config.tree import ConfigTree
from housesim.core.numbers import percent_text
from housesim.core.words import counted, squash
from housesim.games.poker.config_checks import check_game_and_styles, check_stakes
from housesim.games.poker.kernel.state import MAX_STYLES
from housesim.games.poker.settings import CASH_KEYS, LARGEST_AMOUNT_IN_UNITS, Settings
from housesim.games.poker.tournament.entrants import styles_in_field
from housesim.games.poker.tournament.settings import LevelSettings, TournamentSettings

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
_NEVER_FALLING = ("small_blind", "big_blind", "button_blind", "bring_in", "small_bet", "big_bet")


def check_tournament(settings: Settings, event: TournamentSettings, tree: ConfigTree) -> None:
    """Report to `tree` the mistakes in a tournament's field, entry, prizes, clock and levels."""
    for key, example in _REQUIRED.items():
        if getattr(event, key) in (None, ()) and tree.is_valid(_SECTION, key):
            tree.add_error((_SECTION, key), f"tournament: needs {key}; add it, as in '{example}'")
    check_game_and_styles(settings, tree)
    _check_field(settings, event, tree)
    _warn_of_cash_keys(settings, tree)
    if all(tree.is_valid(_SECTION, key) for key in ("entry", "fee", "guarantee")) and event.entry is not None:
        _check_money(settings, event, event.entry, tree)
    _check_ladder(event, tree)
    _check_clock(event, tree)
    if len(event.levels) > _MAX_LEVELS:
        tree.add_error((_SECTION, "levels"), f"levels: there are over {_MAX_LEVELS}; remove some, and let growth go on")
    elif tree.is_valid("betting") and tree.is_valid(_SECTION, "smallest_chip"):
        _check_levels(settings, event, tree)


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
    money, pool = settings.currency.format, event.prize_pool(event.field_size)
    if entry > LARGEST_AMOUNT_IN_UNITS:
        tree.add_error((_SECTION, "entry"), f"entry: is over the limit; write at most {money(LARGEST_AMOUNT_IN_UNITS)}")
    elif event.fee_per_entry > entry:
        fault = f"fee: {money(event.fee_per_entry)} is more than the entry of {money(entry)}, which includes it"
        tree.add_conflict([(_SECTION, "fee"), (_SECTION, "entry")], f"{fault}; lower it")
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
    if not (event.re_entry and tree.is_valid(_SECTION, "re_entry")):
        return
    if event.re_entry.until_level is None:
        tree.add_error((_SECTION, "re_entry"), "re_entry: needs its last level; add it, as in 'until_level: 4'")
    elif event.re_entry.until_level > len(event.levels) > 0:
        fault = f"until_level: only {counted(len(event.levels), 'level')} are listed; lower it, or list more"
        tree.add_error((_SECTION, "re_entry", "until_level"), fault)


def _check_levels(settings: Settings, event: TournamentSettings, tree: ConfigTree) -> None:
    sound = [(index, level) for index, level in enumerate(event.levels) if tree.is_valid(_SECTION, "levels", index)]
    amounts: list[tuple[KeyPath, int]] = [((_SECTION, "starting_chips"), event.starting_chips or 0)]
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
