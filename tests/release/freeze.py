"""Stores what the installed housesim gives, in a folder named after its version. Run it once for each release:

python -m tests.release.freeze
"""

import contextlib
import json
import tempfile
import zipfile
from pathlib import Path

import housesim
from tests.release import observing
from tests.release.calls import CALLS, COMMANDS, write_inputs


def freeze(store):
    store.mkdir()
    _save(store / "python.json", observing.python_interface())
    _save(store / "flags.json", observing.command_line_interface())
    write_inputs()
    _save(store / "commands.json", {name: observing.run_command(line) for name, line in COMMANDS.items()})
    _save(store / "calls.json", {name: observing.call(*each) for name, each in CALLS.items()})
    with zipfile.ZipFile(store / "files.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for path in sorted(filter(Path.is_file, Path().glob("*/**/*"))):
            if path.name == "manifest.json":
                path.write_text(observing.portable(path.read_text()))
            archive.write(path)


def _save(path, entries):
    """One entry to a line."""
    lines = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in entries.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        freeze(Path(__file__).with_name(housesim.__version__))
