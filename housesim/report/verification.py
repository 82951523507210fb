"""What `verify` found out about a stored report."""

from dataclasses import asdict, dataclass, field
from enum import StrEnum

from housesim.core.version import __version__
from housesim.core.words import quoted
from housesim.report.differences import Mismatch, holds_figures
from housesim.report.layout import MANIFEST
from housesim.report.stored import Manifest

_LONGEST_SHOWN = 60
_SHOWN_BEFORE_A_CHANGE = 25


class FileStatus(StrEnum):
    """The verdict on one file of a report, or on one of its inputs."""

    VERIFIED = "verified"
    UNVERIFIED = "unverified"
    DIFFERS = "differs"
    MISSING = "missing"


@dataclass(frozen=True)
class Difference:
    """One way in which a file is not what it should be, with both values where they are known."""

    file: str
    message: str
    where: str | None = None
    stored: str | None = None
    recomputed: str | None = None


@dataclass
class VerificationFindings:
    """The status of each file of a report, and each difference and doubt, gathered while it is verified."""

    manifest: Manifest
    files: dict[str, FileStatus] = field(default_factory=lambda: {MANIFEST: FileStatus.UNVERIFIED})
    differences: list[Difference] = field(default_factory=list)
    unverified: list[str] = field(default_factory=list)
    """Why something could not be verified. With any of these, the report does not pass."""
    notes: list[str] = field(default_factory=list)
    corrections: list[tuple[str, str]] = field(default_factory=list)
    """The release that made each, and its words."""
    recomputed: bool = False
    _figures_differ: bool = False
    _figures_are_in_doubt: bool = False
    _doubted: set[str] = field(default_factory=set)

    def differs(
        self, file: str, message: str, status: FileStatus = FileStatus.DIFFERS, in_figures: bool = True
    ) -> None:
        """Note that a file differs. With `in_figures`, a data file's difference fails the figures too."""
        self._add(Difference(file, message), status, in_figures)

    def input_differs(self, file: str, message: str, status: FileStatus = FileStatus.DIFFERS) -> None:
        """Note that an audited record or a hand log differs, which says nothing of the figures."""
        self.differs(file, message, status, in_figures=False)

    def mismatch(self, file: str, found: Mismatch) -> None:
        """Note one value of a file that differs from the recomputed one."""
        stored, recomputed = _excerpts(found.stored, found.recomputed)
        if self.manifest.housesim_version == __version__:
            words = f"has {stored}, but recomputing gives {recomputed}"
        else:
            words = f"has {stored} from {self.manifest.made_by}, but housesim {__version__} gives {recomputed}"
        self._add(Difference(file, f"{found.where}: {words}", **asdict(found)), FileStatus.DIFFERS, in_figures=True)

    def doubt(self, file: str, message: str, in_figures: bool = True) -> None:
        """Note that a file could not be verified, which keeps the report from passing."""
        self._doubted.add(file)
        if self.files.get(file) is FileStatus.VERIFIED:
            self.files[file] = FileStatus.UNVERIFIED
        self.unverified.append(message)
        self._figures_are_in_doubt |= in_figures and holds_figures(file)

    def agrees(self, file: str) -> None:
        """Mark a file as verified, unless a difference or a doubt has been noted for it."""
        if self.files.get(file, FileStatus.UNVERIFIED) is FileStatus.UNVERIFIED and file not in self._doubted:
            self.files[file] = FileStatus.VERIFIED

    @property
    def status(self) -> str:
        """The verdict on the whole report: `pass`, `fail` or `incomplete`."""
        return "fail" if self.differences else "incomplete" if self.unverified or not self.recomputed else "pass"

    @property
    def figures(self) -> str:
        """The verdict on result.json, the tables and the resolved configs alone."""
        if self._figures_differ:
            return "fail"
        return "pass" if self.recomputed and not self._figures_are_in_doubt else "incomplete"

    def _add(self, difference: Difference, status: FileStatus, in_figures: bool) -> None:
        self.files[difference.file] = status
        self.differences.append(difference)
        self._figures_differ |= in_figures and holds_figures(difference.file)


def _excerpts(stored: str | None, recomputed: str | None) -> list[str]:
    """Of long texts, the part where they first differ."""
    texts = (stored or "", recomputed or "")
    same = next((at for at, (one, other) in enumerate(zip(*texts, strict=False)) if one != other), min(map(len, texts)))
    start = max(same - _SHOWN_BEFORE_A_CHANGE, 0) if max(map(len, texts)) > _LONGEST_SHOWN else 0
    return [quoted("..." * bool(start) + text[start:]) if text else "nothing" for text in texts]
