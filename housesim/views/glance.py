"""What the workbench shows while work goes on: a table at a glance, and a simulation's estimates so far."""

from collections.abc import Sequence
from dataclasses import replace

from housesim.banked.exact import TableMath
from housesim.banked.game import HouseGame
from housesim.compliance.review import Review
from housesim.core.progress import Estimate, Progress
from housesim.document.charts import Axis, LineChart, Series
from housesim.document.model import Block, CommandResult, Document, Facts, Figure, Section, Verdict
from housesim.document.tables import Kind, Tone, sampled
from housesim.game_interface import Game
from housesim.views.compliance import checks_in_brief, review_verdict
from housesim.views.games import charged_table_in_words
from housesim.views.house.charts import convergence_chart
from housesim.views.house.edge import table_warnings
from housesim.views.house.par.wagers import edge_figures, shown_wagers, summary_table

_NO_JURISDICTION = Verdict(Tone.UNSURE, "Compliance is not checked.", ["No rule pack is named for this table."])
_NO_SEATS = "This config has rules and no seats. Add a seat to see its figures."
_ON_THE_PAR_SHEET = ("return_to_player", "volatility_index", "top_award_one_in", "max_liability")
_UNITS = "House edge and standard deviation are per unit of the wager's first bet. A hit is a net win."
_MAX_CHARTS = 4
_FOLDS_SHOWN = 1000


def glance_view(game: Game, review: Review | None) -> CommandResult:
    """A table's edges and deviations, or what it charges, under its compliance verdict."""
    blocks: list[Block] = []
    figures, warnings = [], []
    if not isinstance(game, HouseGame):
        blocks.append(Facts("", charged_table_in_words(game)))
    elif game.table.seats:
        math = TableMath(game.table)
        wagers = shown_wagers(math, math.cap, with_unplaced=True)
        figures, warnings = edge_figures(wagers), table_warnings(math)
        blocks.append(replace(summary_table(wagers).shortened().without(*_ON_THE_PAR_SHEET), note=_UNITS))
    else:
        blocks.append(_NO_SEATS)
    verdict = review_verdict(review) if review else _NO_JURISDICTION
    blocks += checks_in_brief(review) if review else ()
    document = Document("Table", game.settings.name, "", [Section("", blocks)], verdict, figures)
    return CommandResult({}, document, warnings=warnings)


def estimates_view(history: Sequence[Progress]) -> Document:
    """The latest estimates of a simulation, and how each has moved. Every step of `history` has estimates."""
    steps = [each for each in history if each.done * _FOLDS_SHOWN >= history[-1].done]
    latest = steps[-1].estimates
    charts = [_chart(steps, place) for place in range(min(len(latest), _MAX_CHARTS))] if steps[1:] else []
    return Document("Simulation", "", "", [Section("", charts)], None, list(map(_figure, latest)))


def _figure(estimate: Estimate) -> Figure:
    kind = Kind.RATE if estimate.is_rate else Kind.NUMBER
    note = "so far" if estimate.exact is None else f"so far; the exact edge is {kind.show(estimate.exact)}"
    return Figure(estimate.name, kind.show(sampled(estimate.value, estimate.standard_error)), note)


def _chart(steps: Sequence[Progress], place: int) -> Block:
    estimates, counts = [each.estimates[place] for each in steps], [each.done for each in steps]
    name, values = estimates[0].name, [each.value for each in estimates]
    if estimates[0].exact is None:
        axis = Axis(f"{steps[0].unit} played".capitalize(), logarithmic=True)
        return LineChart(name, "The estimate so far.", axis, Axis(name), counts, [Series("Simulated", values)])
    exact, errors = [each.exact or 0 for each in estimates], [each.standard_error or 0 for each in estimates]
    return convergence_chart(name, "The simulated edge so far.", counts, exact, errors, values)
