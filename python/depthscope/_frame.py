"""What one camera saw at one instant."""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _native
from ._camera import Camera, camera_for, pose_matrix, pose_numbers
from ._errors import Error, reporting

STREAMS = ("depth", "color", "mask", "infrared", "confidence")
USUAL_FPS = 30.0


class Origin(NamedTuple):
    """What a writer and a model must know of the recording that a frame comes from."""

    address: str = "your frames"
    name: str = "camera"
    fps: float = USUAL_FPS
    inputs: Sequence[str] = ()  # never written to
    frame_ids: Mapping[str, str] = {}
    poses: str = ""  # where they come from
    poses_fault: str = ""
    is_unit_assumed: bool = False
    is_lens_assumed: bool = False


class Facts(NamedTuple):
    """All of a frame's camera but its pixels, which its results keep."""

    origin: Origin
    cameras: Mapping[str, Sequence[float]]
    depth_scale: float
    is_float: bool


class Stream(NamedTuple):
    name: str
    pixels: Any
    camera: Sequence[float]
    is_bgr: bool
    stamp_ns: int | None


NO_ORIGIN = Origin()


def checked_scale(depth_scale: float | None) -> float:
    if depth_scale is None or isinstance(depth_scale, str) or not 1e-12 < depth_scale < 1e12:
        raise Error(
            "depth_scale: give the metres in one unit of depth: 0.001 for millimetres, 1 for metres"
        )
    return float(depth_scale)


