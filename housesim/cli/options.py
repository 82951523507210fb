"""The options that several commands take, and the wildcards in their paths."""

import glob
import os
from collections.abc import Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from housesim.api.result import Result
from housesim.core.errors import InputError
from housesim.core.words import quoted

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
Records = Annotated[
    list[str],
    typer.Argument(metavar="PATH", help="Table logs, hand histories, count sheets and the like, or folders of them."),
]
Exceptions = Annotated[
    str | None, typer.Option(metavar="FILE", help="An earlier report's workbook, with its Exceptions sheet filled in.")
]
Columns = Annotated[str | None, typer.Option(metavar="FILE", help="YAML that names a sheet's columns: 'paid: Out'.")]
DateOrder = Annotated[
    str | None, typer.Option(metavar="day-first|month-first", help="How to read 03/04/2026, if no other date tells.")
]
DecimalMark = Annotated[
    str | None, typer.Option(metavar="point|comma", help="How to read 1,250, if no other amount tells.")
]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change one dotted key of the config. It may be repeated."),
]
OptionalOut = Annotated[str | None, typer.Option(metavar="DIR", help="Write a report to this folder.")]
OptionalFormat = Annotated[
    str | None, typer.Option("--format", metavar="html,pdf,xlsx", help="Write a report in these formats.")
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object, and nothing else.")]

Reply = tuple[Result, bool]
"""A command's result, and whether to print it as JSON."""


Jurisdiction = Annotated[
    str | None, typer.Option(metavar="NAME", help="A bundled rule pack, or the path of one. Default: the config's.")
]
Bounds = Annotated[
    str | None, typer.Option(metavar="LOW..HIGH", help="The range to allow. Either end may be left out.")
]


class ScheduleListCommand(TyperCommand):
    """A command whose `--schedule` takes several configs, though Typer gives an option only one value."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Put `--schedule` before each further config. If an option comes first, the records may follow the configs."""
        words: list[str] = []
        for word in args:
            is_listing = words[-2:-1] == ["--schedule"] or (words and words[-1].startswith("--schedule="))
            if is_listing and not word.startswith("-") and not (args[0].startswith("-") and _names_records(word)):
                words.append("--schedule")
            words.append(word)
        return super().parse_args(ctx, words)


def _names_records(word: str) -> bool:
    return not word.lower().endswith((".yaml", ".yml")) and bool(os.path.lexists(word) or _matches(word))


def keys_and_values(option: str, given: Sequence[str] | None, shape: str = "KEY=VALUE") -> dict[str, str] | None:
    """The values of an option that is repeated as `KEY=VALUE`. None if it was not given."""
    values: dict[str, str] = {}
    for written in given or ():
        key, equals, value = written.partition("=")
        if not equals:
            raise InputError(
                f"{option}: {quoted(written)} is not {shape}; write it so, and put any value that has a space in quotes"
            )
        if key in values:
            raise InputError(f"{option}: {quoted(key)} is given twice; keep one")
        values[key] = value
    return values or None


def expand_wildcards(arguments: Sequence[str]) -> list[str]:
    """Expand `*` and `?` in paths, which the shells of Windows leave to the program.

    The name of a file that exists, and a pattern that matches nothing, stay as they are.
    """
    return [path for argument in arguments for path in _matches(argument) or [argument]]


def _matches(argument: str) -> list[str]:
    if not {"*", "?"} & set(argument) or os.path.lexists(argument):
        return []
    # Windows has no other wildcards, so "recs [March]" is a plain name.
    pattern = os.path.expanduser(argument).replace("[", "[[]")  # noqa: PTH111 (Path's can raise)
    return sorted(glob.glob(pattern))  # noqa: PTH207 (Path's takes no absolute pattern, and finds hidden files)
