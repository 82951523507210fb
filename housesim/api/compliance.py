"""The public functions for rule packs and paytable design. Each imports what it needs when it is called."""

from housesim.api.arguments import Bounds, Config, Number, Place
from housesim.api.result import Result


def check(
    config: Config,
    *,
    jurisdiction: Config | None = None,
    out: Place | None = None,
    overwrite: bool = False,
    format: str = "html",
    report: bool = True,
) -> Result:
    """Hold a config against a rule pack, and write the report.

    `jurisdiction` is the name of a bundled pack, a path, or a mapping with a pack's keys. It defaults to the config's.
    """
    from housesim.api.checking import check_config

    return check_config(config, jurisdiction, out, overwrite, format, report)


def design(
    config: Config,
    *,
    wager: str,
    edge: Bounds,
    hit_frequency: Bounds | None = None,
    deviation: Bounds | None = None,
    max_odds: Number | None = None,
    jurisdiction: Config | None = None,
    top: Number = 10,
    choose: Number | None = None,
    out: Place | None = None,
    overwrite: bool = False,
) -> Result:
    """Find whole-number paytables with a house edge in a range, closest to the config's own first.

    A range is `"2%..4%"` or `(0.02, 0.04)`. The search keeps to the rules of `jurisdiction`, which defaults to the
    config's and may be `"none"`. With `out` or `choose`, the table of that rank (or the first) is written to a file.
    """
    from housesim.api.designing import DesignJob

    job = DesignJob(config, jurisdiction, wager)
    return job.design(job.goal(edge, hit_frequency, deviation, max_odds), top, choose, out, overwrite)
