"""Poker hands in words, from the strengths that the compiled rankings give them."""

from housesim.cards.compiled_rankings import ALL_RANKS, BEST_LOW, RANK_COUNT, Category, category_of, main_ranks
from housesim.cards.deck import RANKS
from housesim.cards.ranking_rules import RankingSystem
from housesim.games.poker.kernel.cash_play import PAIR_OR_WORSE
from housesim.games.poker.variants import Variant

_ACE_LOW_RANKS = RANKS[-1] + RANKS[:-1]
_LOWS = {RankingSystem.ACE_TO_FIVE: _ACE_LOW_RANKS, RankingSystem.DEUCE_TO_SEVEN: RANKS}
# How many cards there are of each main rank, and of each kicker.
_REPEATS = {
    Category.PAIR: (2, 1),
    Category.TWO_PAIR: (2, 1),
    Category.THREE_OF_A_KIND: (3, 1),
    Category.FULL_HOUSE: (3, 2),
    Category.FOUR_OF_A_KIND: (4, 1),
}


def class_names(ranking: RankingSystem) -> dict[int, str]:
    """The name of each class of hand that showdowns are counted in, by its number, best first."""
    if ranking is RankingSystem.BADUGI:
        return {4: "Badugi", 3: "Three cards", 2: "Two cards", 1: "One card"}
    if ranking in _LOWS:
        return {**{top: f"{_LOWS[ranking][top]} low" for top in range(4, RANK_COUNT)}, PAIR_OR_WORSE: "A pair or worse"}
    return {category.value: _label(category) for category in reversed(Category)}


def hand_in_words(strength: int, low_strength: int, variant: Variant) -> str:
    """A player's hand at a showdown in words, followed in a split game by their low."""
    words = strength_in_words(strength, variant.ranking)
    if not variant.splits_with_low:
        return words
    return f"{words}; {strength_in_words(low_strength, RankingSystem.ACE_TO_FIVE) if low_strength else 'no low'}"


def strength_in_words(strength: int, ranking: RankingSystem) -> str:
    """One hand strength in words, such as "Two pair: K-K-4-4-A"."""
    if ranking is RankingSystem.BADUGI:
        ranks = _rank_names(ALL_RANKS - (strength & ALL_RANKS), _ACE_LOW_RANKS, 1)
        return f"{class_names(ranking)[len(ranks)]}: {'-'.join(ranks)}"
    names, high = _LOWS.get(ranking, RANKS), BEST_LOW - strength if ranking in _LOWS else strength
    category = Category(category_of(high))
    of_main, of_kicker = _REPEATS.get(category, (1, 1))
    ranks = _rank_names(main_ranks(high), names, of_main) + _rank_names(high & ALL_RANKS, names, of_kicker)
    if category in (Category.STRAIGHT, Category.STRAIGHT_FLUSH):
        return f"{_label(category)}: {ranks[0]} high"
    return f"{'Low' if ranking in _LOWS and not category else _label(category)}: {'-'.join(ranks)}"


def _label(category: Category) -> str:
    return category.name.replace("_", " ").capitalize()


def _rank_names(ranks: int, names: str, repeats: int) -> list[str]:
    return [names[rank] for rank in reversed(range(RANK_COUNT)) if ranks >> rank & 1 for _ in range(repeats)]
