"""Voided hands. A void hands back a losing bet, so it is a way to cheat that leaves every payout right."""

from functools import cache

import numpy as np
import polars as pl

from housesim.auditing.arrays import Numbers
from housesim.auditing.findings import FindingKind, compared
from housesim.auditing.logs.settled_rows import situations_under
from housesim.auditing.logs.settler import PackedCards
from housesim.auditing.logs.state import LogAuditState, RowStatus
from housesim.auditing.logs.versions import RuleVersions
from housesim.banked.conditions import PLAYER
from housesim.banked.settlement import SINGLE_SEAT, CannotSettleError
from housesim.cards.packed import NO_CARDS, card_masks, packed_type
from housesim.core.words import counted
from housesim.records.table_logs.log import LogAction


def check_voids(state: LogAuditState, versions: RuleVersions) -> pl.DataFrame:
    """Report each losing seat that was voided in a deal that stood for the others, and return a frame of all voids.

    The frame has each void's location, what it `staked`, what it would have been `due`, and whether the deal `stood`.
    """
    is_void = state.flags(lambda payment: payment.is_void)
    rows = np.flatnonzero(is_void & (state.status != RowStatus.DUPLICATE))
    if not len(rows):
        return pl.DataFrame()
    columns = state.rows
    is_standing = (state.status != RowStatus.DUPLICATE) & ~is_void & ~state.flags(lambda payment: payment.is_correction)
    standing = np.flatnonzero(is_standing & np.isin(state.deal, state.deal[rows]))
    deals, deal = np.unique(state.deal[rows], return_inverse=True)
    of_standing = np.searchsorted(deals, state.deal[standing])
    others, cards = np.zeros(len(deals), np.uint64), state.cards_at(rows)
    np.bitwise_or.at(others, of_standing, card_masks(columns.player_cards[standing]))
    elsewhere, own = others[deal], card_masks(cards[PLAYER])
    for group in state.shared_groups:
        recorded = np.zeros(len(deals), packed_type(state.groups[group]))
        np.maximum.at(recorded, of_standing, state.cards(group)[standing])
        cards[group] = np.where(recorded[deal] == NO_CARDS, cards[group], recorded[deal])
        elsewhere |= card_masks(cards[group])
    # A seat with too few cards, or with a card that another has, is a true misdeal.
    is_whole = (np.bitwise_count(own) == state.groups[PLAYER]) & (own & elsewhere == 0)
    if drawing := state.definition.drawing:
        # Where the player decides, a voided hand may not have been played out.
        is_whole = (cards[PLAYER] != NO_CARDS) & (not drawing.actions)
    staked, due = _if_played(state, versions, rows, cards, is_whole & state.is_pending[rows])
    voids = state.log.describe(rows).with_columns(staked=staked, due=due, stood=np.isin(deal, of_standing))
    _report(state, rows, voids)
    return voids


def _if_played(
    state: LogAuditState, versions: RuleVersions, rows: Numbers, cards: PackedCards, is_known: Numbers
) -> tuple[pl.Series, pl.Series]:
    """The stakes of voided rows, and what they would have returned. An undecided seat gets the better choice."""

    @cache
    def due(version: int, situation: int, row_amounts: int) -> int | None:
        settler, payment = versions.settlers[version], state.payments[row_amounts]
        bets, nets = {name: units for name, units in payment.bets if units}, []
        try:
            for action in (None, LogAction.PLAY):
                placed, decision = settler.as_placed(bets, action)
                lines = settler.settle(by_version[version][situation], placed, decision, SINGLE_SEAT)
                nets.append(sum(line.paid for line in lines) - sum(placed.values()))
        except (CannotSettleError, ValueError):
            return None
        return payment.staked + max(nets)

    version_of = versions.of_row[rows]
    situations, by_version = situations_under(versions.settlers, version_of, cards)
    cases = list(zip(version_of.tolist(), situations.tolist(), state.rows.row_amounts[rows].tolist(), strict=True))
    return (
        pl.Series([state.payments[row_amounts].staked for *_, row_amounts in cases], dtype=pl.Int64),
        pl.Series([due(*case) if known else None for case, known in zip(cases, is_known, strict=True)], dtype=pl.Int64),
    )


def _report(state: LogAuditState, rows: Numbers, voids: pl.DataFrame) -> None:
    money = state.currency.format
    is_losing, is_winning = ((voids["due"] < voids["staked"]), (voids["due"] > voids["staked"]))
    is_wrong = (is_losing & voids["stood"]).fill_null(False)
    wrong = voids.filter(is_wrong)
    messages = [
        f"this seat was voided in a hand that stood for the others, and its cards lose {money(staked - due)}"
        for staked, due in wrong.select("staked", "due").rows()
    ]
    amounts = {"currency": state.currency.code, "expected": wrong["due"], "actual": wrong["staked"]}
    state.report(
        FindingKind.ILLEGAL_ACTION, "void", rows[is_wrong.to_numpy()], pl.Series(messages, dtype=pl.String), **amounts
    )
    fates = f"{is_losing.sum():,} would have lost, and {is_winning.sum():,} would have won"
    if unknown := voids["due"].null_count():
        drawing = state.definition.drawing
        why = (
            "since a voided hand may not have been played out"
            if drawing and drawing.actions
            else "for lack of a whole hand"
        )
        fates += f"; {unknown:,} could not be judged, {why}"
    message = f"{counted(len(rows), 'void')} in the log, checked against the cards of the deal: {fates}."
    state.coverage.append(compared("voids", message, is_in_verdict=True))
