"""What opens the result of every command."""

from typing import Any

from housesim.config.settings import GameSettings


def identity_data(settings: GameSettings) -> dict[str, Any]:
    return {"game": settings.game, "name": settings.name, "currency": settings.currency.code}


UNCHECKED_JURISDICTION = "Compliance with the rules of the jurisdiction"
"""How the line starts that a check, where one is included, takes the place of."""
