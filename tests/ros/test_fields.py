"""Infrared and confidence, from topics and raw frames, and through MCAP."""

import numpy as np
import pytest
from bags import (
    COLOR_POSE,
    DEPTH,
    PERIOD,
    SDK_DEPTH,
    START,
    bridge,
    camera_info,
    clip,
    compressed,
    image,
    in_order,
    raw_frame,
    read_mcap,
    sdk_calibration,
    sdk_unit,
    text,
    write_db3,
    write_mcap,
    write_ros1,
)
from program import (
    color_numbers,
    depth_image,
    depth_numbers,
    info,
    intrinsics,
    planes,
    refusal,
    run,
    save,
    warnings,
)

INFRARED = "/camera/ir/image_raw"


def levels(frame=0, kind="u2"):
    """Its first pixel is the frame's number, and its last the most that a sensor gives."""
    pixels = (depth_image(frame) - 1000).astype(kind)
    pixels[-1, -1] = 255 if kind == "u1" else 65535
    return pixels


def infrared(count, topic=INFRARED, first=0, delay=0):
    stamps = [START + i * PERIOD for i in range(count)]
    return [
        image(topic, stamp, levels(first + i), "mono16", logged=stamp + delay)
        for i, stamp in enumerate(stamps)
    ]


def numbers(source, *options, plane="infrared"):
    return [int(values[0, 0]) for values in planes(source, plane, *options)]


@pytest.fixture
def bag(tmp_path):
    return lambda *messages: write_ros1(tmp_path / "a.bag", in_order(messages))


@pytest.mark.parametrize(
    ("topic", "plane", "kind", "encoding"),
    [
        (INFRARED, "infrared", "u2", "16UC1"),
        ("/camera/infra1/image_rect_raw", "infrared", "u1", "mono8"),
        ("/camera/sd/image_ir_rect", "infrared", ">u2", "mono16"),
        ("/camera/ir_to_rgb/image_raw", "infrared", "u2", "mono16"),
        ("/camera/depth/amplitude", "infrared", "f4", "32FC1"),
        ("/camera/confidence/confidence_map", "confidence", "f4", "32FC1"),
    ],
)
def test_they_are_found_by_name_and_hold_their_stored_values(bag, topic, plane, kind, encoding):
    path = bag(*clip(1), image(topic, START, levels(3, kind), encoding))
    np.testing.assert_array_equal(planes(path, plane), [levels(3, kind)])
    assert (depth_numbers(path), color_numbers(path), warnings(path)) == ([0], [0], "")
    assert info(path)[plane]["registered"]
    assert info(path, f"--{plane}-topic", "none")[plane] is None


@pytest.mark.parametrize(
    "topic", ["/camera/aligned_depth_to_infra1/image_raw", "/ir_camera/thermal", "/camera/air/raw"]
)
def test_what_only_sounds_like_infrared_is_not(bag, topic):
    assert info(bag(*clip(1), *infrared(1, topic)))["infrared"] is None


def test_infrared_is_never_taken_for_depth(bag):
    assert "no topic that looks like depth" in refusal("info", bag(*infrared(1)))
    path = bag(
        *infrared(1, "/a/image", first=5), image("/b/image", START, depth_image(7), "mono16")
    )
    for plane in ("infrared", "confidence"):
        named = (f"--{plane}-topic", "a/image")
        assert (depth_numbers(path, *named), numbers(path, *named, plane=plane)) == ([7], [5])
    assert "did you mean '/a/image'" in refusal("info", path, "--infrared-topic", "/a/imag")


def test_the_left_imager_is_taken_and_never_another_cameras(bag):
    rear = image("/rear/depth/image_raw", START, depth_image(), "16UC1")
    pair = [*infrared(1, "/rear/infra2/image_raw", 2), *infrared(1, "/rear/infra1/image_raw", 1)]
    path = bag(*clip(1), rear, *pair)
    assert info(path)["infrared"] is None
    assert numbers(path, "--depth-topic", rear.topic) == [1]


def test_infrared_has_a_camera_of_its_own(bag):
    lens = camera_info("/camera/ir/camera_info", lens=[50, 51, 8, 6], frame="color")
    facts = info(bag(*clip(1), lens, image(INFRARED, START, levels(), "mono16", "color")))
    assert intrinsics(facts["infrared"]) == [50, 51, 8, 6]
    assert facts["infrared"]["pose"] == pytest.approx(COLOR_POSE, abs=1e-6)


