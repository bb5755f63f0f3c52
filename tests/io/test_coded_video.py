"""Compressed depth and colour, in Matroska and MP4."""

import numpy as np
import pytest
from program import depth_image, depth_numbers, info, metres, planes, refusal, run, save, warnings
from videos import (
    LOSSLESS_X265,
    X264,
    X265,
    ffmpeg,
    film,
    film_numbers,
    join_videos,
    mkvmerge,
    write_kinect,
    write_video,
)

FRAMES = 24
ALL = list(range(FRAMES))
DEPTHS = [depth_image(frame, 64, 48) for frame in ALL]
COLORS = film(FRAMES)
FRAGMENTS = ["-movflags", "frag_keyframe+empty_moov"]
INDEX_FIRST = ["-movflags", "faststart"]


@pytest.fixture(scope="module")
def depth(tmp_path_factory):
    folder = tmp_path_factory.mktemp("depth")
    return write_video(folder / "d.mkv", DEPTHS, ["ffv1", "-level", 3], "gray16le")


@pytest.mark.parametrize(
    ("name", "codec", "pixels", "options"),
    [
        ("a.mkv", ["ffv1"], "gray16le", []),
        ("a.MKV", ["ffv1", "-level", 3, "-g", 1], "gray16le", ["-f", "matroska"]),
        ("a.mkv", ["ffvhuff"], "gray16le", []),
        ("a.mov", ["ffv1", "-level", 3], "gray16le", []),
        ("a.mp4", ["png"], "gray16be", []),
        ("a.mkv", LOSSLESS_X265, "gray12le", []),
        ("a.mp4", LOSSLESS_X265, "gray12le", []),
        ("a.mp4", LOSSLESS_X265, "gray12le", FRAGMENTS),
    ],
)
def test_lossless_depth_is_exact_from_any_frame(tmp_path, name, codec, pixels, options):
    file = write_video(tmp_path / name, DEPTHS, codec, pixels, *options)
    assert info(file)["fps"] == 30
    assert "unit is not stated" in warnings(file)
    np.testing.assert_array_equal(planes(file, "depth"), [metres(depth) for depth in DEPTHS])
    for start in (6, 13, 23):
        assert depth_numbers(file, "--frames", f"{start}:") == ALL[start:]


@pytest.mark.parametrize(
    ("name", "frames", "codec", "pixels", "reason"),
    [
        ("a.mp4", DEPTHS, X265, "gray12le", "lossy"),
        ("a.mkv", DEPTHS, X265, "gray12le", "lossy"),
        ("a.mp4", DEPTHS, [*X265[:2], X265[2] + ":info=0"], "gray12le", "lossy"),
        ("a.mp4", DEPTHS, [*X265[:2], X265[2] + ":cu-lossless=1"], "gray12le", "lossy"),
        ("a.mp4", COLORS, X264, "yuv420p", "lossy"),
        ("a.mkv", COLORS, ["ffv1"], "yuv420p", "is colour video"),
        ("a.mkv", [color[..., 1] for color in COLORS], ["ffv1"], "gray", "is 8-bit"),
        ("a.avi", DEPTHS, ["ffv1"], "gray16le", "-c copy"),
    ],
)
def test_depth_that_is_not_exact_is_refused(tmp_path, name, frames, codec, pixels, reason):
    message = refusal("info", write_video(tmp_path / name, frames[:3], codec, pixels))
    assert name in message
    assert reason in message


@pytest.mark.parametrize(
    ("codec", "pixels", "options"),
    [
        (X264, "yuv420p", []),
        (X264, "yuvj422p", []),
        (["libx264", "-x264-params", "keyint=7:intra-refresh=1:bframes=0:crf=8"], "yuv420p", []),
        (X264, "yuv420p", ["-vf", "scale=out_color_matrix=bt709", "-colorspace", "bt709"]),
        (X265, "yuv420p", []),
        (X265, "yuv420p10le", []),
        (["libsvtav1", "-g", 7, "-crf", 8], "yuv420p", ["-s", "64x64"]),
        (["libvpx-vp9", "-g", 7, "-crf", 8], "yuv444p", []),
        (["mpeg4", "-q:v", 2], "yuv420p", []),
        (["ffv1"], "bgr0", []),
    ],
)
def test_colour_is_the_right_frame_from_any_start(tmp_path, depth, codec, pixels, options):
    color = write_video(tmp_path / "c.mkv", COLORS, codec, pixels, *options)
    both = join_videos(tmp_path / "both.mkv", color, depth)
    got = planes(both, "color")
    assert film_numbers(both) == depth_numbers(both) == ALL
    if "-s" not in options:
        assert np.abs(np.array(got)[..., :3].astype(int) - COLORS).mean() < 2
    for start in (5, 6, 7, 12, 13, 23):
        np.testing.assert_array_equal(planes(both, "color", "--frames", f"{start}:"), got[start:])


def test_kinect_colour_in_h264(tmp_path):
    file = write_kinect(tmp_path / "a.mkv", DEPTHS, COLORS, color_codec=["-c:v:1", *X264])
    assert film_numbers(file) == ALL
    mkvmerge(tmp_path / "groups.mkv", "--engage", "no_simpleblocks", file)
    assert film_numbers(tmp_path / "groups.mkv", "--frames", "12:") == ALL[12:]


def test_a_trimmed_mp4_starts_where_players_start_it(tmp_path):
    whole = write_video(tmp_path / "a.mp4", DEPTHS, LOSSLESS_X265, "gray12le")
    ffmpeg("-ss", 0.1, "-i", whole, "-c", "copy", tmp_path / "b.mp4")
    assert depth_numbers(tmp_path / "b.mp4") == ALL[3:]


@pytest.mark.parametrize(
    ("name", "options"), [("a.mkv", []), ("a.mp4", INDEX_FIRST), ("a.mp4", FRAGMENTS)]
)
def test_a_cut_gives_whole_frames_under_their_own_numbers(tmp_path, name, options):
    noise = np.random.default_rng(1).integers(0, 9, (FRAMES, 48, 64), np.uint16)
    noise[:, 0, 0] = 0
    whole = write_video(tmp_path / name, DEPTHS + noise, LOSSLESS_X265, "gray12le", *options)
    counts = set()
    for percent in range(40, 100, 7):
        cut = save(
            tmp_path / f"cut{name}", whole.read_bytes()[: whole.stat().st_size * percent // 100]
        )
        numbers = depth_numbers(cut)
        assert numbers == ALL[: len(numbers)]
        assert "cut off" in warnings(cut)
        counts.add(len(numbers))
    assert len(counts) > 3


def test_an_mp4_without_its_index_says_so(tmp_path):
    whole = write_video(tmp_path / "a.mp4", DEPTHS, LOSSLESS_X265, "gray12le").read_bytes()
    assert "no whole MP4 index" in refusal("info", save(tmp_path / "b.mp4", whole[:-20]))


def test_damage_spoils_frames_up_to_the_next_key_frame(tmp_path):
    file = write_video(tmp_path / "a.mov", DEPTHS, ["ffv1", "-level", 3, "-g", 8], "gray16le")
    data = bytearray(file.read_bytes())
    data[data.index(b"moov") // 2] ^= 0x10
    save(file, bytes(data))
    assert depth_numbers(file, "--frames", ":8") == ALL[:8]
    assert depth_numbers(file, "--frames", "16:") == ALL[16:]
    message = run("process", file, "--frames", "15:16", "-o", tmp_path / "out", status=1).stderr
    assert "depth image 15: damaged" in message
