"""What a pipeline made of a frame."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _native
from ._camera import Camera, pose_matrix
from ._errors import Error, reporting
from ._frame import STREAMS, Facts, Frame, Stream


class Made(NamedTuple):
    pixels: Any
    kind: str
    camera: Sequence[float]
    stamp_ns: int


class Cloud(NamedTuple):
    """A point for each reading, row by row."""

    points: NDArray[np.float32]  # [N, 3], in metres
    colors: NDArray[np.uint8] | None  # [N, 3]; grey where the colour camera does not see the point


class Result(Mapping[str, NDArray[Any]]):
    """A frame's planes, by name. They are read-only, are not copies, and stay valid for good.

    Depth is float32 [H, W] in metres, with 0 for no reading. Colour is uint8 [H, W, 4], a mask
    uint8 [H, W], a field float32 [H, W], and a tensor float32 [3, H, W]. On the GPU each is a
    DeviceArray.

    Attributes:
        index: The frame's number in its recording, or else among those given to the pipeline.
        stamp_ns: The depth's.
    """

    __slots__ = ("_planes", "index", "stamp_ns", "_pose", "_facts")

    def __init__(
        self,
        planes: dict[str, Made],
        index: int,
        stamp_ns: int,
        pose: Sequence[float] | None,
        facts: Facts,
    ) -> None:
        self._planes, self.index, self.stamp_ns = planes, index, stamp_ns
        self._pose, self._facts = pose, facts

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self._planes, self.index, self.stamp_ns, self._pose, self._facts)

    def __getitem__(self, name: str) -> NDArray[Any]:
        if name not in self._planes:
            raise KeyError(f"{name} is not kept; read {', '.join(self)}, or add it to `planes`")
        return self._planes[name].pixels  # type: ignore[no-any-return]

    def __iter__(self) -> Iterator[str]:
        return iter(self._planes)

    def __len__(self) -> int:
        return len(self._planes)

    @property
    def cameras(self) -> dict[str, Camera]:
        """By plane."""
        return {name: Camera._of(plane.camera) for name, plane in self._planes.items()}

    @property
    def pose(self) -> NDArray[np.float64] | None:
        """4x4, from the rig to the world: the frame's own, or tracked. None where it is lost."""
        return None if self._pose is None else pose_matrix(self._pose)

    def _for_engine(self, name: str) -> tuple[str, Any, str, Sequence[float], int]:
        pixels, kind, camera, stamp_ns = self._planes[name]
        rows = np.asarray(pixels)
        rows = rows.reshape(-1, rows.shape[2]) if kind == "tensor" else rows
        return name, rows, kind, camera, stamp_ns

    def _main(self, kind: str) -> str | None:
        names = [name for name, plane in self._planes.items() if plane.kind == kind]
        return kind if kind in names else names[0] if names else None

    @reporting
    def cloud(self, world: bool = False) -> Cloud:
        """The points that `process` writes to PLY, in the rig's coordinates or in the world's."""
        depth, color = self._main("depth"), self._main("color")
        if depth is None:
            raise Error("a cloud is made from a depth plane; add one to `planes`")
        if world and self._pose is None:
            raise Error(f"frame {self.index} has no pose, which world=True needs")
        ply = _native.cloud_ply(
            self._for_engine(depth),
            self._for_engine(color) if color else None,
            self._pose if world else None,
        )
        fields = [("point", "<f4", 3), ("color", "u1", 3)][: 2 if color else 1]
        start = ply.index(b"end_header\n") + len(b"end_header\n")
        vertices = np.frombuffer(ply, np.dtype(fields), offset=start)
        return Cloud(vertices["point"].copy(), vertices["color"].copy() if color else None)

    @reporting
    def to_frame(self) -> Frame:
        """The planes that are named after streams, for another pipeline or for `show`."""
        streams = [
            Stream(name, plane.pixels, plane.camera, False, plane.stamp_ns)
            for name in STREAMS
            if (plane := self._planes.get(name))
            and plane.kind == (name if name in STREAMS[:3] else "field")
        ]
        if not streams or streams[0].name != "depth":
            raise Error("a frame needs depth in the plane 'depth'; add it to `planes`")
        return Frame._of(streams, 1.0, None, self._pose, False, self.index, self._facts.origin)

    def __repr__(self) -> str:
        shapes = ", ".join(f"{name} {list(pixels.shape)}" for name, pixels in self.items())
        return f"<Result {self.index}: {shapes}>"


def made(pixels: _native.Array | _native.DeviceArray, *rest: Any) -> Made:
    if isinstance(pixels, _native.Array):
        return Made(_arrays.Plane.of(pixels), *rest)
    return Made(_arrays.DeviceArray(pixels), *rest)
