import json

import cv2
import numpy as np
import pytest
import videos
from program import (
    color_image,
    columns,
    depth_image,
    depth_numbers,
    info,
    intrinsics,
    metres,
    planes,
    read_ply,
    refusal,
    run,
    save,
    warnings,
)
from videos import miv_camera, write_kinect, write_miv_cameras, write_miv_depth, write_miv_texture

FRAMES = 6
DEPTHS = [depth_image(frame, 320, 288) // 8 + 1000 + frame for frame in range(FRAMES)]
COLORS = [color_image(40 * frame, 256, 144) for frame in range(FRAMES)]


def flat(red, green, blue):
    return np.full((12, 16, 3), (red, green, blue), np.uint8)


@pytest.fixture(scope="module")
def kinect(tmp_path_factory):
    return write_kinect(tmp_path_factory.mktemp("kinect") / "take [1] é.MKV", DEPTHS, COLORS)


def test_kinect_depth_is_big_endian_millimetres(kinect):
    facts = info(kinect)
    assert (facts["format"], facts["frames"], facts["fps"], facts["warnings"]) == (
        "mkv",
        FRAMES,
        25,
        [],
    )
    np.testing.assert_array_equal(planes(kinect, "depth"), [metres(depth) for depth in DEPTHS])


def test_kinect_seeks_to_the_exact_frame(kinect):
    np.testing.assert_array_equal(planes(kinect, "depth", "--frames", "4:5"), [metres(DEPTHS[4])])
    [color] = planes(kinect, "color", "--frames", "4:5")
    assert np.abs(color[..., :3].astype(int) - COLORS[4]).mean() < 2


def test_kinect_stamps_are_device_time(kinect, tmp_path):
    run("process", kinect, "-o", tmp_path, "--frames", "0:1")
    stamps = np.loadtxt(tmp_path / "stamps.csv", np.int64, delimiter=",", skiprows=1)
    assert stamps[:, 1].tolist() == [
        videos.START_NS + 40_000_000 * frame for frame in range(FRAMES)
    ]


@pytest.mark.parametrize(
    ("depth_size", "depth_lens", "color_size", "color_lens"),
    [
        ((640, 576), [501.76, 491.52, 329.74, 351.98], (1280, 720), [614.4, 614.4, 639.5, 369.1]),
        ((320, 288), [250.88, 245.76, 164.62, 175.74], (1920, 1080), [921.6, 921.6, 959.5, 553.9]),
        ((512, 512), [250.88, 245.76, 260.62, 265.74], (1280, 960), [614.4, 614.4, 639.5, 489.1]),
        (
            (1024, 1024),
            [501.76, 491.52, 521.74, 531.98],
            (2048, 1536),
            [983.04, 983.04, 1023.5, 782.86],
        ),
    ],
)
def test_each_kinect_mode_has_its_crop(tmp_path, depth_size, depth_lens, color_size, color_lens):
    facts = info(
        write_kinect(
            tmp_path / "a.mkv", [depth_image(0, *depth_size)], [color_image(0, *color_size)]
        )
    )
    assert intrinsics(facts["depth"]) == pytest.approx(depth_lens)
    assert intrinsics(facts["color"]) == pytest.approx(color_lens)


def test_kinect_cloud_projects_back_through_both_lenses(kinect, tmp_path):
    def project(points, camera, lens, rotation, translation):
        fx, fy, cx, cy = intrinsics(camera)
        matrix = np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])
        distortion = np.array(lens)[[4, 5, 13, 12, 6, 7, 8, 9]]
        turn = cv2.Rodrigues(np.array(rotation, float))[0]
        return cv2.projectPoints(points, turn, np.array(translation, float), matrix, distortion)[0][
            :, 0
        ]

    run("process", kinect, "-o", tmp_path / "a.ply", "--frames", "1:2")
    cloud, facts = read_ply(tmp_path / "a.ply"), info(kinect)
    points = columns(cloud, "x", "y", "z").astype(float)
    pixels = project(points, facts["depth"], videos.DEPTH_LENS, np.eye(3), [0, 0, 0])
    assert np.abs(pixels - np.argwhere(DEPTHS[1])[:, ::-1]).max() < 0.01

    seen_at = project(
        points, facts["color"], videos.COLOR_LENS, videos.ROTATION, videos.TRANSLATION
    )
    inside = ((seen_at > 0) & (seen_at < (255, 143))).all(axis=1)
    x, y = np.rint(seen_at[inside]).astype(int).T
    [color] = planes(kinect, "color", "--frames", "1:2")
    assert inside.sum() > 10000
    assert (columns(cloud, "red", "green", "blue")[inside] == color[y, x, :3]).all(
        axis=1
    ).mean() > 0.999


