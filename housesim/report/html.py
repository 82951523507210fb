"""A document as one HTML page that needs no other file and runs no script."""

from collections.abc import Sequence
from functools import cache
from itertools import count, groupby

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from housesim.document.charts import Chart
from housesim.document.model import Block, Document, Facts, SignOff
from housesim.document.tables import Status, Table
from housesim.report.svg import draw


def to_html(document: Document, warnings: Sequence[str], is_fragment: bool = False) -> str:
    """Render a document as the text of an HTML page, or as a fragment whose styles leave a notebook's alone."""
    return _rendered("page.html", document, warnings, is_fragment, "chart")


def to_html_body(document: Document, warnings: Sequence[str], chart_prefix: str) -> Markup:
    """Render a document without its heading and its styles, to stand inside a page that has the reports' styles."""
    return Markup(_rendered("body.html", document, warnings, True, chart_prefix))


@cache
def templates_of(package: str) -> Environment:
    """The HTML templates of a package, in which every value is escaped."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


def _rendered(template: str, document: Document, warnings: Sequence[str], is_fragment: bool, chart_prefix: str) -> str:
    chart_numbers = count(1)
    return (
        templates_of("housesim.report")
        .get_template(template)
        .render(
            document=document,
            warnings=warnings,
            is_fragment=is_fragment,
            runs_of_blocks=_runs_of_blocks,
            draw=lambda chart: Markup(draw(chart, f"{chart_prefix}{next(chart_numbers)}")),
            tone_of=lambda cell: cell.tone if isinstance(cell, Status) else "",
            zip=zip,
        )
    )


def _runs_of_blocks(blocks: Sequence[Block]) -> list[tuple[str, list[Block]]]:
    """Group adjacent blocks of one kind, so that charts can share a row."""
    return [(kind, list(run)) for kind, run in groupby(blocks, _kind_of)]


def _kind_of(block: Block) -> str:
    if isinstance(block, Chart):
        return "charts"
    if isinstance(block, SignOff):
        return "sign-offs"
    if isinstance(block, Table) and block.is_narrow:
        return "narrow-tables"
    return "tables" if isinstance(block, Table) else "facts" if isinstance(block, Facts) else "paragraphs"
