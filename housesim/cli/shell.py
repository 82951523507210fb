"""Runs a command, prints its result or its errors, and chooses the exit code."""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import asdict
from importlib import import_module

import typer

from housesim.api.crashes import describe_crash
from housesim.api.result import Result
from housesim.cli.commands import app
from housesim.core.errors import InputError, Problem
from housesim.core.garbage import OBJECTS_BETWEEN_COLLECTIONS
from housesim.report.json_text import to_json, versioned

OK, FAILED, ERROR, INTERRUPTED, PIPE_CLOSED = 0, 1, 2, 130, 141

_HELP_AND_VERSION = {"--help", "-h", "--version"}


def main() -> None:
    """Run the `housesim` program, and exit with the right code whatever goes wrong."""
    # NumPy reads this when it is imported. Its threads gain little on our small matrices, and stall on a busy machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing and compiling make millions of objects that are never garbage, and each collection looks at them again.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # Given None, print would put the errors on standard output.
    sys.stderr = sys.stderr or io.StringIO()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # As Ctrl-C, so that half-written files are removed.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    try:
        code = execute(sys.argv[1:])
    except KeyboardInterrupt:
        code = INTERRUPTED
    # Typer and Rich answer a closed pipe by exiting with 1, which here means a failed verdict.
    except (BrokenPipeError, SystemExit):
        _say("Standard output was closed before everything was printed.")
        code = PIPE_CLOSED
    # So does Python for any exception, and a panic in Polars is not even an Exception.
    except BaseException as error:
        code = _fail([describe_crash(error)], sys.argv[1:])
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if code == INTERRUPTED:
        _say("Interrupted.")
    _flush_for_the_last_time()
    # Otherwise Python searches every object for garbage as it exits, which can take half a second.
    gc.freeze()
    sys.exit(code)


def execute(arguments: Sequence[str]) -> int:
    """Run one command line, print its result or its errors, and give its exit code."""
    if sys.stdout is None:
        return _fail([Problem(f"standard output is closed; to discard it, send it to {os.devnull}")], ())
    arguments = arguments or ["--help"]
    try:
        with _terminal_ready(arguments):
            reply = app(list(arguments), prog_name="housesim", standalone_mode=False)
        code = reply if isinstance(reply, int) else _show(*reply)
        sys.stdout.flush()
    except InputError as error:
        return _fail(error.problems, arguments)
    except typer.TyperException as error:
        context = getattr(error, "ctx", None)
        command = context.command_path if context else "housesim"
        return _fail([Problem(f"{error.format_message()} (see '{command} --help')")], arguments)
    return code


def _terminal_ready(arguments: Sequence[str]) -> AbstractContextManager[None]:
    """Load what prints results and errors, and show a solver's progress. Help needs neither, and Rich loads slowly."""
    if _HELP_AND_VERSION.intersection(arguments):
        return nullcontext()
    # Before the command, which may fail for want of the memory or the file handle that an import needs.
    import_module("housesim.cli.result_text")
    from housesim.api.progress import solving_progress

    return solving_progress()


def _show(result: Result, as_json: bool) -> int:
    from housesim.cli.result_text import as_text

    for warning in result["warnings"]:
        _say(f"warning: {warning}")
    text = to_json(result.to_dict()) if as_json else as_text(result)
    try:
        print(text, flush=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"standard output cannot be written ({error.strerror}); send it to another place") from None
    return OK if result.ok else FAILED


def _fail(problems: Sequence[Problem], arguments: Sequence[str]) -> int:
    from housesim.report.terminal import printable

    for problem in problems:
        _say(printable(str(problem)))
    if "--json" in arguments:
        with suppress(OSError):
            print(to_json(versioned({"errors": [asdict(problem) for problem in problems]})), flush=True)
    return ERROR


def _say(message: str) -> None:
    """With standard error closed or full, the exit code must still be the right one."""
    with suppress(OSError):
        print(message, file=sys.stderr)


def _flush_for_the_last_time() -> None:
    """Python flushes once more as it exits, and changes the exit code if that fails."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
