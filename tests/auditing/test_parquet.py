"""A Parquet column of any type is read or ignored."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from pathlib import Path
from uuid import UUID

import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

from tests.auditing.logs import audit, counts, found, one_row
from tests.support import massachusetts

pytestmark = pytest.mark.slow

ROWS = [one_row(hand=1), one_row(hand=2, paid=170)]
MOMENT = datetime(2026, 3, 14, 18, 1, 40)
HAND = ["4s", "5h", "6c"]
IDS = [UUID("c0ffee00-0000-4000-8000-00000000beef"), UUID("80000000-aaaa-4000-8000-0000000000ff")]


def twice(value, kind=None):
    return pa.array([value, value], kind)


def log_with(rows=ROWS, options=None, **columns):
    parquet.write_table(pa.table(pa.Table.from_pylist(rows).to_pydict() | columns), "log.parquet", **(options or {}))
    return Path("log.parquet")


def overpayment(log, key, **options):
    """A key of the finding on the last row, which is overpaid by 10."""
    result = audit(log, **options)
    assert (found(result, "line", "expected", "actual"), result["records"]) == (
        [("overpaid", 3, "160.00", "170.00")],
        counts(2),
    )
    return result["findings"][0][key]


ANY_TYPE = {
    "null": pa.nulls(2),
    "boolean": pa.array([True, None]),
    "largest integer": pa.array([2**64 - 1, None], pa.uint64()),
    "half float": pa.array([1.5, None], pa.float32()).cast(pa.float16()),
    "infinite float": pa.array([float("inf"), float("nan")], pa.float32()),
    "wide decimal": pa.array([Decimal("1" * 60 + ".5"), None], pa.decimal256(70, 2)),
    "bytes": pa.array([b"\xff\xfe", None]),
    "large bytes": pa.array([b"\0\x1f", b""], pa.large_binary()),
    "fixed bytes": pa.array([b"\xff\xfe", None], pa.binary(2)),
    "coded bytes": pa.array([b"\xff", None]).dictionary_encode(),
    "coded nothing": pa.array([None, None], pa.string()).dictionary_encode(),
    "uuid": pa.array([IDS[0].bytes, None], pa.uuid()),
    "far date": pa.array([2**31 - 1, None], pa.date32()),
    "time": pa.array([time(23, 59), None], pa.time64("ns")),
    "far timestamp": pa.array([2**63 - 1, -(2**63) + 1], pa.timestamp("ms")),
    "far timestamp in a zone": pa.array([2**63 - 1, -(2**63) + 1], pa.timestamp("ms", "Asia/Tokyo")),
    "far timestamp with an offset": pa.array([2**63 - 1, None], pa.timestamp("ms", "-03:30")),
    "unknown zone": pa.array([0, None], pa.timestamp("ms", "Mars/Olympus")),
    "duration": pa.array([-(2**62), None], pa.duration("ms")),
    "list of lists": pa.array([[[1], None, []], None]),
    "list of nothing": pa.array([[], None]),
    "list of bytes": pa.array([[b"\xff"], [None]], pa.large_list(pa.binary())),
    "array": twice([1, None], pa.list_(pa.int8(), 2)),
    "list of structs": pa.array([[{"at": MOMENT, "raw": b"\xff"}], None]),
    "struct": pa.array([{"a": [1], "b": {"c": None}}, None]),
    "map": pa.array([[("key", b"\xff")], None], pa.map_(pa.string(), pa.binary())),
    "tensor": pa.ExtensionArray.from_storage(
        pa.fixed_shape_tensor(pa.int8(), [2]), twice([1, 2], pa.list_(pa.int8(), 2))
    ),
}


@pytest.mark.parametrize("kind", ANY_TYPE)
def test_a_column_that_is_not_read_may_have_any_type(kind):
    assert overpayment(log_with(extra=ANY_TYPE[kind]), "hand") == "2"


@pytest.mark.parametrize(
    ("ids", "last"),
    [
        (pa.array([each.bytes for each in IDS], pa.uuid()), "80000000-aaaa-4000-8000-0000000000ff"),
        (pa.array([b"\xff\xaa", b"\xff\xbb"]), "0xffbb"),
        (pa.array([b"A-1", b"A-2"]), "A-2"),
        (pa.array([1, 2], pa.uint8()), "2"),
        (pa.array([Decimal(99), Decimal(100)], pa.decimal128(9, 0)), "100"),
        (pa.array(["A-1", "A-2"]).dictionary_encode(), "A-2"),
    ],
)
def test_hand_ids(ids, last):
    assert overpayment(log_with(hand=ids), "hand") == last


@pytest.mark.parametrize(
    "kind", [pa.list_(pa.string(), 3), pa.list_(pa.string()), pa.large_list(pa.large_string()), pa.list_(pa.binary())]
)
def test_cards_in_a_list(kind):
    assert overpayment(log_with(player_cards=twice(HAND, kind)), "hand") == "2"


@pytest.mark.parametrize("kind", [pa.uint8(), pa.float32(), pa.decimal128(24, 3), pa.decimal256(50, 3), pa.string()])
def test_amounts(kind):
    assert overpayment(log_with(paid=pa.array([160, 170]).cast(kind)), "hand") == "2"


@pytest.mark.parametrize("paid", ["170.10", "1234567.25"])
def test_a_narrow_float_keeps_its_cents(paid):
    result = audit(log_with(paid=pa.array([160, float(paid)], pa.float32())))
    assert found(result, "actual") == [("overpaid", paid)]


@pytest.mark.parametrize("bets", [[None, [1, 250]], [None, {"cents": 500}], [None, b"\x0a"], [None, True]])
def test_a_bet_that_is_no_number_rejects_its_row_and_is_no_blank(bets):
    result = audit(log_with([one_row(hand=hand, paid=100) for hand in (1, 2)], pair_plus=pa.array(bets)))
    assert (found(result, "line"), result["records"]) == ([("unreadable", 3)], counts(1, rejected=1))


@pytest.mark.parametrize(
    ("zone", "on_its_clock"),
    [("+05:30", "23:31:40"), ("-03:30", "14:31:40"), ("UTC", "18:01:40"), ("America/Los_Angeles", "11:01:40")],
)
@pytest.mark.parametrize("unit", ["ms", "ns"])
def test_a_time_in_a_zone_is_on_its_own_clock_or_the_casinos(zone, on_its_clock, unit):
    log = log_with(time=twice(MOMENT.replace(tzinfo=UTC), pa.timestamp(unit, zone)))
    assert overpayment(log, "time") == f"2026-03-14T{on_its_clock}"
    new_york = massachusetts(audit={"time_zone": "America/New_York"})
    assert overpayment(log, "time", rules=new_york) == "2026-03-14T14:01:40"


def test_a_time_in_an_unknown_zone_rejects_its_row():
    result = audit(log_with(time=pa.array([None, 0], pa.timestamp("ms", "Mars/Olympus"))))
    assert (found(result, "line"), result["records"]) == ([("unreadable", 3)], counts(1, rejected=1))
    assert "unknown zone" in result["findings"][0]["message"]


@pytest.mark.parametrize("clock", [time(18, 1, 40, 250), timedelta(hours=18, seconds=100)])
def test_a_date_and_a_time_apart(clock):
    assert overpayment(log_with(date=twice(date(2026, 3, 14)), time=twice(clock)), "time") == "2026-03-14T18:01:40"


def test_times_as_spark_writes_them():
    log = log_with(options={"use_deprecated_int96_timestamps": True}, time=twice(MOMENT))
    assert overpayment(log, "time") == "2026-03-14T18:01:40"


def test_an_index_that_pandas_saved_is_no_column():
    rows = [*ROWS, one_row(hand=3)]
    pd.DataFrame(rows, index=[7, 3, 4]).to_parquet("log.parquet")
    with_index = audit(Path("log.parquet"))
    assert "__index_level_0__" in parquet.read_schema("log.parquet").names
    assert found(with_index, "line") == [("overpaid", 3)]
    assert "__index_level_0__" not in str(with_index)
