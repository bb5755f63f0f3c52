"""Writes Azure Kinect recordings and MPEG immersive videos with FFmpeg and mkvmerge."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from program import color_image, planes, save

# cx, cy, fx, fy, k1 to k6, the centre of distortion, p2, p1
DEPTH_LENS = [0.51, 0.52, 0.49, 0.48, 0.5, -0.02, -0.003, 0.85, 0.09, -0.014, 0, 0, -0.002, 0.001]
COLOR_LENS = [0.5, 0.51, 0.48, 0.64, 0.1, -0.05, 0.01, 0, 0, 0, 0, 0, 0.003, -0.001]
ROTATION = [[1, 0, 0], [0, np.cos(0.1), np.sin(0.1)], [0, -np.sin(0.1), np.cos(0.1)]]
TRANSLATION = [-0.032, -0.002, 0.004]
START_NS = 336277000


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-y", *map(str, arguments)], check=True)


def mkvmerge(path, *arguments):
    settings = ["-q", "--deterministic", "1", "--timestamp-scale", "1000"]
    subprocess.run(
        ["mkvmerge", *settings, "-o", path, *arguments],
        env=os.environ | {"LC_ALL": "C.UTF-8"},
        check=True,
    )


def raw_input(path, frames, pixel_format, rate=25):
    height, width = frames[0].shape[:2]
    save(path, np.stack(frames).tobytes())
    return [
        "-f",
        "rawvideo",
        "-pix_fmt",
        pixel_format,
        "-s",
        f"{width}x{height}",
        "-r",
        rate,
        "-i",
        path,
    ]


def calibration():
    def camera(location, lens, rotation, translation, width, height):
        return {
            "Location": f"CALIBRATION_CameraLocation{location}",
            "Intrinsics": {
                "ModelParameters": lens,
                "ModelType": "CALIBRATION_LensDistortionModelBrownConrady",
            },
            "Rt": {"Rotation": np.ravel(rotation).tolist(), "Translation": translation},
            "SensorWidth": width,
            "SensorHeight": height,
        }

    cameras = [
        camera("D0", DEPTH_LENS, np.eye(3), [0, 0, 0], 1024, 1024),
        camera("PV0", COLOR_LENS, ROTATION, TRANSLATION, 4096, 3072),
    ]
    return json.dumps({"CalibrationInformation": {"Cameras": cameras}})


MJPEG = ["-c:v:1", "mjpeg", "-q:v:1", 2, "-pix_fmt:v:1", "yuvj422p"]


def write_kinect(
    path, depths, colors, *options, color_codec=MJPEG, fourccs=("0:b16g",), infrared=None
):
    """FFmpeg encodes, and mkvmerge, which shares its library with the cameras' recorder, muxes."""
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        third = raw_input(scratch / "infrared", infrared, "gray16le") if infrared else []
        as_third = ["-map", 2, "-c:v:2", "rawvideo", "-pix_fmt:v:2", "gray16be"]
        ffmpeg(
            *raw_input(scratch / "depth", depths, "gray16le"),
            *raw_input(scratch / "color", colors, "rgb24"),
            *third,
            *[
                "-map",
                0,
                "-map",
                1,
                "-allow_raw_vfw",
                1,
                "-c:v:0",
                "rawvideo",
                "-pix_fmt:v:0",
                "gray16be",
            ],
            *color_codec,
            *([*as_third, "-metadata:s:2", "title=IR"] if infrared else []),
            *["-metadata:s:0", "title=DEPTH", "-metadata:s:0", "K4A_DEPTH_MODE=NFOV_UNBINNED"],
            *["-metadata:s:1", "title=COLOR", "-metadata", f"K4A_START_OFFSET_NS={START_NS}"],
            *options,
            scratch / "tracks.mkv",
        )
        attachment = ["--attach-file", save(scratch / "calibration.json", calibration())]
        formats = [word for fourcc in fourccs for word in ("--fourcc", fourcc)]
        mkvmerge(path, *attachment, *formats, scratch / "tracks.mkv")
    return path


def miv_camera(name, **keys):
    return {
        "Name": name,
        "Position": [0, 0, 0],
        "Rotation": [0, 0, 0],
        "Resolution": [16, 12],
        "Projection": "Perspective",
        "Focal": [20, 21],
        "Principle_point": [8, 6],
        "Depth_range": [0.5, 8],
        "BitDepthColor": 10,
        "BitDepthDepth": 16,
        "HasInvalidDepth": True,
        "ColorSpace": "YUV420",
        "DepthColorSpace": "YUV420",
    } | keys


def write_miv_cameras(folder, *cameras):
    return save(folder / "cameras.json", json.dumps({"Fps": 25, "cameras": cameras}, indent=1))


def write_miv_depth(path, frames, has_chroma=True):
    """The luma holds the values themselves, which no converter would leave alone."""
    chroma = [np.full(frame.size // 2 if has_chroma else 0, 128, frame.dtype) for frame in frames]
    return save(
        path, b"".join(y.tobytes() + uv.tobytes() for y, uv in zip(frames, chroma, strict=True))
    )


def write_miv_texture(path, frames, pixel_format="yuv420p10le"):
    source = path.with_suffix(".rgb")
    ffmpeg(
        *raw_input(source, frames, "rgb24"),
        "-vf",
        "scale=out_color_matrix=bt709",
        "-pix_fmt",
        pixel_format,
        path,
    )
    source.unlink()


# Short groups of pictures, with frames stored out of order and across key frames.
X264 = ["libx264", "-x264-params", "keyint=7:min-keyint=7:scenecut=0:open-gop=1:b-adapt=0:crf=8"]
X265 = ["libx265", "-x265-params", "keyint=7:min-keyint=7:b-adapt=0:crf=8:log-level=none"]
LOSSLESS_X265 = ["libx265", "-x265-params", "keyint=7:lossless=1:b-adapt=0:log-level=none"]


def write_video(path, frames, codec, pixel_format, *options, rate=30):
    """Colour is RGB, and grey is given in the format that is stored."""
    source = path.with_suffix(".pixels")
    given = "rgb24" if frames[0].ndim == 3 else pixel_format.replace("be", "le")
    pixels = raw_input(source, frames, given, rate)
    ffmpeg(*pixels, "-c:v", *codec, "-pix_fmt", pixel_format, *options, path)
    source.unlink()
    return path


def join_videos(path, *files):
    inputs = [word for file in files for word in ("-i", file)]
    maps = [word for number in range(len(files)) for word in ("-map", number)]
    ffmpeg(*inputs, *maps, "-c", "copy", path)
    return path


def film(count, width=64, height=48):
    """Red is 8 times the frame's number."""
    return [color_image(8 * frame, width, height) for frame in range(count)]


def film_numbers(source, *options):
    return [round(color[..., 0].mean() / 8) for color in planes(source, "color", *options)]
