"""Writes what Stray Scanner, BOP's tools and realsense-viewer write, of the camera in poses.py."""

import json

import numpy as np
from poses import LENS, pose, trajectory
from program import color_image, depth_image, save

VIDEO_SCALE = 120  # from the 16x12 depth to the app's 1920x1440


def matrix_of(lens):
    fx, fy, cx, cy = lens
    return [[fx, 0, cx], [0, fy, cy], [0, 0, 1]]


def lens_of(frame):
    return (LENS[0] + frame, LENS[1], LENS[2] + frame / 4, LENS[3])


def scaled(lens, factor):
    fx, fy, cx, cy = lens
    return (fx * factor, fy * factor, (cx + 0.5) * factor - 0.5, (cy + 0.5) * factor - 0.5)


def write_stray(folder, frames=3, *, lenses=False, factor=VIDEO_SCALE):
    header = "timestamp, frame, x, y, z, qx, qy, qz, qw"
    lines = [header + ", fx, fy, cx, cy, distortion_center_x, distortion_center_y" * lenses]
    for frame in range(frames):
        save(folder / f"depth/{frame:06}.png", depth_image(frame))
        save(folder / f"confidence/{frame:06}.png", (depth_image(frame) % 3).astype(np.uint8))
        time, *place = trajectory([frame], start=500, fps=60).split()
        lens = [*map(str, scaled(lens_of(frame), factor)), "", ""] * lenses
        lines.append(", ".join([time, f"{frame:06}", *place, *lens]))
    save(folder / "odometry.csv", "\n".join(lines) + "\n")
    rows = matrix_of(scaled(LENS, factor))
    save(folder / "camera_matrix.csv", "\n".join(", ".join(map(str, row)) for row in rows))
    return folder


def write_bop(folder, frames=3, sensor="", shift=None):
    """Each image has a lens and a unit of its own, and the numbers have gaps."""
    cameras = {}
    for frame in range(frames):
        number, units_per_mm = (1, 9, 10)[frame], 10 * (frame + 1)
        save(folder / f"depth{sensor}/{number:06}.png", depth_image(frame) * units_per_mm)
        save(folder / f"rgb{sensor}/{number:06}.png", color_image(frame))
        view = np.linalg.inv(pose(frame) if shift is None else pose(frame) @ shift)
        cameras[number] = {
            "cam_K": np.ravel(matrix_of(lens_of(frame))).tolist(),
            "depth_scale": 1 / units_per_mm,
            "cam_R_w2c": view[:3, :3].ravel().round(9).tolist(),
            "cam_t_w2c": (view[:3, 3] * 1000).round(6).tolist(),
        }
    save(folder / f"scene_camera{sensor}.json", json.dumps(cameras))
    return folder


def snapshot_facts(stream="Depth", pixels="Z16"):
    fx, fy, cx, cy = LENS
    return (
        f"Frame Info: \nType,{stream}\nFormat,{pixels}\nFrame Number,5\n"
        "Timestamp (ms),1700000000100.25\nResolution x,16\nResolution y,12\nBytes per pixel,2\n\n"
        f"Intrinsic:,\nFx,{fx:f}\nFy,{fy:f}\nPPx,{cx:f}\nPPy,{cy:f}\nDistorsion,Brown Conrady\n"
    )


def write_snapshot(folder):
    save(folder / "shot_Depth.png", color_image())
    save(folder / "shot_Depth_metadata.csv", snapshot_facts())
    return save(folder / "shot_Depth.raw", depth_image().tobytes())
