"""The options that several commands take."""

from typing import Annotated

import typer

from housesim.api.result import Result

_CONFIG_HELP = "A YAML file, or the name of a bundled config such as massachusetts."

Config = Annotated[str, typer.Argument(metavar="CONFIG", help=_CONFIG_HELP, show_default=False)]
Hands = Annotated[
    str | None, typer.Option(metavar="N", help="Hands to deal, such as 10M or 1e9. Default: the config's.")
]
Events = Annotated[
    str | None, typer.Option(metavar="N", help="Whole tournaments or matches to play. Default: the config's.")
]
Seed = Annotated[
    str | None, typer.Option(metavar="S", help="The same seed deals the same cards. Default: the config's.")
]
Workers = Annotated[str | None, typer.Option(metavar="W", help="Threads to deal on. Default: every core.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Deal on the workers of this Dask scheduler, not on threads.")
]
Out = Annotated[str | None, typer.Option(metavar="DIR", help="The report's folder. Default: a new one in ./reports.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace what housesim wrote there, if it is unedited.")]
Format = Annotated[str, typer.Option("--format", metavar="html,pdf,xlsx", help="What to write beside the HTML.")]
Rules = Annotated[
    list[str] | None,
    typer.Option(metavar="CONFIG", help="The house's rules. A table log needs them. Repeat it for a second game."),
]
Columns = Annotated[str | None, typer.Option(metavar="FILE", help="YAML that names a sheet's columns: 'paid: Out'.")]
DateOrder = Annotated[
    str | None, typer.Option(metavar="day-first|month-first", help="How to read 03/04/2026, if no other date tells.")
]
DecimalMark = Annotated[
    str | None, typer.Option(metavar="point|comma", help="How to read 1,250, if no other amount tells.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]

Reply = tuple[Result, bool]
"""A command's result, and whether to print it as JSON."""
