"""Finds the rule pack that a config or an argument names."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from housesim.compliance.pack import RulePack, read_pack
from housesim.compliance.subject import Subject
from housesim.config.lookup import BundledKind, find_file, label_of
from housesim.config.nodes import Node, Source, from_python
from housesim.config.tree import NOTHING, ConfigInput
from housesim.config.yaml_tree import parse_yaml, read_text
from housesim.core.errors import InputError, Problem, Problems
from housesim.games import LoadedConfig


@dataclass(frozen=True)
class Jurisdiction:
    """With no `pack`, a place that the config names and nothing describes; `absence` then says so."""

    name: str
    pack: RulePack | None
    written: str | Mapping[str, Any]
    """As a config that stands alone gives it: a name, or a user's own pack in place."""
    absence: Problem | None = None

    @property
    def sources(self) -> list[Source]:
        return [self.pack.source] if self.pack and self.pack.source.path else []


def jurisdiction_of(config: LoadedConfig, given: ConfigInput | None = None) -> Jurisdiction | None:
    """The one that is `given`, or else the config's own."""
    if given is None:
        node = config.jurisdiction
    else:
        node = from_python(os.fspath(given) if isinstance(given, os.PathLike) else given, Source("jurisdiction"))
        if node.value == "":
            raise InputError("jurisdiction: is empty; name one, or leave it out")
    if node is None or (isinstance(node.value, str) and node.value.strip().lower() in NOTHING):
        return None
    if not isinstance(node.value, str):
        pack = read_pack(node, Problems(), Subject(config.game))
        return Jurisdiction(pack.name, pack, pack.resolved)

    name = " ".join(node.value.split())
    # A bare name is the bundled pack: the file of that name beside a config is most often the config itself.
    if bundled := bundled_jurisdiction(name):
        return bundled
    folder = node.source.path.parent if node.source.path else Path()
    folders = [] if node.source.is_stored else [folder, folder / BundledKind.JURISDICTIONS]
    if path := find_file(node.value, folders, node.source.path):
        pack = _read_file(path, Subject(config.game))
        return Jurisdiction(pack.name, pack, pack.resolved)
    absence = _absence(node, name, is_in_config=given is None)
    if given is not None or name.lower().endswith((".yaml", ".yml")):
        raise InputError(absence)
    return Jurisdiction(name, None, name, absence)


def bundled_jurisdiction(name: str) -> Jurisdiction | None:
    if not (path := BundledKind.JURISDICTIONS.file_called(name)):
        return None
    pack = _read_file(path)
    return Jurisdiction(pack.name, pack, path.stem)


def _absence(node: Node, name: str, is_in_config: bool) -> Problem:
    message = f"jurisdiction: {BundledKind.JURISDICTIONS.not_found(name)}"
    return node.problem(message) if is_in_config else Problem(message)


def _read_file(path: Path, table: Subject | None = None) -> RulePack:
    problems = Problems()
    text, source = read_text(path, label_of(path))
    return read_pack(parse_yaml(text, source, problems), problems, table)
