"""The files of a report."""

from dataclasses import replace

import yaml

from housesim.document.model import Answer
from housesim.report.csv_text import frame_to_csv, to_csv
from housesim.report.folder import MANIFEST, PAGE, RESULT
from housesim.report.html import to_html
from housesim.report.json_text import to_json, versioned
from housesim.report.manifest import Provenance


def report_files(answer: Answer, provenance: Provenance) -> dict[str, bytes]:
    """The content of each file, by its name within the report's folder."""
    # A page gets forwarded, so its warnings leave out where the files were.
    warnings = [warning.message for warning in answer.warnings]
    document = replace(answer.document, sections=[*answer.document.sections, provenance.section()])
    stored = versioned({**answer.data, "report": PAGE, "warnings": warnings})
    files = {
        # A file's name may hold bytes that are no text.
        PAGE: to_html(document, warnings).encode(errors="replace"),
        RESULT: f"{to_json(stored)}\n".encode(),
        **{f"tables/{name}.csv": to_csv(records) for name, records in document.records().items() if records},
        **{f"tables/{name}.csv": frame_to_csv(frame) for name, frame in answer.frames.items()},
    }
    for number, config in enumerate(provenance.configs, 1):
        name = "resolved-config.yaml" if len(provenance.configs) == 1 else f"resolved-config-{number}.yaml"
        files[name] = yaml.safe_dump(config, sort_keys=False, allow_unicode=True, width=200).encode()
    return {**files, MANIFEST: f"{to_json(versioned(provenance.manifest(files)))}\n".encode()}
