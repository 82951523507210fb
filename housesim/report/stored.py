"""Reads a report's manifest back. Nothing in it is trusted to be well formed."""

import json
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints, ValidationError

from housesim.config.lookup import is_file
from housesim.config.nodes import Source
from housesim.config.tree import StoredConfig
from housesim.core.errors import InputError, Problem
from housesim.core.version import __version__
from housesim.report.layout import FORMATS, MANIFEST
from housesim.report.manifest import BUNDLED, MANIFEST_VERSION, build

_LARGEST_MANIFEST_BYTES = 256 << 20
_LONGEST_VERSION = 20
_EARLIEST, _LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)
_NAMES_WITHIN_A_FOLDER = (MANIFEST, *FORMATS.values())

_Hash = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]
# So a manifest cannot name a file outside its folder as the report's own.
_OwnName = Annotated[str, StringConstraints(pattern=r"^(tables/)?[\w-]+\.\w+$")]


class StoredFile(BaseModel):
    """An input or a hand log, as a manifest lists it."""

    model_config = ConfigDict(extra="allow")

    file: Any
    sha256: _Hash

    @property
    def label(self) -> str:
        """The file's name as the command was given it."""
        return str(self.file)

    @property
    def source(self) -> Source:
        return Source(self.label, None if self.label.startswith(BUNDLED) else Path(self.label), self.sha256)


class Manifest(BaseModel):
    """A stored manifest.json. These are the keys that every one has; the rest are the `details` of its command."""

    model_config = ConfigDict(extra="allow")

    schema_version: int
    manifest_version: int
    housesim_version: str
    build: str | None = None
    created: Annotated[AwareDatetime, Field(gt=_EARLIEST, lt=_LATEST)]
    command: str
    configs: list[dict[str, Any]]
    warnings: list[str] = []
    inputs: list[StoredFile]
    places: dict[Any, list[Any]] = {}
    formats: list[str] = ["html"]
    files: dict[_OwnName, _Hash] = Field(min_length=1)
    environment: dict[str, str]
    log: StoredFile | None = None
    records: list[str] = []
    python_seats: list[int] = []

    @property
    def details(self) -> dict[str, Any]:
        """The keys that only some commands write, such as `seed` or `definitions`."""
        return dict(self.model_extra or {})

    @property
    def is_of_this_build(self) -> bool:
        return (self.housesim_version, self.build) == (__version__, build())

    @property
    def made_by(self) -> str:
        """The housesim that made the report, in words that tell it from this one."""
        if self.housesim_version != __version__:
            return f"housesim {self.housesim_version[:_LONGEST_VERSION]}"
        return f"build {(self.build or 'unknown')[:_LONGEST_VERSION]} of housesim {__version__}"

    def stored_configs(self) -> list[StoredConfig]:
        """The resolved configs, marked so that loading them opens no other file."""
        return [StoredConfig(config) for config in self.configs]


def names_a_report(place: str) -> bool:
    """Whether `place` is a folder or one of a report's files, and so is no file of records."""
    return os.path.isdir(place) or Path(place).name in _NAMES_WITHIN_A_FOLDER  # noqa: PTH112 (Path's can raise)


def manifest_path(place: str) -> Path:
    """The path of a report's manifest. `place` is the report's folder, or one of its pages."""
    path = Path(place)
    return path.with_name(MANIFEST) if path.name in _NAMES_WITHIN_A_FOLDER else path / MANIFEST


def read_manifest(place: str) -> Manifest:
    """Read and validate the manifest of the report at `place`, or raise InputError."""
    path = manifest_path(place)
    if not is_file(path):
        fault = "holds no manifest.json" if os.path.isdir(place) else "is not a folder"  # noqa: PTH112
        raise InputError(Problem(f"{fault}; name the folder that housesim wrote the report to", place))
    try:
        with path.open("rb") as file:
            stored = json.loads(file.read(_LARGEST_MANIFEST_BYTES))
        if stored["manifest_version"] <= MANIFEST_VERSION:
            return Manifest.model_validate(stored)
    except ValidationError as error:
        raise damaged(path, ".".join(map(str, error.errors()[0]["loc"][:3]))) from None
    except json.JSONDecodeError as error:
        raise damaged(path, line=error.lineno) from None
    except (OSError, ValueError, LookupError, TypeError, RecursionError):
        raise damaged(path) from None
    raise InputError(Problem("is in a format that this release does not know; upgrade housesim", str(path)))


def damaged(path: Path, key: str = "", line: int | None = None) -> InputError:
    """The error for a manifest that cannot be read, with the key or the line at fault."""
    where = f" at {key!r}" if key else ""
    return InputError(Problem(f"is damaged{where}, or is not housesim's; get a sound copy of it", str(path), line))
