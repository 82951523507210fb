"""What opens every answer, and what opens every comparison."""

from collections.abc import Mapping
from typing import Any

from housesim.config.settings import GameSettings
from housesim.document.model import Block
from housesim.document.tables import Column, Table


def identity_data(settings: GameSettings) -> dict[str, Any]:
    return {"game": settings.game, "name": settings.name, "currency": settings.currency.code}


class RuleChanges:
    """The lines that differ between two tables' descriptions."""

    def __init__(self, base_name: str, before: Mapping[str, str], name: str, after: Mapping[str, str]) -> None:
        self._base_name, self._name = base_name, name
        self.scope = {"base": base_name, "config": name}
        lines = ((label, before.get(label, "None"), after.get(label, "None")) for label in {**before, **after})
        self.lines = [line for line in lines if line[1] != line[2]]

    def data(self) -> dict[str, Any]:
        return {
            **self.scope,
            "rules": [dict(zip(("rule", "base", "config"), line, strict=True)) for line in self.lines],
        }

    def block(self) -> Block:
        if not self.lines:
            return f"{self._base_name} and {self._name} have the same rules and seats."
        columns = (Column("rule", "Rule"), Column("base_value", self._base_name), Column("value", self._name))
        return Table("differences", "", columns, self.lines, scopes=[self.scope])
