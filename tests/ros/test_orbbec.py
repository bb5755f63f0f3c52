"""Bags from the Orbbec SDK."""

import struct

import numpy as np
import pytest
from bags import COLOR_POSE, LENS, write_ros1
from orbbec import COLOR_LENS, DEVICE_START, TENTH_MM, message, orbbec_messages
from program import depth_image, info, intrinsics, metres, planes, refusal, warnings

ON, OFF = b"\1\0\0\0", bytes(4)
DISPARITY = message("disparityParam", "custom_msg/OBDisparityParam", DEVICE_START, bytes(48))


@pytest.fixture
def bag(tmp_path):
    return lambda *more, **keys: write_ros1(tmp_path / "a.bag", [*orbbec_messages(**keys), *more])


@pytest.mark.parametrize("sensors", [(1, 2, 3), (7, 6, 2, 3)])
def test_each_stream_is_known_by_its_sensor(bag, sensors):
    path = bag(DISPARITY, sensors=sensors)
    assert (info(path)["format"], warnings(path)) == ("orbbec", "")
    wanted = [metres(depth_image(i), 0.0001) for i in range(3)]
    np.testing.assert_array_equal(planes(path, "depth"), wanted)
    assert [round(color[..., 0].mean() / 40) for color in planes(path, "color")] == [0, 1, 2]
    left = 100 * sensors[-3]
    assert [ir.max() for ir in planes(path, "infrared")] == [left, left + 1, left + 2]


def test_infrared_is_never_the_depth(bag):
    assert "no topic that looks like depth" in refusal("info", bag(sensors=(1, 2)))


@pytest.mark.parametrize(
    ("properties", "scale"),
    [
        ({176: struct.pack("<f", 0.25), 75: struct.pack("<i", 1)}, 0.00025),
        ({176: OFF, 75: struct.pack("<i", 4)}, 0.0002),
        ({75: struct.pack("<i", 9)}, None),
        ({}, None),
    ],
)
def test_the_unit_is_the_recorded_one(bag, properties, scale):
    path = bag(properties=properties, encoding="z16")
    assert info(path)["depth"]["scale"] == pytest.approx(scale)
    assert ("unit is not stated" in warnings(path)) == (scale is None)


def test_lenses_and_the_pose_between_them(bag):
    facts = info(bag())
    assert (intrinsics(facts["depth"]), intrinsics(facts["color"])) == (LENS, COLOR_LENS)
    assert facts["color"]["distortion"] == pytest.approx(np.array([1, 2, 7, 8, 3, 4, 5, 6]) / 1024)
    assert np.ravel(facts["color"]["pose"]) == pytest.approx(COLOR_POSE, abs=1e-6)


def test_depth_aligned_by_the_camera_takes_the_colour_camera(bag):
    facts = info(bag(properties=TENTH_MM | {42: ON}))
    assert intrinsics(facts["depth"]) == COLOR_LENS
    assert "pose" not in facts["color"]


def test_a_recording_that_was_not_closed_has_its_unit_and_no_lens(tmp_path):
    path = write_ros1(tmp_path / "a.bag", orbbec_messages()[:-3])
    assert "intrinsics are not stated" in warnings(path)
    assert info(path)["depth"]["scale"] == pytest.approx(0.0001)


def test_what_is_not_distance_yet_is_refused(bag):
    assert "is disparity" in refusal("info", bag(properties={85: OFF}))
    assert "is disparity" in refusal("info", bag(DISPARITY, properties={}))
    for encoding in ("rle", "y12"):
        assert f"packed as '{encoding}'" in refusal("info", bag(encoding=encoding))