class Frame:
    """One camera's depth image, with what belongs to it.

    An image is a NumPy array or anything with DLPack, on the host or on the GPU, of any usual type
    and strides. It is shared where it can be, so leave it as it is until the frame has been used.

    Args:
        depth: [H, W], along the optical axis. 0 and NaN are no reading.
        color: [H, W, 3], [H, W, 4] or [H, W], of uint8 or uint16.
        mask: [H, W], of bool, or of uint8 that is inside from 128 up.
        infrared: [H, W].
        confidence: [H, W].
        depth_scale: Metres in one unit of depth. Required.
        intrinsics: The depth's (fx, fy, cx, cy) or 3x3 matrix. Required, unless `cameras` has it.
        cameras: By stream. A stream that is not named is registered to the depth.
        channels: The order of colour's channels.
        invalid: A depth that also means no reading; by default 65535 for uint16.
        stamp_ns: History restarts where it runs backwards. By default frames are 1/30 s apart.
        pose: 4x4, from the rig to the world; or "track", to have a pipeline estimate it.
    """

    __slots__ = (
        "_streams",
        "_facts",
        "_invalid",
        "_pose",
        "_tracks",
        "_index",
        "_is_on_device",
        "_shared",
    )

    @reporting
    def __init__(
        self,
        depth: Any,
        color: Any = None,
        *,
        mask: Any = None,
        infrared: Any = None,
        confidence: Any = None,
        depth_scale: float | None = None,
        intrinsics: ArrayLike | None = None,
        cameras: Mapping[str, Camera] | None = None,
        channels: Literal["rgb", "bgr"] = "rgb",
        invalid: float | None = None,
        stamp_ns: int | None = None,
        pose: ArrayLike | Literal["track"] | None = None,
    ) -> None:
        given = zip(STREAMS, (depth, color, mask, infrared, confidence), strict=True)
        images = {n: _arrays.image(n, one) for n, one in given if one is not None or n == "depth"}
        scale = checked_scale(depth_scale)
        if channels not in ("rgb", "bgr"):
            raise Error(f'channels: give "rgb" or "bgr", not {channels!r}')
        if stamp_ns is not None:
            stamp_ns = operator.index(stamp_ns)
            if not -(2**63) <= stamp_ns < 2**63:
                raise Error("stamp_ns: it does not fit in 64 bits; give nanoseconds")
        lenses = _cameras_of(images, intrinsics, cameras or {})
        streams = [
            Stream(name, pixels, lenses[name], channels == "bgr" and name == "color", stamp_ns)
            for name, pixels in images.items()
        ]
        tracks = isinstance(pose, str)
        if tracks and pose != "track":
            raise Error(f'pose: give a 4x4 matrix or "track", not {pose!r}')
        numbers = None if pose is None or tracks else pose_numbers("pose", pose)
        self._fill(streams, scale, invalid, numbers, tracks, None, NO_ORIGIN)

    def _fill(
        self,
        streams: Sequence[Stream],
        depth_scale: float,
        invalid: float | None,
        pose: Sequence[float] | None,
        tracks: bool,
        index: int | None,
        origin: Origin,
    ) -> None:
        self._streams = {stream.name: stream for stream in streams}
        self._invalid, self._pose, self._tracks, self._index = invalid, pose, tracks, index
        dtype = streams[0].pixels.dtype
        is_float = dtype.kind == "f" if isinstance(dtype, np.dtype) else "float" in str(dtype)
        self._facts = Facts(origin, {s.name: s.camera for s in streams}, depth_scale, is_float)
        self._is_on_device = any(not isinstance(s.pixels, np.ndarray) for s in streams)
        self._shared: _native.Frame | None = None
        shared = self._share()
        # A tensor is borrowed anew for each use, which is what orders the streams.
        if not self._is_on_device:
            self._shared = shared

    @staticmethod
    def _of(*parts: Any) -> Frame:
        frame = Frame.__new__(Frame)
        frame._fill(*parts)
        return frame

    def _share(self) -> _native.Frame:
        if self._shared is not None:
            return self._shared
        streams = [
            s
            if isinstance(s.pixels, np.ndarray)
            else s._replace(pixels=_arrays.borrow(s.name, s.pixels))
            for s in self._streams.values()
        ]
        return _native.Frame(
            streams, self.depth_scale, self._invalid, self._pose, self._tracks, self._index
        )

    def __reduce__(self) -> tuple[Any, ...]:
        rest = self._invalid, self._pose, self._tracks, self._index, self._facts.origin
        return Frame._of, (list(self._streams.values()), self.depth_scale, *rest)

    def _pixels(self, name: str) -> Any:
        return self._streams[name].pixels if name in self._streams else None

    @property
    def depth(self) -> NDArray[Any]:
        """As it was stored: multiply by `depth_scale` for metres, or take a pipeline's."""
        return self._pixels("depth")  # type: ignore[no-any-return]

    @property
    def color(self) -> NDArray[Any] | None:
        """With red first, however it was stored. A tensor on the GPU is as it was given."""
        pixels = self._pixels("color")
        if isinstance(pixels, np.ndarray) and pixels.ndim == 3 and self._streams["color"].is_bgr:
            return pixels[..., ::-1] if pixels.shape[2] == 3 else pixels[..., [2, 1, 0, 3]]
        return pixels  # type: ignore[no-any-return]

    @property
    def mask(self) -> NDArray[np.uint8] | None:
        return self._pixels("mask")  # type: ignore[no-any-return]

    @property
    def infrared(self) -> NDArray[Any] | None:
        return self._pixels("infrared")  # type: ignore[no-any-return]

    @property
    def confidence(self) -> NDArray[Any] | None:
        return self._pixels("confidence")  # type: ignore[no-any-return]

    @property
    def streams(self) -> tuple[str, ...]:
        """The names of those that it has."""
        return tuple(self._streams)

    @property
    def depth_scale(self) -> float:
        """Metres in one unit of `depth`."""
        return self._facts.depth_scale

    @property
    def cameras(self) -> dict[str, Camera]:
        """By stream."""
        return {name: Camera._of(numbers) for name, numbers in self._facts.cameras.items()}

    @property
    def intrinsics(self) -> tuple[float, ...]:
        """The depth's (fx, fy, cx, cy)."""
        return self.cameras["depth"].intrinsics

    @property
    def index(self) -> int | None:
        """Its number in its recording."""
        return self._index

    @property
    def stamp_ns(self) -> int | None:
        """The depth's."""
        return self._streams["depth"].stamp_ns

    @property
    def stamps_ns(self) -> dict[str, int | None]:
        """By stream."""
        return {name: stream.stamp_ns for name, stream in self._streams.items()}

    @property
    def pose(self) -> NDArray[np.float64] | None:
        """4x4, from the rig to the world. One that is tracked is in the pipeline's result."""
        return None if self._pose is None else pose_matrix(self._pose)

    @reporting
    def replace(self, **changes: Any) -> Frame:
        """A copy with other arguments, as in `frame.replace(depth=predicted, depth_scale=1)`.

        New depth needs its `depth_scale`. A new image keeps the camera of the one that it replaces,
        unless `cameras` names another.
        """
        cameras = self.cameras
        if "intrinsics" in changes:
            cameras = {name: one for name, one in cameras.items() if one != cameras["depth"]}
        kept: dict[str, Any] = {name: self._pixels(name) for name in STREAMS}
        kept |= {"stamp_ns": self.stamp_ns, "pose": "track" if self._tracks else self.pose}
        if "depth" not in changes:
            kept |= {"depth_scale": self.depth_scale, "invalid": self._invalid}
        if "color" not in changes and "color" in self._streams and self._streams["color"].is_bgr:
            kept["channels"] = "bgr"
        kept |= changes
        kept["cameras"] = {**cameras, **(changes.get("cameras") or {})}
        made = Frame(**kept)
        stamps = {} if "stamp_ns" in changes else self.stamps_ns
        streams = [
            s._replace(stamp_ns=stamps.get(s.name, s.stamp_ns)) for s in made._streams.values()
        ]
        origin = self._facts.origin
        if "depth_scale" in changes:
            origin = origin._replace(is_unit_assumed=False)
        if "intrinsics" in changes or "cameras" in changes:
            origin = origin._replace(is_lens_assumed=False)
        if "pose" in changes:
            origin = origin._replace(poses="", poses_fault="")
        rest = made._invalid, made._pose, made._tracks, self._index, origin
        return Frame._of(streams, made.depth_scale, *rest)

    def __repr__(self) -> str:
        shapes = ", ".join(f"{s.name} {list(s.pixels.shape)}" for s in self._streams.values())
        return f"<Frame{'' if self._index is None else f' {self._index}'}: {shapes}>"


