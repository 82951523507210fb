"""The result of checking one poker hand: its findings, its notes and where its money went."""

from collections import defaultdict
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from housesim.auditing.findings import Finding, FindingKind
from housesim.core.hand_events import Event, parts_of, unpacked
from housesim.games.poker.kernel.state import UNKNOWN_CARD
from housesim.games.poker.scripted_hand import names_of
from housesim.records.histories.hand import HandRecord, ReadingNote
from housesim.records.histories.sites import SiteRule


class Cause(StrEnum):
    """Why a hand's rake or payout was wrong. Each value opens a sentence of the diagnosis."""

    OVER_CAP = "The rake passed its cap"
    NO_FLOP = "Rake was taken from a hand that ended in its first round"
    UNCALLED_RAKED = "The rake is what it would be with an uncalled bet in the pot"
    NO_RAKE_DUE = "Rake was taken where the rules set none"
    TOO_MUCH_RAKE = "Too much rake was taken"
    TOO_LITTLE_RAKE = "Too little rake was taken"
    WRONG_DROP = "The jackpot drop was not the one in the rules"
    WRONG_FEE = "The seat fee was not the one in the rules"
    WRONG_WINNER = "A pot went to a hand that did not win it"
    LOW_UNPAID = "A winning low was not paid its half"
    UNCALLED_KEPT = "An uncalled bet was not returned"
    ODD_CHIP = "A split pot's odd chips did not follow the rules' chip and order"
    RAKE_FROM_OTHER_POT = "The rake came out of other pots than rake.taken_from says"
    WRONG_SHARES = "The right players were paid, in the wrong shares"
    PAID_SHORT = "Less was paid out than the pot held after its rake"
    PAID_OVER = "More was paid out than the pot held after its rake"


class HandNote(StrEnum):
    """Something worth noting about a hand that is not a finding. Each value completes "In N hands, ..."."""

    ODD_CHIPS = "a split pot differs from an even one only by odd chips, which is taken as the site's habit"
    RAKE_SPREAD = "the rake is spread over the pots, and not taken from the main pot first"
    IMPLIED_RAKE = "no rake is recorded, so what is missing from the pot is taken as rake; --rules would check it"
    MUCKED_WINNER = "a player mucked cards that would have won or shared a pot"
    UNCALLED_NOT_SHOWN = "no line returns an uncalled bet, which is taken to have gone back"
    UNSHOWN_LOSER = "a player who won nothing at the showdown showed no cards, and is taken to have mucked"
    PROMOTION = "the house added money to the pot or paid a bonus; whether that was due is not checked"
    CASH_OUT = "a player cashed out; that is paid outside the pot, and its price is not checked"
    JACKPOT_PAID = "a jackpot was paid; the fund is not in the record, so the amount is not checked"
    TIME_FEE = "the rules charge by time; the size of each recorded fee is checked, but not when it fell due"
    CANCELED = "the hand was canceled; it is checked only for rake, and for paying out more than was posted"


Note = HandNote | ReadingNote | SiteRule


def hand_finding(
    record: HandRecord,
    kind: FindingKind,
    check: str | None,
    message: str,
    *,
    line: int | None = None,
    player: int | None = None,
    wager: str | None = None,
    expected: int | None = None,
    actual: int | None = None,
    cause: Cause | None = None,
) -> Finding:
    """A finding about one poker hand, with its file, time, table and cards. `player` is an index into its seating.

    `check` goes into the finding's id. A hand that was not checked has none.
    """
    return Finding(
        kind,
        record.file,
        line or record.line,
        message,
        record.hand,
        record.time,
        record.table,
        seat=None if player is None else record.seating.seats[player],
        player=None if player is None else record.seating.names[player],
        wager=wager,
        currency=record.currency.code,
        expected=expected,
        actual=actual,
        cards=_cards_shown(record),
        check=check,
        cause=cause,
    )


def _cards_shown(record: HandRecord) -> str | None:
    """The hands that were shown, and the board. Unshown cards are left out, since each player's copy has others."""
    dealt: defaultdict[int, list[int]] = defaultdict(list)
    shown: dict[int, list[int]] = {}
    boards: list[list[int]] = [[]]
    for kind, player, value in map(parts_of, record.events):
        if kind is Event.DEAL:
            dealt[player] += unpacked(value)
        elif kind is Event.DISCARD:
            dealt[player] = [card for card in dealt[player] if card not in unpacked(value)]
        elif kind is Event.SHOW:
            shown[player] = unpacked(value) or dealt[player]
        elif kind is Event.BOARD:
            boards[0] += unpacked(value)
        elif kind is Event.OTHER_BOARD:
            boards.append(unpacked(value))
    seats, names = record.seating.seats, record.seating.names
    groups = [(names[each] if seats[each] is None else f"Seat {seats[each]}", shown[each]) for each in sorted(shown)]
    groups += [("Other board" if run else "Board", cards) for run, cards in enumerate(boards)]
    words = (f"{who} {' '.join(names_of(cards))}" for who, cards in groups if set(cards) - {UNKNOWN_CARD})
    return "; ".join(words) or None


class Payout(NamedTuple):
    """Where a hand's money went, or should have gone. `to_players` has each one's winnings and uncalled bet."""

    to_players: list[int]
    rake: int
    jackpot_drop: int
    fees: int
    kept_for_cash_outs: int = 0


class Settlement(NamedTuple):
    """The money in one poker hand: what each player put in, the pot, and the payout as recorded and as due."""

    put_in: list[int]
    pot: int
    saw_second_round: bool
    recorded: Payout
    due: Payout
    is_at_cap: bool = False
    """Whether the rake due equals the rake cap."""


@dataclass(slots=True)
class HandCheckResult:
    """What the check of one poker hand found. `settlement` is None if the hand could not be settled."""

    findings: list[Finding] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    unchecked: str | None = None
    """Why not all of the hand could be checked."""
    settlement: Settlement | None = None
    unchecked_line: int | None = None
