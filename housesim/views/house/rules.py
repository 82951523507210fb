"""A table's rules in words."""

from collections.abc import Sequence

from housesim.banked.bets import Bet, Line
from housesim.banked.conditions import BOARD, PLAYER, Result, cards_of
from housesim.banked.definition import Action
from housesim.banked.hand_groups import rank_in_plural
from housesim.banked.par import paid_alike
from housesim.banked.rules import MeterRules, Rules, Seat
from housesim.banked.settings import hand_as_written, leading_ranks, pay_in_words
from housesim.banked.solvers.shapes import Shape, shape_of
from housesim.cards.deck import RANK_NAMES, format_ranks
from housesim.cards.rankings import Hand
from housesim.core.money import Rounding
from housesim.core.numbers import percent_text
from housesim.core.words import listed, sentence_case, with_article
from housesim.document.tables import Cell, Column, Table
from housesim.views.house.choices import cards_seen, choice_in_full

_GRID_COLUMNS = (Column("line", "Line"), Column("pays", "Pays"))
_ALLOWED = {True: "Allowed", False: "Not allowed"}
_ROUNDINGS = {Rounding.DOWN: "down to", Rounding.UP: "up to", Rounding.NEAREST: "to the nearest"}


def rules_of_play(rules: Rules) -> dict[str, str]:
    """How the game is dealt and played at this table, without its paytables."""
    play = rules.drawing.play_in_words() if rules.drawing else _play_in_words(rules) | _ranking_in_words(rules)
    return play | rules_in_words(rules, with_pays=False)


def _ranking_in_words(rules: Rules) -> dict[str, str]:
    best_first = (each.label.lower() for each in rules.definition.ranking.categories[::-1] if not each.is_royal)
    return {"Hands, best first": sentence_case(", ".join(best_first))}


def paytable_grids(rules: Rules) -> list[Table]:
    """A small table of lines and pays for each bet that is offered."""
    unlisted = rules.drawing.bets_in_play if rules.drawing else ()
    never_met = rules.drawing.lines_out_of_play() if rules.drawing else ()
    grids = []
    for bets in paid_alike(
        [bet for bet in rules.bets if bet.is_offered and bet.name not in unlisted and not bet.is_side_bet]
    ) + [[bet] for bet in rules.side_bets if bet.is_offered]:
        bet, label = bets[0], bets_label(bets, rules)
        rows = [
            (sentence_case(_line_in_words(bet, line)), pay_in_words(bet, line, rules.currency))
            for _, line in bet.lines_in_force
            if bet.is_side_bet or line.label not in never_met
        ]
        notes = [
            *[f"Cards: {_cards_in_words(bet, rules)}."]
            * (_has_own_cards(bet, rules) or (bet.matcher.looks_at_other_cards and not rules.drawing)),
            *([f"Paid on the {rules.bet(bet.figured_on).label}, unless the hand is folded."] if bet.figured_on else []),
            *[f"Source given: {bet.source}"] * bool(bet.source),
        ]
        scopes: list[dict[str, Cell]] = [{"bet": label}]
        grids.append(Table("paytables", label, _GRID_COLUMNS, rows, None, " ".join(notes), scopes, is_narrow=True))
    return grids


def bets_label(bets: Sequence[Bet], rules: Rules) -> str:
    """What a page calls some bets that are paid alike."""
    return rules.wagers[0].label if bets[1:] and bets == rules.main_bets else listed(bet.label for bet in bets)