@pytest.mark.parametrize(
    ("pixel_format", "tags"), [("nv12", []), ("yuyv422", []), ("bgra", ["1:BGRA"])]
)
def test_kinect_raw_colour(tmp_path, pixel_format, tags):
    codec = ["-c:v:1", "rawvideo", "-pix_fmt:v:1", pixel_format]
    file = write_kinect(
        tmp_path / "a.mkv", DEPTHS[:1], COLORS[3:4], color_codec=codec, fourccs=["0:b16g", *tags]
    )
    [color] = planes(file, "color")
    assert np.abs(color[..., :3].astype(int) - COLORS[3]).max() <= 4


def test_kinect_in_block_groups(kinect, tmp_path):
    videos.mkvmerge(tmp_path / "b.mkv", "--engage", "no_simpleblocks", kinect)
    np.testing.assert_array_equal(
        planes(tmp_path / "b.mkv", "depth"), [metres(depth) for depth in DEPTHS]
    )


def test_kinect_compressed_by_the_container_is_refused_with_a_remedy(kinect, tmp_path):
    videos.mkvmerge(tmp_path / "zlib.mkv", "--compression", "0:zlib", kinect)
    assert "mkvmerge --compression -1:none" in refusal("info", tmp_path / "zlib.mkv")
    videos.mkvmerge(tmp_path / "plain.mkv", "--compression", "-1:none", tmp_path / "zlib.mkv")
    np.testing.assert_array_equal(
        planes(tmp_path / "plain.mkv", "depth"), [metres(depth) for depth in DEPTHS]
    )


def test_kinect_with_only_its_colour_compressed_keeps_its_depth(kinect, tmp_path):
    videos.mkvmerge(tmp_path / "zlib.mkv", "--compression", "1:zlib", kinect)
    assert "its colour is compressed" in warnings(tmp_path / "zlib.mkv")
    np.testing.assert_array_equal(
        planes(tmp_path / "zlib.mkv", "depth"), [metres(depth) for depth in DEPTHS]
    )


def test_kinect_trimmed_by_ffmpeg(kinect, tmp_path):
    videos.ffmpeg(
        "-i", kinect, "-map", 0, "-c", "copy", "-allow_raw_vfw", 1, "-t", 0.1, tmp_path / "b.mkv"
    )
    np.testing.assert_array_equal(
        planes(tmp_path / "b.mkv", "depth"), [metres(depth) for depth in DEPTHS[:3]]
    )


def test_cut_off_kinect_opens_every_whole_frame_and_is_not_touched(kinect, tmp_path):
    whole = kinect.read_bytes()
    kept = whole[: whole.index(DEPTHS[4].astype(">u2").tobytes()) + DEPTHS[4].nbytes - 1]
    cut = save(tmp_path / "cut.mkv", kept)
    assert "cut off" in warnings(cut)
    np.testing.assert_array_equal(planes(cut, "depth"), [metres(depth) for depth in DEPTHS[:4]])
    assert cut.read_bytes() == kept


def test_kinect_without_its_facts_warns(tmp_path):
    bare = write_kinect(
        tmp_path / "a.mkv",
        [depth_image(7)],
        [color_image()],
        *["-metadata:s:0", "K4A_DEPTH_MODE="],
        color_codec=["-c:v:1", "huffyuv"],
    )
    for cause in (
        "unit is not stated",
        "no depth mode makes 16x12",
        "intrinsics are not stated",
        "colour is",
    ):
        assert cause in warnings(bare)
    assert depth_numbers(bare) == [7]


def test_other_videos_are_refused(tmp_path):
    film = write_kinect(
        tmp_path / "film.mkv", [depth_image()], [color_image()], "-metadata:s:0", "title=Film"
    )
    assert "film.mkv: has no track named DEPTH" in refusal("info", film)
    assert "text.mkv: damaged" in refusal("info", save(tmp_path / "text.mkv", "not a video"))


