import errno
import json
from hashlib import sha256
from pathlib import Path

import pytest

import housesim
from housesim.report import folder
from housesim.report.folder import ReportFolder
from tests.support import on_disk


def report(mark, *tables):
    files = {"report.html": mark, **{f"tables/{name}.csv": mark for name in tables}}
    return {**files, "manifest.json": manifest(dict.fromkeys(files, sha256(mark).hexdigest()))}


def manifest(hashes):
    return json.dumps({"manifest_version": 1, "housesim_version": "0.1.0", "files": hashes}).encode()


def write_report(files, out="out", overwrite=False):
    return ReportFolder(out and Path(out), overwrite).write(files, "../a b")


def test_each_report_without_out_gets_a_new_folder(work_folder):
    pages = [write_report(report(bytes([number])), None) for number in range(3)]
    assert [page.read_bytes() for page in pages] == [b"\0", b"\1", b"\2"]
    assert {page.parent.parent for page in pages} == {work_folder / "reports"}
    assert pages[0].parent.name.startswith("a-b-2")


def test_a_report_is_not_overwritten_unasked():
    write_report(report(b"old"))
    with pytest.raises(housesim.InputError, match="--overwrite"):
        housesim.run("massachusetts", hands="1e15", out="out")
    assert on_disk("out") == report(b"old")


def test_a_report_that_arrives_during_the_run_is_not_overwritten():
    waiting = ReportFolder(Path("out"), overwrite=False)
    write_report(report(b"first"))
    with pytest.raises(housesim.InputError, match="--overwrite"):
        waiting.write(report(b"second"), "stem")
    assert on_disk(".") == {f"out/{name}": content for name, content in report(b"first").items()}


def test_overwriting_replaces_the_report_and_keeps_the_users_files(write):
    write_report(report(b"old", "stale", "kept"))
    write("out/notes.txt", "mine")
    write("out/tables/mine.csv", "mine")
    write_report(report(b"new", "kept"), overwrite=True)
    assert on_disk("out") == {**report(b"new", "kept"), "notes.txt": b"mine", "tables/mine.csv": b"mine"}


@pytest.mark.parametrize("name", ["../precious.txt", "index.js"])
def test_a_foreign_manifest_cannot_have_a_file_removed(write, name):
    write("out/manifest.json", manifest({name: sha256(b"mine").hexdigest()}))
    write(f"out/{name}", "mine")
    write_report(report(b"new"), overwrite=True)
    assert Path("out", name).read_text() == "mine"


def test_overwriting_keeps_an_old_reports_file_that_the_user_has_edited(write):
    write_report(report(b"old", "edited"))
    write("out/tables/edited.csv", "mine")
    write_report(report(b"new"), overwrite=True)
    assert Path("out/tables/edited.csv").read_text() == "mine"


@pytest.mark.parametrize(
    ("places", "words"),
    [
        ({"out": "taken"}, "already holds result.json"),
        ({"out": "r", "log": "r/tables/payouts.csv"}, "is where the report goes"),
        ({"out": "r.csv", "log": "r.csv"}, "is where the report goes"),
        ({"out": "r", "log": "r/.housesim-run/hands.csv"}, "is where the report goes"),
        ({"out": ""}, "is empty"),
    ],
)
def test_a_clash_is_refused_before_any_dealing(write, places, words):
    write("taken/result.json", "mine")
    with pytest.raises(housesim.InputError, match=words):
        housesim.run("massachusetts", hands="1e15", **places)


def test_a_log_is_not_replaced_unless_its_report_is(monkeypatch):
    def fill_up(path, content):
        raise OSError(errno.ENOSPC, "No space left on device")

    housesim.run("massachusetts", hands=5, log="hands.csv")
    before = on_disk(".")
    monkeypatch.setattr(folder, "write_to_disk", fill_up)
    with pytest.raises(housesim.InputError, match="No space left"):
        housesim.run("massachusetts", hands=10, log="hands.csv", overwrite=True)
    not_for_resuming = {
        name: content
        for name, content in on_disk(".").items()
        if ".housesim-" not in name and ".unfinished-" not in name
    }
    assert not_for_resuming == before


@pytest.mark.parametrize("out", ["out", None])
def test_a_full_disk_leaves_no_part_of_a_report(monkeypatch, out):
    honest = folder.write_to_disk

    def fill_up(path, content):
        if path.name == "manifest.json":
            raise OSError(errno.ENOSPC, "No space left on device")
        honest(path, content)

    monkeypatch.setattr(folder, "write_to_disk", fill_up)
    with pytest.raises(housesim.InputError, match="No space left"):
        write_report(report(b"new", "one"), out)
    assert on_disk(".") == {}


@pytest.mark.parametrize("fatal_move", range(1, 8))
def test_an_interrupted_overwrite_puts_the_old_report_back(monkeypatch, fatal_move):
    write_report(report(b"old", "one"))
    honest, moves = Path.rename, []

    def rename(source, target):
        moves.append(source)
        if Path("out/report.html").exists():
            assert Path("out/tables/one.csv").read_bytes() == Path("out/report.html").read_bytes()
        if len(moves) == fatal_move:
            raise KeyboardInterrupt
        return honest(source, target)

    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(KeyboardInterrupt):
        write_report(report(b"new", "one"), overwrite=True)
    assert on_disk("out") == report(b"old", "one")


@pytest.mark.parametrize("out", ["file", "file/below", "x" * 300])
def test_a_place_that_cannot_be_a_folder(write, out):
    write("file", "mine")
    with pytest.raises(housesim.InputError, match="choose another place"):
        write_report(report(b"new"), out)
