"""Renders the workbench's pages, and the replies that its script applies to them.

A reply is JSON. `go` is a page to open, `parts` has HTML by the id of its element, `values` has the values of fields by
name, `problems` are mistakes to show, and `job` is an address to ask again while work goes on.
"""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from markupsafe import Markup

from housesim.api.result import Result, document_of, warnings_of
from housesim.core.errors import Problem
from housesim.core.words import counted, sentence_case, with_article
from housesim.report.html import templates_of, to_html_body

Reply = dict[str, Any]

_HINTS = {
    "--rules": "tick its table under Rules",
    "--columns": "use the menus above the sheet's columns",
    "--date-order": "use the Dates menu on the audit's page",
    "--decimal-mark": "use the Amounts menu on the audit's page",
    "--jurisdiction": "use the Jurisdiction menu",
}
_NAMED_FIELD = re.compile(r"([\w-]+): ")


def link(path: str, **query: object) -> str:
    """An address within the workbench. Blank values are left out."""
    given = urlencode({key: str(value) for key, value in query.items() if value}, errors="replace")
    return f"{path}?{given}" if given else path


def in_words(key: str) -> str:
    """A key such as `dealer_qualifies`, as a label."""
    return sentence_case(key.replace("_", " "))


def with_hint(message: str) -> str:
    """A message as the command line gives it, and where to find on the page any option that it names."""
    return ". ".join([message, *(f"Here, {hint}" for option, hint in _HINTS.items() if option in message)])


def amount(text: str) -> str:
    """An amount from a report's table, with its thousands marked."""
    return f"{Decimal(text):,f}" if re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", text) else text


def part(template: str, **values: object) -> str:
    """Render one of the workbench's templates."""
    helpers = {
        "link": link,
        "with_hint": with_hint,
        "amount": amount,
        "in_words": in_words,
        "counted": counted,
        "with_article": with_article,
    }
    text = templates_of("housesim.web").get_template(template).render({**helpers, **values})
    # A file's name may hold bytes that are no text.
    return text.encode(errors="replace").decode()


def page(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    """A whole page."""
    return HTMLResponse(part(template, folder=Path.cwd(), **values), status)


def shown(result: Result, chart_prefix: str = "chart") -> Markup:
    """A command's result as the reports show it, without its heading."""
    return to_html_body(document_of(result), warnings_of(result), chart_prefix)


def problem_list(problems: Iterable[Problem]) -> list[Reply]:
    """Mistakes as the script takes them. One that starts with a field's name is shown beside that field."""
    return [
        {
            "field": named[1].replace("-", "_") if named else None,
            "message": with_hint(str(each)).encode(errors="replace").decode(),
        }
        for each in problems
        for named in [None if each.file else _NAMED_FIELD.match(each.message)]
    ]


def refusal(request: Request, problems: Sequence[Problem], status: int = 400) -> Response:
    """Bad input: as a page for a link that was followed, and otherwise as a reply."""
    if "text/html" in request.headers.get("accept", ""):
        return page("error.html", status, problems=problems)
    return JSONResponse({"problems": problem_list(problems)}, status)
