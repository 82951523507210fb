"""The house games of an audit, each with its columns and its rows, and which of them a sheet is a log of."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache
from itertools import combinations

import polars as pl

from housesim.auditing.logs.settler import log_columns
from housesim.auditing.logs.versions import settler_of
from housesim.auditing.rule_book import RuleBook
from housesim.banked.definition import Definition
from housesim.config.lookup import BundledKind
from housesim.core.words import listed, squash
from housesim.games import bundled_definition
from housesim.records.long_form.joining import kinds_of, types_in
from housesim.records.long_form.wagers import refuse_wagers_read_as_seats
from housesim.records.sheets.headers import Header, HeaderFinder
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.rows import Rows
from housesim.records.table_logs.cards_and_ids import cards_written
from housesim.records.table_logs.layout import LogColumns
from housesim.records.table_logs.log import TableLog
from housesim.records.text import UnreadableError

_NEEDS_RULES = "is a table log, which needs the rules of its game; add --rules CONFIG, as in --rules massachusetts"
_GAME_HEADINGS = ("game", "gamename", "gametype")
_DIGITS = {"three": "3", "four": "4"}
_ROWS_LOOKED_AT = 500


@dataclass(frozen=True, eq=False)
class LoggedGame:
    """One house game of an audit. `rules` is None for a bundled game that is only there to recognize a log by."""

    rules: RuleBook | None
    definition: Definition
    columns: LogColumns
    log: TableLog = field(default_factory=TableLog)

    @cached_property
    def names(self) -> set[str]:
        """What a sheet may call the game, in lowercase without spaces or punctuation."""
        return {squash(self.definition.name), *names_of_game(self.definition.key)}


def logged_games(books: Sequence[RuleBook]) -> list[LoggedGame]:
    """The games of these rules, each with an empty log; or with no rules, every bundled game."""
    given = [(book, settler_of(book).definition) for book in books]
    bundled = ((None, bundled_definition(name)) for name in BundledKind.GAMES.files())
    return [LoggedGame(book, definition, log_columns(definition)) for book, definition in given or bundled]


def names_of_game(key: str) -> set[str]:
    """The names that a sheet may give to a game: `four-card-poker` is also `4cardpoker`, `fcp` and `4cp`."""
    words = key.split("-")
    spellings = (words, [_DIGITS.get(word, word) for word in words])
    return {"".join(word[:letters] for word in each) for each in spellings for letters in (1, None)}


class GameChooser:
    """Tells which of several games the rows under each header of one sheet are of. `title` names the sheet."""

    def __init__(self, games: Sequence[LoggedGame], finder: HeaderFinder, title: str, options: ReadingOptions) -> None:
        self._games, self._finder, self._title, self._options = games, finder, title, options
        self._chosen: dict[Header, tuple[LoggedGame, Header]] = {}

    def by_game(self, parts: Iterable[Rows]) -> Iterator[tuple[LoggedGame | None, Rows]]:
        """Each part with its game, and under a header that is read as that game's. Only a table log's has a game.

        Raises UnreadableError if the game is unclear, or has no rules.
        """
        waiting: list[Rows] = []
        for rows in parts:
            if not rows.header.layout.hand_size:
                yield None, rows
            elif self._games[0].rules is None:
                raise UnreadableError(_NEEDS_RULES)
            elif rows.header in self._chosen or len(self._games) == 1 or rows.cells["fault"].has_nulls():
                chosen = self._choose(rows)
                yield from (*map(self._choose, waiting), chosen)
                waiting.clear()
            else:
                # What stands above a header says nothing of the game, so it waits for the rows below.
                waiting.append(rows)
        yield from map(self._choose, waiting)

    def _choose(self, rows: Rows) -> tuple[LoggedGame, Rows]:
        written = _games_written(rows)
        self._refuse_a_game_without_rules(written)
        game, header = (self._games[0], rows.header) if len(self._games) == 1 else self._one_of_several(rows, written)
        rows = rows if header is rows.header else replace(rows, header=header)
        refuse_wagers_read_as_seats(rows, game.columns, self._options.columns)
        return game, rows

    def _one_of_several(self, rows: Rows, written: set[str]) -> tuple[LoggedGame, Header]:
        named = [game for game in self._games if written & game.names]
        if rows.header not in self._chosen:
            self._chosen[rows.header] = self._best(rows, named)
        game, header = self._chosen[rows.header]
        _refuse_a_mix([game, *named])
        return game, header

    def _best(self, rows: Rows, named: Sequence[LoggedGame]) -> tuple[LoggedGame, Header]:
        """The game column counts first, then the number of cards, then the headings, and then the sheet's own name."""
        is_long = rows.header.layout.is_long
        layouts = {game: game.columns.long_layout if is_long else game.columns.layout for game in self._games}
        headers = {game: self._finder.under(layout, rows.header.headings) for game, layout in layouts.items()}
        cells = rows.cells.filter(pl.col("fault").is_null()) if rows.cells["fault"].count() else rows.cells
        _refuse_a_mix(named)
        for game in (each for each in named if headers[each].fault):
            raise UnreadableError(f"is a log of {game.definition.name}, and {headers[game].fault}")
        fitting = {game: header for game, header in headers.items() if not header.fault}
        if len(fitting) == 1:
            return next(iter(fitting.items()))
        scores = {
            game: (
                game in named,
                _cards_fit(game, header, cells.head(_ROWS_LOOKED_AT)),
                len(kinds_of(types_in(rows, "wager"), game.columns.wager_names, self._options.types)) if is_long else 0,
                len(header.places),
                self._is_in_title(game),
            )
            for game, header in fitting.items()
        }
        best, *tied = (game for game, score in scores.items() if score == max(scores.values()))
        if tied:
            games = listed((each.definition.name for each in (best, *tied)), "or")
            raise UnreadableError(
                f"may be a log of {games}; put the game's name in the file's, or in a column called game"
            )
        return best, headers[best]

    def _refuse_a_game_without_rules(self, written: set[str]) -> None:
        # A user's own game may be a bundled one under another key.
        if written and not any(game.definition.is_custom for game in self._games):
            given = {game.definition.key for game in self._games}
            for key in (each for each in _bundled_keys() if squash(each) in written and each not in given):
                advice = f"add --rules {key}, and export each game to a file or a sheet of its own"
                raise UnreadableError(f"has rows of {bundled_definition(key).name}, which has no rules here; {advice}")

    def _is_in_title(self, game: LoggedGame) -> bool:
        """Whether some run of the title's words is a name of the game, as in `2026-03 Casino Holdem.csv`."""
        words = re.findall(r"[^\W_]+", self._title.casefold())
        return any("".join(words[start:stop]) in game.names for start, stop in combinations(range(len(words) + 1), 2))


