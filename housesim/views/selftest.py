"""The answer to `selftest`."""

from collections.abc import Sequence

from housesim.core.version import __version__
from housesim.core.words import Labeled, listed
from housesim.document.model import CommandResult, Document, Section, Verdict
from housesim.document.tables import Column, Kind, Status, Table, Tone
from housesim.selftesting.figures import KnownFigure
from housesim.selftesting.shuffles import DEALS, LEVEL, POSITIONS, Trials

_STATUS = {True: Status("pass", "Pass", Tone.GOOD), False: Status("fail", "Fail", Tone.BAD)}
_CAUGHT = {True: Status("caught", "Caught", Tone.GOOD), False: Status("missed", "Missed", Tone.BAD)}
_FIGURE_COLUMNS = tuple(Column(label.lower(), label) for label in ("Figure", "Known", "Computed", "Status", "Source"))
_TEST_COLUMNS = (Column("test", "Test"), Column("chance", "Chance", Kind.CHANCE), Column("status", "Status"))


def selftest_view(figures: Sequence[KnownFigure], trials: Trials, seed: int) -> CommandResult:
    least = trials.least_chance
    rows = [(each.name, each.known, each.computed, _STATUS[each.agrees], each.source) for each in figures]
    tests = [
        (game, _term(test), chance, _STATUS[chance >= least])
        for game, chances in trials.chances.items()
        for test, chance in chances.items()
    ]
    control = [(_term(test), chance, _CAUGHT[chance < least]) for test, chance in trials.control.items()]
    method = (
        f"The first {POSITIONS} cards of {DEALS:,} deals. Each chance is that of so extreme a result from a fair "
        f"shuffle. One under {least:.3%} fails, so that all pass together at {1 - LEVEL:.0%}."
    )
    careless = "Now and then this dealer does not shuffle. Every test must catch that."
    sections = [
        Section("Known figures", [Table("figures", "", _FIGURE_COLUMNS, rows)]),
        Section("The shuffles", [Table("shuffles", "", (Column("game", "Game"), *_TEST_COLUMNS), tests, note=method)]),
        Section("A biased shuffle", [Table("control", "", _TEST_COLUMNS, control, note=careless)]),
    ]
    verdict = _verdict(figures, trials)
    document = Document("Self-test", f"housesim {__version__}", f"Self-test · seed {seed}", sections, verdict)
    ok = verdict.tone is Tone.GOOD
    return CommandResult({"status": _STATUS[ok].name, "seed": seed, "deals": DEALS, **document.records()}, document, ok)


def _term(test: str) -> Labeled:
    return Labeled(test, test.replace("chi_", "chi-").replace("_", " ").capitalize())


def _verdict(figures: Sequence[KnownFigure], trials: Trials) -> Verdict:
    least, faults = trials.least_chance, []
    if wrong := [each.name for each in figures if not each.agrees]:
        faults.append(f"These figures differ: {'; '.join(wrong)}.")
    # Written so that a chance that is not a number fails.
    if failed := [
        game for game, chances in trials.chances.items() if not all(each >= least for each in chances.values())
    ]:
        advice = (
            f"Chance does this for one seed in {1 / LEVEL:.0f}. If another --seed does it too, the shuffle is unsound."
        )
        faults.append(f"The shuffle of {listed(failed)} fails. {advice}")
    if blind := [_term(test).label for test, chance in trials.control.items() if not chance < least]:
        faults.append(f"These tests missed the biased shuffle: {listed(blind)}.")
    if faults:
        return Verdict(Tone.BAD, "The self-test fails. Do not rely on this installation.", faults)
    return Verdict(Tone.GOOD, f"All {len(figures)} known figures are reproduced, and every shuffle passes every test.")
