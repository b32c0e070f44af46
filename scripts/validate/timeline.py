# SPDX-License-Identifier: GPL-2.0
"""Figures of a series of one-second bandwidths, and the one detector of drops."""

import numpy as np

from rdssd.chance import Series

SMOOTHING_S = 61
BELOW = 0.03  # a second this far under the surrounding level is low
DEPTH = 0.08  # a run of low seconds is a drop if it gets this deep
BLIP = 0.01  # a drop under this part of the longest says nothing of how long they last

Figures = dict[str, float]  # by name: of a series, or of a data sheet


def smoothed(series: Series) -> Series:
    # Only here, so that bad input is refused without the wait for SciPy.
    from scipy.ndimage import median_filter
    return np.asarray(median_filter(series, SMOOTHING_S, mode="mirror"))


def surrounding_level(series: Series) -> Series:
    """The running median with its valleys filled in, so a lasting decline is no drop."""
    smooth = smoothed(series)
    before = np.maximum.accumulate(smooth)
    after = np.maximum.accumulate(smooth[::-1])[::-1]
    return np.asarray(np.minimum(before, after))


def depth_of(series: Series) -> Series:
    return np.asarray(1 - series / np.maximum(surrounding_level(series), 1e-9))


def find_drops(series: Series) -> list[range]:
    """The seconds of each."""
    depth = depth_of(series)
    edges = np.flatnonzero(np.diff(np.pad(depth > BELOW, 1)))
    drops = []
    for start, end in zip(edges[::2], edges[1::2]):
        if depth[start:end].max() < DEPTH:
            continue
        # An end second that is under half as deep as the next one was mostly outside the drop.
        if end - start > 1 and depth[start] < depth[start + 1] / 2:
            start += 1
        if end - start > 1 and depth[end - 1] < depth[end - 2] / 2:
            end -= 1
        drops.append(range(start, end))
    return drops


def figures(series: Series) -> Figures:
    drops = find_drops(series)
    starts = [drop.start for drop in drops]
    lengths = np.array([len(drop) for drop in drops] or [0])
    return {"peak": float(series.max()), "avg": float(series.mean()),
            "p10": float(np.percentile(series, 10)), "p1": float(np.percentile(series, 1)),
            "min": float(series.min()), "drops": len(drops),
            # The median without blips, in seconds; 0 without a drop.
            "duration": float(np.median(lengths[lengths >= BLIP * lengths.max()])),
            # The median from start to start; 0 without two drops.
            "period": float(np.median(np.diff(starts))) if len(drops) > 1 else 0}


def loss(series: Series) -> float:
    """How far the average is under the peak, in percent."""
    return float(100 * (1 - series.mean() / series.max()))


def variation(series: Series) -> float:
    """The standard deviation, in percent of the mean."""
    return float(100 * series.std() / series.mean())


def fluctuation(series: Series) -> float:
    """The mean distance from the surrounding level, in percent. A lasting decline adds none."""
    return float(100 * np.abs(depth_of(series)).mean())


def worst_stretch(series: Series, seconds: int) -> float:
    """The lowest mean of so many seconds in a row."""
    sums: Series = np.cumsum(np.insert(series, 0, 0))
    return float((sums[seconds:] - sums[:-seconds]).min() / seconds)
