"""The JSON keys and verdict wording that the results of several commands share."""

from typing import Any

from housesim.config.settings import GameSettings


def identity_data(settings: GameSettings) -> dict[str, Any]:
    """The JSON keys that say which game and table a result is about."""
    return {"game": settings.game, "name": settings.name, "currency": settings.currency.code}


UNCHECKED_JURISDICTION = "Compliance with the rules of the jurisdiction"
"""The start of a verdict's line that says compliance was not checked. A review replaces that line."""
