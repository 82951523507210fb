"""The pages for trying a table: the list of configs, the editor with its live figures, and what it leads to."""

from itertools import count
from pathlib import Path

from fastapi import APIRouter, Response
from pydantic import BaseModel

from housesim.api import commands
from housesim.api.checking import glance, load_table_or_rules
from housesim.api.result import document_of, warnings_of
from housesim.config.editing import to_yaml, value_at, values_of, with_value
from housesim.config.nodes import Source
from housesim.config.tree import NOTHING, Draft
from housesim.config.yaml_tree import read_text
from housesim.core.errors import InputError
from housesim.core.words import snake_case
from housesim.report.manifest import BUNDLED
from housesim.views.design import candidates_table
from housesim.web import folder
from housesim.web.jobs import Running, Watcher
from housesim.web.pages import Reply, link, page, part, shown
from housesim.web.simulations import run_length
from housesim.web.table_form import TableForm, edited, problems_at_fields, value_in_force

CONDITIONS = {
    "hand": "The hand is",
    "at_least": "The hand is at least",
    "ranks": "The cards include",
    "only_ranks": "Every card is one of",
    "suit": "Every card's suit is",
    "total": "The points come to",
    "result": "The player's result is",
}
_SUFFIXES = (".yaml", ".yml")

routes = APIRouter()


class Editing(BaseModel):
    """What the editor's page holds: the text, the file that it is or will be, and that file's fingerprint."""

    text: str
    file: str
    seen: str = ""

    @property
    def draft(self) -> Draft:
        return Draft(self.text, folder.own_path(self.file))

    def saved_file(self) -> Path:
        """The file, once it is known to hold this text. A report names the file that it was made from."""
        path = self.draft.path
        if not (path.is_file() and read_text(path, self.file)[0].strip() == self.text.strip()):
            raise InputError("name: a report is made from a saved file; save this table first")
        return path


class Edit(Editing):
    key: str = ""
    value: str = ""
    redraw: bool = False
    """Whether the edit adds or removes fields."""


class Looking(Editing):
    tab: str
    key: str = ""


class NewLine(Editing):
    bet: str = ""
    """The key of a side bet that the config has. For a new one it is blank."""
    bet_name: str = ""
    cards: str = ""
    line_name: str = ""
    condition: str = ""
    holds: str = ""
    suited: str = ""
    pays: str = ""


class Saving(Editing):
    name: str


class Comparing(Editing):
    other: str
    length: str = ""


class Designing(Editing):
    wager: str = ""
    edge: str = ""
    hit_frequency: str = ""
    max_odds: str = ""


@routes.get("/tables")
def list_page() -> Response:
    bundled: dict[str, list[folder.Listed]] = {}
    for each in sorted(folder.bundled_configs(), key=lambda config: config.game):
        bundled.setdefault(each.game, []).append(each)
    return page("tables.html", own=folder.own_configs(with_definitions=True), bundled=bundled)


@routes.get("/table")
def editor_page(config: str) -> Response:
    path = folder.config_path(config)
    text, source = read_text(path, config)
    state = Editing(text=text, file=config, seen=str(source.sha256))
    if config.startswith(BUNDLED):
        state = Editing(text=text, file=_unused_name(f"my-{path.stem}"))
    elif definition := next((x for x in folder.own_configs(True) if x.value == config and x.is_definition), None):
        opening = value_at(values_of(text, source), ("opening_bets", 0)) or "ante"
        start = {"version": "1", "game": definition.value, "seats": [{"bets": {opening: "10"}}]}
        state = Editing(text=to_yaml(start) + "\n", file=_unused_name(f"{path.stem}-table"))
    return page("table.html", state=state, other=config, own=folder.own_configs(), bundled=folder.bundled_configs())


@routes.post("/table/edit")
def edit(state: Edit) -> Reply:
    """Make one edit of the form's to the text. With no `key`, only draw the form again."""
    try:
        text = edited(state.draft, state.key, state.value) if state.key else state.text
        if state.redraw and state.value in NOTHING:
            text = _without_its_bets(Draft(text, state.draft.path), state.key)
        # An edit that adds or removes fields is made only if the form can be drawn afterwards.
        return {"values": {"text": text}, "parts": _form(Draft(text, state.draft.path)) if state.redraw else {}}
    except InputError as error:
        found = problems_at_fields(state.draft, error.problems, state.key)
        return {"problems": [each | {"field": each["field"] and state.key} if state.key else each for each in found]}


