"""What a rule of a pack says in words, with its citation and the evidence for it."""

from dataclasses import dataclass
from enum import StrEnum

from housesim.compliance.requirement import parse_passage
from housesim.config.keys import Keys
from housesim.core.words import choose_member


class Evidence(StrEnum):
    """Whether a rule was read in its own text (primary), or in an account of it (secondary)."""

    PRIMARY = "primary"
    SECONDARY = "secondary"


@dataclass(frozen=True)
class Statement:
    """What a rule or a note says, and where that is written."""

    says: str
    citation: str | None = None
    evidence: Evidence | None = None


def read_statement(keys: Keys, needs_source: bool) -> Statement:
    """Read the keys `says`, `citation` and `evidence`. With `needs_source`, the last two are required too."""
    return Statement(
        keys.read("says", parse_passage, "the rule, in a sentence") or "",
        keys.read("citation", parse_passage, "where the rule is written" if needs_source else None),
        keys.read("evidence", lambda text: choose_member(text, Evidence), "primary" if needs_source else None),
    )
