"""Lenses and poses. Axes are x right, y down and z forward, in metres."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import Error

_IDENTITY = (1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0)


def pose_numbers(name: str, pose: ArrayLike) -> tuple[float, ...]:
    matrix = np.asarray(pose, np.float64)
    is_square = matrix.shape == (4, 4) and np.allclose(matrix[3], (0, 0, 0, 1))
    numbers = tuple(matrix.ravel()[:12].tolist())
    if not (
        (is_square or matrix.shape == (3, 4))
        and np.isfinite(matrix).all()
        and _native.is_rigid(numbers)
    ):
        raise Error(f"{name}: it is not a rigid motion; give [R | t] as a 4x4 or 3x4 matrix")
    return numbers


def pose_matrix(numbers: Sequence[float]) -> NDArray[np.float64]:
    return np.array([*numbers, 0, 0, 0, 1], np.float64).reshape(4, 4)


def pose_path(poses: Sequence[Sequence[float] | None]) -> NDArray[np.float64]:
    """[N, 4, 4], with NaN for a pose that is not known."""
    path = np.full((len(poses), 4, 4), np.nan)
    for matrix, pose in zip(path, poses, strict=True):
        if pose is not None:
            matrix[:] = pose_matrix(pose)
    return path


def pinhole(intrinsics: Any) -> tuple[float, ...]:
    """fx, fy, cx and cy, from those or from OpenCV's matrix."""
    given = np.asarray(intrinsics, np.float64)
    numbers = given.ravel().tolist()
    if given.shape == (3, 3) and [numbers[i] for i in (1, 3, 6, 7, 8)] == [0, 0, 0, 0, 1]:
        numbers = [numbers[i] for i in (0, 4, 2, 5)]
    elif given.shape != (4,):
        numbers = [math.nan] * 4
    if not (sum(map(abs, numbers)) < 1e9 and min(numbers[0], abs(numbers[1])) > 1e-3):
        raise Error(
            "intrinsics: give (fx, fy, cx, cy) in pixels, such as (525, 525, 319.5, 239.5), "
            "or a 3x3 matrix with no skew"
        )
    return tuple(numbers)


class Camera:
    """A lens, and its place in the rig. Two images are registered when their cameras are equal.

    `intrinsics` is (fx, fy, cx, cy) or a 3x3 matrix; the centre of the top left pixel is (0, 0).
    `distortion` is OpenCV's k1, k2, p1, p2, k3, k4, k5, k6, or the first 4 or 5 of those.
    `to_rig` is a 4x4 matrix from this camera to the rig, which for a lone sensor is its depth's.
    """

    __slots__ = ("_numbers",)

    def __init__(
        self,
        width: int,
        height: int,
        intrinsics: ArrayLike,
        distortion: ArrayLike = (),
        to_rig: ArrayLike | None = None,
    ) -> None:
        if not all(side == int(side) and 1 <= side <= _native.max_side for side in (width, height)):
            raise Error(f"an image of {width}x{height}: each side must be 1 to {_native.max_side}")
        bends = np.ravel(distortion).tolist()
        if len(bends) not in (0, 4, 5, 8) or not sum(map(abs, bends)) < 1e9:
            raise Error("distortion: give 4, 5 or 8 finite numbers, in OpenCV's order")
        place = _IDENTITY if to_rig is None else pose_numbers("to_rig", to_rig)
        numbers = [width, height, *pinhole(intrinsics), *bends, *[0] * (8 - len(bends)), *place]
        self._numbers: tuple[float, ...] = tuple(np.array(numbers, np.float32).tolist())

    @staticmethod
    def _of(numbers: Sequence[float]) -> Camera:
        camera = Camera.__new__(Camera)
        camera._numbers = tuple(numbers)
        return camera

    @property
    def width(self) -> int:
        return int(self._numbers[0])

    @property
    def height(self) -> int:
        return int(self._numbers[1])

    @property
    def intrinsics(self) -> tuple[float, ...]:
        """(fx, fy, cx, cy)."""
        return self._numbers[2:6]

    @property
    def matrix(self) -> NDArray[np.float64]:
        """The 3x3 matrix that OpenCV calls K."""
        fx, fy, cx, cy = self.intrinsics
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])

    @property
    def distortion(self) -> tuple[float, ...]:
        """(k1, k2, p1, p2, k3, k4, k5, k6)."""
        return self._numbers[6:14]

    @property
    def to_rig(self) -> NDArray[np.float64]:
        """4x4, from this camera's coordinates to the rig's."""
        return pose_matrix(self._numbers[14:])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Camera) and self._numbers == other._numbers

    def __hash__(self) -> int:
        return hash(self._numbers)

    def __reduce__(self) -> tuple[Any, ...]:
        return Camera._of, (self._numbers,)

    def __repr__(self) -> str:
        text = f"{self.width}, {self.height}, ({', '.join(f'{n:g}' for n in self.intrinsics)})"
        if any(self.distortion):
            text += f", distortion=({', '.join(f'{n:g}' for n in self.distortion)})"
        if self._numbers[14:] != _IDENTITY:
            text += f", to_rig={self.to_rig.round(6).tolist()}"
        return f"Camera({text})"


@functools.lru_cache(maxsize=64)
def _known_camera(width: int, height: int, intrinsics: tuple[float, ...]) -> Camera:
    return Camera(width, height, intrinsics)


def camera_for(shape: Sequence[int], intrinsics: Any) -> Camera:
    """Remembered, since most programs give the same numbers with every frame."""
    is_plain = type(intrinsics) is tuple and all(type(n) in (int, float) for n in intrinsics)
    return _known_camera(shape[1], shape[0], intrinsics if is_plain else pinhole(intrinsics))
