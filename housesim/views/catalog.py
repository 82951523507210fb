"""The results of `list` and `init`, as JSON keys and as pages."""

from collections.abc import Sequence
from pathlib import Path

from housesim.config.lookup import BundledFile, BundledKind
from housesim.document.model import CommandResult, Document, Section
from housesim.document.tables import Column, Table

_COLUMNS = {
    BundledKind.CONFIGS: {"game": Column("game", "Game"), "name": Column("title", "Title")},
    BundledKind.PAYTABLES: {"wager": Column("wager", "Wager"), "source": Column("source", "Source")},
    BundledKind.JURISDICTIONS: {"name": Column("title", "Place")},
    BundledKind.GAMES: {"name": Column("title", "Game")},
}
"""The keys of each kind of file that are shown, with their columns."""
_LIST_ADVICE = (
    "Run a config with 'housesim run NAME', or check it against a rule pack with 'housesim check CONFIG "
    "--jurisdiction NAME'. Copy one out to edit with 'housesim init NAME'; for a rule pack write jurisdictions/NAME, "
    "and for a game definition games/NAME."
)


def list_view(files: Sequence[BundledFile]) -> CommandResult:
    """The result of `list`: a table for each kind of bundled file."""
    tables = []
    for kind, columns in _COLUMNS.items():
        rows = [(file.name, *map(file.keys.get, columns)) for file in files if file.kind is kind]
        tables.append(Table(kind.value, kind.capitalize(), (Column("name", "Name"), *columns.values()), rows))
    document = Document("Catalog", "", "", [Section("", [*tables, _LIST_ADVICE])])
    return CommandResult(dict(document.records()), document)


def init_view(kind: BundledKind, copy: Path) -> CommandResult:
    """The result of `init`: where the copy is, and how to use it."""
    advice = {
        BundledKind.CONFIGS: f"try it with 'housesim run {copy}'",
        BundledKind.PAYTABLES: "name it under 'paytables:' in a config",
        BundledKind.JURISDICTIONS: f"try it with 'housesim check CONFIG --jurisdiction {copy}'",
        BundledKind.GAMES: f"name it in a config, as in 'game: {copy}'",
    }
    document = Document("Copy", "", "", [Section("", [f"Wrote {copy}. Edit it, then {advice[kind]}."])])
    return CommandResult({"path": copy.absolute()}, document)
