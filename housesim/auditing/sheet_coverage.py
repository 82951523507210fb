"""What the sheets hold besides their records, and whether it was used: other columns, totals and counts of rows."""

from collections import Counter
from collections.abc import Iterator, Sequence

from housesim.auditing.coverage import Coverage, compared, first_few, not_compared, out_of_scope
from housesim.core.words import closest, counted, listed, quoted
from housesim.records.sheets.headers import spellings_of
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import SheetAccount

_MOST_COLUMNS = 30


def sheet_coverage(accounts: Sequence[SheetAccount], options: ReadingOptions) -> Iterator[Coverage]:
    yield from _absent_headings(accounts, options)
    yield from _unread_columns(accounts)
    yield from _totals(accounts)


def _unread_columns(accounts: Sequence[SheetAccount]) -> Iterator[Coverage]:
    if money := {name: each.title for each in reversed(accounts) for name in each.unread_money}:
        names = first_few([f"{quoted(name)} in {title}" for name, title in money.items()])
        advice = "In a --columns file, say which field it is, or list it under ignore."
        yield not_compared("unread_money", f"Money that was not read: the column {names}. {advice}")
    if voids := {name: each.title for each in reversed(accounts) for name in each.unread_voids}:
        names = first_few([f"{quoted(name)} in {title}" for name, title in voids.items()])
        advice = "Name it as the action in a --columns file, take those rows out, or list it under ignore."
        yield not_compared("unread_voids", f"Voids that were not read: the column {names}. {advice}")
    if ignored := list(dict.fromkeys(quoted(name) for each in accounts for name in each.ignored_columns)):
        yield out_of_scope("ignored_columns", f"The column {first_few(ignored)}, which the columns file leaves out.")
    named = {name for each in accounts for name in (*each.unread_money, *each.unread_voids, *each.ignored_columns)}
    if others := {quoted(name): None for each in accounts for name in each.unread_columns if name not in named}:
        yield out_of_scope("other_columns", f"Columns that were not read: {listed(list(others)[:_MOST_COLUMNS])}.")


def _totals(accounts: Sequence[SheetAccount]) -> Iterator[Coverage]:
    if claims := [f"{quoted(text)} in {each.title}" for each in accounts for text in each.unchecked_claims]:
        yield out_of_scope("footers", f"What the sheet says of itself: {first_few(claims)}.", leads=True)
    if totals := sum(each.totals - each.unchecked_totals for each in accounts):
        yield compared("totals", f"{counted(totals, 'total row')}, each with the rows that it adds up.")
    if summed := [f"line {line} of {each.title}" for each in accounts for line in each.summed_lines]:
        yield compared("unlabelled_totals", f"Taken for a total, and not for a table: {first_few(summed)}.", leads=True)
    if unread := [each.title for each in accounts if each.unchecked_totals]:
        yield not_compared(
            "totals", f"A total row of {first_few(unread)}: it, or a row that it adds up, cannot be read."
        )
    read: Counter[str] = Counter()
    for each in accounts:
        # A report writer may count every line that it printed.
        read[each.file] += each.read + each.totals
    for each in (each for each in accounts if each.stated_rows > read[each.file]):
        words = f"{each.title} says that it has {each.stated_rows:,} records, and {each.read:,} were found"
        yield not_compared("stated_rows", f"{words}. See whether the export is whole.")


def _absent_headings(accounts: Sequence[SheetAccount], options: ReadingOptions) -> Iterator[Coverage]:
    """One columns file may serve logs and counts, so a line for a kind of sheet that was not given is no fault."""
    headers = [header for each in accounts for header in each.headers]
    headings = list(dict.fromkeys(heading for header in headers for heading in header.headings if heading))
    present = {key for heading in headings for key in spellings_of(heading)}
    fields = {field for header in headers for field in header.layout.spellings}
    for field, named in options.columns.items():
        for heading in (heading for heading in named if not spellings_of(heading) & present):
            words = f"The columns file names {quoted(heading)} for {field}, but no file has that heading."
            hint = f" Did you mean {quoted(match)}?" if (match := closest(heading, headings)) else ""
            say = not_compared if field in fields else out_of_scope
            yield say("absent_heading", words + hint)