# What a rig saw at one instant. A camera that sat it out has None.
Moment: TypeAlias = Sequence[Frame | None]


def as_moment(given: Frame | Moment) -> Moment:
    if isinstance(given, Frame):
        return (given,)
    if not isinstance(given, Sequence) or not all(isinstance(one, Frame | None) for one in given):
        raise TypeError(
            f"give a Frame, or one for each camera of a rig, not this {type(given).__name__}; an "
            "array becomes one with Frame(depth, depth_scale=..., intrinsics=...)"
        )
    return given


def _cameras_of(
    images: Mapping[str, Any], intrinsics: ArrayLike | None, given: Mapping[str, Camera]
) -> dict[str, Sequence[float]]:
    for name, camera in given.items():
        if name not in STREAMS or not isinstance(camera, Camera):
            raise Error(f"cameras: give a Camera for any of {', '.join(STREAMS)}, unlike {name!r}")
    if (intrinsics is None) == ("depth" not in given):
        raise Error('give the depth either intrinsics=(fx, fy, cx, cy) or cameras={"depth": ...}')
    of_depth = given.get("depth") or camera_for(images["depth"].shape, intrinsics)
    cameras: dict[str, Sequence[float]] = {}
    for name, pixels in images.items():
        camera = given.get(name, of_depth)
        height, width = pixels.shape[:2]
        if (width, height) != camera._numbers[:2]:
            raise Error(
                f"{name}: it is {width}x{height}, and {'its camera' if name in given else 'depth'} "
                f"is {camera.width}x{camera.height}; give it a Camera of its size in `cameras`"
            )
        cameras[name] = camera._numbers
    return cameras
