"""Reports that are made on several threads at once equal those that are made alone."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import matplotlib
import pytest

import housesim
from housesim.document.charts import Axis, BarChart, Series
from housesim.report.svg import draw
from tests.auditing.logs import dealt, saved
from tests.report.packs import ALL_FORMATS, sha256


class StoppedClock(datetime):
    @classmethod
    def now(cls, tz=None):
        return datetime(2026, 3, 14, 12, tzinfo=UTC)


def at_once(jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        return [future.result() for future in [pool.submit(job) for job in jobs]]


def hashes_in(folder):
    return {path.relative_to(folder): sha256(path) for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.slow
def test_every_file_of_each_report_is_the_same(monkeypatch):
    monkeypatch.setattr("housesim.report.manifest.datetime", StoppedClock)
    commands = [
        partial(housesim.run, "massachusetts", hands=2000, seed=1),
        partial(housesim.run, "massachusetts", hands=2000, seed=2),
        partial(housesim.compare, "massachusetts", "washington", hands=2000),
        partial(housesim.audit, saved(dealt(40)), rules="massachusetts"),
    ]

    def jobs(folder):
        return [partial(each, out=f"{folder}/{place}", format=ALL_FORMATS) for place, each in enumerate(commands)]

    at_once(jobs("together"))
    for job in jobs("alone"):
        job()
    assert Path("0/report.pdf") in hashes_in("alone")
    assert hashes_in("together") == hashes_in("alone")


def test_charts_are_the_same_and_leave_the_callers_settings_as_they_were():
    # Matplotlib's font lacks these letters, so each chart also needs its warning filter.
    chart = BarChart("Title", "Caption", "Hand", Axis("Count"), ["同花", "顺子"], Series("Exact", [3, 5]))
    alone = draw(chart, "chart")
    with matplotlib.rc_context({"font.size": 20, "svg.fonttype": "path"}):
        filters = list(warnings.filters)
        assert at_once([partial(draw, chart, "chart")] * 8) == [alone] * 8
        assert (matplotlib.rcParams["font.size"], matplotlib.rcParams["svg.fonttype"]) == (20, "path")
        assert warnings.filters == filters
