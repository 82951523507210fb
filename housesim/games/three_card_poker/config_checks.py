"""Mistakes in a config that no single key shows."""

from itertools import pairwise

from housesim.config.tree import ConfigTree
from housesim.core.words import listed, quoted, squash
from housesim.games.three_card_poker.hands import Category
from housesim.games.three_card_poker.paytables import AnyPaytable, Hand
from housesim.games.three_card_poker.settings import MOST_SEATS, ProgressiveRules, Settings
from housesim.games.three_card_poker.settlement import broken_betting_rules
from housesim.games.three_card_poker.six_cards import Colors, SixCardHand

_USUAL_LINES: dict[str, tuple[Hand, ...]] = {
    "ante_bonus": (Category.STRAIGHT_FLUSH, Category.THREE_OF_A_KIND, Category.STRAIGHT),
    "pair_plus": (Category.STRAIGHT_FLUSH, Category.THREE_OF_A_KIND, Category.STRAIGHT, Category.FLUSH, Category.PAIR),
    "six_card_bonus": tuple(SixCardHand)[-2:0:-1],
    "progressive": (Category.STRAIGHT_FLUSH, Category.THREE_OF_A_KIND, Category.STRAIGHT),
    "prime": (Colors.THREE_SAME_COLOR,),
}
_BUNDLED_PAYTABLES = {
    "pair_plus": "pair-plus-40-30-6-3-1",
    "six_card_bonus": "six-card-bonus-1000-200-50-25-20-10-5",
    "prime": "prime-4-3",
    "progressive": "progressive-500-70-60-6",
}


def check_settings(settings: Settings, tree: ConfigTree) -> None:
    _check_amounts(settings, tree)
    _check_progressive(settings, tree)
    _check_seat_count(settings, tree)
    for index in range(len(settings.seats)):
        _check_bets(settings, index, tree)
    for wager, paytable in settings.paytables:
        if paytable is not None:
            _check_paytable(wager, paytable, tree)


def _check_amounts(settings: Settings, tree: ConfigTree) -> None:
    if settings.rules.rounding.to == 0:
        tree.complain(("rules", "rounding", "to"), "to: cannot be zero; write the smallest amount that is paid")
    if settings.rules.payout_cap == 0:
        tree.complain(("rules", "payout_cap"), "payout_cap: cannot be zero; write an amount, or none")
    for wager, limit in settings.rules.limits:
        if limit.min is not None and limit.max is not None and limit.min > limit.max:
            tree.complain(("rules", "limits", wager), f"{wager}: min is above max; swap or correct them")
            tree.mark_damaged(("rules", "limits", wager))


def _check_progressive(settings: Settings, tree: ConfigTree) -> None:
    path, money = ("rules", "progressive"), settings.currency.format
    rules = settings.rules.progressive or ProgressiveRules()
    if not (settings.rules.progressive or settings.paytables.progressive) or not tree.is_sound(*path):
        return
    given = {"bet": rules.bet, "seed": rules.seed, "contribution": rules.contribution is not None}
    if lacking := [key for key, is_given in given.items() if not is_given]:
        example = "'rules: {progressive: {bet: 1, seed: 1000, contribution: 17%}}'"
        where = path if settings.rules.progressive else ("paytables", "progressive")
        tree.complain(where, f"progressive: needs its {listed(lacking)}; write them as in {example}")
    elif rules.bet * (rules.contribution or 0) != rules.added_per_bet:
        fault = f"this share of {money(rules.bet)} is not a multiple of {money(1)}"
        tree.complain((*path, "contribution"), f"contribution: {fault}; write one that is")
    if rules.meter is not None and rules.meter < rules.seed:
        tree.complain((*path, "meter"), f"meter: is under the seed of {money(rules.seed)}; correct one of them")


def _check_seat_count(settings: Settings, tree: ConfigTree) -> None:
    if not settings.seats and not tree.rules_only and tree.is_sound("seats"):
        tree.complain(("seats",), "the table has no seat; add one, as in 'seats: [{bets: {ante: 10}}]'")
    seated = 0
    for index, seat in enumerate(settings.seats):
        seated += seat.count
        if seated > MOST_SEATS:
            total = sum(each.count for each in settings.seats)
            message = f"seats: there are {total}, and a table has at most {MOST_SEATS}; remove {total - MOST_SEATS}"
            tree.complain(("seats", index, "count"), message)
            return


def _check_bets(settings: Settings, index: int, tree: ConfigTree) -> None:
    path, bets = ("seats", index, "bets"), settings.seats[index].bets.placed
    if not bets and tree.is_sound(*path):
        tree.complain(path, "this seat bets nothing; add 'bets: {ante: 10}', or remove the seat")
    for wager, bundled in _BUNDLED_PAYTABLES.items():
        if wager in bets and settings.paytables.of(wager) is None and tree.is_sound("paytables", wager):
            example = f"'paytables: {{{wager}: {bundled}}}'"
            tree.complain((*path, wager), f"{wager}: is bet but has no paytable; add one, as in {example}")
    for wager, fault, _ in broken_betting_rules(bets, settings):
        if tree.is_sound(*path, "ante") and tree.is_sound("rules", "limits", wager):
            is_alone = wager == "pair_plus" and "ante" not in bets and not settings.rules.pair_plus_alone
            rule = ("rules",) if is_alone else ("rules", "limits", wager)
            tree.complain_of_clash([(*path, wager), rule], f"{wager}: {fault}; change the bet or the rule")


def _check_paytable(wager: str, paytable: AnyPaytable, tree: ConfigTree) -> None:
    path = ("paytables", wager)
    if paytable.wager and squash(paytable.wager) != squash(wager):
        tree.complain(path, f"{wager}: this paytable is for {quoted(paytable.wager)}; name one that is for {wager}")
    elif not paytable.lines and tree.is_sound(*path):
        example = "three_same_color: 3 to 1" if wager == "prime" else "straight_flush: 40 to 1"
        tree.complain(path, f"{wager}: the paytable has no lines; write them as in '{example}'")
    elif missing := [line.name.lower() for line in _USUAL_LINES[wager] if line not in paytable.lines]:
        tree.warn(path, f"{wager}: the paytable has no line for {listed(missing, 'or')}, so that hand wins nothing")
    for (stronger, odds), (weaker, more) in pairwise(paytable.lines.items()):
        if odds < more:
            lines = f"{stronger.name} pays less than {weaker.name}".lower()
            tree.warn((*path, stronger.name), f"{wager}: {lines}, which is a weaker hand")
