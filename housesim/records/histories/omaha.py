"""Some formats have one name for Omaha, however many cards it deals."""

from collections.abc import Sequence

from housesim.core.hand_events import CARD_BITS, FIELD_MASK, PLAYER_SHIFT, VALUE_SHIFT, Event

_WITH_OWN_CARDS = (Event.DEAL.value, Event.SHOW.value)


def sized_variant(variant: str, events: Sequence[int], fewest_hands: int) -> str:
    """The larger Omaha, where at least `fewest_hands` are seen and each has five cards, or each six."""
    if not variant.startswith("omaha"):
        return variant
    sizes: dict[int, int] = {}
    for event in events:
        if event & FIELD_MASK in _WITH_OWN_CARDS:
            size = -(-(event >> VALUE_SHIFT).bit_length() // CARD_BITS)
            if size == 4:
                return variant
            if size > 4:
                sizes[event >> PLAYER_SHIFT & FIELD_MASK] = size
    found = set(sizes.values())
    return f"{found.pop()}-card-{variant}" if len(sizes) >= fewest_hands and found in ({5}, {6}) else variant
