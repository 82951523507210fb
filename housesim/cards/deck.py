"""A card is a number from 0 to 51: four times its rank (deuce 0, ace 12) plus its suit."""

import re
from collections.abc import Iterable

from housesim.core.words import quoted

DECK_SIZE = 52
MAX_DECKS = 8
NOT_DRAWN = DECK_SIZE
"""Stands in the place of a card that a hand did not take."""
RANKS = "23456789TJQKA"
SUITS = "cdhs"
RANK_NAMES = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king", "ace")
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
RED_SUITS = (SUITS.index("d"), SUITS.index("h"))
ACE = RANKS.index("A")
CARD_NAMES = tuple(rank + suit for rank in RANKS for suit in SUITS)

_SUIT_SIGNS = str.maketrans("♣♦♥♠♧♢♡♤", SUITS * 2)
# The last two are the selectors that follow a suit sign typed as an emoji.
_SEPARATORS = re.compile(r"[\s,;\-\ufe0e\ufe0f]+")


def parse_cards(text: str) -> tuple[int, ...]:
    """Read `Th 9c`, `10H,9C`, `10♥ 9♣`, `Th9c` or, with the suit first, `HT C9`."""
    letters = _letters(text.translate(_SUIT_SIGNS))
    pairs = (letters[start : start + 2] for start in range(0, len(letters), 2))
    # No letter is both a rank and a suit, so either order is clear.
    names = [(pair if pair[0] in RANKS else pair[::-1]).capitalize() for pair in pairs]
    if not all(name in CARD_NAMES for name in names):
        raise ValueError(f"{quoted(text)} cannot be read as cards; write a rank and a suit for each, as in 'Ah Td 2c'")
    return tuple(CARD_NAMES.index(name) for name in names)


def parse_ranks(text: str) -> tuple[int, ...]:
    """Read ranks without suits, such as `Q-6-4`."""
    letters = _letters(text)
    if not all(letter in RANKS for letter in letters):
        raise ValueError(f"{quoted(text)} cannot be read as ranks; write them without suits, as in Q-6-4")
    return tuple(RANKS.index(letter) for letter in letters)


def format_cards(cards: Iterable[int]) -> str:
    """Cards as text, such as `Ah Td 2c`."""
    return " ".join(CARD_NAMES[card] for card in cards)


def format_ranks(ranks: Iterable[int]) -> str:
    """Ranks as text, such as `Q-6-4`."""
    return "-".join(RANKS[rank] for rank in ranks)


def cards_in_words(number: int) -> str:
    """Such as `three cards`, for up to ten."""
    return "one card" if number == 1 else f"{RANK_NAMES[number - 2]} cards"


def _letters(text: str) -> str:
    return _SEPARATORS.sub("", text.upper().replace("10", "T"))
