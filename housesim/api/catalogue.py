"""`list` and `init`: what is bundled, and a copy of it to edit."""

from housesim.api.new_file import write_new_file
from housesim.api.result import Result
from housesim.config.lookup import Shelf
from housesim.config.tree import ConfigTree
from housesim.core.errors import InputError, Problem
from housesim.core.words import suggestion
from housesim.document.model import Answer, Document, Section
from housesim.document.tables import Column, Table

_COLUMNS = {
    Shelf.CONFIGS: {"game": Column("game", "Game"), "name": Column("title", "Title")},
    Shelf.PAYTABLES: {"wager": Column("wager", "Wager"), "source": Column("source", "Source")},
    Shelf.JURISDICTIONS: {"name": Column("title", "Place")},
    Shelf.GAMES: {"name": Column("title", "Game")},
}
_SUFFIXES = {Shelf.JURISDICTIONS: "-pack", Shelf.GAMES: "-game"}
"""What a copy adds to the name, so that it is not taken for the config of that name."""


def list_bundled() -> Result:
    tables = [_shelf_table(shelf) for shelf in Shelf]
    advice = (
        "Run a config with 'housesim run NAME', or hold it to a rule pack with 'housesim check CONFIG --jurisdiction "
        "NAME'. Copy one out to edit with 'housesim init NAME'; for a pack write jurisdictions/NAME, and for a "
        "game's definition games/NAME."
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
    # A place may have both a config and a rule pack.
    shelves = [shelf for shelf in _SUFFIXES if stem.startswith(f"{shelf}/")] or list(Shelf)
    bare_name = stem.removeprefix(f"{shelves[0]}/")
    found = [(shelf, path) for shelf in shelves if (path := shelf.file_called(bare_name))]
    if not found:
        names = dict.fromkeys(each for shelf in shelves for each in shelf.files())
        raise InputError(Problem(f"is not bundled; {suggestion(bare_name, names)}", name))
    shelf, source = found[0]
    file_name = f"{source.stem}{_SUFFIXES.get(shelf, '')}.yaml"
    bundled = [path for each in Shelf for path in each.files().values()]
    copies = {path.read_bytes() for path in bundled}
    target, warnings = write_new_file(out, file_name, source.read_bytes(), overwrite, bundled, copies.__contains__)
    advice = {
        Shelf.CONFIGS: f"try it with 'housesim run {target}'",
        Shelf.PAYTABLES: "name it under 'paytables:' in a config",
        Shelf.JURISDICTIONS: f"try it with 'housesim check CONFIG --jurisdiction {target}'",
        Shelf.GAMES: f"name it in a config, as in 'game: {target}'",
    }
    document = Document("Copy", "", "", [Section("", [f"Wrote {target}. Edit it, then {advice[shelf]}."])])
    return Result(Answer({"path": target.absolute()}, document, warnings=warnings))
