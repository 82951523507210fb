"""The result of `replay` for poker: one hand of a run, played again through the state machine, street by street."""

from collections.abc import Iterator, Sequence
from typing import Any

from housesim.core.words import listed
from housesim.document.model import Block, CommandResult, Document, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.poker.hand_log import Step, steps_of
from housesim.games.poker.kernel.state import Move
from housesim.games.poker.kernel_inputs import rake_of, rules_of
from housesim.games.poker.kernel_runner import RecordedHand
from housesim.games.poker.scripted_hand import ScriptedHand, cards_of, names_of, players_in
from housesim.games.poker.settings import Settings
from housesim.games.poker.simulator import ReplayedHand
from housesim.views.heading import identity_data
from housesim.views.poker.hand_names import hand_in_words

_SEAT = Column("seat", "Seat", Kind.COUNT)
_STEP_COLUMNS = (
    _SEAT,
    Column("action", "Action"),
    Column("pot", "Pot", Kind.MONEY),
    Column("stack", "Stack", Kind.MONEY),
)
_SHOWDOWN_COLUMNS = (_SEAT, Column("cards", "Cards"), Column("hand", "Hand"))
_POT_COLUMNS = (
    Column("pot", "Pot"),
    Column("amount", "Amount", Kind.MONEY),
    Column("deducted", "Rake and drop", Kind.MONEY),
    Column("eligible", "Contested by"),
    Column("awards", "Goes to"),
)
_PLAYER_COLUMNS = (
    _SEAT,
    Column("style", "Style"),
    Column("starting_stack", "Start", Kind.MONEY),
    Column("winnings", "Won", Kind.MONEY),
    Column("finishing_stack", "Finish", Kind.MONEY),
    Column("net", "Net", Kind.MONEY),
)


def cash_hand_view(replayed: ReplayedHand) -> CommandResult:
    """Shows one hand of a cash table's run."""
    settings, hand = replayed
    styles = [settings.each_seat[seat].style for seat in hand.seats]
    return hand_view(settings, hand, styles, f"Hand {hand.number:,} of seed {settings.simulation.seed}")


def hand_view(settings: Settings, hand: RecordedHand, styles: Sequence[str], which: str) -> CommandResult:
    """Shows one poker hand, street by street. `styles` names each player's style, and `which` names the hand."""
    variant = settings.variant[hand.variant]
    button = "" if variant.is_stud else f" · button at seat {hand.seats[-1] + 1}"
    subtitle = f"{which} · {variant.title}, {settings.betting_of(variant)}{button}"
    document = Document("Replay", settings.name, subtitle, _Replay(settings, hand, styles).sections())
    money, records = settings.currency.decimal, document.records()
    data: dict[str, Any] = {**identity_data(settings), "hand": str(hand.number), "seed": settings.simulation.seed}
    data |= {"variant": variant.name} | {name: money(getattr(hand, name)) for name in ("pot", "rake", "jackpot_drop")}
    data |= {name: records.get(name, []) for name in ("steps", "showdown", "pots", "seats")}
    return CommandResult(data, document)


