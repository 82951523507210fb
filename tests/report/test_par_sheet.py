"""The PAR sheet: its order, its figures, the evidence for its strategy, and its live workbook."""

import shutil
import subprocess
from fractions import Fraction
from itertools import combinations

import pytest
from openpyxl import load_workbook

import housesim
from tests.banked.reference import DECK
from tests.report.packs import pages_of
from tests.report.test_contents import HOSTILE, Page
from tests.support import massachusetts, seat, with_side_bets
from tests.three_card_poker.reference import QUEEN_HIGH, score

pytestmark = pytest.mark.slow

NAMES = {"lab": "North Lab", "client": HOSTILE, "submission": "007", "revision": "B", "prepared_by": "Math desk"}
LIMITS = {"ante": {"max": 500}, "pair_plus": {"max": 100}}
HEADINGS = ["Identification", "Rules of play", "Paytables", "The math of each wager", "Strategy", "Method", "Sign-off"]


@pytest.fixture(scope="module")
def sheet(tmp_path_factory):
    config = massachusetts(identification=NAMES, rules={"limits": LIMITS})
    return housesim.edge(config, out=tmp_path_factory.mktemp("par") / "sheet")


def test_it_is_short_and_in_a_reviewers_order(sheet):
    pages = pages_of(sheet.report.with_name("report.pdf"))
    assert len(pages) <= 4
    assert all(words in pages[0] for words in ("North Lab", "007", "Rules of play"))
    texts = Page(sheet.report).texts
    assert [each for each in texts if each in HEADINGS][-len(HEADINGS) :] == HEADINGS
    assert {"Prepared by", "Reviewed by", "Math desk", HOSTILE} <= set(texts)
    assert housesim.verify(sheet.report.parent).status == "pass"


def test_each_bet_is_counted_on_its_own_cards_at_the_odds_on_the_felt(sheet):
    lines = sheet.tables.bet_lines
    tops = lines[lines.outcome == "Straight flush"][["bet", "pays", "combinations"]].to_numpy().tolist()
    assert tops == [["Ante Bonus", "5 to 1", 48], ["Pair Plus", "35 to 1", 48]]
    assert lines[lines.bet == "Pair Plus"].combinations.sum() == 22_100
    assert lines[lines.wager == "ante_play"].contribution.sum() == pytest.approx(-686689 / 20358520)


def test_the_summary_of_each_wager(sheet):
    main, side = sheet.seats[0].wagers.values()
    squares = 48 * 35**2 + 52 * 25**2 + 720 * 5**2 + 1096 * 3**2 + 3744 + 16_440
    assert side.return_to_player == pytest.approx(1 - 2828 / 22_100)
    assert side.volatility_index == pytest.approx(1.644854 * (squares / 22_100 - (2828 / 22_100) ** 2) ** 0.5)
    assert side.top_award.probability == pytest.approx(48 / 22_100)
    assert (main.max_liability, side.max_liability) == (500 * (1 + 1 + 5), 100 * 35)


@pytest.mark.parametrize("name", ["Q-6-4", "Q-6-3"])
def test_the_evidence_has_the_hands_on_either_side_of_the_line(sheet, name):
    def value(hand):
        dealers = [score(each) for each in combinations([card for card in DECK if card not in hand], 3)]
        own = score(hand)
        return sum(1 if each < QUEEN_HIGH else 2 * ((own > each) - (own < each)) for each in dealers) / len(dealers)

    # Of the 60 ways to suit a hand that is no flush, 24 have three suits, and 12 pair the suits of each two cards.
    ways = {"shd": 24, "ssh": 12, "shs": 12, "hss": 12}
    mean = sum(count * value(tuple(map(str.__add__, name.split("-"), suits))) for suits, count in ways.items()) / 60
    rows = sheet.tables.closest_decisions.set_index("hand")
    assert (rows.fold[name], rows.play_1x[name]) == (-1, pytest.approx(mean, abs=1e-12))
    assert rows.best[name] == ("Play 1x" if mean > -1 else "Fold")


def test_blackjacks_evidence_has_the_known_exception_of_ten_and_two():
    rows = housesim.edge("blackjack").tables.closest_decisions.set_index("hand")
    assert (rows.best["T-2 against 4"], rows.best["8-4 against 4"]) == ("Hit", "Stand")


def test_the_evidence_for_hole_carding_has_the_published_line_against_each_rank():
    rows = housesim.edge(massachusetts(seats=[seat("hole-card", ante=10)])).tables.closest_decisions.set_index("hand")
    for rank in "QKA":
        played, folded = (rows.best[f"{rank}-{rest} against {rank}"] for rest in ("9-2", "8-7"))
        assert (played, folded) == ("Play 1x", "Fold")


def test_a_paytables_note_names_all_the_cards_that_its_lines_use():
    words = " ".join(str(housesim.edge(massachusetts(paytables={"prime": "prime-4-3"}))).split())
    assert "some lines also use the dealer's cards" in words


