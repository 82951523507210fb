"""What every kind of rule has."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass

from housesim.compliance.rulings import Ruling
from housesim.compliance.subject import Subject
from housesim.config.keys import Keys
from housesim.core.money import Currency
from housesim.core.words import choose


@dataclass(frozen=True)
class Reading:
    """One rule's keys, with its game at its defaults and the currency of its pack."""

    keys: Keys
    standard: Subject
    currency: Currency

    def paytable_name(self, example: str | None = "pair_plus") -> str | None:
        names = {name: name for name in self.standard.paytable_spots}
        return self.keys.read("wager", lambda text: choose(text, names), example) if names else None


class Requirement(ABC):
    """Reads itself from a pack. One that noted a mistake as it did so is never asked to judge."""

    @classmethod
    def suits(cls, game: Subject) -> bool:
        return game.is_banked

    @abstractmethod
    def __init__(self, reading: Reading) -> None: ...

    @property
    @abstractmethod
    def covers(self) -> Collection[str]:
        """The dotted keys of a config that this examines."""

    @abstractmethod
    def judge(self, subject: Subject) -> Ruling | None:
        """None if the rule is about something that the table does not offer."""


def in_words(key: str) -> str:
    return key.replace("_", " ")
