"""--depth-scale and --intrinsics, for one camera of a rig."""

import pytest
from program import info, intrinsics, refusal, save


@pytest.fixture
def rig(tmp_path):
    camera = '[[camera]]\nname = "{}"\nsource = "demo:32x24"\ndepth_scale = 0.5\n'
    return save(tmp_path / "rig.toml", "".join(map(camera.format, ["left", "a=b, é", "top"])))


def units(source, *options):
    return [camera["depth"]["scale"] for camera in info(source, *options)["cameras"]]


def test_a_name_wins_over_no_name_in_either_order(rig):
    assert units(rig, "--depth-scale", "a=b, é=2") == [0.5, 2, 0.5]
    assert units(rig, "--depth-scale", "top=3", "--depth-scale", "1") == [1, 1, 3]
    assert units(rig, "--depth-scale=1", "--depth-scale=top=3") == [1, 1, 3]


def test_each_camera_has_its_own_lens(rig):
    facts = info(rig, "--intrinsics", "left=5,6,7,8", "--intrinsics", "top=9,9,1,2")
    left, middle, top = (intrinsics(camera["depth"]) for camera in facts["cameras"])
    assert (left, top) == ([5, 6, 7, 8], [9, 9, 1, 2])
    assert middle == intrinsics(info("demo:32x24")["depth"])


def test_a_chosen_camera_takes_only_its_own(rig):
    options = ["--depth-scale", "top=3", "--depth-scale", "left=2", "--camera", "top"]
    assert info(rig, *options)["depth"]["scale"] == 3


def test_an_unknown_name_is_refused(rig):
    assert "no camera 'lfet' for --depth-scale" in refusal("info", rig, "--depth-scale", "lfet=1")
    assert "did you mean 'top'" in refusal("stats", rig, "--intrinsics", "Top=1,1,1,1")
    assert "without a name" in refusal("info", "demo", "--depth-scale", "left=1")


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (["1", "2"], "given twice"),
        (["top=1", "top=2"], "already has one"),
        (["=1"], "name before the ="),
        (["top="], "above 0"),
        (["top=0,001"], "above 0"),
    ],
)
def test_a_value_that_cannot_be_meant_is_refused(rig, values, cause):
    options = [f"--depth-scale={value}" for value in values]
    assert cause in refusal("info", rig, *options, status=2)
