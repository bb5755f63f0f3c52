"""Writes recordings."""

from __future__ import annotations

import os
import threading
from collections.abc import Sequence
from typing import Literal

from . import _native
from ._errors import Error, reporting, warn
from ._frame import Frame, checked_scale
from ._pipeline import Pipeline
from ._recording import PathLike
from ._result import Result


class Writer:
    """Writes frames or results as `depthscope process` does, numbered from 0. Use it in `with`.

    The recording that the frames come from is never written to.

    Args:
        path: A folder, a .mcap recording, or a .ply for one frame.
        format: Of the files in a folder.
        depth_scale: Metres in one unit of PNG depth; by default the frames' own, or 0.001.
        world: Puts the points of clouds in the world's coordinates, by each frame's pose.
        force: Replaces what is already there.
    """

    def __init__(
        self,
        path: PathLike,
        format: Literal["png", "npy", "ply"] = "png",
        *,
        depth_scale: float | None = None,
        world: bool = False,
        force: bool = False,
    ) -> None:
        self._path, self._format, self._world, self._force = os.fspath(path), format, world, force
        self._depth_scale = None if depth_scale is None else checked_scale(depth_scale)
        self._holds_one = self._path.lower().endswith(".ply")
        if world and format != "ply" and not self._holds_one:
            raise Error('world=True moves the points of a cloud; give format="ply", or a .ply file')
        self._converters: dict[tuple[int, tuple[str, ...]], Pipeline] = {}
        self._planes: list[set[str]] = []  # of each camera
        self._sink: _native.Sink | None = None
        self._lock = threading.Lock()
        self._count, self._is_closed = 0, False

    def _result(self, camera: int, given: Frame | Result | None) -> Result | None:
        if not isinstance(given, Frame):
            return given
        key = camera, given.streams
        if key not in self._converters:
            self._converters[key] = Pipeline(planes=given.streams, backend="cpu")
        self._converters[key]._count = self._count  # for the stamp of a frame that has none
        return self._converters[key](given)

    def _open(self, results: list[Result | None]) -> _native.Sink:
        present = [result for result in results if result is not None]
        if not present or len(present) < len(results):
            raise Error(f"{self._path}: the first moment needs a frame from every camera")
        self._planes = [set(result) for result in present]
        return _native.Sink(
            _native.described_rig([result._facts for result in present]),
            os.fsencode(self._path),
            self._format,
            list(dict.fromkeys(name for result in present for name in result)),
            self._depth_scale,
            self._world,
            self._force,
        )

    @reporting
    def write(self, frame: Frame | Result | Sequence[Frame | Result | None]) -> None:
        """Adds every stream of a Frame, every plane of a Result, or one for each camera."""
        moment = frame if isinstance(frame, Sequence) else [frame]
        if not all(isinstance(one, Frame | Result | None) for one in moment):
            raise TypeError(f"give a Frame or a Result, not this {type(frame).__name__}")
        with self._lock:
            if self._is_closed:
                raise Error(f"{self._path}: it has been closed")
            if self._holds_one and self._count > 0:
                raise Error(f'{self._path}: holds one frame; give a folder and format="ply"')
            results = [self._result(camera, one) for camera, one in enumerate(moment)]
            self._sink = self._sink or self._open(results)
            if len(results) != len(self._planes):
                raise Error(
                    f"{self._path}: every moment needs {len(self._planes)} cameras, or None"
                )
            cameras = []
            for camera, result in enumerate(results):
                if result is None:
                    continue
                if new := sorted(set(result) - self._planes[camera]):
                    raise Error(f"{self._path}: the first frame had no {new[0]}, so no other can")
                planes = [result._for_engine(name) for name in result]
                unit = 0 if result._facts.is_float else result._facts.depth_scale
                cameras.append((camera, planes, result.stamp_ns, result._pose, unit))
            if cameras:
                self._sink.write(self._count, cameras)
            self._count += 1

    @reporting
    def close(self) -> None:
        """Waits until everything is written."""
        with self._lock:
            sink, self._sink = self._sink, None
            was_closed, self._is_closed = self._is_closed, True
            if sink is not None:
                sink.close()
            elif not was_closed:
                warn(f"{self._path}: it was given no frame, so it is not written")

    def __enter__(self) -> Writer:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        """After an exception too, the frames so far are a whole recording."""
        if kind is not None and self._count == 0:
            self._sink, self._is_closed = None, True
        self.close()
