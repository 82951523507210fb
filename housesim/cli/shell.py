"""Runs a command, prints its result or its errors, and chooses the exit code."""

import io
import os
import signal
import sys
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import typer
from rich.console import Console

from housesim.api.result import Result, document_of
from housesim.cli.commands import app
from housesim.core.errors import InputError, Problem
from housesim.report.claims import hashes_in_manifest
from housesim.report.folder import PDF, WORKBOOK
from housesim.report.json_text import to_json, versioned
from housesim.report.terminal import printable, to_text

DONE, FOUND_A_FAULT, BAD_INPUT, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141

_WIDTH_OF_A_FILE = 120


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # As Ctrl-C, so that half-written files are removed.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        code = execute(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = INTERRUPTED
    except OSError as error:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = PIPE_CLOSED if isinstance(error, BrokenPipeError) else _refuse([Problem(str(error))], ())
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if code == INTERRUPTED:
        print("Interrupted.", file=sys.stderr)
    sys.exit(code)


def execute(arguments: Sequence[str]) -> int:
    try:
        reply = app(list(arguments) or ["--help"], prog_name="housesim", standalone_mode=False)
    except InputError as error:
        return _refuse(error.problems, arguments)
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "housesim"
        return _refuse([Problem(f"{error.format_message()} (see '{command} --help')")], arguments)
    if isinstance(reply, int):
        return reply
    result, as_json = reply
    for warning in result["warnings"]:
        print(f"warning: {warning}", file=sys.stderr)
    if as_json:
        print(to_json(result.to_dict()))
    else:
        _print_text(result)
    return DONE if result.ok else FOUND_A_FAULT


def _print_text(result: Result) -> None:
    print(to_text(document_of(result), Console(width=None if sys.stdout.isatty() else _WIDTH_OF_A_FILE)))
    # Not through Rich, which would break a long path across lines.
    if written := [f"{key.capitalize()}: {result[key]}" for key in ("log", "report") if result.get(key)]:
        print("", *written, *_other_formats(result.get("report")), sep="\n")


def _other_formats(page: Path | None) -> list[str]:
    names = hashes_in_manifest(page.parent) if page else ()
    labels = {PDF: "PDF", WORKBOOK: "Workbook"}
    return [f"{label}: {page.with_name(name)}" for name, label in labels.items() if page and name in names]


def _refuse(problems: Sequence[Problem], arguments: Sequence[str]) -> int:
    for problem in problems:
        print(printable(str(problem)), file=sys.stderr)
    if "--json" in arguments:
        print(to_json(versioned({"errors": [asdict(problem) for problem in problems]})))
    return BAD_INPUT
