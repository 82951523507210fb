"""Turns the bytes of a user's file into text. Every reader of text files comes here."""

import codecs
import json

_OR_WINDOWS_1252 = "housesim-windows-1252"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_OR_WINDOWS_1252, _as_windows_1252)


def decoder_for(start: bytes) -> codecs.IncrementalDecoder:
    """The decoder for a file that starts with these bytes: UTF-8, UTF-16 or UTF-32, with or without a byte-order mark.

    Bytes that are not valid there are read as Windows-1252, since a file joined from two exports may hold both.
    """
    return codecs.getincrementaldecoder(json.detect_encoding(start))(_OR_WINDOWS_1252)
