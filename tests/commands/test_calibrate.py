"""`calibrate`, on the demo's rig with its places forgotten."""

import itertools
import json
import re

import numpy as np
import pytest
from demo_rig import forget_places, places
from meshes import room_camera, room_pose
from PIL import Image
from program import info, refusal, run, save

RIG = "demo:rig:240x180"


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rig") / "take"
    run("process", RIG, "--frames", "0:1", "-o", folder)
    return forget_places(folder)


def test_every_place_is_found_and_the_description_opens(take, tmp_path):
    unposed, truth = take
    found = tmp_path / "found.toml"
    done = run("calibrate", unposed, "-o", found, "--json")
    assert "no pose" not in done.stderr
    np.testing.assert_allclose(places(found), truth, atol=0.01)
    for camera in json.loads(done.stdout)["cameras"]:
        assert camera["overlap"] > 0.3
        assert camera["residual_m"] < 0.015
    assert info(found)["warnings"] == []

    rough = truth.copy()
    rough[1:, :3, 3] += 0.04
    poses = iter(rough)
    text = re.sub(
        r"pose = .*", lambda _: f"pose = {next(poses).ravel().tolist()}", found.read_text()
    )
    run("calibrate", save(tmp_path / "rough.toml", text), "--refine", "-o", tmp_path / "again.toml")
    np.testing.assert_allclose(places(tmp_path / "again.toml"), truth, atol=0.01)


def test_a_place_that_has_slid_along_the_floor_is_no_rival(tmp_path):
    run("process", "demo:rig", "--frames", ":10", "-o", tmp_path / "take")
    unposed, truth = forget_places(tmp_path / "take")
    run("calibrate", unposed, "-o", tmp_path / "found.toml")
    np.testing.assert_allclose(places(tmp_path / "found.toml"), truth, atol=0.005)


def test_a_camera_that_shares_nothing_keeps_its_rough_place(tmp_path):
    truth = np.array([room_pose(0), room_pose(10, 0.2), room_pose(5, np.pi)])
    rough = truth.copy()
    rough[1:, :3, 3] += 0.02
    tables = (
        room_camera(tmp_path, name, [pose]) + f"pose = {start.ravel().tolist()}\n"
        for name, pose, start in zip(("front", "side", "back"), truth, rough, strict=True)
    )
    source, found = save(tmp_path / "room.toml", "".join(tables)), tmp_path / "found.toml"
    done = run("calibrate", source, "--refine", "--json", "-o", found)
    assert "camera 'back' could not be matched" in done.stderr
    assert [one["is_refined"] for one in json.loads(done.stdout)["cameras"]] == [True, True, False]
    np.testing.assert_allclose(places(found)[1], truth[1], atol=0.005)
    np.testing.assert_allclose(places(found)[2], rough[2], atol=1e-5)
    assert info(found)["warnings"] == info(source)["warnings"]


def test_a_rough_place_that_is_far_out_ends_right_or_is_called_rough(tmp_path):
    truth = np.array([room_pose(0), room_pose(10, 0.5)])
    first = room_camera(tmp_path, "front", truth[:1]) + f"pose = {truth[0].ravel().tolist()}\n"
    second = room_camera(tmp_path, "side", truth[1:])
    confirmed = 0
    for turn, shift in itertools.product((-0.2, 0.2, 1.5), (-0.25, 0.25)):
        start = room_pose(10, 0.5 + turn)
        start[:3, 3] += shift
        source = save(tmp_path / "room.toml", f"{first}{second}pose = {start.ravel().tolist()}\n")
        words = ("calibrate", source, "--refine", "--json", "--force", "-o", tmp_path / "a.toml")
        if turn > 1:
            assert "camera 'side' could not be matched" in run(*words).stderr
        elif json.loads(run(*words).stdout)["cameras"][1]["is_refined"]:
            np.testing.assert_allclose(places(tmp_path / "a.toml")[1], truth[1], atol=0.005)
            confirmed += 1
    assert confirmed == 4


def test_calibrating_again_does_not_depend_on_the_last_result(take, tmp_path):
    unposed, truth = take
    run("calibrate", unposed, "-o", tmp_path / "first.toml")
    run("calibrate", tmp_path / "first.toml", "--refine", "-o", tmp_path / "second.toml")
    (tmp_path / "first.toml").unlink()
    assert info(tmp_path / "second.toml")["warnings"] == []
    np.testing.assert_allclose(places(tmp_path / "second.toml"), truth, atol=0.01)


def test_levelling_puts_the_floor_at_zero(tmp_path):
    run("calibrate", "demo:240x180", "--level", "-o", tmp_path / "level.toml")
    place = places(tmp_path / "level.toml")[0]
    np.testing.assert_allclose(place[:3, 3], [0, -0.9, 0], atol=0.01)
    assert np.degrees(np.arcsin(place[1, 2])) == pytest.approx(12, abs=0.3)


def test_a_camera_that_cannot_be_placed_is_refused_by_name(tmp_path):
    random = np.random.default_rng(1)
    for name, distance in (("left", 2000), ("right", 2200), ("covered", 0)):
        (tmp_path / name / "depth").mkdir(parents=True)
        depth = distance + random.normal(0, distance / 500, (180, 240))
        Image.fromarray(depth.astype("u2")).save(tmp_path / name / "depth/0.png")
    lens = ("--intrinsics", "200,200,120,90", "--depth-scale", "0.001")
    sources = [tmp_path / name for name in ("left", "right", "covered")]
    done = run("calibrate", *sources, *lens, "-o", tmp_path / "rig.toml", status=1)
    assert "camera 'right' could stand in several places" in done.stderr
    assert "camera 'covered' has too little depth" in done.stderr
    assert not (tmp_path / "rig.toml").exists()


def test_a_description_chooses_a_camera_of_its_source(tmp_path):
    table = '[[camera]]\nsource = "demo:rig:32x24"\n'
    assert "camera3" in refusal("info", save(tmp_path / "a.toml", table))
    assert "no camera 'back'" in refusal(
        "info", save(tmp_path / "b.toml", table + 'camera = "back"')
    )