@pytest.mark.parametrize(
    ("config", "name", "caveat"),
    [(massachusetts(rules={"payout_cap": 5000}), "Pair Plus", "round or cap."), ("baccarat", "Banker", "round.")],
)
def test_the_workbook_says_which_new_pays_it_cannot_follow(config, name, caveat):
    housesim.edge(config, out="sheet", format="xlsx")
    note = load_workbook("sheet/report.xlsx")[name]["A2"].value
    assert f"not exact for a new pay that the table would {caveat}" in note


def test_a_card_that_is_seen_only_sometimes():
    def table(strategy, **keys):
        return massachusetts(seats=[seat(strategy, ante=10) | keys])

    never, always, quarter = (
        housesim.edge(each).seats[0].wagers.ante_play.house_edge_exact
        for each in (table("optimal"), table("hole-card"), table("hole-card", card_seen="25%"))
    )
    assert quarter == (3 * never + always) / 4
    result = housesim.run(table("hole-card", card_seen="25%"), hands="8M", report=False).wagers.ante_play
    assert result.verdict == "agrees"
    assert float(never - quarter) > 20 * result.standard_error


def test_users_text_is_no_formula_in_the_workbook(sheet):
    book = load_workbook(sheet.report.with_name("report.xlsx"))
    cells = [cell for each in book for row in each.iter_rows() for cell in row]
    assert {cell.data_type for cell in cells if cell.value == HOSTILE} == {"s"}
    assert "007" in [cell.value for cell in cells]
    assert "strategy is held fixed" in book["Ante and Play"]["A2"].value


def test_the_workbook_stores_the_value_of_each_formula(sheet):
    live, stored = (load_workbook(sheet.report.with_name("report.xlsx"), data_only=each) for each in (False, True))
    for name, edge in (("Ante and Play", 686689 / 20358520), ("Pair Plus", 707 / 5525)):
        assert (live[name]["B5"].data_type, stored[name]["B5"].value) == ("f", pytest.approx(edge))


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_changed_pay_recalculates_in_libreoffice(sheet, tmp_path):
    book = load_workbook(sheet.report.with_name("report.xlsx"))
    (flush,) = (row for row in book["Pair Plus"].iter_rows() if row[0].value == "Flush")
    flush[2].value = 4
    # openpyxl drops the stored values, so each figure that comes back was computed from the formulas.
    book.save("changed.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "recalculated", "changed.xlsx"]
    subprocess.run(command, check=True, capture_output=True)
    book = load_workbook("recalculated/changed.xlsx", data_only=True)
    assert book["Pair Plus"]["B5"].value == pytest.approx((2828 - 1096) / 22_100, abs=1e-12)
    assert book["Ante and Play"]["B5"].value == pytest.approx(686689 / 20358520, abs=1e-12)


def test_a_cap_that_binds_only_at_the_limits_is_said_to():
    limits = {"ante": {"max": 500}, "pair_plus": {"max": 100}, "six_card_bonus": {"max": 25}, "prime": {"max": 5}}
    result = housesim.edge(with_side_bets(seat(ante=10), limits=limits, payout_cap=25_000))
    assert (result.payout_cap.house_win, result.payout_cap.at_limits.binds) == (0, True)
    assert "The cap binds at the posted limits" in str(result)


def test_under_a_shared_cap_the_capped_edge_leads_with_its_error():
    config = with_side_bets(seat(ante=100, pair_plus=100, count=6), payout_cap=5000)
    result = housesim.edge(config, out="sheet")
    capped = result.payout_cap.wagers.pair_plus
    texts = [each for each in Page(result.report).texts if each]
    edge, error = (each.removesuffix("%") for each in texts[texts.index("House edge, Pair Plus") + 1].split(" ± "))
    assert (float(edge), float(error)) == pytest.approx(
        (capped.house_edge * 100, capped.standard_error * 100), abs=float(error) / 10
    )
    assert len(error.lstrip("0.")) == 2
    assert len(edge.partition(".")[2]) == len(error.partition(".")[2])


def test_a_tight_cap_on_a_full_table_is_sampled():
    bets = {"ante": 25, "pair_plus": 5, "six_card_bonus": 5, "prime": 5}
    cap = housesim.edge(with_side_bets(seat(count=7, **bets), payout_cap=100)).payout_cap
    assert cap.standard_error > 0
    assert all(each.house_edge > each.house_edge_without_cap + 5 * each.standard_error for each in cap.wagers.values())


def test_risk_writes_a_report_that_verifies():
    housesim.risk("massachusetts", out="risk")
    assert housesim.verify("risk").status == "pass"


def test_in_a_notebook_a_result_is_html_and_its_money_can_be_floats():
    result = housesim.run(massachusetts(name=HOSTILE), hands=100, report=False)
    fragment = result._repr_html_()
    assert ("<table" in fragment, "<html" in fragment, "<b id=x>" in fragment) == (True, False, False)
    exact, floats = result.tables.ledger.balance, result.float_tables.ledger.balance
    assert (floats.dtype, list(floats)) == (float, [float(Fraction(each)) for each in exact])
    assert exact.dtype == object