def rules_in_words(rules: Rules, with_pays: bool = True) -> dict[str, str]:
    """Every rule and paytable, under a label that is the same for all tables that have it."""
    unit, money = rules.base_bet, rules.currency.format
    standard = [bet for bet in rules.side_bets if bet.is_always_listed and (with_pays or bet.is_offered)]
    # A bundled game of three cards is simple enough to be known by its name and its paytables.
    is_spelled_out = rules.definition.is_custom or shape_of(rules.definition.cards) is not Shape.SMALL_HANDS
    is_spelled_out &= not rules.drawing
    words = _showdown_in_words(rules) | (_play_in_words(rules) if is_spelled_out else {})
    words |= dict(rules.drawing.in_words().values()) if rules.drawing else {}
    for bet in standard:
        words |= _after_a_fold(bet, rules)
    main_bets = (
        bet for bet in rules.main_bets if (bet.paytable or is_spelled_out) and bet is rules.sharing_paytable(bet)[0]
    )
    for bet in (*main_bets, *rules.bonuses, *standard) if with_pays else ():
        words |= _lines_in_words(bet, rules)
    for bet in (unit, *standard):
        words[f"{bet.label} limits"] = _limits_in_words(bet, rules)
    words["Fractional payouts"] = f"Rounded {_ROUNDINGS[rules.rounding]} {money(rules.rounded_to)}"
    for bet in (each for each in rules.side_bets if each.is_offered and not each.is_always_listed):
        words |= (_lines_in_words(bet, rules) if bet.paytable and with_pays else {}) | _after_a_fold(bet, rules)
        if bet.is_progressive and rules.meter:
            words |= _meter_in_words(bet, rules.meter, rules)
        else:
            words[f"{bet.label} limits"] = _limits_in_words(bet, rules)
    if rules.payout_cap is not None:
        words["Payout cap"] = f"{money(rules.payout_cap)} in winnings on one deal, over all seats"
    return words


def rules_by_key(rules: Rules) -> dict[str, str]:
    """The settings that are a choice and no number, in words, by their dotted keys."""
    words = dict(zip(("dealer_qualifies", "ties"), _showdown_in_words(rules).values(), strict=False))
    words |= {key: said for key, (_, said) in rules.drawing.in_words().items()} if rules.drawing else {}
    words["rounding.direction"] = f"Rounded {_ROUNDINGS[rules.rounding].removesuffix(' to')}"
    for bet in rules.side_bets:
        words |= {f"on_fold.{bet.name}": _fate(bet, rules), f"{bet.name}_alone": _ALLOWED[bool(bet.may_be_alone)]}
    return {f"rules.{key}": said for key, said in words.items()}


def _fate(bet: Bet, rules: Rules) -> str:
    return f"Forfeited with the {rules.base_bet.label}" if bet.is_forfeited else "Stays in action and is paid"


def _showdown_in_words(rules: Rules) -> dict[str, str]:
    if not rules.definition.has_dealer:
        return {}
    pushes = "As each bet's lines say" if rules.base_bet.is_custom else "Push"
    ties = "The player wins" if rules.base_bet.tie_counts_as is Result.WIN else pushes
    return {"Dealer qualifies": _qualifier_in_words(rules), "Ties": ties}


def _qualifier_in_words(rules: Rules) -> str:
    qualifier, ranking = rules.qualifier, rules.definition.ranking
    if qualifier == ranking.weakest_from(ranking.hands[0], len(qualifier.ranks)):
        return "Always"
    ranks = leading_ranks(qualifier, ranking)
    if len(ranks) == len(qualifier.ranks) > 1:
        return f"With {qualifier} or better"
    is_pair = ranks == ranks[:1] * 2
    high = (
        "-".join(RANK_NAMES[rank] for rank in ranks) + " high" if len(set(ranks)) == len(ranks) else format_ranks(ranks)
    )
    return f"With {f'a pair of {rank_in_plural(ranks[0])}' if is_pair else high} or better"


def _play_in_words(rules: Rules) -> dict[str, str]:
    """How the game is dealt and played."""
    definition = rules.definition
    cards = listed(f"{size} {'on' if group == BOARD else 'to'} the {group}" for group, size in definition.cards.items())
    seen = f"; the dealer's card {definition.seen_card[1] + 1} is face up" if definition.seen_card else ""
    opening = listed(rules.bet(name).label for name in definition.opening_bets)
    words = {
        "Cards": f"{cards}; {definition.ranking.name} ranking{seen}",
        "Opening bets": opening + ", all equal" * (len(definition.opening_bets) > 1),
    }
    for number, decision in enumerate(definition.decisions):
        choices = "; ".join(choice_in_full(each, rules) + " (the last bet)" * each.is_last for each in decision.choices)
        label = f"Choices at decision {number + 1}" if len(definition.decisions) > 1 else "Choices"
        words[label] = f"Seeing {cards_seen(definition, number)}: {choices}"
    return words


