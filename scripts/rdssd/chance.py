# SPDX-License-Identifier: GPL-2.0
"""How much of a figure, or of a difference, the choice of seeds can explain."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Series = NDArray[np.float64]

CONFIDENCE = 0.95


def interval(values: ArrayLike) -> tuple[Series, Series]:
    """The mean over the first axis, and half the width of its Student's t interval.

    One value has no interval, and its width is NaN.
    """
    table = np.asarray(values, dtype=float)
    mean, count = table.mean(axis=0), len(table)
    if count < 2:
        return mean, mean * math.nan
    # Only here, as SciPy takes longer to load than a short sweep to run.
    from scipy.special import stdtrit
    quantile = stdtrit(count - 1, (1 + CONFIDENCE) / 2)
    return mean, quantile * (table - table[0]).std(axis=0, ddof=1) / math.sqrt(count)


def difference(ours: dict[str, float], theirs: dict[str, float]) -> tuple[float, float]:
    """By how much ours are greater, and half the interval of that; NaN if it cannot be told.

    The keys are seeds. One seed is the same flash on both sides, so the values go in pairs.
    """
    gaps = [ours[seed] - theirs[seed] for seed in ours if seed in theirs]
    if not gaps or len(gaps) == 1 < max(len(ours), len(theirs)) or not np.isfinite(gaps).all():
        return math.nan, math.nan
    mean, half = interval(gaps)
    return float(mean), float(half)
