"""A rule's key on a progressive, at a table that may have several meters."""

import re
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

from housesim.banked.rules import Meter
from housesim.compliance.requirement import config_of
from housesim.compliance.table import PROGRESSIVE_KEY, TableUnderReview
from housesim.config.lookup import BundledKind
from housesim.core.money import Currency
from housesim.core.numbers import percent_text
from housesim.core.words import squash
from housesim.games import bundled_definition, load_config

_KEY = re.compile(r"rules\.progressive\.(?:meters\.([^.]+)\.)?(seed|contribution|reserve)", re.IGNORECASE)


class MeterKey(NamedTuple):
    """The seed, the contribution or the reserve of the meter of this `name`. With no name, it is of every meter."""

    name: str
    term: str

    @property
    def plain(self) -> str:
        """The key that the term has at a table of one meter."""
        return f"{PROGRESSIVE_KEY}.{self.term}"

    def by_meter(self, table: TableUnderReview) -> dict[Meter, TableUnderReview]:
        """For each of the table's meters that the key is of, a table that has its value at the `plain` key."""
        rules = table.house_table.rules.meter if table.is_banked else None
        meters = (x for x in (rules.meters if rules else ()) if not self.name or squash(x.name) == squash(self.name))
        return {meter: self._table_with(getattr(meter, self.term), table.currency) for meter in meters}

    def total(self, table: TableUnderReview) -> TableUnderReview | None:
        """A table whose one meter takes the share of a bet that several take together. None for a seed."""
        shares = [getattr(meter, self.term) for meter in self.by_meter(table)]
        return self._table_with(sum(shares), table.currency) if shares[1:] and self.term != "seed" else None

    def _table_with(self, value: int | Fraction, currency: Currency) -> TableUnderReview:
        written = percent_text(value) if isinstance(value, Fraction) else f"{currency.decimal(value):f}"
        config = config_of(game_with_a_meter() | {"currency": currency.code}, self.plain, written)
        return TableUnderReview(load_config(config, rules_only=True).game)


def meter_key(dotted_key: str) -> MeterKey | None:
    """What a dotted key says of a meter, if it is one of a meter's terms."""
    found = _KEY.fullmatch(dotted_key)
    return MeterKey(found[1] or "", found[2].lower()) if found else None


@cache
def game_with_a_meter() -> dict[str, Any]:
    """A config in which to read a progressive's terms, so that a rule means the same whatever meters a table has."""
    names = (x for x in BundledKind.GAMES.files() if any(bet.is_progressive for bet in bundled_definition(x).bets))
    return {"game": next(names)}
