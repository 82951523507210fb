"""Describes the installed housesim as plain data: its signatures, its flags, and what a command or a call gives."""

import contextlib
import dataclasses
import hashlib
import inspect
import io
import json
import shlex
from decimal import Decimal
from pathlib import Path

import pandas as pd
import typer
from pyarrow import parquet

import housesim
from housesim.cli.commands import app
from housesim.cli.shell import execute

# Stands for the working folder in what is stored.
HOME = "/home/auditor"


def portable(text):
    return text.replace(json.dumps(str(Path.cwd()))[1:-1], HOME)


def python_interface():
    public = {name: getattr(housesim, name) for name in housesim.__all__}
    functions = {name: each for name, each in public.items() if inspect.isfunction(each)}
    problem = housesim.InputError("").problems[0]
    return {
        "names": sorted(public),
        "functions": {name: _parameters(function) for name, function in functions.items()},
        "Turn": _parameters(housesim.Turn),
        "Result": [name for name in dir(housesim.Result) if not name.startswith("_")],
        "InputError": [each.__name__ for each in housesim.InputError.__mro__],
        "Problem": [field.name for field in dataclasses.fields(problem)],
    }


def _parameters(function):
    return {
        each.name: {
            "kind": each.kind.name,
            "place": None if each.kind is each.KEYWORD_ONLY else place,
            "default": None if each.default is each.empty else repr(each.default),
        }
        for place, each in enumerate(inspect.signature(function).parameters.values())
    }


def command_line_interface():
    top = typer.main.get_command(app)
    return {name: _flags(command) for name, command in {"housesim": top, **top.commands}.items()}


def _flags(command):
    return {
        flag: {"default": repr(each.default), "required": each.required, "repeats": each.multiple}
        for each in command.params
        for flag in each.opts
        if flag.startswith("-")
    }


def run_command(line):
    with contextlib.redirect_stdout(io.StringIO()) as output, contextlib.redirect_stderr(io.StringIO()):
        code = execute([*shlex.split(line), "--json"])
    return {"command": line, "exit_code": code, "json": json.loads(portable(output.getvalue()))}


def call(function, arguments, keywords):
    result = getattr(housesim, function)(*arguments, **keywords)
    return {
        "call": [function, arguments, keywords],
        "ok": result.ok,
        "json": json.loads(portable(json.dumps(result.to_dict()))),
        "tables": {name: {key: list(map(_cell, frame[key])) for key in frame} for name, frame in result.tables.items()},
        "log": log_digest(keywords["log"]) if "log" in keywords else None,
    }


def _cell(value):
    if pd.isna(value):
        return None
    return value if isinstance(value, str | int | float) else f"{value:f}" if isinstance(value, Decimal) else str(value)


def log_digest(path):
    """A Parquet file names the library that wrote it, so its rows are hashed in place of its bytes."""
    path = Path(path)
    content = repr(parquet.read_table(path).to_pydict()).encode() if path.suffix == ".parquet" else path.read_bytes()
    return hashlib.sha256(content).hexdigest()
