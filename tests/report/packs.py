"""Reads a report as its readers would, and changes one as a careful forger would."""

import hashlib
import io
import json
import zipfile
from pathlib import Path

from pypdf import PdfReader

ALL_FORMATS = "html,pdf,xlsx"


def pages_of(pdf):
    reader = PdfReader(io.BytesIO(pdf) if isinstance(pdf, bytes) else pdf)
    return [" ".join(page.extract_text().split()) for page in reader.pages]


def edit_manifest(folder, change):
    path = Path(folder, "manifest.json")
    manifest = json.loads(path.read_text())
    change(manifest)
    path.write_text(json.dumps(manifest))


def sha256(path):
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()


def rehash(folder):
    edit_manifest(folder, lambda it: it["files"].update({name: sha256(Path(folder, name)) for name in it["files"]}))


def replace_in(path, old, new):
    content = Path(path).read_bytes()
    assert old.encode() in content
    Path(path).write_bytes(content.replace(old.encode(), new.encode(), 1))


def repack(path, change=lambda content: content):
    """Writes a workbook's parts again, uncompressed."""
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile(path, "w") as book:
        for name, content in parts.items():
            book.writestr(name, change(content))
