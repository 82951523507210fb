"""The settings that every game has."""

from typing import Annotated, Any, Self

from housesim.config.audit_settings import AuditSettings
from housesim.config.fields import OR_NONE, CurrencyCode, Text, whole_number
from housesim.config.section import Section
from housesim.config.tree import CONFIG_VERSION
from housesim.core.money import USD

MOST_HANDS = 10**15
LARGEST_SEED = 2**64 - 1


class Simulation(Section):
    hands: Annotated[int, whole_number(1, MOST_HANDS)] = 10_000_000
    seed: Annotated[int, whole_number(0, LARGEST_SEED)] = 1


class GameSettings(Section):
    game: Text = ""
    name: Text = ""
    jurisdiction: Annotated[Text | None, OR_NONE] = None
    currency: CurrencyCode = USD
    simulation: Simulation = Simulation()
    audit: AuditSettings | None = None

    def named(self, game: str, file_name: str) -> Self:
        """With the game in its own spelling, and the file's name if the config gives none."""
        return self.model_copy(update={"game": game, "name": self.name or file_name})

    def resolved(self) -> dict[str, Any]:
        """A config that stands alone: every default filled in, and every paytable in place."""
        return {"version": CONFIG_VERSION, **self.model_dump(mode="json", context=self.currency, exclude_none=True)}
