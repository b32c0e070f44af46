# SPDX-License-Identifier: GPL-2.0
"""Usage: plot_fuzz.py [RUNS [SEED]]

A file is refused with a reason, or gives finite values in order of time. The files are those
of plot-corpus/ and mutations of them. Each is read under several names, as the name tells a
log's kind. The one that fails is left in the current directory.
"""

import math
import random
import sys
from pathlib import Path

from rdssd import BAD_INPUT, Failure
from rdssd.plot import grid
from rdssd.plot.chart import Chart
from rdssd.plot.figure import Figure
from rdssd.plot.sources import read_files
from rdssd.table import Table

PIECES = [*(bytes([byte]) for byte in b'0123456789,;\t\r\n "#.-e\0\xff'), b"", b"\xff\xfe", b"0x",
          b"000", b"9" * 19, b"1e-320", b"1e20", b"nan", b"inf", b"\xc2\xa0", b"\xd9\xa3"]


def mutated(data, corpus):
    data = bytearray(data)
    for _ in range(random.randint(1, 4)):
        at, lines = random.randrange(len(data) + 1), data.splitlines(True)
        piece = random.choice(random.choice([PIECES] * 6 + [lines + [b""], corpus]))
        data[at:at + random.choice((0, 1, 1, 4))] = piece
    return data


def draw_figure(names, stonewall=None):
    figure = read_files(Figure(), names, stonewall=stonewall)
    for series in figure.series:
        assert len(series.values) <= figure.most_points() + 2
        time = 0
        for start, end, value in series:
            assert math.isfinite(value) and value >= 0 and time <= start < end
            time = end
    if all(len(series.values) <= 1000 for series in figure.series):
        list(Chart(figure, ".png").script())


def draw_grid(names):
    list(grid.script(grid.read_grid(Table(names[0])), 2, ".png"))


def is_drawn(data, draw, names, *options):
    for name in names:
        Path(name).write_bytes(data)
    try:
        draw(names, *options)
    except Failure as failure:
        assert failure.status == BAD_INPUT and str(failure)
        return False
    return True


def check(data):
    return any([is_drawn(data, draw_figure, ["a_bw.log", "a_lat.log"], "2"),
                is_drawn(data, draw_figure, ["a_iops.1.log"]), is_drawn(data, draw_grid, ["grid"])])


def main(runs=1000, seed=1):
    corpus = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("plot-corpus/*"))]
    assert all(map(check, corpus))
    random.seed(seed)
    drawn = sum(check(mutated(random.choice(corpus), corpus)) for _ in range(runs))
    assert runs / 20 < drawn < runs * 19 / 20, drawn


main(*map(int, sys.argv[1:]))