class _Replay:
    """Plays a recorded hand again, and describes each step as a row of a table."""

    def __init__(self, settings: Settings, record: RecordedHand, styles: Sequence[str]) -> None:
        self._styles = styles
        self._settings, self._record, self._money = settings, record, settings.currency.format
        self._variant = settings.variant[record.variant]
        rules = rules_of(settings, self._variant)
        self._hand = ScriptedHand(
            rules,
            settings.currency,
            record.starting_stacks,
            record.antes,
            record.blinds,
            last_blind=record.last_blind,
            antes_are_dead=record.antes_are_dead,
        )
        self._state = self._hand.state

    def sections(self) -> list[Section]:
        streets: dict[str, list[Sequence[Cell]]] = {self._variant.streets[0].name: [*self._forced_bets()]}
        for step in steps_of(self._record, self._variant):
            if step.move is not Move.SHOW:
                streets.setdefault(self._variant.streets[self._state.street].name, []).append(self._take(step))
        self._hand.settle(rake_of(self._settings))
        played = [
            Table("steps", name.capitalize(), _STEP_COLUMNS, rows, scopes=[{"street": name}])
            for name, rows in streets.items()
        ]
        return [Section("", [*played, *self._showdown(), *self._pots(), self._players()])]

    def _seat(self, player: int) -> int:
        return self._record.seats[player] + 1

    def _forced_bets(self) -> Iterator[Sequence[Cell]]:
        decimal, stacks, pot = self._settings.currency.decimal, list(self._record.starting_stacks), 0
        for words, amounts in (("an ante", self._record.antes), ("a blind", self._record.blinds)):
            for player in sorted(range(len(stacks)), key=amounts.__getitem__):
                if chips := min(amounts[player], stacks[player]):
                    stacks[player], pot = stacks[player] - chips, pot + chips
                    yield (
                        self._seat(player),
                        f"posts {words} of {self._money(chips)}",
                        decimal(pot),
                        decimal(stacks[player]),
                    )

    def _take(self, step: Step) -> Sequence[Cell]:
        hand, state, player, decimal = self._hand, self._state, step.player, self._settings.currency.decimal
        names = names_of(step.cards)
        if step.move is Move.DEAL_BOARD:
            hand.deal_board(step.cards)
            return None, f"the board is {' '.join(names_of(state.board[: state.board_count]))}", None, None
        if step.move is Move.DEAL:
            street = self._variant.streets[state.street]
            hand.deal(player, step.cards)
            return (
                self._seat(player),
                f"{'draws' if street.is_draw else 'is dealt'} {' '.join(names)}{f' ({names[-1]} up)' * street.up}",
                None,
                None,
            )
        if step.move is Move.DISCARD:
            hand.discard(player, step.cards)
            return self._seat(player), f"discards {' '.join(names)}" if names else "stands pat", None, None
        stack, price, bets_made = hand.stacks[player], state.price, state.bets_made
        hand.act(player, step.move, step.total)
        chips, total = self._money(stack - hand.stacks[player]), self._money(step.total)
        opening = f"completes to {total}" if self._variant.is_stud and state.street == 0 else f"bets {total}"
        words = {
            Move.FOLD: "folds",
            Move.CALL: f"calls {chips}" if stack > hand.stacks[player] else "checks",
            Move.BRING_IN: f"brings in for {chips}",
            Move.RAISE: f"raises to {total}" if bets_made or (price and not self._variant.is_stud) else opening,
        }[step.move]
        return (
            self._seat(player),
            words + ", all in" * (hand.stacks[player] == 0),
            decimal(state.pot),
            decimal(hand.stacks[player]),
        )

    def _showdown(self) -> Iterator[Table]:
        state, rows = self._state, []
        for player in players_in(state.live) if state.live.bit_count() > 1 else ():
            words = hand_in_words(state.strength[player], state.low_strength[player], self._variant)
            rows.append((self._seat(player), " ".join(names_of(cards_of(state, player))), words))
        if rows:
            yield Table("showdown", "Showdown", _SHOWDOWN_COLUMNS, rows)

    def _pots(self) -> Iterator[Block]:
        state, record, decimal = self._state, self._record, self._settings.currency.decimal
        for player in range(state.players):
            if state.uncalled[player]:
                yield f"An uncalled {self._money(state.uncalled[player])} goes back to seat {self._seat(player)}."
        rows = []
        for pot in reversed(range(state.pot_count)):
            eligible = [self._seat(player) for player in players_in(state.pot_eligible[pot])]
            amounts = decimal(state.pot_amounts[pot]), decimal(state.pot_deductions[pot])
            rows.append(
                (
                    f"Side pot {pot}" if pot else "Main pot",
                    *amounts,
                    f"seat{'s' * (len(eligible) > 1)} {listed(eligible)}",
                    self._awards(pot),
                )
            )
        drop = f", and the jackpot drop {self._money(record.jackpot_drop)}" if record.jackpot_drop else ""
        note = "" if self._settings.tournament else f"The rake is {self._money(record.rake)}{drop}."
        yield Table("pots", "Pots", _POT_COLUMNS, rows, note=note)
        if any(record.fees):
            yield f"Before the hand, each player paid a fee of {self._money(record.fees[0])}."
        if paid := [
            f"{self._money(won)} to seat {self._seat(player)}" for player, won in enumerate(record.jackpot_won) if won
        ]:
            yield f"A bad beat: after the hand, the jackpot pays {listed(paid)}."

    def _awards(self, pot: int) -> str:
        state, awards = self._state, []
        highs, lows = players_in(state.high_winners[pot]), players_in(state.low_winners[pot])
        for player in sorted({*highs, *lows}):
            halves = [half for half, winners in (("high", highs), ("low", lows)) if player in winners]
            awards.append(
                f"seat {self._seat(player)}, {self._money(state.awards[pot][player])}"
                + (f" ({listed(halves)})" if lows else "")
            )
        return "; ".join(awards)

    def _players(self) -> Table:
        record = self._record
        rows: list[tuple[Cell, ...]] = []
        for player, (start, finish) in enumerate(zip(record.starting_stacks, self._hand.stacks, strict=True)):
            amounts = map(self._settings.currency.decimal, (start, record.winnings[player], finish, record.net(player)))
            rows.append((self._seat(player), self._styles[player], *amounts))
        note = "The net includes the fee and any jackpot payout." if any(record.fees) or any(record.jackpot_won) else ""
        return Table("seats", "Stacks", _PLAYER_COLUMNS, rows, note=note)
