"""`render --view model`."""

import numpy as np
import pytest
from meshes import room_camera, room_path, room_pose
from program import load_image, refusal, run, save

BACKGROUND = (11, 12, 15)
MODEL = ("--view", "model", "--voxel", 0.03, "--size", "240x180")


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("walk")
    save(folder / "path.txt", room_path(range(30)))
    return save(folder / "walk.toml", room_camera(folder, "hand", map(room_pose, range(30))))


def picture(out, *arguments):
    run("render", *arguments, "-o", out / "view.png", "--force")
    return load_image(out / "view.png")[..., :3]


def covered(image):
    return (image != BACKGROUND).any(-1)


def test_it_grows_and_a_frame_is_the_same_however_one_got_there(walk, tmp_path):
    posed = walk, "--poses", walk.with_name("path.txt"), *MODEL
    first, last = (picture(tmp_path, *posed, "--frame", frame) for frame in (0, 29))
    both = covered(first) & covered(last)
    assert covered(last).sum() > 1.1 * covered(first).sum()
    assert both.sum() > 0.9 * covered(first).sum() > 2000  # a strip is seen too seldom to stay
    assert np.median(np.abs(first[both].astype(int) - last[both])) < 4
    run("render", *posed, "--frames", "27:30", "-o", tmp_path / "run.png")
    assert np.array_equal(load_image(tmp_path / "run_000029.png")[..., :3], last)


def test_it_is_tracked_cropped_and_painted_as_asked(walk, tmp_path):
    whole = picture(tmp_path, walk, *MODEL, "--frame", 29)
    assert np.ptp(whole[covered(whole)], axis=1).mean() > 50
    part = picture(tmp_path, walk, *MODEL, "--frame", 29, "--crop=0,0,0,2,2,2", "--paint", "clay")
    assert 500 < covered(part).sum() < 0.6 * covered(whole).sum()
    assert np.ptp(part[covered(part)], axis=1).max() < 20


def test_options_that_it_would_ignore_are_refused(walk, tmp_path):
    out = "-o", tmp_path / "view.png"
    assert "--view model" in refusal("render", walk, *out, "--voxel", 0.02, status=2)
    assert "--compare" in refusal("render", walk, *out, *MODEL, "--compare", "split", status=2)
