"""Writes a tournament's hands as Poker Hand Histories (PHH) or one row each, and totals the log when read back."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from housesim.game_interface import LogFile
from housesim.games.poker.hand_log import HandHistoryFormatter, HistoryFields
from housesim.games.poker.settings import Settings
from housesim.games.poker.tournament.results import LogTotals
from housesim.games.poker.tournament.schedule import Schedule
from housesim.games.poker.tournament.simulator import TournamentHand
from housesim.records import phh
from housesim.records.logs import LogWriter

if TYPE_CHECKING:
    import polars as pl

_PER_SEAT = ("player", "stack", "net", "place")
_BOUNTY_PER_SEAT = ("bounty", "bounty_won")


def log_format(suffix: str, settings: Settings) -> "_Histories | _Rows":
    """The writer and reader of a tournament's log: hand histories for `.phhs`, and otherwise one row per hand."""
    return _Histories(settings) if suffix == ".phhs" else _Rows(settings)


class _Log:
    def __init__(self, settings: Settings) -> None:
        assert settings.tournament is not None
        self._settings, self._seats = settings, settings.tournament.table_size or 0
        event, self._has_bounty = settings.tournament, bool(settings.tournament.bounty)
        optional = {"late_entries": event.late_registration, "add_ons": event.add_on}
        self._purchases = [name for name, rule in optional.items() if rule]
        """What players may buy just before a hand. A log has only the columns that its structure uses."""
        levels = Schedule(settings.tournament).levels
        self._text_at = lru_cache(None)(
            lambda level: HandHistoryFormatter(settings.at_level(levels[level].stakes), self._seats)
        )

    def _money(self, units: int) -> str:
        return f"{self._settings.currency.decimal(units):f}"


class _Histories(_Log):
    """A log of Poker Hand Histories. `add_up` reads it back for the reconciliation."""

    def write(self, log: LogWriter, hands: Sequence[TournamentHand]) -> None:
        log.hands((each.hand.number, self._fields(each)) for each in hands)

    def _fields(self, played: TournamentHand) -> HistoryFields:
        results = {f"_{name}": getattr(played, name) for name in (*self._purchases, "re_entries", "places")}
        amounts = {"_prizes": played.prizes, "_bounties": played.bounties, "_bounties_won": played.bounties_won}
        return {
            **self._text_at(played.level).fields(played.hand, played.entrants),
            "event": f"'Event {played.event + 1}'",
            "level": str(played.level + 1),
            "table": str(played.table + 1),
            "_round": str(played.round_number + 1),
            **{key: phh.format_list(map(str, values)) for key, values in results.items() if any(values)},
            **{key: phh.format_list(map(self._money, units)) for key, units in amounts.items() if any(units)},
        }

    def add_up(self, log: LogFile) -> LogTotals:
        scale = 10**self._settings.currency.places
        totals: Counter[str] = Counter()
        scales = dict.fromkeys(("re_entries", *self._purchases), 1) | {"prizes": scale, "bounties_won": scale}
        keys = {"seats": 1, "_places": 1} | {f"_{name}": scale for name, scale in scales.items()}
        for hand in phh.read_numbers(log.path, keys):
            totals["hands"] += 1
            totals["finishers"] += sum(map(bool, hand.get("_places", ())))
            for name in scales:
                totals[name] += sum(hand.get(f"_{name}", ()))
        return totals


class _Rows(_Log):
    """A CSV or Parquet log with one row per hand. `add_up` reads it back for the reconciliation."""

    def write(self, log: LogWriter, hands: Sequence[TournamentHand]) -> None:
        if hands:
            log.rows(self._frame(hands))

    def _frame(self, hands: Sequence[TournamentHand]) -> "pl.DataFrame":
        import polars as pl

        from housesim.records.rows import money_type

        names = ["hand", "event", "round", "level", "table", "variant", "players", "button", "pot", "re_entries"]
        names += [
            "finishers",
            "prizes",
            *(f"seat_{seat + 1}_{key}" for seat in range(self._seats) for key in _PER_SEAT),
        ]
        by_seat = (f"seat_{seat + 1}_{key}" for seat in range(self._seats) for key in _BOUNTY_PER_SEAT)
        bounties = ["bounties_won", *by_seat] if self._has_bounty else []
        texts = ("variant", "prizes", *bounties, "actions")
        schema = dict.fromkeys([*names, *self._purchases], pl.Int64) | dict.fromkeys(texts, pl.String)
        frame = pl.DataFrame(list(map(self._row, hands)), schema, orient="row")
        return frame.with_columns(pl.col("prizes", *bounties).cast(money_type(self._settings.currency.places)))

    def _row(self, played: TournamentHand) -> list[object]:
        hand = played.hand
        seats: list[Sequence[int | None]] = [[None] * len(_PER_SEAT)] * self._seats
        for player, seat in enumerate(hand.seats):
            stack, place = hand.starting_stacks[player], played.places[player] or None
            seats[seat] = played.entrants[player] + 1, stack, hand.net(player), place
        return [
            hand.number,
            *(number + 1 for number in (played.event, played.round_number, played.level, played.table)),
            self._settings.variant[hand.variant].name,
            len(hand.seats),
            hand.seats[-1] + 1,
            hand.pot,
            sum(played.re_entries),
            sum(map(bool, played.places)),
            self._money(sum(played.prizes)),
            *(cell for seat in seats for cell in seat),
            *(sum(getattr(played, name)) for name in self._purchases),
            *(self._bounty_cells(played) if self._has_bounty else ()),
            "; ".join(self._text_at(played.level).actions(hand)),
        ]

    def _bounty_cells(self, played: TournamentHand) -> list[str | None]:
        seats: list[Sequence[str | None]] = [[None] * len(_BOUNTY_PER_SEAT)] * self._seats
        for seat, bounty, won in zip(played.hand.seats, played.bounties, played.bounties_won, strict=True):
            seats[seat] = self._money(bounty), self._money(won)
        return [self._money(sum(played.bounties_won)), *(cell for seat in seats for cell in seat)]

    def add_up(self, log: LogFile) -> LogTotals:
        from housesim.records.rows import ROW_FORMATS

        totals: Counter[str] = Counter()
        counts, places = ["re_entries", "finishers", *self._purchases], self._settings.currency.places
        amounts = ["prizes", *["bounties_won"] * self._has_bounty]
        for frame in ROW_FORMATS[log.suffix].read(log.path, counts, amounts, places):
            totals.update({"hands": frame.height, **frame.sum().row(0, named=True)})
        return totals
