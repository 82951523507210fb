"""Carries out `icm`: splits a tournament's remaining prizes by the Independent Chip Model."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from itertools import pairwise

from housesim.api.arguments import Number
from housesim.api.result import Result
from housesim.config.settings import LARGEST_SEED
from housesim.core.errors import Problem, Problems
from housesim.core.money import USD, parse_currency
from housesim.core.numbers import parse_count
from housesim.core.words import counted, quoted
from housesim.views.icm import icm_view

_MAX_PLAYERS = 1_000
_LARGEST_STACK = 10**15
_USUAL_FINISHES, _MAX_SAMPLES = 20_000_000, 10**8


def prize_shares(
    stacks: str | Iterable[Number], prizes: str | Iterable[Number], currency: str, samples: Number | None, seed: Number
) -> Result:
    """Check the arguments of `icm`, and give each stack's share of the prizes."""
    problems = Problems()
    money = problems.parse("currency", parse_currency, currency) or USD
    chips = _read_list(problems, "stacks", stacks, partial(parse_count, minimum=1, maximum=_LARGEST_STACK))
    amounts = _read_list(problems, "prizes", prizes, money.parse)
    draws = _USUAL_FINISHES // max(20, len(chips or ()))
    if samples is not None:
        draws = problems.parse("samples", partial(parse_count, minimum=1000, maximum=_MAX_SAMPLES), samples) or draws
    start = problems.parse("seed", partial(parse_count, minimum=0, maximum=LARGEST_SEED), seed)
    problems.add(*map(Problem, _faults(chips, amounts)))
    problems.raise_any()
    result = icm_view(chips or (), amounts or (), money, draws, start or 0)
    if isinstance(stacks, str) and re.fullmatch(r"(\d+,)*\d\d?,\d{3}(,\d+)*", stacks.strip()):
        advice = "if its commas mark thousands, put spaces between the stacks"
        result = result.warned([Problem(f"stacks: {quoted(stacks)} is read as {len(chips or ())} stacks; {advice}")])
    return Result(result)


def _read_list(
    problems: Problems, name: str, given: str | Iterable[Number], parser: Callable[[str], int]
) -> list[int] | None:
    """Read a list of amounts. Commas separate them, unless spaces or semicolons do: then commas may mark thousands."""
    if isinstance(given, str):
        text = given.strip().strip(",;")
        items: list[Number] = [*re.split(r"[,;]?\s+|;" if re.search(r"[\s;]", text) else ",", text)]
        if any(re.fullmatch(r"0\d\d(\.\d*)?", str(item)) for item in items):
            advice = 'write 10000,5000 with no commas for thousands, or "10,000 5,000" with spaces between'
            problems.add(Problem(f"{name}: {quoted(given)} is unclear; {advice}"))
            return None
    else:
        items = list(given) if isinstance(given, Iterable) else [given]
    if len(items) > _MAX_PLAYERS:
        problems.add(Problem(f"{name}: there are over {_MAX_PLAYERS:,}; a deal is made among fewer"))
        return None
    values = [problems.parse(name, parser, item) for item in items]
    return None if None in values else [value or 0 for value in values]


def _faults(stacks: list[int] | None, prizes: list[int] | None) -> Iterable[str]:
    if stacks is not None and len(stacks) < 2:
        yield "stacks: a deal needs at least two; write them as 5000,3000,2000"
    if prizes is None:
        return
    if not any(prizes):
        yield "prizes: there is nothing to share; write them as 500,300,200"
    for place, (above, below) in enumerate(pairwise(prizes), 2):
        if below > above:
            yield f"prizes: place {place} is paid more than place {place - 1}; list them from first place down"
            break
    if stacks and len(prizes) > len(stacks):
        counts = f"{counted(len(prizes), 'prize')} for {counted(len(stacks), 'stack')}"
        yield f"prizes: there are {counts}; leave out those that have been paid"
