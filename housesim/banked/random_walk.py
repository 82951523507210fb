"""The house's win over many hands, from the true distribution of one hand. No normal curve is assumed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import logsumexp

Reals = NDArray[np.float64]

_MAX_POINTS = 1 << 20
_MAX_STRIDES = 2_000
_MAX_PRODUCTS = 200_000_000
_MAX_BLUR = 0.001
_LOW_FREQUENCIES = 256
_NEGLIGIBLE = 1e-13
_ROUNDING_NOISE = 1e-11
# The chance of falling this many times the walk's own scale is e to the minus as much.
_SCALES_OF_RUIN = 120


@dataclass(frozen=True)
class TotalDistribution:
    """The distribution of a total of many hands: `chances[index]` is the chance of `lowest + index * step`."""

    lowest: int
    step: int
    chances: Reals

    def chance_below(self, amount: int) -> float:
        """The chance that the total is under `amount`."""
        count = max(-((self.lowest - amount) // self.step), 0)
        chance = float(self.chances[:count].sum())
        return min(chance, 1) if chance > _ROUNDING_NOISE else 0

    def quantile(self, share: float) -> int:
        """The least total that at least `share` of all totals do not exceed."""
        return self.lowest + self.step * int(np.argmax(self.chances.cumsum() >= share - _ROUNDING_NOISE))


class RandomWalk:
    """The house's running total, when each hand wins it one of `wins` with the matching one of `chances`."""

    def __init__(self, wins: NDArray[np.int64], chances: Reals) -> None:
        self._wins, self._chances = wins, chances / chances.sum()
        self._unit = int(np.gcd.reduce(wins)) or 1
        self.mean = float(self._chances @ wins)
        self.deviation = math.sqrt(self._chances @ (wins - self.mean) ** 2)

    def with_mean(self, mean: float) -> "RandomWalk":
        """The nearest distribution that has this mean: a sample's own is too rough beside a small edge."""
        scaled = (self._wins - mean) / np.abs(self._wins - mean).max()

        def tilted(tilt: float) -> Reals:
            return np.asarray(self._chances * np.exp(tilt * scaled), np.float64)

        return RandomWalk(self._wins, tilted(brentq(lambda tilt: tilted(tilt) @ scaled, -300, 300, xtol=1e-14)))

    def after(self, hands: int) -> TotalDistribution:
        """The distribution of the total after `hands` hands, by a convolution that drops negligible tails."""
        lowest, highest = -self._bound(-self._wins, hands), self._bound(self._wins, hands)
        step, size = self._lattice(highest - lowest)
        chances = np.fft.irfft(self._spectrum(step, size) ** hands, size)
        first = round((lowest + highest) / 2 / step) - size // 2
        return TotalDistribution(first * step, step, np.roll(chances, -first % size))

    def bankroll(self, risk: float) -> int | None:
        """The least bankroll whose chance of ever running out is at most `risk`. None if the house has no edge.

        The distribution of the deepest fall comes from Spitzer's identity, on a circle where its series converges.
        """
        if self._wins.min() >= 0:
            return 0
        if self.mean <= 0:
            return None
        tilt = self._rate_of_ruin / 2
        step, size = self._lattice(2 * max(_SCALES_OF_RUIN / self._rate_of_ruin, float(np.ptp(self._wins))))
        losses = np.conj(np.fft.rfft(self._on_ring(step, size, tilt)))
        visits = np.fft.irfft(-np.log(1 - losses), size)
        visits[0] = visits[size // 2 :] = 0
        untilt = np.exp(-tilt * step * np.arange(size))
        deepest = np.fft.irfft(np.exp(np.fft.rfft(visits) - visits @ untilt), size) * untilt
        # A coarse lattice only ever overstates the risk, and there Lundberg's bound is the closer.
        return min(
            TotalDistribution(0, step, deepest).quantile(1 - risk), math.ceil(-math.log(risk) / self._rate_of_ruin)
        )

    def hands_to_show_an_edge(self, doubt: float) -> int | None:
        """How many hands put the side with the edge ahead, but for a chance of `doubt`. To three figures."""
        if self.mean == 0:
            return None
        if self.mean < 0:
            return RandomWalk(-self._wins, self._chances).hands_to_show_an_edge(doubt)
        # With rare prizes the doubt falls in a sawtooth, so the search comes down from a sure bound.
        most = math.ceil(math.log(doubt) / min(self._log_mean(-self._wins, tilt) for tilt in self._tilts))
        while most > 1:
            if in_doubt := [hands for hands, chance in self._chances_of_no_win(most // 2, most) if chance > doubt]:
                return round(in_doubt[-1] + 1, 3 - len(str(in_doubt[-1])))
            most //= 2
        return 1

    def _chances_of_no_win(self, fewest: int, most: int) -> Iterator[tuple[int, float]]:
        """For evenly spaced numbers of hands, summed straight from the frequencies that have not died away."""
        step, size = self._lattice(
            2 * max(self._bound(wins - min(wins @ self._chances, 0), most) for wins in (self._wins, -self._wins))
        )
        one_hand = self._spectrum(step, size)
        weights = np.fft.ihfft((np.arange(size) - 1) % size >= size // 2)
        weights[1:-1] *= 2
        is_alive = np.abs(one_hand) > _NEGLIGIBLE ** (1 / fewest)
        stride = (most - fewest) // max(min(_MAX_PRODUCTS // int(is_alive.sum()), _MAX_STRIDES), 1) + 1
        terms, each_stride = weights[is_alive] * one_hand[is_alive] ** fewest, one_hand[is_alive] ** stride
        for hands in range(fewest, most + 1, stride):
            yield hands, float(terms.real.sum())
            terms *= each_stride

    @cached_property
    def _rate_of_ruin(self) -> float:
        """The chance of ruin falls off as e to the minus this times the bankroll."""
        safest = min(self._tilts, key=lambda tilt: self._log_mean(-self._wins, tilt))
        highest = 2 * (1 - math.log(self._chances[self._wins.argmin()])) / -self._wins.min()
        return float(brentq(lambda tilt: self._log_mean(-self._wins, tilt), safest, highest, xtol=1e-300))

    @cached_property
    def _tilts(self) -> Reals:
        return np.geomspace(1e-9, 100, 150) / (self.deviation or 1)

    def _log_mean(self, wins: NDArray[np.int64], tilt: float) -> float:
        return float(logsumexp(tilt * wins, b=self._chances))

    def _bound(self, wins: NDArray[Any], hands: int) -> float:
        """Chernoff's bound on the total."""
        logs = logsumexp(self._tilts[:, None] * wins, b=self._chances, axis=1)
        return min(float(((hands * logs - math.log(_NEGLIGIBLE)) / self._tilts).min()), hands * float(wins.max()))

    def _lattice(self, span: float) -> tuple[int, int]:
        """A step and a number of points that cover `span`. The step is the bets' own, unless that takes too many."""
        step = self._unit * max(math.ceil(1.25 * span / self._unit / _MAX_POINTS), 1)
        return step, min(1 << math.ceil(math.log2(1.25 * span / step + 4)), _MAX_POINTS)

    def _spectrum(self, step: int, size: int) -> NDArray[np.complex128]:
        """A step that would blur one hand means so many hands that only the lowest frequencies are left of them."""
        rest = (self._wins % step).astype(np.float64)
        if self._chances @ (rest * (step - rest)) <= _MAX_BLUR * self.deviation**2:
            return np.asarray(np.fft.rfft(self._on_ring(step, size, 0)), np.complex128)
        turns = np.arange(_LOW_FREQUENCIES)[:, None] * (self._wins / step / size)
        return np.pad(1 + np.expm1(-2j * np.pi * turns) @ self._chances, (0, size // 2 + 1 - _LOW_FREQUENCIES))

    def _on_ring(self, step: int, size: int, tilt: float) -> Reals:
        """A win between two points is shared between them, so as to keep the mean."""
        below, rest = np.divmod(self._wins, step)
        indexes = np.concatenate([below, below + 1])
        shares = np.concatenate([self._chances * (1 - rest / step), self._chances * rest / step])
        return np.asarray(np.bincount(indexes % size, shares * np.exp(-tilt * step * indexes), size), np.float64)
