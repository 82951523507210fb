"""Streams a text file of any size, in whatever encoding and line endings its maker chose."""

import codecs
import re
from collections.abc import Callable, Iterator
from encodings import utf_8, utf_8_sig
from pathlib import Path
from typing import NamedTuple

import numpy as np

from housesim.core.text import decoder_for

LONGEST_LINE_BYTES = 1 << 20

_OPENING_BYTES = 64 << 10
_BLOCK_BYTES = 8 << 20
_UTF8_DECODERS = (utf_8.IncrementalDecoder, utf_8_sig.IncrementalDecoder)
# Control characters, and the private-use ones that binary data gives if it is taken for UTF-16.
_CONTROLS = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f\ue000-\uf8ff]")


class UnreadableError(ValueError):
    """A file, or the rest of one, cannot be read."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


class TextBlock(NamedTuple):
    """Whole lines of UTF-8, each ending in a line feed."""

    first_line: int
    content: bytes


def opening_text(path: Path) -> str:
    """The first lines of a file, from which its format is told."""
    text = next(text_blocks(path, block_bytes=_OPENING_BYTES), TextBlock(1, b"")).content.decode()
    if len(_CONTROLS.findall(text)) * 100 > len(text):
        raise UnreadableError("is binary, and neither a workbook (xlsx) nor Parquet; export the records again as text")
    return text


def text_blocks(
    path: Path, advance: Callable[[int], None] = lambda _: None, block_bytes: int = _BLOCK_BYTES
) -> Iterator[TextBlock]:
    """Yield a text file as blocks of whole UTF-8 lines, calling `advance` with each count of bytes read.

    Raises UnreadableError if the file cannot be read, or at a line over LONGEST_LINE_BYTES.
    """
    line, rest = 1, b""
    for piece in _as_utf8(path, advance, block_bytes):
        # A carriage return at the end may be the first half of a line ending.
        if not (end := piece.rfind(b"\n") + 1):
            rest, piece = b"", rest + piece
        end = max(end, piece.rfind(b"\r", end, len(piece.rstrip(b"\r"))) + 1)
        content, rest = _tidied(rest + memoryview(piece)[:end]), piece[end:]
        end = _start_of_long_line(content)
        if end:
            yield TextBlock(line, content[:end])
            line += int(np.count_nonzero(np.frombuffer(content, np.uint8, end) == ord("\n")))
        if end < len(content) or len(rest) > LONGEST_LINE_BYTES:
            limit = f"this line is over the limit of {LONGEST_LINE_BYTES >> 20} MB, so the file is not read past it"
            raise UnreadableError(f"{limit}; check that it is the right file", line)
    if rest := _tidied(rest.rstrip(b"\r")):
        yield TextBlock(line, rest + b"\n")


def _as_utf8(path: Path, advance: Callable[[int], None], block_bytes: int) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            decoder = decoder_for(file.peek(4))
            while piece := file.read(block_bytes):
                advance(len(piece))
                # ASCII is UTF-8 already, unless the piece before it ended inside a character.
                is_unchanged = isinstance(decoder, _UTF8_DECODERS) and piece.isascii() and not decoder.getstate()[0]
                yield piece if is_unchanged else decoder.decode(piece).encode()
            yield decoder.decode(b"", final=True).encode()
    except OSError as error:
        raise UnreadableError(f"cannot be read: {error.strerror or error}") from None


def _tidied(content: bytes) -> bytes:
    if b"\r" in content:
        content = content.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    # A byte-order mark may open each of several joined files, and old programs end a file with Ctrl-Z.
    for unseen in (codecs.BOM_UTF8, b"\x1a"):
        if unseen[:1] in content:
            content = content.replace(unseen, b"")
    return content


def _start_of_long_line(content: bytes) -> int:
    """Where the first line over the limit starts, or else where the content ends."""
    start = 0
    while len(content) - start > LONGEST_LINE_BYTES:
        end = content.rfind(b"\n", start, start + LONGEST_LINE_BYTES + 1)
        if end < 0:
            return start
        start = end + 1
    return len(content)
