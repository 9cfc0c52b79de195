"""The `dap` process: its streams, its exit status, and one line for whatever goes wrong.

It imports next to nothing before it can catch Ctrl-C.
"""

import gc
import io
import os
import signal
import sys
from collections.abc import Sequence

from dap.errors import DapError, as_flag, spelling
from dap.process import tune_process


def _say(message: str, status: int) -> int:
    from dap.progress import stop_showing

    try:
        stop_showing()
        print(f"dap: {message}", file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr.fileno())
    return status


def _discard(descriptor: int) -> None:
    """Keeps Python from complaining as it flushes a stream on exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        from dap.cli.commands import run

        with spelling(as_flag):
            run(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # the reader has gone, as with `| head`
        for stream in (sys.stdout, sys.stderr):
            _discard(stream.fileno())
    except (DapError, OSError) as error:
        return _say(f"error: {' '.join(str(error).split())}", 2)
    except MemoryError:
        return _say("error: out of memory; close other programs or give less input, and run again", 2)
    except KeyboardInterrupt:
        return _say("interrupted", 130)
    return 0


def _prepare_streams() -> None:
    """A closed stream is an empty one, and a letter that the console lacks is escaped."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def program() -> int:
    """`main` as a whole process."""
    interrupted = []

    def interrupt(*_: object) -> None:
        interrupted.append(True)
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    gc.set_threshold(100_000)  # the million lasting objects that a model brings need no collecting
    tune_process()
    _prepare_streams()
    try:
        status = main()
    except Exception:
        if not interrupted:  # a library that is being imported turns Ctrl-C into an error of its own
            raise
        status = _say("interrupted", 130)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        sys.stdout.flush()
    except OSError:  # it has been reported
        _discard(sys.stdout.fileno())
    gc.freeze()
    return status
