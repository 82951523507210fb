"""Reads a small text file in whatever encoding its editor chose."""

import hashlib
import re
from pathlib import Path

from housesim.config.nodes import Source
from housesim.core.errors import InputError, Problem
from housesim.core.text import decoder_for

LARGEST_FILE_BYTES = 256 * 1024

# What a word processor, a web page or an old editor leaves in text, unseen.
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\ufeff\u200b\x1a")


def read_text(path: Path, label: str) -> tuple[str, Source]:
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(Problem(f"cannot be read: {error.strerror}", label)) from None
    if len(content) > LARGEST_FILE_BYTES:
        limit = f"is larger than the limit of {LARGEST_FILE_BYTES // 1024} KB; check that it is the right file"
        raise InputError(Problem(limit, label, 1))
    text = decoder_for(content).decode(content, final=True)
    if "\0" in text:
        raise InputError(Problem("is not a text file; save it as plain text (UTF-8) in YAML form", label, 1))
    text = re.sub(r"\r+\n?", "\n", text.translate(_INVISIBLE))
    return text, Source(label, path, hashlib.sha256(content).hexdigest())