@routes.post("/table/line")
def add_line(new: NewLine) -> Reply:
    """Add a line to a side bet of the config's own, or start a bet with it."""
    key, source = new.bet or snake_case(new.bet_name), Source(new.file)
    bet = value_in_force(new.draft, ("side_bets", key))
    for name, is_wrong, fault in (
        ("bet_name", not key, "is empty; name the bet"),
        ("bet_name", not new.bet and key in TableForm(new.draft).bets, "is that of another bet; choose another"),
        ("holds", not new.holds.strip(), "is empty; write a hand such as flush, or ranks such as A-K"),
        ("pays", not new.pays.strip(), "is empty; write odds such as 40, or a prize such as $500"),
    ):
        if is_wrong:
            return {"problems": [{"field": name, "message": f"This {fault}."}]}
    line = {"name": new.line_name, new.condition: new.holds, "suited": new.suited, "pays": new.pays}
    written = to_yaml({name: each.strip() for name, each in line.items() if each.strip()}, on_one_line=True)
    text = new.text
    if not new.bet:
        cards = [each.strip() for each in new.cards.split(",") if each.strip()]
        text = with_value(
            text, source, ("side_bets", key), {"name": new.bet_name} | ({"cards": cards} if cards else {})
        )
    text = edited(Draft(text, new.draft.path), f"side_bets.{key}.lines.{len(value_at(bet, ('lines',)) or ())}", written)
    try:
        return {"values": {"text": text}, "parts": _form(Draft(text, new.draft.path)), "focus": f"add-to-{key}"}
    except InputError as error:
        fields = {new.condition: "holds", "name": "line_name", "pays": "pays", "cards": "cards"}
        return {
            "problems": [
                {"field": fields.get(x.message.partition(":")[0]), "message": x.message} for x in error.problems
            ]
        }


@routes.post("/table/figures")
def figures(state: Looking, jobs: Running) -> Reply:
    draft = state.draft

    def work(watch: Watcher) -> Reply:
        try:
            return {"parts": {"figures": shown(glance(draft, watch))}}
        except InputError as error:
            return {"problems": problems_at_fields(draft, error.problems, state.key)}

    return jobs.start("", work, "solving", replacing=state.tab)


@routes.post("/table/save")
def save(state: Saving) -> Reply:
    name = folder.new_name("name", state.name.strip())
    path = state.draft.path.with_name(name if name.lower().endswith(_SUFFIXES) else f"{name}.yaml")
    seen = folder.save(path, state.text, state.seen if path == state.draft.path else "")
    values = {"file": path.as_posix(), "seen": seen, "name": path.name}
    return {"values": values, "address": link("/table", config=path.as_posix())}


@routes.post("/table/par")
def par_sheet(state: Editing, jobs: Running) -> Reply:
    path = state.saved_file()
    return jobs.report(f"PAR sheet of {path}", lambda watch: commands.edge(path, format=folder.FORMATS, progress=watch))


@routes.post("/table/check")
def check(state: Editing, jobs: Running) -> Reply:
    path = state.saved_file()
    return jobs.report(f"Check of {path}", lambda watch: commands.check(path, format=folder.FORMATS, progress=watch))


@routes.post("/table/simulate")
def simulate(state: Editing) -> Reply:
    return {"go": link("/simulate", config=state.saved_file().as_posix())}


@routes.post("/table/compare")
def compare(state: Comparing, jobs: Running) -> Reply:
    path, other = state.saved_file(), folder.config_path(state.other)
    length = run_length(load_table_or_rules(other), state.length)
    return jobs.report(
        f"Comparison of {other.stem} and {path.stem}",
        lambda watch: commands.compare(other, path, **length, format=folder.FORMATS, progress=watch),
    )


@routes.post("/table/design")
def design(state: Designing, jobs: Running) -> Reply:
    draft = state.draft

    def work(watch: Watcher) -> Reply:
        found = commands.design(
            draft,  # type: ignore[arg-type]
            wager=state.wager,
            edge=state.edge,
            hit_frequency=state.hit_frequency or None,
            max_odds=state.max_odds or None,
            progress=watch,
        )
        # Lines that the search does not vary, such as fixed prizes, stay as they are.
        now = value_at(load_table_or_rules(draft).resolved(), ("paytables", found.paytable)) or {}
        kept = {line: pays for line, pays in now.items() if line != "source"}
        choices = [to_yaml(kept | {line: str(odds) for line, odds in x.lines.items()}, True) for x in found.candidates]
        document, key = document_of(found), f"paytables.{found.paytable}"
        shown_as = {"verdict": document.verdict, "table": candidates_table(document), "warnings": warnings_of(found)}
        return {"parts": {"designs": part("designs.html", key=key, choices=choices, **shown_as)}}

    return jobs.start("", work, "designs")


def _form(draft: Draft) -> dict[str, str]:
    form = TableForm(draft)
    return {"fields": part("fields.html", form=form, conditions=CONDITIONS), "wager": part("wagers.html", form=form)}


def _without_its_bets(draft: Draft, key: str) -> str:
    """Once a side bet or its paytable is removed, no seat bets it. No rule names a bet of the config's own either."""
    text, source, (group, _, bet) = draft.text, Source(str(draft.path)), key.partition(".")
    if group not in ("side_bets", "paytables") or "." in bet:
        return text
    for place, seat in enumerate(value_in_force(draft, ("seats",)) or []):
        if value_at(seat, ("bets", bet)) is not None:
            text = edited(Draft(text, draft.path), f"seats.{place}.bets.{bet}", "")
    for path in (("rules", "limits"), ("rules", "on_fold"), ("paytables",)) if group == "side_bets" else ():
        text = with_value(text, source, (*path, bet), None)
    return text


def _unused_name(stem: str) -> str:
    names = (f"{stem}{f'-{number}' * (number > 1)}.yaml" for number in count(1))
    return next(name for name in names if not Path(name).exists())
