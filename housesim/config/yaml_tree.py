"""Parses YAML into nodes of text.

PyYAML's own loaders read `6:1` as 361 and `no` as false, keep the last of two equal keys and expand aliases
without limit. So only its parser is used, and the tree is built from the parser's events.
"""

import hashlib
import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import yaml

from housesim.config.nodes import DEEPEST_NESTING, MAX_VALUES, Node, Source
from housesim.core.confinement import OUTSIDE, is_out_of_bounds
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.text import decoder_for
from housesim.core.words import quoted, squash

_MERGE_KEY = "<<"
_STANDARD_TAG = re.compile(r"!|tag:yaml\.org,2002:(str|int|float|bool|null|map|seq)")


def parse_yaml(text: str, source: Source, problems: Problems) -> Node:
    """The tree of `text`. A mistake that leaves the rest readable goes to `problems`; any other is raised."""
    try:
        return _TreeBuilder(text, source, problems).document()
    except yaml.MarkedYAMLError as error:
        raise InputError(_syntax_problem(error, text, source)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        message = f"holds the control character U+{error.character:04X}; delete it"
        raise InputError(Problem(message, source.label, line)) from None


class _TreeBuilder:
    def __init__(self, text: str, source: Source, problems: Problems) -> None:
        self._text = text
        self._parser: Any = yaml.BaseLoader(text)
        self._source = source
        self._problems = problems
        self._anchors: dict[str, Node] = {}
        self._values = 0

    def document(self) -> Node:
        root = None
        while not isinstance(self._next_event(), yaml.StreamEndEvent):
            if self._parser.check_event(yaml.ScalarEvent, yaml.CollectionStartEvent, yaml.AliasEvent):
                node = self._node(0)
                if node.value != "" and root is not None:
                    self._fail(node.line, "a second document starts here; remove the '---' above, or split the file")
                root = root if node.value == "" else node
        return root or Node("", self._source, 1)

    def _next_event(self) -> Any:
        try:
            return self._parser.get_event()
        except (ValueError, OverflowError):
            # PyYAML passes an escape such as \UFFFFFFFF straight to chr().
            self._fail(self._parser.line + 1, "holds an escape that is no character; put the text in single quotes")

    def _node(self, depth: int) -> Node:
        event = self._next_event()
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                self._fail(line, f"*{event.anchor} refers to nothing complete above it; define &{event.anchor} first")
            return self._copy(self._anchors[event.anchor], depth, line)
        self._count(depth, line)
        if event.tag and not _STANDARD_TAG.fullmatch(event.tag):
            self._fail(line, f"the tag {quoted(event.tag)} has no meaning here; remove it, or put the text in quotes")
        if isinstance(event, yaml.SequenceStartEvent):
            node = Node(self._items(depth), self._source, line)
        elif isinstance(event, yaml.MappingStartEvent):
            node = Node(self._entries(depth, in_braces=bool(event.flow_style)), self._source, line)
        else:
            node = Node(event.value, self._source, line)
        if event.anchor:
            self._anchors[event.anchor] = node
        return node

    def _items(self, depth: int) -> list[Node]:
        items = []
        while not self._parser.check_event(yaml.SequenceEndEvent):
            items.append(self._node(depth + 1))
        self._next_event()
        return items

    def _entries(self, depth: int, in_braces: bool) -> dict[str, Node]:
        written: list[Node] = []
        while not self._parser.check_event(yaml.MappingEndEvent):
            start = self._parser.peek_event().start_mark.index
            key, node = self._node(depth + 1), self._node(depth + 1)
            if not isinstance(key.value, str):
                self._fail(key.line, "a key must be a plain name; remove the extra brackets or braces")
            if in_braces and written and node.value == "" and self._is_rest_of_number(written[-1], start):
                written[-1].value = f"{written[-1].value},{key.value}"
            else:
                node.key, node.line = key.value, key.line
                written.append(node)
        self._next_event()
        return self._by_key(written)

    def _is_rest_of_number(self, previous: Node, start: int) -> bool:
        """Inside braces, YAML reads `ante: 1,000` as an Ante of 1 and a key `000`."""
        around_comma = self._text[start - 2 : start + 1]
        return isinstance(previous.value, str) and re.fullmatch(r"\d,\d", around_comma) is not None

    def _by_key(self, written: list[Node]) -> dict[str, Node]:
        merged: dict[str, Node] = {}
        entries: dict[str, Node] = {}
        for node in written:
            if node.key == _MERGE_KEY:
                merged = self._merged_entries(node) | merged
            elif first := entries.get(squash(node.key)):
                self._problems.add(node.problem(f"{quoted(node.key)} is already given on line {first.line}; keep one"))
            else:
                entries[squash(node.key)] = node
        return merged | entries

    def _merged_entries(self, node: Node) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        for part in node.value if isinstance(node.value, list) else [node]:
            if not isinstance(part.value, dict):
                self._fail(node.line, "'<<' takes keys and values; point it at an anchor that has them")
            entries = part.value | entries
        return entries

    def _copy(self, node: Node, depth: int, alias_line: int) -> Node:
        self._count(depth, alias_line)
        if isinstance(node.value, dict):
            entries = {key: self._copy(child, depth + 1, alias_line) for key, child in node.value.items()}
            return replace(node, value=entries)
        if isinstance(node.value, list):
            return replace(node, value=[self._copy(child, depth + 1, alias_line) for child in node.value])
        return replace(node)

    def _count(self, depth: int, line: int) -> None:
        self._values += 1
        if self._values > MAX_VALUES:
            self._fail(line, f"holds more than {MAX_VALUES:,} values, with its aliases written out; make it smaller")
        if depth > DEEPEST_NESTING:
            self._fail(line, f"is nested more than {DEEPEST_NESTING} deep; flatten it")

    def _fail(self, line: int | None, message: str) -> NoReturn:
        raise InputError(Problem(message, self._source.label, line))


def _syntax_problem(error: yaml.MarkedYAMLError, text: str, source: Source) -> Problem:
    context, cause = error.context or "", error.problem or ""
    mark, advice = error.problem_mark, "check that it reads 'key: value' and lines up with its neighbors"
    if "'\\t'" in cause:
        cause, advice = "it has a tab", "use spaces instead"
    elif "flow" in context or "quoted scalar" in context:
        mark, advice = error.context_mark, "check that each bracket, brace and quote opened here is closed"
    elif "simple key" in context:
        mark, advice = error.context_mark, "write 'key: value', with a space after the colon"
    elif "mapping values" in cause:
        advice = "line it up with its neighbors, and put any text that holds ': ' in quotes"
    line = min(mark.line + 1 if mark else 1, text.rstrip().count("\n") + 1)
    return Problem(f"is not valid YAML ({cause}); {advice}", source.label, line)


LARGEST_FILE_BYTES = 256 * 1024

# What a word processor, a web page or an old editor leaves in text, unseen.
_INVISIBLE = str.maketrans("\u00a0\u202f", "  ", "\ufeff\u200b\x1a")


def read_text(path: Path, label: str) -> tuple[str, Source]:
    """Read a small text file in whatever encoding its editor chose. Gives its text, and its source with its hash."""
    if is_out_of_bounds(path):
        raise InputError(Problem(OUTSIDE, label))
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(Problem(f"cannot be read: {error.strerror}", label)) from None
    return text_of(content, path, label)


def text_of(content: bytes, path: Path, label: str) -> tuple[str, Source]:
    """The text and the source of a small file with this content."""
    if len(content) > LARGEST_FILE_BYTES:
        limit = f"is larger than the limit of {LARGEST_FILE_BYTES // 1024} KB; check that it is the right file"
        raise InputError(Problem(limit, label, 1))
    text = decoder_for(content).decode(content, final=True)
    if "\0" in text:
        raise InputError(Problem("is not a text file; save it as plain text (UTF-8) in YAML form", label, 1))
    text = re.sub(r"\r+\n?", "\n", text.translate(_INVISIBLE))
    return text, Source(label, path, hashlib.sha256(content).hexdigest())
