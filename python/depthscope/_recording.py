"""Recordings, as sequences of frames."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._camera import Camera, pinhole, pose_path
from ._errors import Error, reporting
from ._frame import Frame, Origin, Stream, checked_scale

PathLike: TypeAlias = str | os.PathLike[str]
_Item = TypeVar("_Item")
_Self = TypeVar("_Self", bound="_Frames[Any]")

_ENCODINGS = ("z", "ray", "inverse", "sunrgbd")


def source_options(options: dict[str, Any]) -> _native.SourceOptions:
    made = _native.SourceOptions()
    for name, value in options.items():
        if name.startswith("_") or not hasattr(made, name):
            raise TypeError(f"{name} is not an option of a source; see help(depthscope.open)")
        if value is None:
            continue
        if name == "depth_encoding" and value not in _ENCODINGS:
            raise Error(f"depth_encoding: give one of {', '.join(_ENCODINGS)}, not {value!r}")
        if name == "depth_scale":
            value = checked_scale(value)
        elif name == "intrinsics":
            value = pinhole(value)
        elif name in ("skip_unpaired", "swap_bytes"):
            value = bool(value)
        else:
            value = os.fsencode(value)
        setattr(made, name, value)
    return made


def _from_anywhere(address: PathLike) -> str:
    """So that it can be opened again after a change of folder."""
    text = os.fspath(address)
    is_demo = text.partition(":")[0] == "demo"
    return os.path.join(os.getcwd(), text) if os.path.exists(text) and not is_demo else text


class _Files:
    """Opened anew in each process, since decoders' threads and file positions cannot be shared."""

    def __init__(self, addresses: Sequence[PathLike], options: dict[str, Any], is_rig: bool):
        self.addresses: Sequence[PathLike] = addresses
        self.options, self.is_rig = options, is_rig
        self._opened: tuple[int, _native.Rig] | None = None
        rig = self.rig()
        rig.warn()
        self.addresses = [_from_anywhere(address) for address in addresses]
        if options.get("poses") not in (None, "track", "none"):
            self.options = {**options, "poses": _from_anywhere(options["poses"])}
        self.count = rig.frames()
        cameras = rig.cameras()
        _, self.first_cameras, self.first_scale = cameras[0]
        self.origins = [
            Origin(**facts)._replace(inputs=[_from_anywhere(path) for path in facts["inputs"]])
            for facts, _, _ in cameras
        ]

    def rig(self) -> _native.Rig:
        if self._opened is None or self._opened[0] != os.getpid():
            self._abandon_inherited()
            addresses = [os.fsencode(address) for address in self.addresses]
            rig = _native.Rig(addresses, source_options(self.options), self.is_rig)
            self._opened = os.getpid(), rig
        return self._opened[1]

    def _abandon_inherited(self, getpid: Any = os.getpid, abandon: Any = _native.abandon) -> None:
        """Closing it would wait for the parent's threads. The defaults outlast the modules."""
        if self._opened is not None and self._opened[0] != getpid():
            abandon(self._opened)

    __del__ = _abandon_inherited

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_opened": None}

    @reporting
    def read(self, camera: int, index: int) -> Frame | None:
        found = self.rig().read(camera, index)
        if found is None:
            return None
        streams, scale, *rest = found
        return Frame._of(
            [Stream(one[0], np.asarray(one[1]), *one[2:]) for one in streams],
            float(str(np.float32(scale))),  # 0.001, and not the float32 nearest to it
            *rest,
            self.origins[camera],
        )


class _Frames(Sequence[_Item]):
    def __init__(self, files: _Files) -> None:
        self._files = files
        self._numbers = range(files.count)

    def _read(self, number: int) -> _Item:
        raise NotImplementedError

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, index: int) -> _Item: ...

    @overload
    def __getitem__(self: _Self, index: slice) -> _Self: ...

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            part = copy.copy(self)
            part._numbers = self._numbers[index]
            return part
        try:
            number = self._numbers[index]
        except IndexError:
            raise IndexError(f"there is no frame {index}; it has {len(self)}") from None
        return self._read(number)

    def __iter__(self) -> Iterator[_Item]:
        return map(self._read, self._numbers)

    @property
    def fps(self) -> float:
        """Of the whole recording."""
        return self._files.origins[0].fps

    @property
    @reporting
    def stamps_ns(self) -> NDArray[np.int64]:
        """[N], with no frame decoded. In a large ROS bag they are estimates; a frame's is exact."""
        return np.fromiter(map(self._files.rig().stamp_ns, self._numbers), np.int64)

    @property
    @reporting
    def poses(self) -> NDArray[np.float64]:
        """[N, 4, 4], from the rig to the world; NaN for a frame that has none."""
        rig = self._files.rig()
        return pose_path([rig.pose(number) for number in self._numbers])

    def __repr__(self) -> str:
        addresses = ", ".join(os.fspath(address) for address in self._files.addresses)
        return f"<{type(self).__name__} of {len(self)} frames: {addresses}>"


class Recording(_Frames[Frame]):
    """One camera's frames, from `open`. They are decoded as they are asked for.

    It has a length, and can be indexed, sliced, pickled and read from several threads.
    """

    def _read(self, number: int) -> Frame:
        frame = self._files.read(0, number)
        assert frame is not None  # the first camera never sits a moment out
        return frame

    @property
    def streams(self) -> tuple[str, ...]:
        """Such as ("depth", "color")."""
        return tuple(self.cameras)

    @property
    def cameras(self) -> dict[str, Camera]:
        """The first frame's, by stream."""
        return {name: Camera._of(one) for name, one in self._files.first_cameras.items()}

    @property
    def depth_scale(self) -> float:
        """Metres in one unit of depth, as it is stored."""
        return self._files.first_scale


class RigRecording(_Frames[tuple[Frame | None, ...]]):
    """Several cameras in step, from `open_rig`. An item has a frame, or None, for each."""

    def _read(self, number: int) -> tuple[Frame | None, ...]:
        return tuple(self._files.read(camera, number) for camera in range(len(self.names)))

    @property
    def names(self) -> tuple[str, ...]:
        """Of its cameras."""
        return tuple(origin.name for origin in self._files.origins)


@reporting
def open(
    source: PathLike,
    *,
    depth_scale: float | None = None,
    intrinsics: ArrayLike | None = None,
    camera: str | None = None,
    poses: PathLike | None = None,
    skip_unpaired: bool = False,
    swap_bytes: bool = False,
    depth_encoding: str | None = None,
    depth_topic: str | None = None,
    color_topic: str | None = None,
    infrared_topic: str | None = None,
    confidence_topic: str | None = None,
) -> Recording:
    """Opens a folder, a file, a description or "demo", as `depthscope process` does.

    The options are the command line's, and win over what the source says. Whatever has to be
    assumed draws a DepthscopeWarning.

    Args:
        depth_scale: Metres in one stored unit of depth.
        intrinsics: (fx, fy, cx, cy), in the depth's pixels.
        camera: Its name, where the source has several.
        poses: A TUM trajectory, "track" to have pipelines estimate them, or "none".
    """
    options = {name: value for name, value in locals().items() if name != "source"}
    return Recording(_Files([source], options, is_rig=False))


@reporting
def open_rig(*sources: PathLike, **options: Any) -> RigRecording:
    """Opens every camera of every source, in step with the first. The options are `open`'s."""
    if not sources:
        raise TypeError("give open_rig at least one source")
    return RigRecording(_Files(sources, options, is_rig=True))
