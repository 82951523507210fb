"""Which housesim this is. Two builds of one version may deal other cards, or word a page otherwise."""

import hashlib
from functools import cache
from pathlib import Path

from housesim.config.lookup import BundledKind
from housesim.core.version import __version__

_PACKAGE = Path(__file__).parent.parent


def release() -> str:
    return f"{__version__} (build {build()})"


@cache
def build() -> str:
    """A hash of the code, the templates and the bundled files. It is the same for a checkout and for its wheel."""
    own = sorted([*_PACKAGE.rglob("*.py"), *_PACKAGE.glob("report/templates/[!.]*")], key=Path.as_posix)
    bundled = [path for kind in BundledKind for path in kind.files().values()]
    content = b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in (*own, *bundled))
    return hashlib.sha256(content).hexdigest()[:12]
