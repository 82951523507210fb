"""The result of `replay` for Thousand Points: one deal, trick by trick."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from housesim.core.words import listed
from housesim.document.model import Block, CommandResult, Document, Facts, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.thousand_points.constants import PLAYERS, labeled_result
from housesim.games.thousand_points.recorded_deal import Auction, Contract, Deal, HubeiFinish
from housesim.games.thousand_points.settings import Settings
from housesim.games.thousand_points.settlement import settle
from housesim.games.thousand_points.simulator import ReplayedDeal
from housesim.views.heading import identity_data
from housesim.views.thousand_points.rules import form_in_words, labeled_play

_SEAT = Column("seat", "Seat", Kind.COUNT)
_TRICK = Column("trick", "Trick", Kind.COUNT)
_TAKEN = (Column("winner", "Taken by seat", Kind.COUNT), Column("points", "Points", Kind.COUNT))
_HAND_COLUMNS = (_SEAT, Column("style", "Style"), Column("cards", "Cards"))
_SCORE_COLUMNS = (
    _SEAT,
    Column("taken", "Points in tricks", Kind.COUNT),
    Column("score", "Score", Kind.COUNT),
    Column("total", "Match total", Kind.COUNT),
)
_MONEY_COLUMNS = (_SEAT, *(Column(label.lower(), label, Kind.MONEY) for label in ("Pays", "Receives", "Fee", "Net")))
_SIDES = ("Seats 1 and 3", "Seats 2 and 4")


def deal_view(replayed: ReplayedDeal) -> CommandResult:
    """Shows one deal of Thousand Points, trick by trick."""
    settings, deal = replayed
    form, seats = deal.form, range(1, PLAYERS + 1)
    hands = list(zip(seats, map(str, settings.styles), map(" ".join, deal.hands), strict=True))
    scores = Table("scores", "", _SCORE_COLUMNS, list(zip(seats, deal.taken, deal.scores, deal.totals, strict=True)))
    sections = [
        Section("The deal", [Table("hands", "", _HAND_COLUMNS, hands)]),
        *(_hubei_sections(deal, form) if isinstance(form, HubeiFinish) else _auction_sections(deal, form)),
        Section("Scores", [scores]),
        *([Section("The match is settled", [_settlement_table(settings, deal)])] if deal.ends_match else []),
    ]
    which = f"deal {deal.number:,} of match {deal.match:,} of seed {settings.simulation.seed}"
    document = Document("Replay", settings.name, f"{form_in_words(settings)} · {which}", sections)
    data = {"hand": f"{deal.match}:{deal.number}", "event": deal.match, "ends_match": deal.ends_match}
    return CommandResult({**data, **identity_data(settings), **_outcome_data(form), **document.records()}, document)


def _outcome_data(form: Auction | HubeiFinish) -> dict[str, Any]:
    if isinstance(form, HubeiFinish):
        return {"result": labeled_result(form.result).name, "order_out": list(form.order)}
    contract = form.contract and {key: value for key, value in asdict(form.contract).items() if key != "result"}
    result = labeled_result(form.contract.result).name if form.contract else "thrown_in"
    return {"result": result, "kitty": list(form.kitty), "contract": contract}


def _auction_sections(deal: Deal, auction: Auction) -> Iterator[Section]:
    calls = [(seat, str(bid or "pass")) for seat, bid in auction.calls]
    bidding = Table("bidding", "", (_SEAT, Column("call", "Call")), calls)
    if (contract := auction.contract) is None:
        yield Section("Bidding", [bidding, "All four passed, so the cards are dealt again."])
        return
    yield Section("Bidding", [bidding, Facts("", _contract_in_words(auction, contract))])
    seats = [Column(f"seat_{seat}", f"Seat {seat}") for seat in range(1, PLAYERS + 1)]
    rows: list[tuple[Cell, ...]] = []
    blocks: list[Block] = []
    for number, trick in enumerate(deal.tricks, 1):
        cards = {move.seat: move.cards[0] for move in trick.moves}
        rows.append((number, trick.moves[0].seat, *(cards[seat] for seat in sorted(cards)), trick.winner, trick.points))
        if contract.partner and contract.called in cards.values():
            blocks.append(f"Seat {contract.partner} was a hidden friend until trick {number}.")
    outcome = f"{labeled_result(contract.result).label}: {contract.points} points, against a bid of {contract.bid}."
    columns = (_TRICK, Column("leader", "Led by seat", Kind.COUNT), *seats, *_TAKEN)
    yield Section("Tricks", [Table("tricks", "", columns, rows), *blocks, outcome])


def _contract_in_words(auction: Auction, contract: Contract) -> dict[str, str]:
    redoubled = ", and redoubled" if contract.multiplier > 2 else ""
    facts = {
        "Declarer": f"Seat {contract.declarer}, at {contract.bid}, with {contract.trumps} as trumps",
        "Calls for": contract.called,
        "Partner": f"Seat {contract.partner}" if contract.partner else "None: the declarer plays alone",
        "Kitty": " ".join(auction.kitty),
        "Puts down": " ".join(contract.put_down),
        "Doubled": f"By seat {contract.doubler}{redoubled}" if contract.doubler else None,
    }
    return {label: words for label, words in facts.items() if words}


def _hubei_sections(deal: Deal, finish: HubeiFinish) -> Iterator[Section]:
    left = list(map(len, deal.hands))
    rows: list[tuple[Cell, ...]] = []
    for number, trick in enumerate(deal.tricks, 1):
        for place, move in enumerate(trick.moves, 1):
            left[move.seat - 1] -= len(move.cards)
            taken = (trick.winner, trick.points) if place == len(trick.moves) else (None, None)
            rows.append((number, move.seat, labeled_play(move.kind), " ".join(move.cards), left[move.seat - 1], *taken))
    columns = (Column("play", "Play"), Column("cards", "Cards"), Column("cards_left", "Left", Kind.COUNT))
    yield Section("Tricks", [Table("tricks", "", (_TRICK, _SEAT, *columns, *_TAKEN), rows)])
    facts = {"Went out": f"Seats {listed(finish.order)}, in that order", "Result": labeled_result(finish.result).label}
    facts |= {f"Left with seat {seat}": " ".join(cards) for seat, cards in enumerate(finish.left_in_hand, 1) if cards}
    for side, label in enumerate(_SIDES):
        sweep = finish.sweeps[side]
        facts[label] = (
            f"{finish.points[side]} points, {finish.points_left[side]} of them from cards left in hand"
            + ("" if sweep is None else f"; a {labeled_result(sweep).name.replace('_', ' ')}")
            + f"; a score of {deal.scores[side]}"
        )
    yield Section("Going out", [Facts("", facts)])


def _settlement_table(settings: Settings, deal: Deal) -> Table:
    settled, fee = settle(settings, deal.totals), settings.seat_fee
    amounts = zip(settled.paid[0].tolist(), settled.received[0].tolist(), strict=True)
    rows: list[tuple[Cell, ...]] = [
        (seat, *map(settings.currency.decimal, (paid, received, fee, received - paid - fee)))
        for seat, (paid, received) in enumerate(amounts, 1)
    ]
    return Table("settlement", "", _MONEY_COLUMNS, rows)
