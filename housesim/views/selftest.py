"""The result of `selftest`, as JSON keys and as a page."""

from collections.abc import Sequence

from housesim.core.version import __version__
from housesim.core.words import Labeled, listed
from housesim.document.model import CommandResult, Document, Section, Verdict
from housesim.document.tables import Column, Kind, Status, Table, Tone
from housesim.selftesting.figures import KnownFigure
from housesim.selftesting.shuffles import DEALS, POSITIONS, SIGNIFICANCE_LEVEL, ShuffleTestResults

_STATUS = {True: Status("pass", "Pass", Tone.GOOD), False: Status("fail", "Fail", Tone.BAD)}
_CAUGHT = {True: Status("caught", "Caught", Tone.GOOD), False: Status("missed", "Missed", Tone.BAD)}
_FIGURE_COLUMNS = tuple(Column(label.lower(), label) for label in ("Figure", "Known", "Computed", "Status", "Source"))
_TEST_COLUMNS = (Column("test", "Test"), Column("chance", "p-value", Kind.CHANCE), Column("status", "Status"))


def selftest_view(figures: Sequence[KnownFigure], shuffles: ShuffleTestResults, seed: int) -> CommandResult:
    """The result of `selftest`: the known figures, the shuffle tests, and the biased control."""
    threshold = shuffles.threshold
    rows = [(each.name, each.known, each.computed, _STATUS[each.agrees], each.source) for each in figures]
    tests = [
        (game, _term(test), p_value, _STATUS[p_value >= threshold])
        for game, p_values in shuffles.p_values.items()
        for test, p_value in p_values.items()
    ]
    control = [(_term(test), p_value, _CAUGHT[p_value < threshold]) for test, p_value in shuffles.control.items()]
    method = (
        f"The first {POSITIONS} cards of {DEALS:,} deals. Each p-value is the chance of so extreme a result from "
        f"a fair shuffle. One under {threshold:.3%} fails, so that all pass together at {1 - SIGNIFICANCE_LEVEL:.0%}."
    )
    careless = "Now and then this dealer does not shuffle. Every test must catch that."
    sections = [
        Section("Known figures", [Table("figures", "", _FIGURE_COLUMNS, rows)]),
        Section("The shuffles", [Table("shuffles", "", (Column("game", "Game"), *_TEST_COLUMNS), tests, note=method)]),
        Section("A biased shuffle", [Table("control", "", _TEST_COLUMNS, control, note=careless)]),
    ]
    verdict = _verdict(figures, shuffles)
    document = Document("Self-test", f"housesim {__version__}", f"Self-test · seed {seed}", sections, verdict)
    ok = verdict.tone is Tone.GOOD
    return CommandResult({"status": _STATUS[ok].name, "seed": seed, "deals": DEALS, **document.records()}, document, ok)


def _term(test: str) -> Labeled:
    return Labeled(test, test.replace("chi_", "chi-").replace("_", " ").capitalize())


def _verdict(figures: Sequence[KnownFigure], shuffles: ShuffleTestResults) -> Verdict:
    threshold, faults = shuffles.threshold, []
    if wrong := [each.name for each in figures if not each.agrees]:
        faults.append(f"These figures differ: {'; '.join(wrong)}.")
    # Written so that a p-value that is not a number fails.
    if failed := [
        game for game, p_values in shuffles.p_values.items() if not all(each >= threshold for each in p_values.values())
    ]:
        seeds = 1 / SIGNIFICANCE_LEVEL
        advice = f"Chance does this for one seed in {seeds:.0f}. If another --seed does it too, the shuffle is unsound."
        faults.append(f"The shuffle of {listed(failed)} fails. {advice}")
    if blind := [_term(test).label for test, p_value in shuffles.control.items() if not p_value < threshold]:
        faults.append(f"These tests missed the biased shuffle: {listed(blind)}.")
    if faults:
        return Verdict(Tone.BAD, "The self-test fails. Do not rely on this installation.", faults)
    return Verdict(Tone.GOOD, f"All {len(figures)} known figures are reproduced, and every shuffle passes every test.")
