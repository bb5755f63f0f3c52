"""Topics, encodings and cameras, which are alike in every container."""

import struct

import cv2
import numpy as np
import pytest
from bags import (
    COLOR,
    DEPTH,
    LENS,
    PERIOD,
    START,
    Message,
    camera_info,
    clip,
    compressed,
    image,
    rvl,
    transform,
    write_mcap,
    write_ros1,
)
from program import (
    cap_memory,
    color_image,
    color_numbers,
    depth_image,
    depth_numbers,
    info,
    intrinsics,
    metres,
    planes,
    refusal,
    warnings,
)

A_DEPTH = image(DEPTH, START, depth_image(), "16UC1")


@pytest.fixture
def bag(tmp_path):
    return lambda *messages: write_ros1(tmp_path / "a.bag", messages)


def with_holes():
    depth = depth_image()
    depth[3:5] = depth[-1, -2:] = 0
    depth[7, 2] = 65000
    return depth


@pytest.mark.parametrize("writer", [write_ros1, write_mcap])
@pytest.mark.parametrize(
    ("encoding", "kind", "scale"),
    [("16UC1", "<u2", 0.001), ("mono16", ">u2", 0.001), ("32FC1", "<f4", 1), ("32FC1", ">f4", 1)],
)
def test_depth_honours_encoding_step_and_byte_order(tmp_path, writer, encoding, kind, scale):
    path = tmp_path / ("a.bag" if writer is write_ros1 else "a.mcap")
    writer(path, [image(DEPTH, START, depth_image().astype(kind), encoding, padding=7)])
    np.testing.assert_array_equal(planes(path, "depth"), [metres(depth_image(), scale)])
    assert info(path)["depth"]["scale"] == (None if encoding == "mono16" else scale)
    assert ("unit is not stated" in warnings(path)) == (encoding == "mono16")


def test_grey_that_nothing_calls_depth_is_taken_with_a_warning(bag):
    path = bag(image("/camera/image_raw", START, depth_image(), "mono16"))
    assert "would suit infrared too" in warnings(path)
    assert "infrared" not in warnings(path, "--depth-topic", "/camera/image_raw")


@pytest.mark.parametrize(
    ("encoding", "order"),
    [("rgb8", [0, 1, 2]), ("bgr8", [2, 1, 0]), ("rgba8", [0, 1, 2, 1]), ("bgra8", [2, 1, 0, 1])],
)
def test_colour_orders(bag, encoding, order):
    stored = np.ascontiguousarray(color_image(9)[..., order])
    (color,) = planes(bag(A_DEPTH, image(COLOR, START, stored, encoding, padding=3)), "color")
    np.testing.assert_array_equal(color[..., :3], color_image(9))


@pytest.mark.parametrize(
    ("encoding", "code"),
    [
        ("yuv422_yuy2", cv2.COLOR_YUV2RGB_YUYV),
        ("YUYV", cv2.COLOR_YUV2RGB_YUYV),
        ("yuv422", cv2.COLOR_YUV2RGB_UYVY),
    ],
)
def test_packed_yuv(bag, encoding, code):
    stored = np.random.default_rng(3).integers(16, 236, (12, 16, 2), np.uint8)
    (color,) = planes(bag(A_DEPTH, image(COLOR, START, stored, encoding)), "color")
    np.testing.assert_allclose(color[..., :3], cv2.cvtColor(stored, code).astype(int), atol=1)


def test_jpeg_colour(bag):
    jpeg = cv2.imencode(".jpg", color_image(200)[..., ::-1])[1]
    path = bag(
        A_DEPTH, compressed(COLOR + "/compressed", START, jpeg, "rgb8; jpeg compressed bgr8")
    )
    np.testing.assert_array_equal(
        planes(path, "color")[0][..., 2::-1], cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    )


def payload(codec, pixels):
    return rvl(pixels) if codec == "rvl" else cv2.imencode(".png", pixels)[1].tobytes()