@pytest.mark.parametrize(
    ("keys", "dtype"),
    [
        ({}, np.uint16),
        ({"BitDepthDepth": 10, "DepthColorSpace": "YUV400"}, np.uint16),
        ({"BitDepthDepth": 8, "HasInvalidDepth": False}, np.uint8),
        ({"Depth_range": [0.8, 1000]}, np.uint16),
    ],
)
def test_miv_depth_is_even_in_disparity(tmp_path, keys, dtype):
    camera = miv_camera("v1", **keys)
    top, (near, far) = 2 ** camera["BitDepthDepth"] - 1, camera["Depth_range"]
    raw = np.linspace(0, top, 192).astype(dtype).reshape(12, 16)
    write_miv_depth(
        tmp_path / "v1_depth_16x12.yuv", [raw[::-1], raw], camera["DepthColorSpace"] != "YUV400"
    )
    write_miv_depth(tmp_path / "v10_depth_16x12.yuv", [raw])
    v = np.maximum(raw, 1e-9) / top
    wanted = near / v if far >= 1000 else 1 / (v / near + (1 - v) / far)
    wanted[0, 0] = 0 if camera["HasInvalidDepth"] else far
    got = planes(write_miv_cameras(tmp_path, camera), "depth")
    np.testing.assert_allclose(got, [wanted[::-1], wanted], rtol=1e-6)


@pytest.mark.parametrize(
    ("keys", "far", "wanted"),
    [
        ({}, 8, [0, 1 / (0.2 + 0.9 / 8)]),
        ({}, 1000, [0, 5]),
        ({"lengthsInMeters": True}, 8, [8, 1 / (0.2 + 0.9 / 8)]),
        ({"sourceCameraNames": ["v0"]}, 1000, [1000, 1 / (0.2 + 0.9 / 1000)]),
    ],
)
def test_miv_holes_and_far_plane_follow_the_writer(tmp_path, keys, far, wanted):
    camera = miv_camera("v0", Depth_range=[0.5, far])
    del camera["HasInvalidDepth"]
    raw = np.full((12, 16), 6554, np.uint16)
    raw[0, 0] = 0
    write_miv_depth(tmp_path / "v0_depth.yuv", [raw])
    [depth] = planes(save(tmp_path / "a.json", json.dumps({"cameras": [camera]} | keys)), "depth")
    np.testing.assert_allclose(depth[0, :2], wanted, rtol=2e-4)


@pytest.mark.parametrize(("bits", "pixel_format"), [(8, "yuv420p"), (10, "yuv420p10le")])
def test_miv_texture_is_bt709(tmp_path, bits, pixel_format):
    colors = [flat(200, 40, 90), flat(10, 220, 130)]
    write_miv_depth(tmp_path / "v0_depth.yuv", [depth_image()] * 2)
    write_miv_texture(tmp_path / f"v0_texture_16x12_{pixel_format}.yuv", colors, pixel_format)
    cameras = write_miv_cameras(
        tmp_path, miv_camera("viewport"), miv_camera("v0", BitDepthColor=bits)
    )
    facts = info(cameras)
    assert (facts["fps"], intrinsics(facts["depth"]), facts["warnings"]) == (
        25,
        [20, 21, 7.5, 5.5],
        [],
    )
    assert np.abs(np.array(planes(cameras, "color"))[..., :3].astype(int) - colors).max() <= 2


@pytest.mark.parametrize(
    ("rotation", "right", "forward"),
    [
        ([90, 0, 0], [0, 0, 1], [-1, 0, 0]),  # turns left
        ([0, 90, 0], [1, 0, 0], [0, 1, 0]),  # looks down
        ([0, 0, 90], [0, 1, 0], [0, 0, 1]),  # drops its right side
        ([90, 90, 0], [0, 0, 1], [0, 1, 0]),
    ],
)
def test_miv_poses_take_our_axes(tmp_path, rotation, right, forward):
    for name in ("a", "b"):
        write_miv_depth(tmp_path / f"{name}_depth.yuv", [depth_image()])
    cameras = write_miv_cameras(
        tmp_path, miv_camera("a"), miv_camera("b", Rotation=rotation, Position=[1, 2, 3])
    )
    pose = np.reshape(info(cameras)["cameras"][1]["depth"]["pose"], (4, 4))
    np.testing.assert_allclose(pose[:3, [0, 2, 3]].T, [right, forward, [-2, -3, 1]], atol=1e-6)


