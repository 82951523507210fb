"""What a verification found, as JSON keys and as a page."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from housesim.core.version import __version__
from housesim.core.words import counted, quoted
from housesim.document.model import CommandResult, Document, Section, Verdict
from housesim.document.tables import Column, Status, Table, Tone
from housesim.report.differences import Mismatch
from housesim.report.figures import holds_figures
from housesim.report.folder import MANIFEST
from housesim.report.stored import Manifest

VERIFIED = Status("verified", "Verified", Tone.GOOD)
UNVERIFIED = Status("unverified", "Not verified", Tone.UNSURE)
DIFFERS = Status("differs", "Differs", Tone.BAD)
MISSING = Status("missing", "Missing", Tone.BAD)

_LONGEST_SHOWN = 60
_SHOWN_BEFORE_A_CHANGE = 25


@dataclass(frozen=True)
class Difference:
    file: str
    message: str
    where: str | None = None
    stored: str | None = None
    recomputed: str | None = None


@dataclass
class Findings:
    manifest: Manifest
    files: dict[str, Status] = field(default_factory=lambda: {MANIFEST: UNVERIFIED})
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

    def differs(self, file: str, message: str, status: Status = DIFFERS, in_figures: bool = True) -> None:
        self._add(Difference(file, message), status, in_figures)

    def input_differs(self, file: str, message: str, status: Status = DIFFERS) -> None:
        """An audited record or a hand log may be a CSV file too, and is no figure of the report."""
        self.differs(file, message, status, in_figures=False)

    def mismatch(self, file: str, found: Mismatch) -> None:
        stored, recomputed = _excerpts(found.stored, found.recomputed)
        if self.manifest.housesim_version == __version__:
            words = f"has {stored}, but recomputing gives {recomputed}"
        else:
            words = f"has {stored} from {self.manifest.maker}, but housesim {__version__} gives {recomputed}"
        self._add(Difference(file, f"{found.where}: {words}", **asdict(found)), DIFFERS, in_figures=True)

    def doubt(self, file: str, message: str, in_figures: bool = True) -> None:
        self._doubted.add(file)
        if self.files.get(file) is VERIFIED:
            self.files[file] = UNVERIFIED
        self.unverified.append(message)
        self._figures_are_in_doubt |= in_figures and holds_figures(file)

    def agrees(self, file: str) -> None:
        if self.files.get(file, UNVERIFIED) is UNVERIFIED and file not in self._doubted:
            self.files[file] = VERIFIED

    @property
    def status(self) -> str:
        return "fail" if self.differences else "incomplete" if self.unverified or not self.recomputed else "pass"

    @property
    def figures(self) -> str:
        """The verdict on result.json, the tables and the resolved configs alone."""
        if self._figures_differ:
            return "fail"
        return "pass" if self.recomputed and not self._figures_are_in_doubt else "incomplete"

    def answer(self, folder: Path, figures_only: bool, fresh_page: Path | None) -> CommandResult:
        manifest, status = self.manifest, self.figures if figures_only else self.status
        data = {
            "status": status,
            "figures": self.figures,
            "folder": folder.absolute(),
            "command": manifest.command,
            "created": manifest.created.isoformat(),
            "housesim_version": manifest.housesim_version,
            "recomputed_by": __version__,
            "recomputed": self.recomputed,
            "files": [{"file": name, "status": status.name} for name, status in self.files.items()],
            "differences": [asdict(each) for each in self.differences],
            "corrections": [{"release": release, "message": words} for release, words in self.corrections],
            "unverified": self.unverified,
            "notes": self.notes,
            "report": fresh_page,
        }
        table = Table("files", "", (Column("file", "File"), Column("status", "Status")), list(self.files.items()))
        paragraphs = {
            "What differs": [f"{each.file}: {each.message}" for each in self.differences],
            "What could not be verified": self.unverified,
            "Notes": self.notes,
        }
        sections = [Section("Files", [table])]
        sections += [Section(title, ["\n".join(lines)]) for title, lines in paragraphs.items() if lines]
        made = f"{manifest.command} by housesim {manifest.housesim_version}, on {manifest.created:%Y-%m-%d at %H:%M %Z}"
        verdict = self._verdict_on_figures() if figures_only and status != self.status else self._verdict()
        return CommandResult(data, Document("Verification", str(folder), made, sections, verdict), status == "pass")

    def _add(self, difference: Difference, status: Status, in_figures: bool) -> None:
        self.files[difference.file] = status
        self.differences.append(difference)
        self._figures_differ |= in_figures and holds_figures(difference.file)

    def _verdict(self) -> Verdict:
        if self.corrections:
            made_by = f"{self.manifest.maker} gave a result that housesim {self.corrections[-1][0]} corrects"
            details = [f"Corrected in {release}: {words}" for release, words in self.corrections]
            return Verdict(Tone.BAD, f"Fail: {made_by}. Write the corrected report with --out.", details)
        if self.status == "fail":
            files = counted(len({each.file for each in self.differences}), "file")
            return Verdict(Tone.BAD, f"Fail: there are differences in {files}. Do not rely on this report.")
        if self.status == "pass":
            return Verdict(Tone.GOOD, "Pass: every figure was recomputed, and no file has changed.")
        if self.figures == "pass":
            holds = "The figures were recomputed and hold, and no hash differs."
            return Verdict(Tone.UNSURE, f"{holds} Incomplete: not everything else could be verified.")
        return Verdict(Tone.UNSURE, "Incomplete: no difference was found, but not every figure could be verified.")

    def _verdict_on_figures(self) -> Verdict:
        files = counted(len({each.file for each in self.differences}), "file")
        rest = [f"Apart from the figures, there are differences in {files}."] if self.differences else []
        if self.figures == "pass":
            headline = "Pass for the figures alone: result.json and the tables were recomputed, and they hold."
            return Verdict(Tone.GOOD, headline, rest or ["This says nothing of the pages."])
        return Verdict(Tone.UNSURE, "Incomplete: not every figure could be verified.", rest)


def _excerpts(stored: str | None, recomputed: str | None) -> list[str]:
    """Of long texts, the part where they first differ."""
    texts = (stored or "", recomputed or "")
    same = next((at for at, (one, other) in enumerate(zip(*texts, strict=False)) if one != other), min(map(len, texts)))
    start = max(same - _SHOWN_BEFORE_A_CHANGE, 0) if max(map(len, texts)) > _LONGEST_SHOWN else 0
    return [quoted("..." * bool(start) + text[start:]) if text else "nothing" for text in texts]