@pytest.mark.parametrize("codec", ["png", "rvl", ""])
@pytest.mark.parametrize("header", [b"", struct.pack("<iff", 0, 1e30, np.nan)])
def test_compressed_depth_in_millimetres(bag, codec, header):
    data = header + payload(codec, with_holes())
    message = compressed(DEPTH + "/compressedDepth", START, data, f"16UC1; compressedDepth {codec}")
    path = bag(message, camera_info("/camera/depth/camera_info"))
    np.testing.assert_array_equal(planes(path, "depth"), [metres(with_holes())])
    assert warnings(path) == ""


@pytest.mark.parametrize("codec", ["png", "rvl"])
def test_compressed_depth_in_metres(bag, codec):
    a, b, form = np.float32(10100), np.float32(-1009), f"32FC1; compressedDepth {codec}"
    data = payload(codec, with_holes())
    path = bag(
        compressed(DEPTH + "/compressedDepth", START, struct.pack("<iff", 0, a, b) + data, form)
    )
    expected = np.where(with_holes() == 0, 0, a / (with_holes().astype(np.float32) - b))
    np.testing.assert_array_equal(planes(path, "depth"), [expected])
    assert "without the header" in refusal("info", bag(compressed(DEPTH, START, data, form)))


def test_rvl_as_worked_by_hand(bag):
    # 1 hole, 2 readings: +1000 is 2000, octal 3720, so nibbles 8 A F 3; -1 is 1. Then 1 hole, 0.
    data = struct.pack("<4I", 2, 2, 0x128AF311, 0)
    (depth,) = planes(bag(compressed(DEPTH, START, data, "16UC1; compressedDepth rvl")), "depth")
    np.testing.assert_array_equal(depth, metres(np.array([[0, 1000], [999, 0]])))


@pytest.mark.parametrize(
    ("stored", "encoding"),
    [
        (np.array([[65535, 0, 0, 2000]], "u2"), "16UC1"),
        (np.array([[np.nan, np.inf, -np.inf, 2]], "f4"), "32FC1"),
    ],
)
def test_values_that_mean_no_reading(bag, stored, encoding):
    np.testing.assert_array_equal(
        planes(bag(image(DEPTH, START, stored, encoding)), "depth"), [[[0, 0, 0, 2]]]
    )


def test_scrambled_depth_draws_a_warning(bag):
    path = bag(image(DEPTH, START, depth_image(0, 64, 48).byteswap(), "16UC1"))
    assert "--swap-bytes" in warnings(path)
    assert depth_numbers(path, "--swap-bytes") == [0]


def test_depth_that_is_not_metric_is_refused(bag):
    assert "false colour" in refusal("info", bag(image(DEPTH, START, color_image(), "rgb8")))
    grey = bag(image(DEPTH, START, np.full((2, 2), 8, np.uint8), "mono8"))
    assert "8-bit" in refusal("info", grey)
    np.testing.assert_array_equal(
        planes(grey, "depth", "--depth-scale", 0.25), np.full((1, 2, 2), 2)
    )


def test_ray_length_in_place_of_z(bag):
    y, x = np.mgrid[:12, :16]
    rays = 2 * np.sqrt(1 + ((x - LENS[2]) / LENS[0]) ** 2 + ((y - LENS[3]) / LENS[1]) ** 2)
    path = bag(
        image(DEPTH, START, rays.astype("f4"), "32FC1"), camera_info("/camera/depth/camera_info")
    )
    np.testing.assert_allclose(planes(path, "depth", "--depth-encoding", "ray"), 2, rtol=1e-6)


def test_colour_and_depth_of_different_sizes(bag):
    path = bag(
        *clip(1)[:2],
        camera_info(
            "/camera/color/camera_info", lens=[60, 62, 20, 10], frame="color", size=(40, 20)
        ),
        A_DEPTH,
        image(COLOR, START, color_image(0, 40, 20), "rgb8", "color"),
    )
    facts = info(path)
    assert (facts["depth"]["width"], facts["color"]["width"], facts["warnings"]) == (16, 40, [])
    assert intrinsics(facts["color"]) == [60, 62, 20, 10]