@pytest.mark.parametrize(
    ("file", "keys", "cause"),
    [
        (
            "v0_depth_16x12_yuv420p16le.yuv",
            {"BitDepthDepth": 10},
            "'BitDepthDepth' is 10, unlike the name",
        ),
        ("v0_depth.yuv", {"BitDepthDepth": 10}, "more bits than BitDepthDepth"),
        ("v0_depth.yuv", {"Resolution": [1920, 1080]}, "shorter than one frame"),
        ("v0_depth.yuv", {"Resolution": [99999, 1]}, "from 1 to 16384"),
        ("v0_depth.yuv", {"Depth_range": [8, 1]}, "near the smaller"),
        ("v0_depth.yuv", {"Projection": "Equirectangular"}, "only perspective"),
        ("other.yuv", {}, "put the YUV files in its folder"),
    ],
)
def test_miv_refusals(tmp_path, file, keys, cause):
    write_miv_depth(tmp_path / file, [depth_image()])
    assert cause in refusal("info", write_miv_cameras(tmp_path, miv_camera("v0", **keys)))


@pytest.mark.parametrize("zeros", [4, 4096, None])
def test_kinect_that_is_damaged_midway_says_so(kinect, tmp_path, zeros):
    videos.mkvmerge(tmp_path / "whole.mkv", "--cluster-length", "2", kinect)
    data = bytearray((tmp_path / "whole.mkv").read_bytes())
    assert warnings(tmp_path / "whole.mkv") == ""
    cluster = data.index(b"\x1f\x43\xb6\x75", data.index(DEPTHS[2].astype(">u2").tobytes()))
    data[cluster:] = bytes(zeros or len(data) - cluster) + data[cluster + (zeros or len(data)) :]
    damaged = save(tmp_path / "damaged.mkv", bytes(data))
    assert info(damaged)["frames"] < FRAMES
    assert f"damaged at byte {cluster}" in warnings(damaged)


@pytest.mark.parametrize("options", [[], ["--engage", "no_simpleblocks"]])
def test_kinect_block_of_an_unknown_track_is_damage(kinect, tmp_path, options):
    videos.mkvmerge(tmp_path / "whole.mkv", *options, kinect)
    data = bytearray((tmp_path / "whole.mkv").read_bytes())
    assert warnings(tmp_path / "whole.mkv") == ""
    data[data.index(DEPTHS[2].astype(">u2").tobytes()) - 4] = 0x80 | 99
    assert "damaged at byte" in warnings(save(tmp_path / "damaged.mkv", bytes(data)))


def test_miv_lengths_that_are_not_metres_draw_a_warning(tmp_path):
    write_miv_depth(tmp_path / "v0_depth_table.yuv", [depth_image()])
    cameras = write_miv_cameras(tmp_path, miv_camera("v0"))
    assert warnings(cameras) == ""
    save(cameras, cameras.read_text().replace("{", '{"lengthsInMeters": false, ', 1))
    assert "unit is not stated" in warnings(cameras)


def test_kinect_outlasts_any_one_zeroed_byte_of_its_own_index(kinect, tmp_path):
    whole = kinect.read_bytes()
    segment = whole.index(bytes.fromhex("18538067"))
    for at in range(segment + 4, segment + 24):
        damaged = save(tmp_path / "damaged.mkv", whole[:at] + bytes(1) + whole[at + 1 :])
        facts = info(damaged)
        assert (facts["frames"], facts["fps"]) == (FRAMES, 25), at


def test_unclosed_kinect_goes_on_past_a_damaged_length(kinect, tmp_path):
    videos.mkvmerge(tmp_path / "b.mkv", "--cluster-length", "1", kinect)
    data = bytearray((tmp_path / "b.mkv").read_bytes())
    length = data.index(bytes.fromhex("18538067")) + 4
    data[length : length + 8] = bytes.fromhex("01ffffffffffffff")
    block = data.index(DEPTHS[1].astype(">u2").tobytes()) - 8
    assert data[block] == 0xA3
    data[block + 1] = 0x1F
    damaged = save(tmp_path / "damaged.mkv", bytes(data))
    assert f"damaged at byte {block}" in warnings(damaged)
    kept = [metres(depth) for depth in DEPTHS[:1] + DEPTHS[2:]]
    np.testing.assert_array_equal(planes(damaged, "depth"), kept)


def test_padding_after_a_kinect_recording_is_no_damage(kinect, tmp_path):
    facts = info(save(tmp_path / "padded.mkv", kinect.read_bytes() + bytes(5000)))
    assert (facts["frames"], facts["warnings"]) == (FRAMES, [])
