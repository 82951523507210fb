"""Exit code 1 is a failed verdict, and nothing else. Each test runs the real program."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

pytestmark = pytest.mark.slow

FAILING = """
import housesim, housesim.cli
def fail(*arguments, **options):
    {}
housesim.edge = fail
housesim.cli.main()
"""
# The limit is this process's own, so the machine is never short of memory.
TOO_MUCH = "import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 30,) * 2); bytes(2 << 30)"


def program(*arguments, code="import housesim.__main__", **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
    return subprocess.run(
        [sys.executable, "-c", code, *arguments], text=True, env=os.environ | {"PYTHONUNBUFFERED": ""}, **streams
    )


@contextmanager
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        yield pipe


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (TOO_MUCH, "ran out of memory"),
        ("raise OSError(12, 'No memory')", "ran out of memory"),
        ('raise RuntimeError("can\'t start new thread")', "ran out of memory"),
        ("try: raise ImportError('failed to map segment')\n    finally: raise OSError('no library')", "of memory"),
        ("1 / 0", "ZeroDivisionError: division by zero, in <string>, line 4"),
        ("raise type('PanicException', (BaseException,), {})('in Rust')", "PanicException: in Rust"),
        ("raise EOFError", "unexpected error"),
    ],
)
def test_a_crash_is_one_message_and_no_verdict(fault, words):
    ended = program("edge", "massachusetts", "--json", code=FAILING.format(fault))
    (message,) = ended.stderr.strip().splitlines()
    assert (ended.returncode, words in message) == (2, True)
    assert json.loads(ended.stdout)["errors"][0]["message"] == message


@pytest.mark.parametrize("arguments", [("list",), ("list", "--json"), ("--help",), ("--version",)])
def test_a_pipe_that_its_reader_has_closed(arguments):
    with closed_pipe() as pipe:
        ended = program(*arguments, stdout=pipe)
    assert (ended.returncode, ended.stderr) == (141, "Standard output was closed before everything was printed.\n")


def test_no_standard_output_at_all():
    ended = program("list", "--json", preexec_fn=lambda: os.close(1))
    assert (ended.returncode, ended.stderr.partition(";")[0]) == (2, "standard output is closed")


@pytest.mark.parametrize("arguments", [("list",), ("list", "--json"), ("--help",), ("--version",)])
def test_standard_output_that_has_no_room(work_folder, arguments):
    limited = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)); import housesim.__main__"
    with (work_folder / "output").open("w") as file:
        ended = program(*arguments, code=limited, stdout=file)
    (message,) = ended.stderr.splitlines()
    assert (ended.returncode, "File too large" in message) == (2, True)


def test_a_closed_standard_error_changes_neither_the_json_nor_the_exit_code():
    with closed_pipe() as pipe:
        for streams in ({"stderr": pipe}, {"preexec_fn": lambda: os.close(2)}):
            ended = program("init", "nowhere", "--json", **streams)
            assert (ended.returncode, json.loads(ended.stdout)["errors"][0]["file"]) == (2, "nowhere")