def test_a_frame_that_changes_size_restarts_history(bag, tmp_path):
    frames = [depth_image(0), depth_image(4), depth_image(8, 8, 6)]
    path = bag(
        *(image(DEPTH, START + i * PERIOD, frame, "16UC1") for i, frame in enumerate(frames))
    )
    (tmp_path / "p.toml").write_text('[[pass]]\ntype = "temporal"\n')
    filtered = planes(path, "depth", "--preset", tmp_path / "p.toml")
    assert not np.array_equal(filtered[1], metres(frames[1]))
    np.testing.assert_array_equal(filtered[2], metres(frames[2]))


def test_the_realsense_unit_is_the_stated_one_or_draws_a_warning(bag):
    sensor = "/device_0/sensor_0"
    depth = image(f"{sensor}/Depth_0/image/data", START, depth_image(), "mono16")
    place = Message(
        f"{sensor}/Depth_0/tf/0", "geometry_msgs/Transform", 1, transform((0, 0, 0), (0, 0, 0, 1))
    )
    assert "unit is not stated" in warnings(bag(place, depth))
    for name in ("Depth Units", "Depth_Units"):
        unit = Message(f"{sensor}/option/{name}/value", "std_msgs/Float32", 1, {"data": 0.00025})
        path = bag(place, unit, depth)
        assert info(path)["depth"]["scale"] == 0.00025
        np.testing.assert_array_equal(planes(path, "depth"), [metres(depth_image(), 0.00025)])


@pytest.mark.parametrize("encoding", ["bayer_rggb8", "yuv444", "mono16"])
def test_colour_that_is_left_out_draws_a_warning(bag, encoding):
    unread = image(COLOR, START, depth_image(), encoding)
    assert f"{COLOR} is left out, as its encoding '{encoding}'" in warnings(bag(A_DEPTH, unread))
    other = image("/camera/rgb/image_color", START, color_image(), "rgb8")
    assert "is left out" not in warnings(bag(A_DEPTH, unread, other))


def test_colour_that_cannot_be_decoded_does_not_keep_the_depth_from_opening(bag):
    path = bag(A_DEPTH, image(COLOR, START, color_image(), "mjpg"))
    assert "is left out" in warnings(path)
    assert "damaged" in refusal("info", path, "--color-topic", COLOR)


@pytest.mark.parametrize("encoding", ["mjpg", "nv12", "nv21", "i420", "yv12"])
def test_colour_as_cameras_pack_it(bag, encoding):
    flat = np.full((12, 16, 3), (200, 40, 90), np.uint8)
    planar = cv2.cvtColor(flat, cv2.COLOR_RGB2YUV_I420).ravel()
    y, (u, v) = planar[:192], planar[192:].reshape(2, -1)
    parts = {
        "mjpg": [cv2.imencode(".jpg", flat[..., ::-1])[1]],
        "nv12": [y, np.stack([u, v], 1)],
        "nv21": [y, np.stack([v, u], 1)],
        "i420": [y, u, v],
        "yv12": [y, v, u],
    }
    message = image(COLOR, START, flat, encoding)
    message.fields["data"] = b"".join(part.tobytes() for part in parts[encoding])
    [color] = planes(bag(A_DEPTH, message), "color")
    assert np.abs(color[..., :3].astype(int) - flat).max() <= 3


def test_a_camera_with_depth_in_its_name_keeps_its_colour(bag):
    path = bag(
        image("/depth_camera/image_raw", START, color_image(2), "rgb8"),
        image("/depth_camera/depth/image_raw", START, depth_image(1), "16UC1"),
    )
    assert (depth_numbers(path), color_numbers(path)) == ([1], [2])


