"""The commands that list, copy and check configs."""

from typing import Annotated

import typer

import housesim
from housesim.cli.options import (
    Format,
    Json,
    Jurisdiction,
    Out,
    Overwrite,
    Reply,
    Set,
    expand_wildcards,
    keys_and_values,
)


def list_command(as_json: Json = False) -> Reply:
    """List the bundled configs, paytables, rule packs and game definitions."""
    return housesim.list(), as_json


def init(
    config: Annotated[
        str,
        typer.Argument(
            metavar="CONFIG",
            help="A bundled config or paytable; jurisdictions/NAME for a rule pack; games/NAME for a game definition.",
        ),
    ],
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Where to put it. Default: ./CONFIG.yaml.")] = None,
    overwrite: Overwrite = False,
    as_json: Json = False,
) -> Reply:
    """Copy a bundled config, paytable, rule pack or game definition."""
    return housesim.init(config, out=out, overwrite=overwrite), as_json


def check(
    configs: Annotated[list[str], typer.Argument(metavar="CONFIG", help="One or more. Several give one summary.")],
    jurisdiction: Jurisdiction = None,
    out: Out = None,
    overwrite: Overwrite = False,
    formats: Format = "html",
    on: Annotated[
        str | None, typer.Option(metavar="DATE", help="Apply the rules in force on this day. Default: today.")
    ] = None,
    changes: Set = None,
    as_json: Json = False,
) -> Reply:
    """Check a config against a jurisdiction's rules."""
    return housesim.check(
        expand_wildcards(configs),
        jurisdiction=jurisdiction,
        out=out,
        overwrite=overwrite,
        format=formats,
        on=on,
        overrides=keys_and_values("set", changes),
    ), as_json
