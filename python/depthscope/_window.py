"""The window."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

from . import _native
from ._errors import Error, reporting
from ._frame import USUAL_FPS, Frame
from ._pipeline import Backend, assignment, backend_number
from ._recording import PathLike, Recording, RigRecording, source_options
from ._result import Result

_LONGEST_PAUSE_S = 1.0
_SIGNAL_PERIOD_S = 0.1
_one_window = threading.Lock()


def _play(window: _native.Window, frames: Iterable[Frame | Result], shown: Future[None]) -> None:
    """No faster than their stamps say."""
    last_ns: float | None = None
    due = time.monotonic()
    for number, given in enumerate(frames):
        frame = given.to_frame() if isinstance(given, Result) else given
        if not isinstance(frame, Frame):
            raise TypeError(f"give frames or results to show, not a {type(frame).__name__}")
        stamp_ns = number * 1e9 / USUAL_FPS if frame.stamp_ns is None else frame.stamp_ns
        gap = 0 if last_ns is None else min((stamp_ns - last_ns) / 1e9, _LONGEST_PAUSE_S)
        now = time.monotonic()
        last_ns, due = stamp_ns, max(due + gap, now)
        wait([shown], due - now)
        if not window.push(frame._share(), number):
            return


@reporting
def show(
    source: PathLike | RigRecording | Frame | Result | Iterable[Frame | Result] = "demo",
    preset: PathLike = "default",
    *,
    settings: Mapping[str, Any] | None = None,
    backend: Backend = "auto",
    **options: Any,
) -> None:
    """Opens the window, and returns when it is closed.

    An address, with `open`'s options, or a whole recording has a timeline. Frames from anything
    else are shown as a live source, no faster than their stamps say, and the last one stays. A
    generator runs on the calling thread, and is left where it is when the window closes.
    """
    addresses: list[PathLike] = []
    frames: Iterable[Any] = ()
    if isinstance(source, str | os.PathLike):
        addresses = [source]
    elif options:
        raise TypeError(f"{next(iter(options))} is an option for an address, and not for frames")
    elif isinstance(source, Recording | RigRecording) and source._numbers == range(
        source._files.count
    ):
        addresses, options = list(source._files.addresses), source._files.options
    else:
        frames = [source] if isinstance(source, Frame | Result) else iter(source)
    window = _native.Window()
    arguments = (
        [os.fsencode(address) for address in addresses],
        source_options(options),
        os.fsencode(preset),
        [assignment(key, value) for key, value in (settings or {}).items()],
        backend_number(backend),
    )
    if not _one_window.acquire(blocking=False):
        raise Error("a window is already open; close it first")
    # The window has a thread of its own, which leaves this one free for a generator and for Ctrl+C.
    try:
        with ThreadPoolExecutor(1) as thread:
            try:
                shown = thread.submit(window.run, *arguments)
                _play(window, frames, shown)
                # A signal that another thread takes does not end a wait.
                while wait([shown], _SIGNAL_PERIOD_S).not_done:
                    pass
                shown.result()
            finally:
                window.close()
    finally:
        _one_window.release()
