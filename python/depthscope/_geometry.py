"""A camera's path, and a mesh of what it saw."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import Error, reporting
from ._frame import Frame, Moment, as_moment
from ._pipeline import Pipeline
from ._recording import PathLike


class Mesh(NamedTuple):
    """Triangles that share their vertices, in the world of the poses."""

    vertices: NDArray[np.float32]  # [V, 3], in metres
    colors: NDArray[np.uint8] | None  # [V, 3]
    triangles: NDArray[np.uint32]  # [T, 3], anticlockwise from the side that was seen
    up: tuple[float, float, float] = (0, -1, 0)  # what a .glb turns to +y

    @reporting
    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Writes a .ply or a .glb. `force` replaces a file that is already there."""
        count = len(self.vertices)
        arrays: list[Any] = [one for one in self[:3] if one is not None]
        if (
            any(one.shape[1:] != (3,) or len(one) == 0 for one in arrays)
            or (self.colors is not None and len(self.colors) != count)
            or not 0 <= self.triangles.min() <= self.triangles.max() < count
        ):
            raise Error("a mesh needs [V, 3] vertices and colours, and [T, 3] indices below V")
        rgba = np.full((0 if self.colors is None else count, 4), 255, np.uint8)
        if self.colors is not None:
            rgba[:, :3] = self.colors
        _native.save_mesh(
            os.fsencode(path),
            force,
            self.vertices.astype(np.float32).tobytes(),
            rgba.tobytes(),
            self.triangles.astype(np.uint32).tobytes(),
            self.up,
        )


def _own_pipeline(preset: PathLike | Pipeline | None, first: Moment) -> Pipeline:
    has_color = all("color" in frame.streams for frame in first if frame)
    given = preset if isinstance(preset, Pipeline) else Pipeline(preset)
    return given._copy_keeping(["color", "depth"] if has_color else ["depth"])


def track(
    frames: Iterable[Frame], preset: PathLike | Pipeline | None = None
) -> NDArray[np.float64]:
    """Estimates a camera's path, as `depthscope track` does, whatever poses the frames have.

    The tracker sees what `preset` leaves, so that a mask can hide what moves. Returns [N, 4, 4],
    from the camera to where it started, with NaN where tracking is lost.
    """
    tracker = Pipeline(planes=["depth"], backend="cpu")
    pipeline = None
    poses = []
    for frame in frames:
        if not isinstance(frame, Frame):
            raise TypeError(f"give the frames of one camera, not a {type(frame).__name__}")
        pipeline = pipeline or _own_pipeline(preset, [frame])
        seen = pipeline(frame.replace(pose=None), on_device=False).to_frame()
        pose, to_rig = tracker(seen.replace(pose="track")).pose, seen.cameras["depth"].to_rig
        lost = np.full((4, 4), np.nan)
        poses.append(lost if pose is None else np.linalg.inv(to_rig) @ pose @ to_rig)
    return np.array(poses).reshape(-1, 4, 4)


def _box(crop: ArrayLike) -> list[float]:
    corners = np.asarray(crop, np.float64)
    if corners.shape not in ((6,), (2, 3)) or not np.less(*corners.reshape(2, 3)).all():
        raise Error("crop: give the least x, y and z and then the greatest, in metres")
    return [float(number) for number in corners.flat]


@reporting
def fuse(
    frames: Iterable[Frame] | Iterable[Moment],
    preset: PathLike | Pipeline | None = None,
    *,
    voxel: float = 0.01,
    crop: ArrayLike | None = None,
    memory: int = 1024,
    simplify: float = 1,
    sightings: int | None = None,
) -> Mesh:
    """Fuses one camera's frames, or a rig's, into a mesh, as `depthscope fuse` does.

    Frames are put where their poses say. If the first has none, nor has its recording, they are
    tracked.

    Args:
        voxel: The size of a voxel, in metres.
        crop: The least x, y and z of the part of the world to fuse, and then the greatest.
        memory: The budget for voxels, in megabytes.
        simplify: The share of the triangles to keep.
        sightings: How often a surface must be seen; by default 3, or fewer under 20 frames.
    """
    if not 0 < simplify <= 1:
        raise Error("simplify: give the share to keep, up to 1, such as 0.1 for a tenth")
    if sightings is not None and not 1 <= sightings <= 255:
        raise Error("sightings: give a whole number from 1 to 255")
    box = None if crop is None else _box(crop)
    model = None
    for given in frames:
        moment = as_moment(given)
        if model is None:
            present = [frame for frame in moment if frame]
            if not present:
                continue
            pipeline = _own_pipeline(preset, moment)
            facts = present[0]._facts
            tracks = present[0].pose is None and not facts.origin.poses
            runner = pipeline._runner_for(len(moment))
            model = _native.Model(runner, _native.described_rig([facts]), voxel, box, memory)
        if len(moment) != pipeline._cameras:
            raise Error("every moment needs a place for each camera; give None for one that is out")
        if tracks:
            moment = [
                one.replace(pose="track") if one and one.pose is None else one for one in moment
            ]
        pipeline(moment, on_device=not runner.is_on_cpu())
        if not model.add(runner):
            break
    if model is None:
        raise Error("there are no frames to fuse")
    positions, colors, triangles, up = model.mesh(sightings, simplify)
    if not triangles:
        raise Error(
            "the model has no surface; check the voxel size, the crop, the unit and the poses"
        )
    return Mesh(
        np.frombuffer(positions, np.float32).reshape(-1, 3).copy(),
        np.frombuffer(colors, np.uint8).reshape(-1, 4)[:, :3].copy() if colors else None,
        np.frombuffer(triangles, np.uint32).reshape(-1, 3).copy(),
        up,
    )
