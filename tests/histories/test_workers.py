"""An audit on several processes gives what one process gives."""

import re
from pathlib import Path

import pytest

import housesim
from housesim.auditing.histories import workers
from tests.histories.hands import OHH, STARS
from tests.histories.other_sites import SITES
from tests.histories.support import FIVE_PERCENT, changed


@pytest.mark.slow
@pytest.mark.parametrize("rules", [None, FIVE_PERCENT])
def test_workers_change_nothing(write, monkeypatch, rules):
    housesim.run("holdem", hands=300, log="records/run.phhs", report=False)
    log = Path("records/run.phhs").read_text()
    write("records/overlap.phhs", changed(log[: len(log) // 2], "_rake = 5", "_rake = 4"))
    for place, text in enumerate((STARS, OHH, *SITES.values())):
        renumbered = (re.sub(r"\b1001", f"{place}{number:03}7", text) for number in range(30))
        write(f"records/{place}.txt", "\n\n".join(renumbered).replace("Dee", "Di", 3).encode())
    write("records/cut.txt", STARS.encode() + b"\0" * 100)
    alone = housesim.audit("records", rules=rules, report=False).to_dict()

    unchecked = []
    read_hand = workers.read_hand
    monkeypatch.setattr(workers, "read_hand", lambda *given: unchecked.append(given) or read_hand(*given))
    for name, value in {"MIN_BYTES": 0, "available_cores": lambda: 3}.items():
        monkeypatch.setattr(workers, name, value)
    assert housesim.audit("records", rules=rules, report=False).to_dict() == alone
    assert 0 < len(unchecked) < alone["records"]["read"] - 100
    assert all(alone["records"][kind] for kind in ("checked", "duplicate", "rejected"))