def _games_written(rows: Rows) -> set[str]:
    """What any column of games holds, in lowercase without spaces or punctuation."""
    columns = (rows.cells[str(place)] for place in _places_of_games(rows.header))
    texts = (each.unique() if len(each) > _ROWS_LOOKED_AT else each for each in columns)
    return {squash(text) for each in texts for text in set(each.to_list()) - {None}}


@lru_cache(maxsize=64)
def _places_of_games(header: Header) -> list[int]:
    return [place for place, heading in enumerate(header.headings) if squash(heading) in _GAME_HEADINGS]


@cache
def _bundled_keys() -> list[str]:
    return list(BundledKind.GAMES.files())


def _refuse_a_mix(games: Sequence[LoggedGame]) -> None:
    if len(set(games)) > 1:
        names = listed(each.definition.name for each in dict.fromkeys(games))
        raise UnreadableError(f"has rows of {names}; export each game to a file or a sheet of its own")


def _cards_fit(game: LoggedGame, header: Header, cells: pl.DataFrame) -> bool:
    """Whether each column of cards mostly holds a number of them that the game allows."""
    for column, sizes in game.columns.cards.items():
        texts = zip(*(cells[str(place)].to_list() for place in header.places.get(column, ())), strict=True)
        counts = [count for text in texts if (count := cards_written(" ".join(text)))]
        if 2 * sum(count in sizes for count in counts) < len(counts):
            return False
    return True
