"""A whole config: its own file, the files it extends and the paytables it names, joined into one tree."""

import copy
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from housesim.config.lookup import BundledKind, find_file, is_file, label_of, paytables_for
from housesim.config.nodes import KeyPath, Node, Source, from_python
from housesim.config.overrides import Overridden, set_key
from housesim.config.yaml_tree import parse_yaml, read_text, text_of
from housesim.core.errors import InputError, Problem, Problems, in_file_order
from housesim.core.files import is_among
from housesim.core.words import quoted, squash

CONFIG_VERSION = 1
LONGEST_CHAIN = 10
LONGEST_TEXT = 200
NOTHING = ("", "none", "null", "~")


@dataclass(frozen=True)
class Draft:
    """A config that is being edited: its text, and the file that it will be saved as."""

    text: str
    path: Path


ConfigInput = str | os.PathLike[str] | Mapping[str, Any] | Overridden | Draft


class StoredConfig(dict[str, Any]):
    """A resolved config from a stored report. Anyone may have written it, so it may make housesim open no file."""


class ConfigTree:
    """A config's tree of values, with the files behind it and the mistakes and warnings found in it so far."""

    def __init__(self, given: ConfigInput, rules_only: bool = False) -> None:
        self.rules_only = rules_only
        """Whether records will say who played and for what, so that the config need not."""
        self.problems = Problems()
        self.warnings: list[Problem] = []
        self.sources: list[Source] = []
        self._invalid: list[KeyPath] = []
        overrides: list[Overridden] = []
        while isinstance(given, Overridden):
            overrides.insert(0, given)
            given = given.config
        try:
            own = self._own_tree(given)
        except InputError as error:
            raise InputError(*in_file_order([*self.problems.found, *error.problems])) from None
        self.name = _printable(own.source.path.stem) if own.source.path else "config"
        self.root = self._extended(own, ())
        for each in overrides:
            self._override(each, own.source.is_stored)
        assert isinstance(self.root.value, dict)
        self.changes = self.root.value.pop("changes", None)
        if rules_only:
            self.root.value.pop("seats", None)
        changes = self.changes.value if self.changes and isinstance(self.changes.value, list) else [self.changes]
        for node in filter(None, (self.root, *changes)):
            self._include_paytables(node)

    def with_changes(self, changes: Sequence[Node]) -> "ConfigTree":
        """A copy of the tree with each of `changes` applied in turn."""
        changed = copy.deepcopy(self)
        for change in changes:
            changed.root = _laid_over(changed.root, copy.deepcopy(change), ())
        return changed

    def read_definition(self, reference: Node) -> Node | None:
        """The tree of the file that `game:` names by its path. None if there is no such file."""
        assert isinstance(reference.value, str)
        if reference.source.is_stored:
            return None
        folder = _folder_of(reference)
        if not (path := find_file(reference.value, [folder, folder / BundledKind.GAMES], reference.source.path)):
            return None
        text, source = read_text(path, label_of(path))
        self.sources.append(source)
        return parse_yaml(text, source, self.problems)

    def read_named_file(self, reference: Node) -> tuple[str, Source] | None:
        """The text of the file that a key names by its path. If there is none, that is noted as a mistake."""
        if not (path := find_file(str(reference.value), [_folder_of(reference)], reference.source.path)):
            advice = "check the path, which starts at the config's folder"
            self.problems.add(
                reference.problem(f"{reference.key}: {quoted(str(reference.value))} is no file; {advice}")
            )
            return None
        text, source = read_text(path, label_of(path))
        self.sources.append(source)
        return text, source

    def add_error(self, path: KeyPath, message: str) -> None:
        """Note a mistake at `path`, or at the nearest place above it that exists."""
        self.problems.add(self.root.along(path)[-1].problem(message))

    def add_conflict(self, paths: Sequence[KeyPath], message: str) -> None:
        """Note that some keys do not fit together, at whichever is in the file nearest to the user's own."""
        found = [(path, self.root.along(path)) for path in paths]
        written = [along[-1] for path, along in found if len(along) > len(path)]
        nodes = written or [along[-1] for _, along in found]
        nearest = min(nodes, key=lambda node: self.sources.index(node.source) if node.source.path else -1)
        self.problems.add(nearest.problem(message))

    def warn(self, path: KeyPath, message: str) -> None:
        """Note a warning at `path`, or at the nearest place above it that exists."""
        self.warnings.append(self.root.along(path)[-1].problem(message))

    def mark_invalid(self, path: KeyPath) -> None:
        """Remember that the value at `path` has a mistake, so that later checks skip it."""
        self._invalid.append(_squashed(path))

    def is_valid(self, *path: str | int) -> bool:
        """Whether no mistake lies at, above or below `path`. Checks ask first, so one slip is one message."""
        wanted = _squashed(path)
        return not any(invalid[: len(wanted)] == wanted[: len(invalid)] for invalid in self._invalid)

    def _override(self, overrides: Overridden, is_stored: bool) -> None:
        for key, value in overrides.values.items():
            self._include_paytables(self.root)
            source = Source(f"{overrides.option} {_printable(key)}", is_stored=is_stored)
            self.problems.attempt(partial(set_key, self.root, key, value, source, self.problems))

    def _own_tree(self, given: ConfigInput) -> Node:
        if isinstance(given, Mapping):
            return self._checked(from_python(given, Source("<config>", is_stored=isinstance(given, StoredConfig))))
        if isinstance(given, Draft):
            return self._parsed(*text_of(given.text.encode(errors="replace"), given.path, str(given.path)))
        if not isinstance(given, str | os.PathLike):
            raise InputError(f"a config is a name, a path or a mapping, not {quoted(repr(given))}; pass each by itself")
        name = os.fspath(given)
        local = find_file(name, [Path()])
        bundled = None if is_file(Path(name)) else BundledKind.CONFIGS.file_called(name)
        if bundled and local:
            self.warnings.append(Problem(f"using the bundled {name}; to use your own copy, name it as {local}"))
        if path := bundled or local:
            return self._read(path)
        if os.path.isdir(name):  # noqa: PTH112 (Path's raises on a name that is too long)
            raise InputError(Problem("is a folder; name a YAML file", name))
        raise InputError(Problem(BundledKind.CONFIGS.not_found(name).removeprefix(f"{quoted(name)} "), name))

    def _read(self, path: Path) -> Node:
        return self._parsed(*read_text(path, label_of(path)))

    def _parsed(self, text: str, source: Source) -> Node:
        if source not in self.sources:
            self.sources.append(source)
        return self._checked(parse_yaml(text, source, self.problems))

    def _checked(self, root: Node) -> Node:
        """`root`, once it is known to be a mapping in a format that this release reads."""
        if not isinstance(root.value, dict):
            fault = "is empty" if root.value == "" else "holds no 'key: value' lines"
            raise InputError(root.problem(f"{fault}; 'housesim init massachusetts' writes a config to start from"))
        version = root.value.pop("version", None)
        if version and version.value not in (str(CONFIG_VERSION), f"{CONFIG_VERSION}.0"):
            known = f"this release reads version {CONFIG_VERSION}; write that, or upgrade housesim"
            self.problems.add(version.problem(f"version: {quoted(str(version.plain()))} is not known; {known}"))
        return root

    def _extended(self, own: Node, chain: tuple[Path, ...]) -> Node:
        """`own` laid over the config that it extends. `chain` holds the files that extend `own`."""
        assert isinstance(own.value, dict)
        if (reference := own.value.pop("extends", None)) is None:
            return own
        if own.source.path:
            chain = (*chain, own.source.path)
        try:
            base = self._extended(self._read(_base_path(reference, chain)), chain)
        except InputError as error:
            self.problems.add(*error.problems)
            self.mark_invalid(())
            return own
        # A table with other rules must not go out under the name of the one it was derived from.
        assert isinstance(base.value, dict)
        base.value.pop("name", None)
        return _laid_over(base, own, ())

    def _include_paytables(self, node: Node) -> None:
        paytables = node.child("paytables")
        if paytables is None or not isinstance(paytables.value, dict):
            return
        for wager, reference in list(paytables.value.items()):
            if isinstance(reference.value, str) and reference.value.lower() not in NOTHING:
                try:
                    reference.value = self._read(
                        _paytable_path(reference, reference.value, self.root.child("game"))
                    ).value
                except InputError as error:
                    self.problems.add(*error.problems)
                    self.mark_invalid(("paytables", wager))
                    reference.value = ""


