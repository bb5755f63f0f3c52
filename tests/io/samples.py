"""Writes a small source of each format into a folder, for the tests that damage them.

Each line of cases.txt is a file to damage and the address that reads it.
"""

import json
import shutil
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import cv2
import layouts
import numpy as np
import tifffile
import videos
from datasets import DEPTH_KEY, write_lerobot, write_sens
from poses import matrix_text, pose, trajectory
from program import color_image, depth_image, make_clip, metres, save
from test_folders import MATRIX, OPEN3D, YAML, make_tum


def write_cases(out):
    depth = depth_image(0, 5, 4)
    images = {
        "u16.png": depth,
        "u16.pgm": depth,
        "text.pgm": cv2.imencode(".pgm", depth, [cv2.IMWRITE_PXM_BINARY, 0])[1].tobytes(),
        "f32.pfm": metres(depth),
        "f32.exr": metres(depth),
        "f64.npy": np.asfortranarray(depth / 1000),
    }
    for name, pixels in images.items():
        yield (save(out / "images" / name, pixels),) * 2
    for name in ("0.png", "0.jpg"):
        save(out / name / "depth/0.png", depth)
        yield save(out / name / "color" / name, color_image(0, 9, 4)), out / name
    for name, text in {
        "camera.json": json.dumps(OPEN3D),
        "camera.yaml": YAML,
        "K.txt": MATRIX,
    }.items():
        yield save(make_clip(out / name, 1) / name, text), out / name
    yield make_tum(out / "tum", "# freiburg1\n") / "depth.txt", out / "tum"

    stray = layouts.write_stray(out / "stray", 2, lenses=True)
    yield stray / "odometry.csv", stray
    yield layouts.write_bop(out / "bop", 2) / "scene_camera.json", out / "bop"
    dump = layouts.write_snapshot(out / "snapshot")
    yield dump, dump
    yield dump.with_name("shot_Depth_metadata.csv"), dump

    truth = "# t tx ty tz qx qy qz qw\n" + trajectory([-0.5, 0.5, 1])
    yield save(make_clip(out / "truth", 2) / "groundtruth.txt", truth), out / "truth"
    yield save(make_clip(out / "posed", 1) / "pose/0.txt", matrix_text(pose(0))), out / "posed"
    save(make_clip(out / "zoom", 1) / "source.toml", '[[camera]]\nsource = "."\nlenses = "lens"')
    lens = "intrinsics = [20, 25, 7, 5]\n"
    yield save(out / "zoom/lens/0.toml", f"{lens}[color_camera]\n{lens}"), out / "zoom"
    png = cv2.imencode(".png", depth)[1].tobytes()
    comment = b"tEXtComment\0range = [-1, 2.5]"
    chunk = struct.pack(">I", len(comment) - 4) + comment + struct.pack(">I", zlib.crc32(comment))
    save(out / "field/depth/0.png", depth)
    yield save(out / "field/confidence/0.png", png[:33] + chunk + png[33:]), out / "field"

    described = shutil.copytree(Path(__file__).with_name("version_1"), out / "described")
    yield described / "source.toml", described
    yield described / "stamps.csv", described
    layout = 'raw_depth = {size = [5, 2], type = "u16", pitch = 10, offset = 0, byte_order = "big"}'
    raw = save(out / "raw/a.toml", f'[[camera]]\ndepth = "a.raw"\n{layout}\n')
    yield save(out / "raw/a.raw", depth.tobytes()), raw
    yield raw, raw

    cameras = videos.write_miv_cameras(out / "miv", videos.miv_camera("v0", Resolution=[4, 2]))
    videos.write_miv_texture(out / "miv/v0_texture.yuv", [color_image(0, 4, 2)] * 2)
    yield (
        videos.write_miv_depth(out / "miv/v0_depth.yuv", [depth_image(n, 4, 2) for n in (0, 1)]),
        cameras,
    )
    yield cameras, cameras
    (out / "mkv").mkdir()
    depths = [depth_image(n, 5, 4) for n in (0, 1)]
    padded = videos.write_kinect(out / "padded.mkv", depths, [color_image(0, 8, 8)] * 2)
    videos.ffmpeg("-i", padded, "-map", 0, "-c", "copy", "-allow_raw_vfw", 1, out / "mkv/a.mkv")
    yield (out / "mkv/a.mkv",) * 2
    yield from container_cases(out, [depth_image(n, 5, 5) for n in range(3)])


def container_cases(out, depths):
    yield (save(out / "npy/a.npy", np.stack(depths).astype(">f2")),) * 2
    for name in ("npz", "tiff", "sens"):
        (out / name).mkdir()
    np.savez_compressed(out / "npz/a.npz", depth=depths, K=[[9, 0, 2], [0, 9, 2], [0, 0, 1]])
    yield (out / "npz/a.npz",) * 2
    tifffile.imwrite(out / "tiff/a.tif", depths[:2], compression="zlib", metadata=None)
    tifffile.imwrite(out / "tiff/tiled.tif", depths[0], tile=(16, 16), metadata=None)
    yield from ((out / "tiff" / name,) * 2 for name in ("a.tif", "tiled.tif"))
    colors = [color_image(n, 2, 2) for n in range(3)]
    yield (write_sens(out / "sens/a.sens", depths, colors, color_codec=0),) * 2
    yield (videos.write_video(out / "ffv1/a.mkv", depths, ["ffv1", "-level", 3], "gray16le"),) * 2
    larger = [depth_image(n, 16, 16) for n in range(4)]
    brief = [*videos.LOSSLESS_X265[:2], videos.LOSSLESS_X265[2] + ":info=0"]
    for name, flags in {"a.mp4": "faststart", "parts.mp4": "frag_keyframe+empty_moov"}.items():
        file = videos.write_video(
            out / "hevc" / name, larger, brief, "gray12le", "-movflags", flags
        )
        yield file, file
    # With a path so plain that the tests can tell that it stays in the folder.
    info = write_lerobot(out / "lerobot", [larger[:1]]) / "meta/info.json"
    next(out.glob("lerobot/videos/*/*/*")).rename(out / f"lerobot/videos/{DEPTH_KEY}-0.mp4")
    plain = {"video_path": "videos/{video_key}-{file_index}.mp4"}
    yield save(info, json.dumps(json.loads(info.read_text()) | plain)), out / "lerobot"


def write_long_clips(out):
    """For the tests of seeking. The array is too large to be unpacked at once."""
    depths = [depth_image(n, 32, 32) for n in range(150)]
    colors = [color_image(n, 32, 32) for n in range(150)]
    for name, exact, lossy in (
        ("h264.mkv", ["ffv1"], videos.X264),
        ("hevc.mp4", videos.LOSSLESS_X265, videos.X265),
    ):
        depth = videos.write_video(out / f"d-{name}", depths, exact, "gray12le")
        videos.join_videos(
            out / name, depth, videos.write_video(out / f"c-{name}", colors, lossy, "yuv420p")
        )
    np.savez_compressed(out / "a.npz", [np.full((256, 448), 1000 + n, "u2") for n in range(150)])


def main(out):
    shutil.rmtree(out, ignore_errors=True)
    lines = [
        f"{file.relative_to(out)} {address.relative_to(out)}\n"
        for file, address in write_cases(out)
    ]
    write_long_clips(out / "long")
    subprocess.run(
        ["localedef", "-i", "de_DE", "-f", "ISO-8859-1", out / "decimal_comma"], check=True
    )
    save(out / "cases.txt", "".join(lines))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
