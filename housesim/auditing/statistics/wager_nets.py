"""What many different sets of bets would win or lose in each of a game's situations."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from housesim.auditing.arrays import Numbers, Reals, distinct, rows_by_key
from housesim.auditing.batches import as_amount, in_batches, values_of
from housesim.auditing.logs.settled_rows import SettledRows
from housesim.auditing.logs.settler import RowSettler, example_rows, pair_codes
from housesim.auditing.logs.state import LogAuditState
from housesim.auditing.logs.versions import RuleVersions
from housesim.banked.settlement import Situation
from housesim.banked.wagers import Wager, net_of
from housesim.records.sheets.coded import take

ManyStakes = Mapping[str, Numbers]
"""By the name of each bet that was made, its amount in each of several plays."""


@dataclass(frozen=True)
class AlikePlays:
    """Some plays that differ only in the amounts of their bets. `codes` has the number of each."""

    codes: Numbers
    version: int
    decision: str
    bets: ManyStakes


class Plays:
    """The different plays among some rows. A play is a version of the rules, a decision and the amount of each bet."""

    def __init__(self, state: LogAuditState, versions: RuleVersions, cases: SettledRows) -> None:
        payments, is_met = state.payments, cases.counts > 0
        rows = cases.rows[np.array(example_rows(cases.of_row), np.intp)[np.flatnonzero(is_met)]]
        payment, version = state.rows.row_amounts[rows], versions.of_row[rows]
        form = pair_codes(payments.form[payment], version)
        play = pair_codes(form, payments.bet_codes()[payment])
        self.of_case: Numbers = np.zeros(len(is_met), play.dtype)
        self.of_case[is_met] = play
        self.of_row: Numbers = take(self.of_case, cases.of_row)
        examples = example_rows(play)
        self._payments = payments
        self._payment, self._version, self._form = payment[examples], version[examples], form[examples]
        forms = (payments.forms[code] for code in distinct(payments.form[payment])[0])
        self.placed = {name for each in forms for name, _ in each.bets}
        """The names of the bets that any of them has."""

    def __len__(self) -> int:
        return len(self._payment)

    def alike(self, codes: Numbers) -> Iterator[AlikePlays]:
        """Some plays, sorted into those that differ only in their amounts."""
        for _, places in rows_by_key(self._form[codes]):
            part = codes[places]
            payments = self._payment[part]
            form = self._payments.forms[self._payments.form[payments[0]]]
            bets = {name: self._payments.stakes(name)[payments] for name, is_made in form.bets if is_made}
            yield AlikePlays(part, int(self._version[part[0]]), form.decision, bets)

    def under(self, version: int) -> Numbers:
        """The codes of the plays under one version of the rules."""
        return np.flatnonzero(self._version == version)


class WagerNets:
    """Settles each wager by itself, once for each of its outcomes: the different ways in which its lines can hold.

    Without the cap and the envy prizes a seat's net is the sum of its wagers', and they have far fewer outcomes between
    them than there are situations.
    """

    def __init__(self, settler: RowSettler, situations: Sequence[Situation], wagers: Sequence[Wager]) -> None:
        self._settler, self._examples = settler, list[tuple[Wager, Situation]]()
        self.outcomes = np.zeros((len(wagers), len(situations)), np.intp)
        """`[wager, situation]`: the number of an outcome. No two wagers have the same number."""
        for number, wager in enumerate(wagers):
            places = [place for place, bet in enumerate(settler.rules.bets) if bet.spot in wager.spots]
            kinds = [tuple(situation.matches[place] for place in places) for situation in situations]
            examples = dict(zip(kinds, situations, strict=True))
            numbers = {kind: outcome for outcome, kind in enumerate(examples, len(self._examples))}
            self.outcomes[number] = [numbers[kind] for kind in kinds]
            self._examples += [(wager, each) for each in examples.values()]
        self.is_in = np.zeros((len(self._examples), len(situations)))
        """`[outcome, situation]`: 1 where the situation has the outcome."""
        self.is_in[self.outcomes, np.arange(len(situations))] = 1

    def of_wager(self, wager: Wager) -> list[int]:
        """The numbers of one wager's outcomes."""
        return [outcome for outcome, (each, _) in enumerate(self._examples) if each == wager]

    def nets(self, bets: ManyStakes, decision: str, plays: int) -> Reals:
        """`[play, outcome]`: what the player wins on the outcome's wager."""
        nets = np.zeros((plays, len(self._examples)), order="F")
        for outcome, (wager, situation) in enumerate(self._examples):
            if own := {spot.name: bets[spot.name] for spot in wager.spots if spot.name in bets}:
                # Whether a fold forfeits a side bet turns on there being an opening bet.
                opening = {name: 1 for name in bets if name == self._settler.rules.base_bet.name}
                net = partial(self._net, wager, situation, opening, own, decision)
                for part, units in in_batches(np.arange(plays), net):
                    nets[slice(None) if len(part) == plays else part, outcome] = values_of(units)
        return nets

    def _net(
        self, wager: Wager, situation: Situation, others: dict[str, int], own: ManyStakes, decision: str, part: Numbers
    ) -> int:
        stakes = others | {name: as_amount(units[part]) for name, units in own.items()}
        return net_of(wager.own_payouts(self._settler.settle_alone(situation, stakes, decision)))
