"""Passes that are for some of a rig's cameras."""

import numpy as np
from program import run, save

RIG = "demo:rig:32x24"
PRESET = """outputs = ["depth", "scaled"]
[[pass]]
type = "scale_offset"
out = "scaled"
scale = 2
except = ["camera1"]

[[pass]]
type = "scale_offset"
name = "own"
out = "scaled"
scale = 3
only = ["camera1"]
"""


def scales(out):
    def total(camera, plane):
        return np.load(out / f"camera{camera}/{plane}/000000.npy").sum()

    return [round(total(camera, "scaled") / total(camera, "depth")) for camera in range(4)]


def test_each_camera_gets_its_own_settings_and_the_output_keeps_them(tmp_path):
    job = ("process", RIG, "--frames", "0:1", "--format", "npy", "--preset")
    run(*job, save(tmp_path / "p.toml", PRESET), "-o", tmp_path / "a")
    assert scales(tmp_path / "a") == [2, 3, 2, 2]
    kept = next((tmp_path / "a").rglob("preset.toml"))
    done = run(*job, kept, "--set", "own.only=camera3, camera9", "-o", tmp_path / "b")
    assert scales(tmp_path / "b") == [2, 1, 2, 3]
    assert "camera 'camera9' that the rig lacks" in done.stderr


def test_a_click_that_is_a_pixel_draws_a_warning_where_it_shows_other_things(tmp_path):
    job = ("--preset", "cutout", "--set", "select.keep=30,20", "--frames", "2:3")
    assert "pixel" not in run("process", "demo:64x48", *job, "-o", tmp_path / "a").stderr
    assert "in each camera" in run("process", "demo:rig:64x48", *job, "-o", tmp_path / "b").stderr
    late = run("process", "demo:64x48", *job, "--warmup", "0", "-o", tmp_path / "c")
    assert "taken from frame 2" in late.stderr
