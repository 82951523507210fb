"""The public function that tests an installation. It imports what it needs when it is called."""

from functools import partial

from housesim.api.arguments import Number
from housesim.api.result import Result
from housesim.core.errors import Problems
from housesim.core.numbers import parse_count


def selftest(*, seed: Number = 1, progress: bool = False) -> Result:
    """Compute the known figures afresh, and put each game's shuffle through seven statistical tests."""
    from housesim.api.progress import ProgressDisplay
    from housesim.config.settings import LARGEST_SEED
    from housesim.selftesting.figures import known_figures
    from housesim.selftesting.shuffles import try_shuffles
    from housesim.views.selftest import selftest_view

    problems = Problems()
    start = problems.parse("seed", partial(parse_count, minimum=0, maximum=LARGEST_SEED), seed) or 0
    problems.raise_any()
    with ProgressDisplay(progress):
        return Result(selftest_view(list(known_figures()), try_shuffles(start), start))
