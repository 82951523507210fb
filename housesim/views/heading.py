"""The JSON keys and verdict wording that the results of several commands share."""

from dataclasses import replace
from typing import Any

from housesim.banked.definition import Definition
from housesim.config.settings import GameSettings
from housesim.document.model import Section
from housesim.document.tables import Table


def identity_data(settings: GameSettings) -> dict[str, Any]:
    """The JSON keys that say which game and table a result is about."""
    return {"game": settings.game, "name": settings.name, "currency": settings.currency.code}


UNCHECKED_JURISDICTION = "Compliance with the rules of the jurisdiction"
"""The start of a verdict's line that says compliance was not checked. A review replaces that line."""


def of_game(section: Section, game: Definition) -> Section:
    """A section of a report on several games: its title names the game, and so does each row of its CSV files."""
    blocks = [
        replace(block, scopes=[{"game": game.key, **scope} for scope in block.scopes])
        if isinstance(block, Table)
        else block
        for block in section.blocks
    ]
    return replace(section, title=section.title and f"{section.title}: {game.name}", blocks=blocks)
