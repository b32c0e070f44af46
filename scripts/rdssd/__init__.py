# SPDX-License-Identifier: GPL-2.0
"""Running simulations, reading results, and drawing. Documentation/design-python.rst has a map.

This file has what every command needs: messages, and an exit status for each failure.
"""

import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

# Exit statuses, as rdssdctl's.
FAILED, BAD_INPUT, ABSENT = 1, 2, 3


class Failure(Exception):
    """Something that the user can put right; the message names the cause."""

    def __init__(self, message: str, status: int = BAD_INPUT) -> None:
        super().__init__(message)
        self.status = status


def say(text: str) -> None:
    print(f"{Path(sys.argv[0]).name}: {text}", file=sys.stderr)


def finish(main: Callable[[], int], name: str = "", failed: int = FAILED) -> NoReturn:
    """Exit with what main returns, or with failed after an OSError. Messages begin with name."""
    sys.argv[0] = name or sys.argv[0]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        status = main()
        sys.stdout.flush()
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)
    except Failure as failure:
        say(str(failure))
        status = failure.status
    except ModuleNotFoundError as failure:
        say(f"{failure}; install it (on Debian: python3-{failure.name})")
        status = ABSENT
    except OSError as failure:
        say(f"{failure.filename}: {failure.strerror}" if failure.filename else str(failure))
        status = failed
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    sys.exit(status)
