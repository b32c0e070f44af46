# SPDX-License-Identifier: GPL-2.0
"""Reading one log of fio's write_bw_log, write_iops_log or write_lat_log.

A line has milliseconds, a value, the direction and a request's size. Under log_avg_msec the
size is 0, the value is the mean of the window that ends then, and a window without requests has
no line. The log says neither how long a window is nor whether a maximum follows the mean, so
its first lines are read ahead to tell.
"""

import contextlib
import itertools
import re
from collections.abc import Iterator

import numpy as np

from .. import say
from ..table import MOST_VALUE, Table, filled

# A log may have a line for each request, so lines are handled in blocks of so many.
BLOCK, LOOKAHEAD = 4096, 256
# Text as fio writes it, in which no number can be misread.
PLAIN = re.compile("[0-9, \n]*")
DIRECTIONS = ("read", "write", "trim")
# Later than this, a time can only be from log_unix_epoch.
EPOCH_SECONDS = 1e9
TICK_SECONDS = 0.001
MOST_SECONDS = 1e10
# With a maximum come at least these: time, mean, maximum, direction, size and priority.
BOTH_COLUMNS = 6
# fio 2 wrote these, with a request's size beside a rate that it took about every 500 ms.
OLD_COLUMNS, OLD_SECONDS = 4, 0.45
# Lines this close belong to one window, unless the first line came as quickly as this.
SAME_SECONDS, QUICK_SECONDS = 0.01, 0.1
# A line comes late when the machine is busy. Past so many windows, one was idle.
MOST_LATE = 1.4

Array = np.ndarray
# A block has a column for each line, and these rows. Times are in seconds. The value and its
# maximum, or 0, are in the log's unit. The direction is an index of DIRECTIONS.
START, END, VALUE, MOST, DIRECTION, SIZE = range(6)


