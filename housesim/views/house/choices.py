"""A game's decisions and their choices, in words."""

from collections import Counter

from housesim.banked.conditions import BOARD, DEALER, PLAYER
from housesim.banked.definition import Choice, Definition
from housesim.banked.rules import Rules
from housesim.core.words import listed


def choice_key(choice: Choice) -> str:
    """What JSON calls the kind of a choice: `fold`, `check`, `bet` or `withdraw`."""
    if choice.bet:
        return "bet" if choice.times else "withdraw"
    return "fold" if choice.folds else "check"


def choice_label(choice: Choice, rules: Rules) -> str:
    """A choice as a table names it, such as `Play 4x`."""
    if choice.bet:
        label = rules.bet(choice.bet).label
        return f"{label} {choice.times}x" if choice.times else f"Withdraw {label}"
    is_riding = not choice.folds and any(
        each.bet and not each.times for decision in rules.definition.decisions for each in decision.choices
    )
    return "Leave the bets" if is_riding else choice_key(choice).capitalize()


def choice_in_full(choice: Choice, rules: Rules) -> str:
    """A choice as the rules give it, with the size of its bet and any condition."""
    words = choice_label(choice, rules)
    if choice.bet and choice.times:
        size = "equal to" if choice.times == 1 else f"of {choice.times} times"
        words = f"{rules.bet(choice.bet).label} {size} the {rules.base_bet.label}"
    return words + f" (only with {choice.when_in_words})" * bool(choice.when)


def cards_seen(definition: Definition, number: int) -> str:
    """The cards that the player has seen at one decision, such as `the player's cards and board cards 1 to 3`."""
    sees = definition.decisions[number].sees
    sizes, parts = Counter(group for group, _ in sees), []
    for group in (each for each in (PLAYER, BOARD, DEALER) if each in sizes):
        places, owner = (
            [index + 1 for each, index in sees if each == group],
            "board" if group == BOARD else f"the {group}'s",
        )
        if len(places) == definition.cards[group]:
            parts.append("the board" if group == BOARD else f"{owner} cards")
        elif len(places) > 2 and places[-1] - places[0] == len(places) - 1:
            parts.append(f"{owner} cards {places[0]} to {places[-1]}")
        else:
            parts.append(f"{owner} card{'s' * (len(places) > 1)} {listed(places)}")
    return listed(parts)
