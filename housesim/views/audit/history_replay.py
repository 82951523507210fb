"""One recorded hand as tables: its streets, its showdown, its pots and what each player got."""

from collections.abc import Iterator, Sequence
from typing import Any

from housesim.auditing.findings import SCHEMA, Finding
from housesim.auditing.histories.hand_rules import HandRules
from housesim.auditing.histories.moves import DEALERS_EVENTS, move_in_words, site_rule_allowing
from housesim.auditing.histories.payouts import pot_name
from housesim.auditing.histories.replay import ReplayedHistory
from housesim.auditing.histories.results import HandCheckResult
from housesim.cards.compiled_rankings import low_strength_of, strength_of
from housesim.core.hand_events import Event, parts_of
from housesim.core.words import counted, listed
from housesim.document.model import Block, CommandResult, Document, Section, Verdict
from housesim.document.tables import Cell, Column, Kind, Table, Tone
from housesim.games.poker.kernel.state import BOARD_SIZE, UNKNOWN_CARD
from housesim.games.poker.replayer import PotWinners, Replayer
from housesim.games.poker.scripted_hand import cards_in, cards_of, names_of, players_in
from housesim.games.poker.variants import RECORDED_VARIANTS
from housesim.records.histories.hand import HandRecord, UnsupportedHandError
from housesim.records.histories.values import LARGEST_UNITS
from housesim.views.poker.hand_names import hand_in_words

_PLAYER = Column("player", "Player")
_MONEY = {"pot": "Pot", "stack": "Stack"}
_STEP_COLUMNS = (_PLAYER, Column("action", "Action"), *(Column(*each, Kind.MONEY) for each in _MONEY.items()))
_SHOWDOWN_COLUMNS = (_PLAYER, Column("cards", "Cards"), Column("hand", "Hand"))
_POT_COLUMNS = (
    Column("pot", "Pot"),
    Column("amount", "Amount", Kind.MONEY),
    Column("eligible", "Contested by"),
    Column("winners", "Due to"),
)
_RESULTS = {"put_in": "Put in", "recorded": "Got, as recorded", "due": "Due", "difference": "Difference"}
_SEAT_COLUMNS = (Column("seat", "Seat", Kind.COUNT), _PLAYER, *(Column(*each, Kind.MONEY) for each in _RESULTS.items()))


def history_replay_view(replayed: ReplayedHistory) -> CommandResult:
    """Shows one recorded poker hand step by step, with what was paid beside what is due."""
    file, record, rules, result, findings = replayed
    variant = RECORDED_VARIANTS.get(record.game.variant)
    game = f"{variant.title if variant else record.game.variant}, {record.game.betting}"
    time = str(record.time.date() if record.has_only_date else record.time) if record.time else None
    subtitle = " · ".join(filter(None, (game, record.table, time, f"{file.label}:{record.line}")))
    blocks = HandPage(record, rules, result).blocks()
    title = f"Hand {record.hand}" if record.hand else file.label
    document = Document("Replay", title, subtitle, [Section("", blocks)], _verdict(findings, result))
    tables = document.records()
    data: dict[str, Any] = {
        "game": "poker",
        "status": "fail" if findings else "incomplete" if result.unchecked else "pass",
        "file": file.label,
        "line": record.line,
        "hand": record.hand,
        "time": record.time and record.time.isoformat(),
        "table": record.table,
        "currency": record.currency.code,
        "variant": record.game.variant,
        **_money(record, result),
        **{name: tables.get(name, []) for name in ("steps", "showdown", "pots", "seats")},
        "findings": [_data(finding, record) for finding in findings],
        "unchecked": result.unchecked,
        "notes": [str(note) for note in result.notes],
    }
    return CommandResult(data, document, ok=not findings and not result.unchecked)