def _after_a_fold(bet: Bet, rules: Rules) -> dict[str, str]:
    unit = rules.base_bet.label
    words = {f"{bet.label} after a fold": _fate(bet, rules)} if rules.paths_with(Action.FOLD) else {}
    if bet.may_be_alone is not None:
        words[f"{bet.label} without {with_article(unit)}"] = _ALLOWED[bet.may_be_alone]
    return words


def _line_in_words(bet: Bet, line: Line) -> str:
    is_unclear = bet.is_custom and line.conditions_in_words.lower() not in ("", line.label.lower())
    return f"{line.label_in_sentence} ({line.conditions_in_words})" if is_unclear else line.label_in_sentence


def _cards_in_words(bet: Bet, rules: Rules) -> str:
    """The cards that a bet is on, and any other groups that only some of its lines look at."""
    others = [x for x in rules.definition.groups if x in bet.matcher.groups and x not in bet.cards_in_words.lower()]
    return bet.cards_in_words + f"; some lines also use {listed(map(cards_of, others))}" * bool(others)


def _has_own_cards(bet: Bet, rules: Rules) -> bool:
    """Whether a reader might take a bet to be on other cards than it is."""
    positions, hand = bet.matcher.positions, set(rules.definition.hand_of(PLAYER))
    return bool(positions) and (bet.is_custom or (BOARD in rules.definition.cards and positions != hand))


def _lines_in_words(bet: Bet, rules: Rules) -> dict[str, str]:
    lines = (line for _, line in bet.lines_in_force if bet.is_offered and (bet.is_custom or not line.meter_share))
    colon = ":" * (bet.is_custom or bool(rules.drawing) or bet in rules.main_bets)
    pays = (
        "; ".join(f"{_line_in_words(bet, line)}{colon} {pay_in_words(bet, line, rules.currency)}" for line in lines)
        or "not offered"
    )
    label = rules.paytable_label(bet)
    cards = {f"{label} cards": sentence_case(bet.cards_in_words)} if _has_own_cards(bet, rules) else {}
    return {**cards, f"{label} {'pay' if ' and ' in label.replace(bet.label, '') else 'pays'}": sentence_case(pays)}


def _limits_in_words(bet: Bet, rules: Rules) -> str:
    bounds = zip(("at least", "at most"), bet.limit, strict=True)
    words = ", ".join(f"{bound} {rules.currency.format(units)}" for bound, units in bounds if units is not None)
    return sentence_case(words) or "None"


def _meter_in_words(bet: Bet, meter: MeterRules, rules: Rules) -> dict[str, str]:
    money = rules.currency.format
    envy = "; ".join(
        f"{money(prize)} for {line.label_in_sentence}" for line in bet.lines if (prize := meter.envy.get(line.key))
    )
    words = {f"{bet.label} bet": money(meter.bet)}
    for each in meter.meters:
        lines = (line for line in bet.lines if rules.meter_won_by(line) == each)
        shares = ((line, f" ({percent_text(line.meter_share)} of it)" * (line.meter_share < 1)) for line in lines)
        winners = listed((line.label_in_sentence + share for line, share in shares), "or")
        growth = f"starts at {money(each.seed)} and takes {percent_text(each.contribution)} of each bet"
        reserve = f"; {percent_text(each.reserve)} more is held in reserve, and added when it starts again"
        label = f"{bet.label} {each.in_words.removeprefix('the ')}"
        words[label] = f"Won by {winners}; {growth}" + reserve * bool(each.reserve)
    linked = {"Linked tables": f"{meter.tables:,} tables like this one share the fund"} if meter.tables > 1 else {}
    return words | linked | {"Envy prizes": envy or "None"}


def strategy_name(seat: Seat) -> str:
    """The strategy as the config gives it."""
    if seat.playing:
        return str(seat.playing)
    name = f"play from {hand_as_written(seat.strategy)}" if isinstance(seat.strategy, Hand) else str(seat.strategy)
    name += f", seen in {percent_text(seat.card_seen)} of deals" * (seat.card_seen < 1)
    return f"{name}, {percent_text(seat.mistaken_folds)} mistaken folds" if seat.mistaken_folds else name