def test_several_candidates_are_listed_and_can_be_chosen(bag):
    path = bag(
        image("/front/ir/image_raw", START, depth_image(9), "16UC1"),
        image("/front/depth/image_raw", START, depth_image(1), "16UC1"),
        image("/rear/depth/image_raw", START, depth_image(2), "16UC1"),
        image("/rear/rgb/image_raw", START, color_image(2), "rgb8"),
        image("/front/rgb/image_raw", START, color_image(1), "rgb8"),
    )
    assert (depth_numbers(path), color_numbers(path)) == ([1], [1])
    assert "--depth-topic chooses /rear/depth/image_raw instead" in warnings(path)
    rear = ("--depth-topic", "rear/depth/image_raw")
    assert (depth_numbers(path, *rear), color_numbers(path, *rear)) == ([2], [2])
    assert color_numbers(path, "--color-topic", "/rear/rgb/image_raw") == [2]
    assert "did you mean '/rear/depth/image_raw'" in refusal(
        "info", path, "--depth-topic", "/rear/dept/image_raw"
    )


def test_a_bag_without_depth_says_what_it_has(bag):
    assert f"--depth-topic chooses {COLOR}" in refusal(
        "info", bag(image(COLOR, START, color_image(), "rgb8"))
    )
    assert "no sensor_msgs Image" in refusal("info", bag(camera_info("/camera_info")))


def test_rectified_topics_use_the_projection_and_raw_ones_the_lens(bag):
    lens = camera_info(
        "/depth/camera_info", d=[0.1, 0.2, 0, 0, 0.3], p=[9, 0, 8, 0, 0, 7, 6, 0, 0, 0, 1, 0]
    )
    raw = info(bag(lens, A_DEPTH._replace(topic="/depth/image_raw")))["depth"]
    assert (intrinsics(raw), raw["distortion"][:5]) == (LENS, [0.1, 0.2, 0, 0, 0.3])
    rectified = info(bag(lens, A_DEPTH._replace(topic="/depth/image_rect")))["depth"]
    assert intrinsics(rectified) == [9, 7, 8, 6] and "distortion" not in rectified


def test_a_binned_crop_moves_and_scales_the_camera(bag):
    crop = {"x_offset": 100, "y_offset": 50, "width": 32, "height": 24}
    lens = camera_info(
        "/camera/depth/camera_info", lens=[40, 40, 115.5, 61.5], size=(640, 480), roi=crop
    )
    assert intrinsics(info(bag(lens, A_DEPTH))["depth"]) == [20, 20, 7.5, 5.5]


def test_registered_depth_shares_the_colour_camera(bag):
    facts = info(
        bag(
            A_DEPTH,
            image(COLOR, START, color_image(), "rgb8"),
            camera_info("/camera/color/camera_info"),
        )
    )
    assert (intrinsics(facts["depth"]), facts["color"]["registered"], facts["warnings"]) == (
        LENS,
        True,
        [],
    )


def test_what_is_missing_from_the_calibration_is_said(bag):
    assert "no static transform joins 'color' to 'depth'" in warnings(bag(*clip(1)[1:]))
    topic = "/camera/depth/camera_info"
    assert "intrinsics are not stated" in warnings(
        bag(A_DEPTH, camera_info(topic, lens=[0, 0, 0, 0]))
    )
    assert "'equidistant'" in warnings(
        bag(A_DEPTH, camera_info(topic, distortion_model="equidistant"))
    )


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (A_DEPTH._replace(fields=A_DEPTH.fields | {"width": 2**32 - 1}), "limit of 16384"),
        (
            A_DEPTH._replace(fields=A_DEPTH.fields | {"width": 16384, "height": 16384}),
            "do not hold",
        ),
        (A_DEPTH._replace(fields=A_DEPTH.fields | {"step": 2**32 - 1}), "do not hold"),
        (
            compressed(DEPTH, START, struct.pack("<3I", 10**5, 10**5, 0), "compressedDepth rvl"),
            "limit of 16384",
        ),
        (
            compressed(DEPTH, START, struct.pack("<3I", 16384, 16384, 0), "compressedDepth rvl"),
            "ends early",
        ),
    ],
)
def test_absurd_sizes_are_refused(bag, message, cause):
    assert cause in refusal("info", bag(message), preexec_fn=cap_memory)


def test_the_widest_image_opens(bag):
    assert (
        info(bag(image(DEPTH, START, np.ones((2, 16384), "u2"), "16UC1")))["depth"]["width"]
        == 16384
    )
