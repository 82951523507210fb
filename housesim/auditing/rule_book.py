"""Which rules held at a table at a time."""

from collections.abc import Iterator
from datetime import datetime

from housesim.game_interface import Game
from housesim.games import LoadedConfig


class RulesUnknownError(ValueError):
    """The rules depend on something that the record does not say."""


class RuleBook:
    """One `--rules` config, with its changes by date or table.

    A version of the rules is a bit mask of the changes that apply, so version 0 has none.
    """

    def __init__(self, config: LoadedConfig) -> None:
        self.config = config
        self.changes = config.changes
        self.settings = config.game.settings
        self._games = {0: config.game}

    def version_at(self, table: str | None, time: datetime | None) -> int:
        """The version in force at a table and time. Raises RulesUnknownError if it depends on one that is None."""
        version = 0
        for number, change in enumerate(self.changes):
            if (table is None or change.covers_table(table)) and (time is None or change.covers_time(time)):
                if table is None and change.tables:
                    raise RulesUnknownError("the rules differ by table, and the record names none")
                if time is None and change.is_dated:
                    raise RulesUnknownError("the rules change with the date, and the record has none")
                version |= 1 << number
        return version

    def game(self, version: int) -> Game:
        """The game under one version of the rules. Raises InputError if that version's changes do not fit together."""
        if version not in self._games:
            self._games[version] = self.config.changed([self.changes[number] for number in self._numbers(version)])
        return self._games[version]

    def version_in_words(self, version: int) -> str:
        """A version as "as first given" or "as changed ...". Empty if the config has no changes."""
        scopes = [self.changes[number].scope_in_words() for number in self._numbers(version)]
        return f"as changed {' and '.join(scopes)}" if scopes else "as first given" if self.changes else ""

    def _numbers(self, version: int) -> Iterator[int]:
        return (number for number in range(len(self.changes)) if version >> number & 1)
