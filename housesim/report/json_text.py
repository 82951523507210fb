"""JSON, in which money and exact values are strings so that no reader rounds them."""

import json
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

SCHEMA_VERSION = 1


def versioned(data: Mapping[str, Any]) -> dict[str, Any]:
    """The data with `schema_version` as its first key."""
    return {"schema_version": SCHEMA_VERSION, **data}


def to_json(data: Mapping[str, Any]) -> str:
    """Render data as indented JSON."""
    return json.dumps(data, indent=2, default=as_text, allow_nan=False)


def as_text(value: object) -> str:
    """The JSON string for a Decimal, a Fraction or a path."""
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, Fraction | Path):
        return str(value)
    raise TypeError(f"{type(value).__name__} has no form in JSON")
