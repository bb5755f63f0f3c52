"""Writes ScanNet and LeRobot recordings, in the layouts of their own tools."""

import json
import struct
import zlib

import cv2
import numpy as np
from program import save
from videos import LOSSLESS_X265, X264, write_video

DEPTH_LENS, COLOR_LENS = [20, 21, 7, 5], [40, 42, 15, 11]
DEPTH_KEY, COLOR_KEY = "observation.images.top_depth", "observation.images.top"


def matrix(lens):
    fx, fy, cx, cy = lens
    return np.array([[fx, 0, cx, 0], [0, fy, cy, 0], [0, 0, 1, 0], [0, 0, 0, 1]])


def shifted(x):
    pose = np.eye(4)
    pose[0, 3] = x
    return pose


def write_sens(path, depths, colors, color_codec=1, depth_codec=1, period_us=0, depth_at=0):
    """Frame n is n metres to the right, and the second has no pose."""
    cameras = [matrix(COLOR_LENS), np.eye(4), matrix(DEPTH_LENS), shifted(depth_at)]
    sizes = [*colors[0].shape[1::-1], *depths[0].shape[::-1]]
    data = struct.pack("<IQ", 4, 6) + b"sensor" + np.array(cameras, "<f4").tobytes()
    data += struct.pack("<2i4IfQ", color_codec, depth_codec, *sizes, 2000, len(depths))
    for n, (depth, color) in enumerate(zip(depths, colors, strict=True)):
        pose = np.full((4, 4), -np.inf) if n == 1 else shifted(n)
        stored = cv2.imencode(".png", color[..., ::-1])[1] if color_codec else color
        parts = [stored.tobytes(), (zlib.compress if depth_codec else bytes)(depth.tobytes())]
        data += pose.astype("<f4").tobytes()
        data += struct.pack("<4Q", 0, n * period_us, *map(len, parts)) + b"".join(parts)
    return save(path, data + bytes(8))


def write_lerobot(folder, depth_files, color_files=(), **info):
    """Each file is a list of frames, and depth is given as its codes."""
    features = {DEPTH_KEY: {"dtype": "video", "info": {"is_depth_map": True} | info}}
    if color_files:
        features[COLOR_KEY] = {"dtype": "video", "info": {"is_depth_map": False}}
    for key, files, *form in (
        (DEPTH_KEY, depth_files, LOSSLESS_X265, "gray12le"),
        (COLOR_KEY, color_files, X264, "yuv420p"),
    ):
        for n, frames in enumerate(files):
            write_video(
                folder / f"videos/{key}/chunk-{n // 2:03}/file-{n % 2:03}.mp4", frames, *form
            )
    place = "videos/{video_key}/chunk-{chunk_index:03d}/file-{file_index:03d}.mp4"
    save(
        folder / "meta/info.json",
        json.dumps({"fps": 15, "video_path": place, "features": features}),
    )
    return folder
