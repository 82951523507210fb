"""What a verification found, as JSON keys and as a page."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

from housesim.core.words import counted, quoted
from housesim.document.model import Answer, Document, Section, Verdict
from housesim.document.tables import Column, Status, Table, Tone
from housesim.report.differences import Mismatch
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
    files: dict[str, Status] = field(default_factory=dict)
    differences: list[Difference] = field(default_factory=list)
    unverified: list[str] = field(default_factory=list)
    """Why something could not be recomputed. With any of these, the report does not pass."""
    notes: list[str] = field(default_factory=list)
    recomputed: bool = False

    def differs(self, file: str, message: str, status: Status = DIFFERS) -> None:
        self.files[file] = status
        self.differences.append(Difference(file, message))

    def mismatch(self, file: str, found: Mismatch) -> None:
        stored, recomputed = _excerpts(found.stored, found.recomputed)
        self.files[file] = DIFFERS
        message = f"{found.where}: has {stored}, but recomputing gives {recomputed}"
        self.differences.append(Difference(file, message, **asdict(found)))

    def agrees(self, file: str) -> None:
        if self.files.get(file, UNVERIFIED) is UNVERIFIED:
            self.files[file] = VERIFIED

    @property
    def status(self) -> str:
        return "fail" if self.differences else "incomplete" if self.unverified or not self.recomputed else "pass"

    def answer(self, manifest: Manifest, folder: Path) -> Answer:
        data = {
            "status": self.status,
            "folder": folder.absolute(),
            "command": manifest.command,
            "created": manifest.created.isoformat(),
            "housesim_version": manifest.housesim_version,
            "recomputed": self.recomputed,
            "files": [{"file": name, "status": status.name} for name, status in self.files.items()],
            "differences": [asdict(each) for each in self.differences],
            "unverified": self.unverified,
            "notes": self.notes,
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
        return Answer(
            data, Document("Verification", str(folder), made, sections, self._verdict()), self.status == "pass"
        )

    def _verdict(self) -> Verdict:
        if self.status == "fail":
            files = counted(len({each.file for each in self.differences}), "file")
            return Verdict(Tone.BAD, f"Fail: there are differences in {files}. Do not rely on this report.")
        if self.status == "incomplete":
            return Verdict(Tone.UNSURE, "Incomplete: no difference was found, but not everything could be verified.")
        return Verdict(Tone.GOOD, "Pass: every figure was recomputed, and no file has changed.")


def _excerpts(stored: str | None, recomputed: str | None) -> list[str]:
    """Of long texts, the part where they first differ."""
    texts = (stored or "", recomputed or "")
    same = next((at for at, (one, other) in enumerate(zip(*texts, strict=False)) if one != other), min(map(len, texts)))
    start = max(same - _SHOWN_BEFORE_A_CHANGE, 0) if max(map(len, texts)) > _LONGEST_SHOWN else 0
    return [quoted("..." * bool(start) + text[start:]) if text else "nothing" for text in texts]
