"""Real hands from each site, in the folder that HOUSESIM_REAL_HANDS names. They are not part of the project."""

import os
from collections import Counter
from pathlib import Path

import pytest

import housesim

pytestmark = pytest.mark.skipif("HOUSESIM_REAL_HANDS" not in os.environ, reason="no folder of real hands is named")

FAULTY_RECORDS = {
    "antes.txt": {"underpaid": 1},
    "rush-and-cash.txt": {"overpaid": 1, "underpaid": 1},
    "5-multiple-hands.txt": {"conflicting_record": 3},
    "limit6.txt": {"unchecked": 1},
    "data-miner-hand-issue1.xml": {"unchecked": 1},
}


def test_only_faulty_records_have_findings():
    paths = [path for path in Path(os.environ["HOUSESIM_REAL_HANDS"]).glob("*/*") if "LICENSE" not in path.name]
    assert len(paths) > 100
    for path in paths:
        result = housesim.audit(path, report=False).to_dict()
        kinds = Counter([each["kind"] for each in result["findings"]] + ["unchecked"] * len(result["unchecked"]))
        assert kinds == FAULTY_RECORDS.get(path.name, {}), path