class Log:
    def __init__(self, table: Table, kind: str) -> None:
        self.table, self.columns = table, 0
        rest = self.read()
        cells = next(rest)
        self.has_most = self.columns >= BOTH_COLUMNS and \
            cells[:LOOKAHEAD, 3].max() >= len(DIRECTIONS)
        self.epoch = cells[0, 1] / 1000 > EPOCH_SECONDS  # the times count from 1970
        first = self.interpret(cells)
        self.blocks = itertools.chain([first], map(self.interpret, rest))
        ahead = first[:, :LOOKAHEAD]
        regular, most, sized = self.find_window(ahead), ahead[VALUE].max(), ahead[SIZE].any()
        # Whether a line with a size is a rate. For a single request, a log of IOPS has 1.
        self.sized_rates = sized and (most > 1 if kind == "iops" else kind == "bw" and
                                      self.columns == OLD_COLUMNS and self.window >= OLD_SECONDS)
        if kind.endswith("lat"):
            if self.columns == OLD_COLUMNS and most < 10000:
                say(f"warning: {table.name} is read as nanoseconds; fio 2 wrote microseconds")
            return
        if self.sized_rates and kind == "bw":
            say(f"{table.name} is read as rates from fio 2, and not as single requests")
        if self.has_most:
            say(f"{table.name} is read as means and maximums, from log_window_value=both")
        if not sized and regular <= 0.5:
            say(f"warning: the lines of {table.name} are unevenly spaced; each is taken to cover "
                f"{self.window * 1000:.0f} ms")

    def checked(self, block: list[tuple[int, str]]) -> Iterator[list[float]]:
        """The slow way to read a block, which copes with spreadsheets and names a fault."""
        table = self.table

        def replay() -> Iterator[str]:
            for table.line, line in block:
                yield line

        for cells in table.rows(lines=replay()):
            self.columns = self.columns or filled(cells)
            if filled(cells) != self.columns:
                table.blame(f"{filled(cells)} columns, where the first line has {self.columns}")
            yield [table.line, *table.counts(cells, range(min(self.columns, 5)))]

    def read(self) -> Iterator[Array]:
        """Arrays with a row for each line: its number, and its first five cells."""
        table = self.table
        while block := [(table.line, line) for line in itertools.islice(table.lines, BLOCK)]:
            numbers, lines = zip(*block)
            cells = np.zeros((1, 1))
            if table.separator == "," and PLAIN.fullmatch("".join(lines)):
                with contextlib.suppress(ValueError):
                    cells = np.loadtxt(lines, delimiter=",", ndmin=2)
            if cells.shape[1] == self.columns and cells.max() <= MOST_VALUE:
                cells = np.column_stack([numbers, cells[:, :5]])
            else:
                cells = np.array(list(self.checked(block)), dtype=float)
            if len(cells):
                yield np.pad(cells, ((0, 0), (0, 6 - cells.shape[1])))

    def interpret(self, cells: Array) -> Array:
        """Make a block of them."""
        numbers, ms, value, *rest = cells.T
        most, direction, size = rest if self.has_most else (0 * value, *rest[:2])
        faults = {"the direction is not 0 (read), 1 (write) or 2 (trim)":
                  ~np.isin(direction, range(len(DIRECTIONS))),
                  "column 3 is no direction or maximum; is there a comma in a number?":
                  ((most < value) | (size > 0)) & self.has_most,
                  "the time is not in milliseconds": ms / 1000 > MOST_SECONDS,
                  "some times count from 1970, and some from the job's start":
                  (ms / 1000 > EPOCH_SECONDS) != self.epoch}
        for line, fault in np.argwhere(np.column_stack(list(faults.values()))):
            self.table.blame(list(faults)[fault], int(numbers[line]))
        return np.array([ms / 1000, ms / 1000, value, most, direction, size])

    def find_window(self, block: Array) -> float:
        """Set the window to the median time between lines. Returns the part that is near it."""
        first = float(block[END].min())
        times = (block[END, block[DIRECTION] == index].tolist() for index in range(3))
        gaps = sorted(abs(after - before) for each in times
                      for before, after in zip(each, each[1:]) if before)
        gaps = gaps or [1 if self.epoch else first]
        least = TICK_SECONDS / 2 if first < QUICK_SECONDS else SAME_SECONDS
        apart = [gap for gap in gaps if gap >= least] or gaps[-1:]
        # The lines of several jobs come together, once in each window.
        self.interleaved = 3 * (len(gaps) - len(apart)) > len(gaps)
        self.window = max(apart[(len(apart) - 1) // 2], TICK_SECONDS)
        # No line comes before the first window is over.
        if first >= QUICK_SECONDS and first * MOST_LATE < self.window:
            self.window = first
        return sum(gap < self.window * MOST_LATE and gap * MOST_LATE > self.window
                   for gap in apart) / len(apart)

    def samples(self) -> Iterator[tuple[int, Array]]:
        """Blocks that are each of one job, with how many jobs came before it in the file.

        Their lines now have their starts, and only a single request keeps its size.
        """
        jobs, latest, last = 0, 0.0, np.zeros(len(DIRECTIONS))
        for block in self.blocks:
            block[SIZE] *= not self.sized_rates
            while block.size:
                start, end, _, _, direction, size = block
                # Each line starts, at first, where the last of its direction ended.
                for index in range(len(DIRECTIONS)):
                    ends = np.append(last[index], end[direction == index])
                    start[direction == index], last[index] = ends[:-1], ends[-1]
                so_far = np.maximum.accumulate(np.append(latest, end))
                # Jobs that share a file follow one another in it.
                anew = (end < so_far[:-1] - max(self.window / 2, QUICK_SECONDS)) | \
                    (end < start) & (size == 0)
                ours, block = np.hsplit(block, [np.append(anew, True).argmax()])
                if ours.size:
                    yield jobs, self.with_starts(ours)
                jobs, latest, last = (jobs + 1, 0, 0 * last) if block.size else \
                    (jobs, so_far[-1], last)

    def with_starts(self, block: Array) -> Array:
        """A request takes no time, and after an idle time a line covers only one window."""
        start, end = block[START], block[END]
        own_window = self.interleaved | (end - start > self.window * MOST_LATE)
        if self.sized_rates:
            own_window &= (start == 0) & self.epoch
        block[START] = np.select([block[SIZE] > 0, own_window],
                                 [end, np.fmax(end - self.window, 0)], start)
        return block