def _base_path(reference: Node, chain: tuple[Path, ...]) -> Path:
    if not isinstance(reference.value, str) or not reference.value:
        raise InputError(reference.problem("extends: needs one name or path; write 'extends: massachusetts'"))
    name, folders = reference.value, [_folder_of(reference)]
    # A user's massachusetts.yaml may extend the bundled massachusetts.
    path = (
        find_file(name, folders, reference.source.path)
        or BundledKind.CONFIGS.file_called(name)
        or find_file(name, folders)
    )
    if path is None:
        raise InputError(reference.problem(f"extends: {BundledKind.CONFIGS.not_found(name)}"))
    if is_among(path, chain):
        circle = " extends ".join(step.name for step in (*chain, path))
        raise InputError(reference.problem(f"extends: a file extends itself ({circle}); remove this line"))
    if len(chain) >= LONGEST_CHAIN:
        raise InputError(reference.problem(f"extends: the chain is over {LONGEST_CHAIN} files long; shorten it"))
    return path


def _paytable_path(reference: Node, name: str, game: Node | None) -> Path:
    folder = _folder_of(reference)
    folders = [folder, folder / BundledKind.PAYTABLES]
    if folder.absolute().name == BundledKind.CONFIGS:
        folders.append((folder.parent if folder.name else folder / "..") / BundledKind.PAYTABLES)
    if path := find_file(name, folders, reference.source.path) or BundledKind.PAYTABLES.file_called(name):
        return path
    fitting = paytables_for(game.value if game and isinstance(game.value, str) else "", reference.key)
    raise InputError(
        reference.problem(f"{reference.key}: the paytable {BundledKind.PAYTABLES.not_found(name, fitting)}")
    )


def _folder_of(node: Node) -> Path:
    """Where to look for the file that `node` names."""
    if node.source.is_stored:
        raise InputError(node.problem(f"{node.key}: names another file, which a stored config never does"))
    return node.source.path.parent if node.source.path else Path()


def _laid_over(base: Node, own: Node, path: KeyPath) -> Node:
    """Mappings merge key by key. A list, a paytable, or a group that names another method is replaced whole."""
    is_paytable = len(path) == 2 and path[0] == "paytables"
    if path == ("game",):
        return own
    if own.value == "" and (is_paytable or isinstance(base.value, dict)):
        return base
    if is_paytable or not isinstance(base.value, dict) or not isinstance(own.value, dict):
        return own
    old_method, new_method = base.child("method"), own.child("method")
    if old_method and new_method and squash(str(old_method.value)) != squash(str(new_method.value)):
        return own
    entries = dict(base.value)
    for key, child in own.value.items():
        entries[key] = _laid_over(entries[key], child, (*path, key)) if key in entries else child
    return replace(own, value=entries)


def _printable(name: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in name[:LONGEST_TEXT])


def _squashed(path: KeyPath) -> KeyPath:
    return tuple(squash(step) if isinstance(step, str) else step for step in path)
