"""The settings that every game has."""

from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, model_validator

from housesim.config.fields import OR_NONE, CurrencyCode, Text, whole_number
from housesim.config.tree import CONFIG_VERSION
from housesim.core.money import USD
from housesim.core.words import squash

MOST_HANDS = 10**15
LARGEST_SEED = 2**64 - 1


class Section(BaseModel):
    """A group of keys, each accepted in any case or spacing."""

    model_config = ConfigDict(frozen=True, extra="forbid", alias_generator=squash)

    advice: ClassVar[dict[str, str]] = {}
    """What to say about keys that do not exist but that people are likely to try."""

    @model_validator(mode="before")
    @classmethod
    def _empty_means_defaults(cls, value: object) -> object:
        return {} if value == "" else value


class Simulation(Section):
    hands: Annotated[int, whole_number(1, MOST_HANDS)] = 10_000_000
    seed: Annotated[int, whole_number(0, LARGEST_SEED)] = 1


class GameSettings(Section):
    game: Text = ""
    name: Text = ""
    jurisdiction: Annotated[Text | None, OR_NONE] = None
    currency: CurrencyCode = USD
    simulation: Simulation = Simulation()

    def named(self, game: str, file_name: str) -> Self:
        """With the game in its own spelling, and the file's name if the config gives none."""
        return self.model_copy(update={"game": game, "name": self.name or file_name})

    def resolved(self) -> dict[str, Any]:
        """A config that stands alone: every default filled in, and every paytable in place."""
        return {"version": CONFIG_VERSION, **self.model_dump(mode="json", context=self.currency, exclude_none=True)}
