"""Carries out `list` and `init`: the bundled configs, paytables, rule packs and game definitions."""

from housesim.api.result import Result
from housesim.config.lookup import BundledFile, BundledKind
from housesim.config.tree import ConfigTree
from housesim.core.errors import InputError, Problem
from housesim.core.files import write_new_file
from housesim.core.words import suggestion
from housesim.views.catalog import init_view, list_view

_SUFFIXES = {BundledKind.JURISDICTIONS: "-pack", BundledKind.GAMES: "-game"}
"""What a copy adds to the name, so that it is not taken for the config of that name."""


def list_bundled() -> Result:
    """List every bundled config, paytable, rule pack and game definition."""
    files = [
        BundledFile(kind, name, ConfigTree(path).root.plain())
        for kind in BundledKind
        for name, path in kind.files().items()
    ]
    return Result(list_view(files))


def copy_bundled(name: str, out: str | None, overwrite: bool) -> Result:
    """Copy the bundled config, paytable, rule pack or game definition called `name` out, for the user to edit."""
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
    return Result(init_view(kind, target).warned(warnings))