def test_bad_infrared_harms_nothing_else(bag):
    path = bag(*clip(3), compressed(INFRARED + "/compressed", START, b"no picture", "png"))
    assert "infrared is left out" in warnings(path) and depth_numbers(path) == [0, 1, 2]
    unstamped = [
        image(INFRARED, 0, levels(i), "mono16", logged=START + i * PERIOD) for i in range(3)
    ]
    path = bag(*clip(3), *unstamped)
    assert f"so {INFRARED} is paired by when it was recorded" in warnings(path)
    assert "frames are timed" not in warnings(path) and numbers(path) == [0, 1, 2]


def test_a_realsense_db3(tmp_path):
    left, trust = "/device_0/sensor_0/Infrared_1", "/device_0/sensor_0/Confidence_0"
    cameras = [
        text(message.topic.replace(SDK_DEPTH, stream), message.fields["data"])
        for message in sdk_calibration()[::2]
        for stream in (SDK_DEPTH, left, trust)
    ]
    images = [
        image(f"{SDK_DEPTH}/image/data", START, depth_image(), "mono16", "Depth_0"),
        image(f"{left}/image/data", START, levels(1, "u1"), "8UC1", "Infrared_1"),
        image(f"{trust}/image/data", START, levels(2, "u1"), "mono8", "Confidence_0"),
    ]
    path = write_db3(tmp_path / "a.db3", [sdk_unit("0.001"), *cameras, *images])
    facts = info(path)
    assert (facts["infrared"]["registered"], facts["color"], facts["warnings"]) == (True, None, [])
    assert (numbers(path), numbers(path, plane="confidence")) == ([1], [2])


@pytest.mark.parametrize("piped", [False, True])
def test_raw_frames_carry_them_and_mcap_keeps_them_exactly(tmp_path, piped):
    words = "depth_scale=0.001 intrinsics=20,20,8,6 confidence=f32 infrared=u16"
    trust = [levels(i, "f4") / 3 - 1 for i in range(3)]
    stream = [raw_frame(i, words) + levels(i).tobytes() + trust[i].tobytes() for i in range(3)]
    raw, first, out = (
        save(tmp_path / "raw", b"".join(stream)),
        tmp_path / "a.mcap",
        tmp_path / "b.mcap",
    )
    for source, address, target in ((raw, "-", first), (first, "-" if piped else first, out)):
        with source.open("rb") as file:
            run(
                "process",
                address,
                "-o",
                target,
                "--planes",
                "depth,infrared,confidence",
                stdin=file,
            )
    np.testing.assert_array_equal(planes(out, "infrared"), [levels(i) for i in range(3)])
    np.testing.assert_array_equal(planes(out, "confidence"), trust)
    assert (depth_numbers(out), warnings(out)) == ([0, 1, 2], "")
    topics = read_mcap(out)["topics"]
    assert topics["/camera/infrared/image_raw"][0]["encoding"] == "mono16"
    assert topics["/camera/confidence/image_raw"][0]["encoding"] == "32FC1"


def test_a_stream_waits_for_infrared_that_is_late(tmp_path):
    messages = in_order([*clip(12), *infrared(12, delay=25_000_000)])
    with write_mcap(tmp_path / "a.mcap", messages).open("rb") as stream:
        run("process", "-", "-o", tmp_path / "out.mcap", "--planes", "depth,infrared", stdin=stream)
    assert numbers(tmp_path / "out.mcap") == list(range(12))


def test_a_bridge_gives_infrared_unless_it_is_declined(tmp_path):
    messages, out = in_order([*clip(100), *infrared(100)]), tmp_path / "out.mcap"
    with bridge(messages, "foxglove.sdk.v1") as (address, _):
        run("process", address, "-o", out, "--frames", ":5", "--planes", "depth,infrared")
    assert numbers(out) == depth_numbers(out)
    with bridge(messages, "foxglove.sdk.v1") as (address, subscribed):
        run("info", address, "--infrared-topic", "none")
    assert DEPTH in subscribed and INFRARED not in subscribed
