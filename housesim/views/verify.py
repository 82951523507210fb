"""The result of `verify`, as JSON keys and as a page."""

from dataclasses import asdict
from pathlib import Path

from housesim.core.version import __version__
from housesim.core.words import counted
from housesim.document.model import CommandResult, Document, Section, Verdict
from housesim.document.tables import Column, Status, Table, Tone
from housesim.report.verification import FileStatus, VerificationFindings

_STATUSES = {
    status: Status(status.value, label, tone)
    for status, label, tone in (
        (FileStatus.VERIFIED, "Verified", Tone.GOOD),
        (FileStatus.UNVERIFIED, "Not verified", Tone.UNSURE),
        (FileStatus.DIFFERS, "Differs", Tone.BAD),
        (FileStatus.MISSING, "Missing", Tone.BAD),
    )
}


def verify_view(
    findings: VerificationFindings, folder: Path, figures_only: bool, fresh_page: Path | None
) -> CommandResult:
    """The result of `verify` for the report in `folder`. `fresh_page` is the page that `--out` wrote, if any."""
    manifest, status = findings.manifest, findings.figures if figures_only else findings.status
    data = {
        "status": status,
        "figures": findings.figures,
        "folder": folder.absolute(),
        "command": manifest.command,
        "created": manifest.created.isoformat(),
        "housesim_version": manifest.housesim_version,
        "recomputed_by": __version__,
        "recomputed": findings.recomputed,
        "files": [{"file": name, "status": status.value} for name, status in findings.files.items()],
        "differences": [asdict(each) for each in findings.differences],
        "corrections": [{"release": release, "message": words} for release, words in findings.corrections],
        "unverified": findings.unverified,
        "notes": findings.notes,
        "report": fresh_page,
    }
    rows = [(name, _STATUSES[status]) for name, status in findings.files.items()]
    table = Table("files", "", (Column("file", "File"), Column("status", "Status")), rows)
    paragraphs = {
        "What differs": [f"{each.file}: {each.message}" for each in findings.differences],
        "What could not be verified": findings.unverified,
        "Notes": findings.notes,
    }
    sections = [Section("Files", [table])]
    sections += [Section(title, ["\n".join(lines)]) for title, lines in paragraphs.items() if lines]
    made = f"{manifest.command} by housesim {manifest.housesim_version}, on {manifest.created:%Y-%m-%d at %H:%M %Z}"
    verdict = _verdict_on_figures(findings) if figures_only and status != findings.status else _verdict(findings)
    return CommandResult(data, Document("Verification", str(folder), made, sections, verdict), status == "pass")


def _verdict(findings: VerificationFindings) -> Verdict:
    if findings.corrections:
        corrected = f"{findings.manifest.made_by} gave a result that housesim {findings.corrections[-1][0]} corrects"
        details = [f"Corrected in {release}: {words}" for release, words in findings.corrections]
        return Verdict(Tone.BAD, f"Fail: {corrected}. Write the corrected report with --out.", details)
    if findings.status == "fail":
        files = counted(len({each.file for each in findings.differences}), "file")
        return Verdict(Tone.BAD, f"Fail: there are differences in {files}. Do not rely on this report.")
    if findings.status == "pass":
        return Verdict(Tone.GOOD, "Pass: every figure was recomputed, and no file has changed.")
    if findings.figures == "pass":
        holds = "The figures were recomputed and hold, and no hash differs."
        return Verdict(Tone.UNSURE, f"{holds} Incomplete: not everything else could be verified.")
    return Verdict(Tone.UNSURE, "Incomplete: no difference was found, but not every figure could be verified.")


def _verdict_on_figures(findings: VerificationFindings) -> Verdict:
    files = counted(len({each.file for each in findings.differences}), "file")
    rest = [f"Apart from the figures, there are differences in {files}."] if findings.differences else []
    if findings.figures == "pass":
        headline = "Pass for the figures alone: result.json and the tables were recomputed, and they hold."
        return Verdict(Tone.GOOD, headline, rest or ["This says nothing of the pages."])
    return Verdict(Tone.UNSURE, "Incomplete: not every figure could be verified.", rest)
