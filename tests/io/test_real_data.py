import cv2
import numpy as np
import pytest
from program import info, intrinsics, load_image, metres, planes, real_data, refusal, warnings


def test_sofa():
    sofa = real_data("sofa")
    facts = info(sofa)
    assert (facts["frames"], facts["depth"]["scale"], facts["color"]["registered"]) == (
        40,
        None,
        True,
    )
    assert intrinsics(facts["depth"]) == pytest.approx(
        [617.25, 617.549, 317.392, 245.980], abs=1e-3
    )
    assert "taken as millimetres" in warnings(sofa)
    last = {kind: load_image(max((sofa / kind).iterdir())) for kind in ("depth", "color")}
    np.testing.assert_array_equal(planes(sofa, "depth", "--frames", "39:"), [metres(last["depth"])])
    np.testing.assert_array_equal(
        planes(sofa, "color", "--frames", "39:")[0][..., :3], last["color"]
    )


def test_tum():
    tum = real_data("tum-rpy")
    facts = info(tum)
    assert (facts["format"], facts["frames"], facts["depth"]["scale"]) == ("tum", 8, 0.0002)
    assert intrinsics(facts["depth"]) == [517.3, 516.5, 318.6, 255.3]
    assert "not stated" not in warnings(tum)
    depths, colors = sorted((tum / "depth").iterdir()), sorted((tum / "rgb").iterdir())
    np.testing.assert_array_equal(
        planes(tum, "depth"), [metres(load_image(f), 0.0002) for f in depths]
    )
    for depth, color in zip(depths, planes(tum, "color"), strict=True):
        nearest = colors[np.argmin([abs(float(f.stem) - float(depth.stem)) for f in colors])]
        np.testing.assert_array_equal(color[..., :3], load_image(nearest))


def test_office():
    office = real_data("office")
    assert "intrinsics are not stated" in warnings(office)
    depths, colors = sorted(office.glob("*_depth.png")), sorted(office.glob("*_rgb.png"))
    assert len(depths) == 5
    np.testing.assert_array_equal(planes(office, "depth"), [metres(load_image(f)) for f in depths])
    np.testing.assert_array_equal(
        np.array(planes(office, "color"))[..., :3], [load_image(f) for f in colors]
    )


def test_kinect():
    kinect = real_data("kinect.mkv")
    facts = info(kinect)
    assert (facts["frames"], facts["depth"]["scale"], facts["warnings"]) == (1, 0.001, [])
    [depth], [color] = planes(kinect, "depth"), planes(kinect, "color")
    stored = np.rint(depth * 1000).astype(np.int64)
    assert (stored.shape, color.shape) == ((576, 640), (720, 1280, 4))
    assert (np.count_nonzero(stored), stored.sum(), stored[288, 320]) == (
        281_945,
        380_924_829,
        1939,
    )
    _, by_opencv = cv2.VideoCapture(str(kinect)).read()
    assert np.abs(color[..., 2::-1].astype(int) - by_opencv).mean() < 2


def test_classroom_is_equirectangular():
    assert "only perspective" in refusal("info", real_data("miv-classroom.json"))