class HandPage:
    """Replays one recorded poker hand under its rules, to describe it in a report."""

    def __init__(self, record: HandRecord, rules: HandRules, result: HandCheckResult) -> None:
        self._record, self._rules, self._result = record, rules, result
        self._names, self._decimal, self._money = record.seating.names, record.currency.decimal, record.currency.format
        self._replayer = Replayer()
        self._state = self._replayer.state

    def blocks(self) -> list[Block]:
        """The tables and sentences for the hand's streets, showdown, pots and payments.

        A canceled hand gets one sentence, and a hand that cannot be replayed gets nothing.
        """
        record, replayer = self._record, self._replayer
        if record.is_canceled:
            return ["The hand was canceled."]
        try:
            replayer.begin(record, self._rules.by_game[record.game])
        except UnsupportedHandError:
            return []
        blocks: list[Block] = [*self._streets()]
        closing = None if replayer.is_stopped else replayer.close(self._rules.rake)
        if closing:
            replayer.share(0, False, 1)
            blocks += self._showdowns()
            for name, uncalled in zip(self._names, closing.uncalled, strict=True):
                blocks += [f"An uncalled {self._money(uncalled)} goes back to {name}."] if uncalled else []
            blocks.append(self._pots(bool(closing.is_decided)))
        return [*blocks, *self._payments()]

    def _streets(self) -> Iterator[Table]:
        streets = RECORDED_VARIANTS[self._record.game.variant].streets
        rows: dict[str, list[Sequence[Cell]]] = {streets[0].name: [*self._forced_bets()]}
        for position in range(len(self._record.events)):
            rows.setdefault(streets[self._state.street].name, []).extend(self._take(position))
            if self._replayer.is_stopped:
                break
        for name, steps in rows.items():
            if steps:
                yield Table("steps", name.capitalize(), _STEP_COLUMNS, steps, scopes=[{"street": name}])

    def _stack(self, player: int, chips: int) -> Cell:
        return None if self._record.seating.stacks[player] == LARGEST_UNITS else self._decimal(chips)

    def _forced_bets(self) -> Iterator[Sequence[Cell]]:
        seating = self._record.seating
        stacks = list(seating.stacks)
        if pot := seating.promotion:
            yield None, f"the house adds {self._money(pot)}", self._decimal(pot), None
        kinds = ("a dead blind", seating.dead_posts), ("an ante", seating.antes), ("a blind", seating.blinds)
        for words, amounts in kinds:
            for player in sorted(range(len(stacks)), key=amounts.__getitem__):
                if chips := min(amounts[player], stacks[player]):
                    stacks[player], pot = stacks[player] - chips, pot + chips
                    action = f"posts {words} of {self._money(chips)}"
                    yield self._names[player], action, self._decimal(pot), self._stack(player, stacks[player])

    def _take(self, position: int) -> Iterator[Sequence[Cell]]:
        state, event = self._state, self._record.events[position]
        kind, player, value = parts_of(event)
        stack, bet, price = int(state.stack[player]), int(state.bet[player]), int(state.price)
        is_illegal = False
        for _, fault in self._replayer.play(position, position + 1):
            is_illegal = not self._rules.allowed(site_rule_allowing(self._record, self._replayer, position, fault))
        mark = " (against the rules)" * is_illegal
        words, chips = move_in_words(self._record, event), stack - int(state.stack[player])
        name = None if kind in DEALERS_EVENTS else self._names[player]
        if kind > Event.BRING_IN or self._replayer.is_stopped:
            is_silent = kind in (Event.DEAL_UNSEEN, Event.HOLDS) or (kind is Event.DEAL and not value)
            is_repeat = kind in (Event.SHOW, Event.MUCK) and self._record.events.index(event) < position
            yield from [(name, words + mark, None, None)] if mark or not (is_silent or is_repeat) else []
            return
        if kind is Event.BRING_IN:
            words = f"brings in for {self._money(chips)}"
        elif kind is not Event.FOLD and (bet + chips <= price or not chips):
            words = f"calls {self._money(chips)}" if chips else "checks"
        elif kind is not Event.FOLD:
            words = f"{'raises to' if price else 'bets'} {self._money(bet + chips)}"
        words += ", all in" * (chips == stack > 0) + mark
        yield name, words, self._decimal(state.pot), self._stack(player, stack - chips)

    def _showdowns(self) -> Iterator[Table]:
        state, replay, variant = self._state, self._replayer.replay, RECORDED_VARIANTS[self._record.game.variant]
        for number in range(replay.other_boards + 1 if len(players_in(state.live)) > 1 else 0):
            board, rows = int(replay.board_sets[number]), []
            for player in players_in(state.live):
                cards, held, words = cards_of(state, player), int(state.held[player]), "not known"
                if UNKNOWN_CARD not in cards and board.bit_count() == state.board_count:
                    strengths = strength_of(held, board, state.rules), low_strength_of(held, board, state.rules)
                    words = hand_in_words(*strengths, variant)
                rows.append(
                    (self._names[player], " ".join(names_of(cards)), words + "; mucked" * bool(state.mucked[player]))
                )
            title = (
                f"Showdown on {' '.join(names_of(cards_in(board)))}" if state.board_count == BOARD_SIZE else "Showdown"
            )
            yield Table("showdown", title, _SHOWDOWN_COLUMNS, rows, scopes=[{"board": number + 1}])

    def _pots(self, is_decided: bool) -> Table:
        amounts, shares, rows = self._replayer.pot_amounts(), self._replayer.shares(), []
        for pot, amount in enumerate(amounts):
            eligible = listed(self._names[player] for player in players_in(self._state.pot_eligible[pot]))
            winners = "; then ".join(self._winners(share) for share in shares if share.pot == pot)
            name = pot_name(pot, len(amounts)).removeprefix("the ").capitalize()
            rows.append((name, self._decimal(amount), eligible, winners if is_decided else "not known"))
        return Table("pots", "Pots, before the rake", _POT_COLUMNS, rows)

    def _winners(self, share: PotWinners) -> str:
        highs, lows = ([self._names[player] for player in winners] for winners in (share.highs, share.lows))
        return f"{listed(highs)} (high), {listed(lows)} (low)" if lows else listed(highs)

    def _payments(self) -> Iterator[Block]:
        if (settlement := self._result.settlement) is None:
            return
        put_in, _, _, recorded, due, _ = settlement
        lines: list[tuple[int | None, str, int | None, int, int]] = [
            *zip(self._record.seating.seats, self._names, put_in, recorded.to_players, due.to_players, strict=True),
        ]
        is_raked = recorded.rake or not self._record.is_tournament
        lines += [(None, "Rake", None, recorded.rake, due.rake)] if is_raked else []
        for label, name in (("Jackpot drop", "jackpot_drop"), ("Seat fees", "fees"), ("Kept", "kept_for_cash_outs")):
            amounts = getattr(recorded, name), getattr(due, name)
            lines += [(None, label, None, *amounts)] if any(amounts) else []
        rows = [
            (seat, name, None if bet is None else self._decimal(bet), *map(self._decimal, (got, owed, got - owed)))
            for seat, name, bet, got, owed in lines
        ]
        note = "What a player got includes an uncalled bet."
        if cash_outs := self._record.results.cash_outs - self._record.results.cash_out_fees:
            note += f" The house paid {self._money(cash_outs)} in cash-outs, and keeps what those players won."
        if self._rules.schedule is None and is_raked:
            note += " The rake is taken as recorded."
        yield Table("seats", "Payments", _SEAT_COLUMNS, rows, note=note)


