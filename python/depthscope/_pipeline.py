"""Runs a preset."""

from __future__ import annotations

import json
import os
import threading
import weakref
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias, overload

from . import _native
from ._errors import Error, reporting
from ._frame import NO_ORIGIN, Frame, Moment, as_moment
from ._recording import PathLike
from ._result import Result, made

Backend: TypeAlias = Literal["auto", "cuda", "cpu"]
_BACKENDS = ("auto", "cuda", "cpu")


def backend_number(backend: Backend) -> int:
    if backend not in _BACKENDS:
        raise Error(f'backend: give "auto", "cuda" or "cpu", not {backend!r}')
    return _BACKENDS.index(backend)


def assignment(key: str, value: Any) -> bytes:
    """As for --set. What JSON makes of a setting's value is also TOML."""

    def plain(other: Any) -> Any:
        return other.tolist() if hasattr(other, "tolist") else os.fspath(other)

    return os.fsencode(f"{key}={json.dumps(value, ensure_ascii=False, default=plain)}")


class Pipeline:
    """Runs a preset over frames, giving the bytes that `depthscope process` gives.

    Call it with a Frame for a Result, or with one frame for each camera of a rig for a list of
    them. It remembers the frames so far, as temporal passes must. A pickled copy has its settings
    and none of that history. Calls from several threads take turns; other pipelines run meanwhile.

    Args:
        preset: A file, or a built-in name. Without one, planes are only converted.
        planes: Those to keep. By default the preset's outputs, or else colour and depth.
        settings: Changes to the preset, such as {"steady.frames": 10}.
        backend: Where the passes run.
    """

    @reporting
    def __init__(
        self,
        preset: PathLike | None = None,
        planes: Sequence[str] = (),
        *,
        settings: Mapping[str, Any] | None = None,
        backend: Backend = "auto",
    ) -> None:
        self._name = "no preset" if preset is None else os.fspath(preset)
        self._preset = (
            _native.Preset(b"version = 1", b"the pipeline")
            if preset is None
            else _native.Preset(os.fsencode(preset))
        )
        self._planes = list(dict.fromkeys([planes] if isinstance(planes, str) else planes))
        self._backend = backend_number(backend)
        self._start()
        for key, value in (settings or {}).items():
            self.set(key, value)
        # Otherwise CUDA is left alone until the first frame, which may be in a forked worker.
        if backend == "cuda":
            self._runner_for(1)

    @staticmethod
    @reporting
    def from_toml(
        text: str,
        planes: Sequence[str] = (),
        *,
        settings: Mapping[str, Any] | None = None,
        backend: Backend = "auto",
    ) -> Pipeline:
        """From the text of a preset."""
        pipeline = Pipeline(None, planes, backend=backend)
        pipeline._name = "the preset"
        pipeline._preset = _native.Preset(os.fsencode(text), b"the preset")
        pipeline._start()
        for key, value in (settings or {}).items():
            pipeline.set(key, value)
        return pipeline

    def _start(self) -> None:
        self._lock = threading.Lock()
        self._runner: _native.Runner | None = None
        self._cameras = self._count = 0
        _alive.add(self)

    def _runner_for(self, cameras: int) -> _native.Runner:
        if self._runner is None or cameras != self._cameras:
            self._runner = _native.Runner(self._preset, cameras, self._planes, self._backend)
            self._cameras = cameras
        return self._runner

    @overload
    def __call__(self, frame: Frame, *, on_device: bool | None = None) -> Result: ...

    @overload
    def __call__(self, frame: Moment, *, on_device: bool | None = None) -> list[Result | None]: ...

    @reporting
    def __call__(self, frame: Frame | Moment, *, on_device: bool | None = None) -> Any:
        """Runs the next frame, without the GIL.

        `on_device` leaves the planes on the GPU. By default they stay there if the frame is there.
        """
        frames = as_moment(frame)
        shared = [one._share() if one else None for one in frames]
        with self._lock:
            runner = self._runner_for(len(frames))
            if on_device is None:
                on_device = any(one and one._is_on_device for one in frames)
                on_device = on_device and not runner.is_on_cpu()
            if self._count == 0 and frames[0] and shared[0]:
                if frames[0]._facts.origin == NO_ORIGIN:
                    shared[0].warn_of_unit()
                else:
                    self._preset.warn_of_rate(frames[0]._facts.origin.fps)
            found = runner.run(shared, self._count, on_device)
            self._count += 1
        results = [
            Result({name: made(*plane) for name, plane in own[0].items()}, *own[1:], one._facts)
            if one and own
            else None
            for one, own in zip(frames, found, strict=True)
        ]
        return results[0] if isinstance(frame, Frame) else results

    @reporting
    def set(self, key: str, value: Any) -> None:
        """Changes a setting from the next frame on, as in `set("steady.frames", 10)`.

        History is kept. If it raises, nothing has changed.
        """
        text = assignment(key, value)
        with self._lock:
            changed = self._preset.with_setting(text)
            if self._runner is not None:
                self._runner.set(text)
            self._preset = changed

    @property
    def settings(self) -> dict[str, Any]:
        """Every setting's value, by the key that `set` takes, in the order of the passes."""
        return {
            f"{label}.{key}": json.loads(value)
            for label, values in self._preset.passes()
            for key, value in values.items()
        }

    def to_toml(self) -> str:
        """The preset as it is now, for a file that the window and `process` open."""
        return self._preset.toml()

    @reporting
    def reset(self) -> None:
        """Forgets the frames so far, as between clips."""
        with self._lock:
            if self._runner is not None:
                self._runner.reset()

    @property
    @reporting
    def backend(self) -> Literal["cuda", "cpu"]:
        """Where the passes run now."""
        with self._lock:
            return "cpu" if self._runner_for(self._cameras or 1).is_on_cpu() else "cuda"

    def __getstate__(self) -> tuple[str, str, list[str], int]:
        return self.to_toml(), self._name, self._planes, self._backend

    @reporting
    def __setstate__(self, state: tuple[str, str, list[str], int]) -> None:
        text, self._name, self._planes, self._backend = state
        self._preset = _native.Preset(os.fsencode(text), os.fsencode(self._name))
        self._start()

    def _copy_keeping(self, planes: list[str]) -> Pipeline:
        other = Pipeline.__new__(Pipeline)
        other._name, other._preset, other._backend = self._name, self._preset, self._backend
        other._planes = planes
        other._start()
        return other

    def __repr__(self) -> str:
        return f"<Pipeline {self._name}: {', '.join(label for label, _ in self._preset.passes())}>"


_alive: weakref.WeakSet[Pipeline] = weakref.WeakSet()


def _restart_after_fork() -> None:
    """What another thread was running, or the parent's GPU holds, is of no use to a child."""
    for pipeline in list(_alive):
        runner = pipeline._runner
        if pipeline._lock.locked() or (runner is not None and not runner.is_on_cpu()):
            _native.abandon(runner)
            pipeline._start()


os.register_at_fork(after_in_child=_restart_after_fork)
