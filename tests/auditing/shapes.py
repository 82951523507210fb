"""Writes rows in the shapes and containers that casino systems export. Nothing here uses the package."""

import json
import struct
import zipfile
from datetime import datetime, timedelta
from pathlib import Path
from xml.sax.saxutils import escape

import xlsxwriter

from tests.auditing.logs import paid_for, saved, without

_SECTOR, _END, _FREE = 512, -2, -1


def grid(rows, *titles):
    return [*([title] for title in titles), list(rows[0]), *(list(row.values()) for row in rows)]


def renamed(rows, **headings):
    return [{headings.get(key, key): value for key, value in row.items()} for row in rows]


def as_json(rows, name):
    return saved(json.dumps(rows, indent=1), name)


def as_json_lines(rows, name):
    return saved("".join(json.dumps(row) + "\n" for row in rows), name)


def xlsx(name, merges=(), **sheets):
    with xlsxwriter.Workbook(name, {"default_date_format": "yyyy-mm-dd hh:mm:ss"}) as book:
        for title, cells in sheets.items():
            sheet = book.add_worksheet(title)
            for merge in merges:
                sheet.merge_range(merge, "")
            for number, row in enumerate(cells):
                sheet.write_row(number, 0, row)
    return name


def ods(name, **sheets):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{escape(value)}</text:p></table:table-cell>'
        if isinstance(value, datetime):
            return f'<table:table-cell office:value-type="date" office:date-value="{value.isoformat()}"/>'
        if isinstance(value, timedelta):
            clock = f"PT{datetime.min + value:%HH%MM%SS}"
            return f'<table:table-cell office:value-type="time" office:time-value="{clock}"/>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    spaces = (
        f'xmlns:{each}="urn:oasis:names:tc:opendocument:xmlns:{each}:1.0"' for each in ("office", "table", "text")
    )
    content = f"<office:document-content {' '.join(spaces)}><office:body><office:spreadsheet>"
    for title, cells in sheets.items():
        rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in cells)
        content += f'<table:table table:name="{title}">{rows}</table:table>'
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content + "</office:spreadsheet></office:body></office:document-content>")
    return name


def xls(name, **sheets):
    """The least of Excel 97's records that make a workbook."""

    def record(kind, data=b""):
        return struct.pack("<HH", kind, len(data)) + data

    def part(kind, records):
        return record(0x809, struct.pack("<HH12x", 0x600, kind)) + b"".join(records) + record(0xA)

    def cell(row, column, value):
        if isinstance(value, datetime):
            return record(0x203, struct.pack("<3Hd", row, column, 1, (value - datetime(1899, 12, 30)) / timedelta(1)))
        if isinstance(value, str):
            return record(0x204, struct.pack("<4HB", row, column, 0, len(value), 1) + value.encode("utf-16-le"))
        return record(0x203, struct.pack("<3Hd", row, column, 0, value))

    def index(start):
        records = [record(0xE0, struct.pack("<HH16x", 0, number_format)) for number_format in (0, 22)]
        for title, body in zip(sheets, bodies, strict=True):
            records.append(record(0x85, struct.pack("<IHBB", start, 0, len(title), 1) + title.encode("utf-16-le")))
            start += len(body)
        return part(5, records)

    bodies = [
        part(16, (cell(row, *each) for row, values in enumerate(cells) for each in enumerate(values)))
        for cells in sheets.values()
    ]
    Path(name).write_bytes(compound_file("Workbook", index(len(index(0))) + b"".join(bodies)))
    return name


def compound_file(title, stream):
    """A header, a sector of links, a sector of names, and one stream of less than 64 kB."""

    def entry(name, kind, child, start, size):
        return struct.pack(
            "<64sHBB3i36xiQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, -1, -1, child, start, size
        )

    sectors = max(8, -(-len(stream) // _SECTOR))
    header = bytes.fromhex("d0cf11e0a1b11ae1")
    header += struct.pack("<16x5H10x8i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, _END, 0, _END, 0)
    links = struct.pack("<128i", -3, _END, *range(3, sectors + 2), _END, *[_FREE] * (126 - sectors))
    names = entry("Root Entry", 5, 1, _END, 0) + entry(title, 2, -1, 2, sectors * _SECTOR)
    header += struct.pack("<109i", 0, *[_FREE] * 108)
    return header + links + names.ljust(_SECTOR, b"\0") + stream.ljust(sectors * _SECTOR, b"\0")


def wagers_of(row):
    """A seat of Three Card Poker, as a row for each bet. What was paid wrongly is put on the first."""
    on_pair_plus = paid_for(row) - paid_for(row | {"pair_plus": 0})
    on_both = paid_for(row | {"pair_plus": 0}, ante_bonus_pays={})
    on_play = {0: 0, 2: 1, 3: 1, 4: 2}[on_both // row["ante"]] * row["play"]
    bets = {
        "Ante": (row["ante"], row["paid"] - on_play - on_pair_plus),
        "Play": (row["play"], on_play),
        "Pair Plus": (row["pair_plus"], on_pair_plus),
    }
    (seat,) = without([row], "ante", "play", "pair_plus", "action", "paid")
    return [seat | {"Bet Type": name, "Stake": bet, "Payout": paid} for name, (bet, paid) in bets.items() if bet]


def transactions(rows, **types):
    """A row for each amount that is not zero. `types` has the word for each column of money."""
    return [
        shared | {"Type": word, "Amount": row[column]}
        for row, shared in zip(rows, without(rows, *types), strict=True)
        for column, word in types.items()
        if row[column]
    ]
