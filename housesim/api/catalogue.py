"""`list` and `init`: what is bundled, and a copy of it to edit."""

from housesim.api.new_file import write_new_file
from housesim.api.result import Result
from housesim.config.lookup import BundledKind
from housesim.config.tree import ConfigTree
from housesim.core.errors import InputError, Problem
from housesim.core.words import suggestion
from housesim.document.model import CommandResult, Document, Section
from housesim.document.tables import Column, Table

_COLUMNS = {
    BundledKind.CONFIGS: {"game": Column("game", "Game"), "name": Column("title", "Title")},
    BundledKind.PAYTABLES: {"wager": Column("wager", "Wager"), "source": Column("source", "Source")},
    BundledKind.JURISDICTIONS: {"name": Column("title", "Place")},
    BundledKind.GAMES: {"name": Column("title", "Game")},
}
_SUFFIXES = {BundledKind.JURISDICTIONS: "-pack", BundledKind.GAMES: "-game"}
"""What a copy adds to the name, so that it is not taken for the config of that name."""


def list_bundled() -> Result:
    tables = [_bundled_table(kind) for kind in BundledKind]
    advice = (
        "Run a config with 'housesim run NAME', or hold it to a rule pack with 'housesim check CONFIG --jurisdiction "
        "NAME'. Copy one out to edit with 'housesim init NAME'; for a pack write jurisdictions/NAME, and for a "
        "game's definition games/NAME."
    )
    document = Document("Catalogue", "", "", [Section("", [*tables, advice])])
    return Result(CommandResult(dict(document.records()), document))


def _bundled_table(kind: BundledKind) -> Table:
    rows = []
    for name, path in kind.files().items():
        nodes = map(ConfigTree(path).root.child, _COLUMNS[kind])
        rows.append((name, *(node.plain() if node else None for node in nodes)))
    return Table(kind.value, kind.capitalize(), (Column("name", "Name"), *_COLUMNS[kind].values()), rows)


def copy_bundled(name: str, out: str | None, overwrite: bool) -> Result:
    stem = name.removesuffix(".yaml")
    # A place may have both a config and a rule pack.
    kinds = [kind for kind in _SUFFIXES if stem.startswith(f"{kind}/")] or list(BundledKind)
    bare_name = stem.removeprefix(f"{kinds[0]}/")
    found = [(kind, path) for kind in kinds if (path := kind.file_called(bare_name))]
    if not found:
        names = dict.fromkeys(each for kind in kinds for each in kind.files())
        raise InputError(Problem(f"is not bundled; {suggestion(bare_name, names)}", name))
    kind, source = found[0]
    file_name = f"{source.stem}{_SUFFIXES.get(kind, '')}.yaml"
    bundled = [path for each in BundledKind for path in each.files().values()]
    copies = {path.read_bytes() for path in bundled}
    target, warnings = write_new_file(out, file_name, source.read_bytes(), overwrite, bundled, copies.__contains__)
    advice = {
        BundledKind.CONFIGS: f"try it with 'housesim run {target}'",
        BundledKind.PAYTABLES: "name it under 'paytables:' in a config",
        BundledKind.JURISDICTIONS: f"try it with 'housesim check CONFIG --jurisdiction {target}'",
        BundledKind.GAMES: f"name it in a config, as in 'game: {target}'",
    }
    document = Document("Copy", "", "", [Section("", [f"Wrote {target}. Edit it, then {advice[kind]}."])])
    return Result(CommandResult({"path": target.absolute()}, document, warnings=warnings))
