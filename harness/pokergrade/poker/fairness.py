"""Tests whether many shuffles are fair, and tells the usual ways in which they are not.

A fair shuffle fails all the tests together with a probability under 1e-9. The counting tests use
Chernoff's bound at 1e-11 each. The three chi-square tests need 8 standard deviations, for about
1e-15 each, which leaves room for the error of the approximation so far out.
"""

from dataclasses import dataclass
from functools import cache
from math import log, sqrt

import numpy as np
from numpy.typing import NDArray

from pokergrade.poker.oracle import Numbers

_LOG_CHANCE = log(1e-11)
_DEVIATIONS = 8
_BANDS = 13
_FEWEST_FOR_CHI_SQUARE = 500

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Bias:
    """How some shuffles are unfair."""

    cause: str | None
    """The id of the misconception that the counts fit, if they fit one."""
    neighbours_only: bool
    """True when each card is as likely to go anywhere, but takes its neighbours along."""
    ratios: Matrix
    """How often cards went from each place (rows) to each place, over how often they should."""


def bias_of(orders: Numbers) -> Bias | None:
    """Each row is a shuffled deck, holding the place that each card had before."""
    count, size = orders.shape
    moves = _counts(orders, np.broadcast_to(np.arange(size), orders.shape), size)
    follows = _counts(orders[:, :-1], orders[:, 1:], size)
    bands = np.eye(_BANDS)[np.arange(size) * _BANDS // size]
    fair = np.full((size, size), count / size)
    stays, each = float(np.trace(moves)), count / size
    lumpy = _unlikely(moves.max(), each, size**2) or _unlikely(stays, count)
    # A loop that stops a step early never exchanges the last two cards.
    exchanged = np.diag(moves, 1) + np.diag(moves, -1)
    lumpy |= _unlikely(exchanged.min(), 2 * each, size)
    enough = count >= _FEWEST_FOR_CHI_SQUARE
    rough = enough and _deviations(moves, fair, size) > _DEVIATIONS
    tilted = (
        enough and _deviations(bands.T @ moves @ bands, bands.T @ fair @ bands, size) > _DEVIATIONS
    )
    kept = (float(np.trace(follows, offset)) for offset in (1, -1))
    apart = ~np.eye(size, dtype=bool)
    clinging = any(_unlikely(n, count * (size - 1) / size) for n in kept) or _unlikely(
        follows.max(), each, size**2
    )
    clinging |= (
        enough and _z(((follows[apart] - each) ** 2 / each).sum(), size * (size - 1)) > _DEVIATIONS
    )
    if not (lumpy or rough or tilted or clinging):
        return None
    sharp = lumpy and (
        stays > 1.5 * count or stays < count / 2 or moves.max() > 4 * each or not exchanged.all()
    )
    ratios = moves / fair if sharp else (bands.T @ moves @ bands) / (bands.T @ fair @ bands)
    return Bias(_cause(moves, count, bands), not (lumpy or rough or tilted), ratios)


def _counts(rows: Numbers, columns: Numbers, size: int) -> Matrix:
    cells = rows.astype(np.intp).ravel() * size + columns.ravel()
    return np.bincount(cells, minlength=size * size).reshape(size, size).astype(float)


def _unlikely(seen: float, mean: float, tries: int = 1) -> bool:
    """Whether a count, in any of `tries` places, is too far from a Poisson or binomial mean."""
    log_bound = seen - mean - (seen * log(seen / mean) if seen else 0)
    return log_bound + log(2 * tries) < _LOG_CHANCE


def _deviations(seen: Matrix, expected: Matrix, size: int) -> float:
    """Chi-square, scaled as it must be when every row and column has a fixed sum."""
    statistic = float(((seen - expected) ** 2 / expected).sum()) * (size - 1) / size
    return _z(statistic, (len(seen) - 1) ** 2)


def _z(statistic: float, freedom: int) -> float:
    """The Wilson-Hilferty approximation."""
    spread = 2 / (9 * freedom)
    return float(((statistic / freedom) ** (1 / 3) - 1 + spread) / sqrt(spread))


def _cause(moves: Matrix, count: int, bands: Matrix) -> str | None:
    size, stays = len(moves), np.diag(moves)
    fixed = np.flatnonzero(stays == count)
    if len(fixed):
        return "shuffle_fixed_card" if set(fixed.tolist()) <= {0, size - 1} else None
    if stays.sum() <= count / 20 and moves.max() < count / 4 and count >= _FEWEST_FOR_CHI_SQUARE:
        return "shuffle_never_stays"
    for chances in _swapping_with_any(size) if count >= _FEWEST_FOR_CHI_SQUARE else ():
        if _deviations(bands.T @ moves @ bands, bands.T @ chances @ bands * count, size) < 4.5:
            return "shuffle_any_position"
    return None


@cache
def _swapping_with_any(size: int) -> list[Matrix]:
    """The exact chance of each move, for a loop over all places or all but one, from either end."""
    matrices, chances = [], np.eye(size)
    for place in range(size):
        step = np.eye(size) * (1 - 1 / size)
        step[place, :] = step[:, place] = 1 / size
        chances = chances @ step
        if place >= size - 2:
            matrices += [chances, chances[::-1, ::-1]]
    return matrices
