"""Which housesim this is, for work that two processes share."""

import hashlib
from functools import cache
from pathlib import Path

import housesim


def release() -> str:
    """The version, and a hash of the code: two builds of one version may deal other cards."""
    return f"{housesim.__version__} (build {_code_hash()})"


@cache
def _code_hash() -> str:
    sources = sorted(Path(housesim.__file__).parent.rglob("*.py"), key=Path.as_posix)
    return hashlib.sha256(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in sources)).hexdigest()[:8]