def _verdict(findings: list[Finding], result: HandCheckResult) -> Verdict:
    details = [f"{finding.kind.label}, line {finding.line}: {finding.message}." for finding in findings]
    details += [f"Not checked in full: {result.unchecked}."] if result.unchecked else []
    details += [f"Note: {note}." for note in result.notes]
    if findings:
        return Verdict(Tone.BAD, f"This hand has {counted(len(findings), 'finding')}.", details)
    if result.unchecked:
        return Verdict(Tone.UNSURE, "Nothing is wrong as far as this hand could be checked.", details)
    return Verdict(Tone.GOOD, "This hand was played and paid correctly.", details)


def _money(record: HandRecord, result: HandCheckResult) -> dict[str, Any]:
    settled, keys = result.settlement, ("pot", "rake", "rake_due", "jackpot_drop", "jackpot_drop_due")
    if settled is None:
        return dict.fromkeys(keys)
    amounts = (
        settled.pot,
        settled.recorded.rake,
        settled.due.rake,
        settled.recorded.jackpot_drop,
        settled.due.jackpot_drop,
    )
    return dict(zip(keys, map(record.currency.decimal, amounts), strict=True))


def _data(finding: Finding, record: HandRecord) -> dict[str, Any]:
    fields = {name: getattr(finding, name) for name in SCHEMA}
    amounts = {"expected": finding.expected, "actual": finding.actual}
    decimals = {key: None if units is None else record.currency.decimal(units) for key, units in amounts.items()}
    return fields | decimals | {"kind": finding.kind.value, "time": finding.time and finding.time.isoformat()}
