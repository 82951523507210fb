"""The base of every group of keys."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict, model_validator

from housesim.core.words import squash


class Section(BaseModel):
    """A group of keys, each accepted in any case or spacing."""

    model_config = ConfigDict(frozen=True, extra="forbid", alias_generator=squash)

    advice: ClassVar[dict[str, str]] = {}
    """What to say about keys that do not exist but that people are likely to try."""

    @model_validator(mode="before")
    @classmethod
    def _empty_means_defaults(cls, value: object) -> object:
        return {} if value == "" else value
