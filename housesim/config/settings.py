"""The settings that every game has."""

from typing import Annotated, Any, Literal, Self

from housesim.config.audit_settings import AuditSettings
from housesim.config.fields import OR_NONE, CurrencyCode, Section, Text, whole_number
from housesim.config.tree import CONFIG_VERSION, ConfigTree
from housesim.core.errors import InputError
from housesim.core.money import USD
from housesim.core.numbers import parse_count

MAX_HANDS = 10**15
MAX_EVENTS = 10**12
LARGEST_SEED = 2**64 - 1


class Simulation(Section):
    """The keys under `simulation:` in a config: the run's length and its seed."""

    hands: Annotated[int, whole_number(1, MAX_HANDS)] = 10_000_000
    events: Annotated[int, whole_number(1, MAX_EVENTS)] | None = None
    seed: Annotated[int, whole_number(0, LARGEST_SEED)] = 1

    def hand_number(self, written: str) -> int:
        """Read the number of one of this run's hands, as `replay` is given it."""
        return _number(written, self.hands)

    def event_and_hand(self, written: str) -> tuple[int | None, int]:
        """Read `3:120` as the 120th hand of the third event. A bare number counts through the whole run."""
        event, colon, hand = written.rpartition(":")
        return _number(event, self.events or MAX_EVENTS) if colon else None, _number(hand, MAX_HANDS)


def _number(written: str, maximum: int) -> int:
    try:
        return parse_count(written, 1, maximum)
    except ValueError as error:
        raise InputError(f"hand: {error}") from None


class GameSettings(Section):
    """The keys that every game's config has. Each game adds its own in a subclass."""

    game: Text = ""
    name: Text = ""
    jurisdiction: Annotated[Text | None, OR_NONE] = None
    currency: CurrencyCode = USD
    simulation: Simulation = Simulation()
    audit: AuditSettings | None = None

    @property
    def usual_events(self) -> int | None:
        """How many tournaments or matches to play by default; None for a game that is counted in hands."""
        return None

    @property
    def run_unit(self) -> Literal["hands", "events"]:
        """What a run's length counts."""
        return "events" if self.usual_events else "hands"

    @property
    def run_length(self) -> int:
        """How many hands or events the config asks for."""
        return self.simulation.events or self.usual_events if self.usual_events else self.simulation.hands

    def warn_of_an_unused_length(self, tree: ConfigTree) -> None:
        unused = "hands" if self.usual_events else "events"
        if unused in self.simulation.model_fields_set:
            tree.warn(("simulation", unused), f"{unused}: is not used, since this game's runs count {self.run_unit}")

    def named(self, game: str, file_name: str) -> Self:
        """These settings with the game in its own spelling, and the file's name if the config gives none."""
        return self.model_copy(update={"game": game, "name": self.name or file_name})

    def resolved(self) -> dict[str, Any]:
        """A config that stands alone: every default filled in, and every paytable in place."""
        config = self.model_dump(mode="json", context=self.currency, exclude_none=True)
        simulation = {self.run_unit: self.run_length, "seed": self.simulation.seed}
        return {"version": CONFIG_VERSION, **config, "simulation": simulation}
