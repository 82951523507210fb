"""Reads PokerStars text, which other sites and converters write too."""

import re
from collections.abc import Iterator

from housesim.core.hand_events import Event, parts_of
from housesim.records.histories.hand import Game, HandRecord, Results, Seating, WrongPost
from housesim.records.histories.omaha import sized_variant
from housesim.records.histories.pieces import Piece
from housesim.records.histories.posting import seat_players
from housesim.records.histories.stars_heading import HAND_MARK, read_heading
from housesim.records.histories.stars_opening import SUMMARY, Opening
from housesim.records.histories.stars_play import Play
from housesim.records.histories.stars_summary import read_summary

_SUMMARY_LINE = f"\n{SUMMARY}"
_NUMBER_MARK = re.compile(r" #[\w-]{1,60}:")
_STAKES_AHEAD = re.compile(r".{0,300}?(?:\d/|[Ll]imit)")
_LONGEST_PREFIX = 400
_LONGEST_LINE = 2000
_SITE = re.compile(r"[ \t]*[\w .'&!-]{0,60}")
_SITE_AFTER_SEAT = re.compile(r"(PokerStars[\w ]*|[A-Z]?[a-z]*Poker\w* |\w* ?)$")
_SEATS_AGAIN = re.compile(r"\n(?:Table .*\s+)?Seat \d+: .* in chips(?:, [^()]*)?\)(?: is sitting out)? *\n")


def starts_in(text: str) -> Iterator[int]:
    """Each hand's first line, or its seats where that line is lost."""
    starts = sorted({*_first_lines(text)})
    for start, end in zip([0, *starts], [*starts, len(text)], strict=True):
        summary = text.find(_SUMMARY_LINE, start, end)
        while summary >= 0 and text.find(" in chips", summary, end) >= 0:
            if not (seats := _SEATS_AGAIN.search(text, summary, end)):
                break
            yield seats.start() + 1
            summary = text.find(_SUMMARY_LINE, seats.start() + 1, end)
        if end < len(text):
            yield end


def _first_lines(text: str) -> Iterator[int]:
    for number in _NUMBER_MARK.finditer(text):
        mark = number.start() - len("Hand")
        if not HAND_MARK.match(text, max(mark, 0)):
            continue
        start = text.rfind("\n", max(0, mark - _LONGEST_PREFIX - 1), mark) + 1
        if mark - start > _LONGEST_PREFIX or not _STAKES_AHEAD.match(text, number.end()):
            continue
        if _SITE.fullmatch(text, start, mark):
            yield start
        elif text.startswith(("Seat ", "Total pot", "Board"), start) and ' said, "' not in text[start:mark]:
            # Joined files may run one's last line into the next one's first.
            site = _SITE_AFTER_SEAT.search(text[start:mark])
            yield start + (site.start() if site else 0)


def hand_id(text: str) -> str | None:
    mark = HAND_MARK.search(text.lstrip().partition("\n")[0])
    return mark[1] if mark else None


def read_hand(piece: Piece) -> HandRecord | None:
    lines = list(map(str.strip, piece.text.split("\n")))
    if len(piece.text) > _LONGEST_LINE:
        # Only chat is so long, and the patterns would be slow on it.
        lines = [line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..." for line in lines]
    if not HAND_MARK.search(lines[0]) and " in chips" not in piece.text and SUMMARY not in piece.text:
        return None
    heading = read_heading(lines[0])
    opening = Opening(heading, lines, piece.line)
    summary = lines.index(SUMMARY) if SUMMARY in lines else len(lines)
    table, is_cancelled = opening.table_as_played(heading.table), "Hand cancelled" in lines
    wrong_posts: list[WrongPost] = []
    if is_cancelled:
        seating = opening.unplayed()
    else:
        seating, wrong_posts = seat_players(opening.dealt_in(piece.text), opening.button, opening.posts, table.stakes)
    play = Play(table, seating.names, opening.seated)
    play.read(lines[opening.end : summary], piece.line + opening.end)
    read_summary(play, seating, lines[summary + 1 :], piece.line + summary + 1)
    bring_in = _bring_in(play, seating) if table.variant.startswith(("stud", "razz")) else 0
    return HandRecord(
        piece.line,
        heading.hand,
        opening.table_name,
        table.currency,
        Game(sized_variant(table.variant, play.events, 2), table.betting, *table.bets, bring_in),
        seating,
        play.events,
        play.results if is_cancelled or play.results.total_pot is not None else Results(),
        identity=(heading.site, heading.hand),
        time=heading.time,
        zone=heading.zone,
        event_lines=play.lines,
        is_tournament=table.is_tournament,
        is_cancelled=is_cancelled,
        is_site_record=True,
        contradictions=play.contradictions,
        wrong_posts=wrong_posts,
    )


def _bring_in(play: Play, seating: Seating) -> int:
    """The first line leaves it out. Where the player who brings in is short, a full call shows what it is."""
    sizes = [1]
    for kind, player, chips in map(parts_of, play.events):
        if kind in (Event.RAISE_TO, Event.RAISE_BY):
            break
        if kind in (Event.BRING_IN, Event.CALL_FOR):
            sizes.append(chips)
            if chips < seating.stacks[player] - seating.antes[player]:
                break
    return max(sizes)
