"""A camera that slides and turns before a wall with a red patch on it."""

from pathlib import Path

import numpy as np
from PIL import Image

WIDTH, HEIGHT, FOCAL = 160, 120, 120
INTRINSICS = ("--intrinsics", f"{FOCAL},{FOCAL},79.5,59.5", "--depth-scale", "0.001")
# In a world whose z is up. The wall is at y = 3.
PATCH = np.array([5.2, 3, 1.1])
FRAMES, WITHOUT_POSE = 4, 2


def pose_of(frame: int) -> np.ndarray:
    cos, sin = np.cos(0.1 * frame), np.sin(0.1 * frame)
    return np.array(
        [[cos, 0, sin, 5 + 0.1 * frame], [-sin, 0, cos, 1], [0, -1, 0, 1], [0, 0, 0, 1]]
    )


def make_moving_clip(folder: Path) -> Path:
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    rays = np.dstack([(x - 79.5) / FOCAL, (y - 59.5) / FOCAL, np.ones_like(x)])
    for name in ("depth", "color", "pose"):
        (folder / name).mkdir(parents=True)
    for frame in range(FRAMES):
        pose = pose_of(frame)
        turned = rays @ pose[:3, :3].T
        depth = (PATCH[1] - pose[1, 3]) / turned[..., 1]
        is_patch = np.abs(pose[:3, 3] + turned * depth[..., None] - PATCH).max(axis=2) < 0.15
        color = np.where(is_patch[..., None], (255, 0, 0), (0, 90, 90))
        Image.fromarray(np.round(depth * 1000).astype(np.uint16)).save(
            folder / f"depth/{frame}.png"
        )
        Image.fromarray(color.astype(np.uint8)).save(folder / f"color/{frame}.png")
        known = np.full((4, 4), -np.inf) if frame == WITHOUT_POSE else pose
        np.savetxt(folder / f"pose/{frame}.txt", known)
    return folder


def patch_in(picture: Image.Image | np.ndarray) -> np.ndarray | None:
    """The x and y of its middle."""
    rows, columns = np.nonzero((np.asarray(picture)[..., :3] == (255, 0, 0)).all(axis=2))
    return np.array([columns.mean(), rows.mean()]) if len(rows) else None
