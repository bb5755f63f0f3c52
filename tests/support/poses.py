"""A camera that turns and moves steadily, so that poses between its frames are known too."""

import tempfile
from pathlib import Path

import cv2
import numpy as np
from program import columns, depth_image, metres, read_ply, run

LENS = (20, 25, 7, 5)
KNOWN = ("--depth-scale", 0.001, "--intrinsics", ",".join(map(str, LENS)))
AXIS = np.array([2, -3, 6]) / 7


def angle(frame):
    return 2.9 + 0.2 * frame  # passes half a turn, where a quaternion's w changes sign


def pose(frame):
    matrix = np.eye(4)
    matrix[:3, :3] = cv2.Rodrigues(AXIS * angle(frame))[0]
    matrix[:3, 3] = (1 + 0.1 * frame, -2, 0.5 - 0.05 * frame)
    return matrix


def matrix_text(matrix):
    return "".join(" ".join(f"{value:.9f}" for value in row) + "\n" for row in matrix)


def trajectory(frames, start=0, fps=30):
    """As many writers do, it keeps w positive."""
    lines = []
    for frame in frames:
        turn = np.append(AXIS * np.sin(angle(frame) / 2), np.cos(angle(frame) / 2))
        numbers = [start + frame / fps, *pose(frame)[:3, 3], *turn * np.sign(turn[3])]
        lines.append(" ".join(f"{number:.7f}" for number in numbers) + "\n")
    return "".join(lines)


def points(frame, matrix=None, lens=LENS):
    """Of depth_image(frame)."""
    y, x = np.mgrid[:12, :16]
    z = metres(depth_image(frame))
    own = np.dstack([(x - lens[2]) / lens[0] * z, (y - lens[3]) / lens[1] * z, z]).reshape(-1, 3)
    return own if matrix is None else own @ matrix[:3, :3].T + matrix[:3, 3]


def clouds(source, *options):
    """The points of each frame that is written, by its number."""
    with tempfile.TemporaryDirectory() as out:
        run("process", source, "-o", out, "--format", "ply", "--backend", "cpu", *options)
        files = sorted(Path(out, "cloud").glob("*.ply"))
        return {int(file.stem): columns(read_ply(file), "x", "y", "z") for file in files}


def expect_clouds(got, wanted):
    assert list(got) == list(wanted)
    for frame, cloud in wanted.items():
        np.testing.assert_allclose(got[frame], cloud, atol=2e-5, err_msg=f"frame {frame}")


def expect_world(source, frames, *options):
    """Just these frames have a pose, and it is pose(frame)."""
    wanted = {frame: points(frame, pose(frame)) for frame in frames}
    expect_clouds(clouds(source, "--world", *KNOWN, *options), wanted)
