"""`list` and `init`: what is bundled, and a copy of it to edit."""

import os
from pathlib import Path

from housesim.api.result import Result
from housesim.config.lookup import Shelf
from housesim.config.tree import ConfigTree
from housesim.core.errors import InputError, Problem
from housesim.core.files import writing
from housesim.core.words import suggestion
from housesim.document.model import Answer, Document, Section
from housesim.document.tables import Column, Table

_COLUMNS = {
    Shelf.CONFIGS: {"game": Column("game", "Game"), "name": Column("title", "Title")},
    Shelf.PAYTABLES: {"wager": Column("wager", "Wager"), "source": Column("source", "Source")},
}


def list_bundled() -> Result:
    tables = [_shelf_table(shelf) for shelf in Shelf]
    advice = (
        "Run a config with 'housesim run NAME', or copy a config or paytable out to edit with 'housesim init NAME'."
    )
    document = Document("Catalogue", "", "", [Section("", [*tables, advice])])
    return Result(Answer(dict(document.records()), document))


def _shelf_table(shelf: Shelf) -> Table:
    rows = []
    for name, path in shelf.files().items():
        nodes = map(ConfigTree(path).root.child, _COLUMNS[shelf])
        rows.append((name, *(node.plain() if node else None for node in nodes)))
    return Table(shelf.value, shelf.capitalize(), (Column("name", "Name"), *_COLUMNS[shelf].values()), rows)


def copy_bundled(name: str, out: str | None, overwrite: bool) -> Result:
    stem = name.removesuffix(".yaml")
    config = Shelf.CONFIGS.file_called(stem)
    source = config or Shelf.PAYTABLES.file_called(stem)
    if source is None:
        names = [each for shelf in Shelf for each in shelf.files()]
        raise InputError(Problem(f"is not bundled; {suggestion(stem, names)}", name))
    target = Path(out or source.name)
    with writing(target):
        if target.is_dir() or (out and out.endswith(("/", os.sep))):
            target /= source.name
        if os.path.lexists(target) and not overwrite:
            raise InputError(Problem("already exists; choose another name with --out, or add --overwrite", str(target)))
        content = source.read_bytes()
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content)
    advice = f"try it with 'housesim edge {target}'" if config else "name it under 'paytables:' in a config"
    document = Document("Copy", "", "", [Section("", [f"Wrote {target}. Edit it, then {advice}."])])
    return Result(Answer({"path": target.absolute()}, document))
