"""Audits one table log, to show one of its hands."""

import polars as pl

from housesim.auditing.audit import AuditRules
from housesim.auditing.examination import InputFile
from housesim.auditing.logs.inquiry import inquire
from housesim.auditing.pages.replay import replay_answer
from housesim.auditing.sheet_files import SheetFiles
from housesim.core.errors import InputError, Problem
from housesim.document.model import Answer
from housesim.records.sheets.options import ReadingOptions


def replay_log(
    file: InputFile,
    rules: AuditRules,
    options: ReadingOptions,
    *,
    hand: str | None,
    line: int | None,
    table: str | None,
) -> Answer:
    read = SheetFiles([file], rules.laid_over(options), rules.house, lambda _: None)
    if not (rules.house and len(read.log.rows)):
        failures = pl.concat(read.findings()).select("message", "file", "line")[:1].rows()
        raise InputError(
            *[Problem(*row) for row in failures] or [Problem("is a count sheet, which has no hands", file.label)]
        )
    return replay_answer(inquire(read.log, rules.house, options), file.label, hand, line, table)
