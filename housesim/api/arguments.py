"""The types of the public functions' arguments."""

import os
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

Config = str | os.PathLike[str] | Mapping[str, Any]
Place = str | os.PathLike[str]
Number = int | float | Decimal | str
Bounds = str | tuple[Number | None, Number | None]
