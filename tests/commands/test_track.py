"""`track`, `--poses track` and `stats` on a camera that slides past a patterned corner."""

import json

import numpy as np
import pytest
from PIL import Image
from program import info, refusal, run, save

STEP_M = 0.01
LENS = ("--intrinsics", "140,140,79.5,59.5", "--depth-scale", "0.001")


def make_slide(folder, covered=(), first=0):
    y, x = np.mgrid[:120, :160]
    across, down = (x - 79.5) / 140, (y - 59.5) / 140
    random = np.random.default_rng(1)
    for name in ("depth", "color"):
        (folder / name).mkdir(parents=True)
    for frame in range(12):
        eye = STEP_M * frame
        depth = np.minimum((2 + 0.5 * eye) / (1 - 0.5 * across), 0.6 / np.maximum(down, 1e-3))
        level = 128 + 90 * np.sin(11 * (eye + across * depth)) * np.sin(9 * depth * (1 + down))
        millimetres = (1000 * depth + random.normal(0, 4, x.shape)) * (frame not in covered)
        Image.fromarray(millimetres.astype("u2")).save(folder / f"depth/{first + frame}.png")
        Image.fromarray(level.astype("u1")).save(folder / f"color/{first + frame}.png")
    return folder


@pytest.fixture
def slide(tmp_path):
    return make_slide(tmp_path / "slide", first=150)


def test_the_path_starts_at_the_identity_and_ignores_the_sources_poses(slide, tmp_path):
    (slide / "groundtruth.txt").write_text("0 5 5 5 0 0 0 1\n0.2 5 5 5 0 0 0 1\n")
    path = tmp_path / "path.txt"
    run("track", slide, *LENS, "-o", path)
    rows = np.loadtxt(path)
    np.testing.assert_allclose(rows[:, 0], np.arange(12) / 30, atol=1e-6)
    assert rows[0, 1:].tolist() == [0, 0, 0, 0, 0, 0, 1]
    np.testing.assert_allclose(rows[:, 1:4], np.outer(np.arange(12), [STEP_M, 0, 0]), atol=0.003)
    assert info(slide, "--poses", path)["poses"]["frames"] == 12
    assert "--force" in refusal("track", slide, *LENS, "-o", path)
    run("track", slide, *LENS, "-o", path, "--force", "--frames", "5:8")
    np.testing.assert_allclose(np.loadtxt(path)[:, 1], np.arange(3) * STEP_M, atol=0.003)


def test_tracked_poses_are_written_with_the_frames_wherever_a_job_starts(slide, tmp_path):
    run("track", slide, *LENS, "-o", tmp_path / "path.txt")
    run("process", slide, *LENS, "--poses", "track", "--frames", "9:", "-o", tmp_path / "out")
    last = np.loadtxt(tmp_path / "out/pose/000011.txt")
    np.testing.assert_allclose(last[:3, 3], np.loadtxt(tmp_path / "path.txt")[11, 1:4], atol=1e-6)


def test_lost_frames_are_named_and_have_no_pose(tmp_path):
    source = make_slide(tmp_path / "slide", covered=(3, 4, 8))
    result = run("track", source, *LENS, "-o", tmp_path / "path.txt")
    assert "lost for 3 frames (3 to 4, 8)" in result.stderr
    rows = np.loadtxt(tmp_path / "path.txt")
    assert info(source, "--poses", tmp_path / "path.txt")["poses"]["frames"] == 9
    rows = rows[np.isfinite(rows[:, 1])]
    assert np.round(rows[:, 0] * 30).tolist() == [0, 1, 2, 5, 6, 7, 9, 10, 11]
    np.testing.assert_allclose(rows[:, 1], rows[:, 0] * 30 * STEP_M, atol=0.003)


def test_an_empty_start_and_a_damaged_frame_are_passed_over(tmp_path):
    source = make_slide(tmp_path / "slide", covered=(0,))
    (source / "depth/5.png").write_bytes(b"")
    assert "--skip-damaged" in refusal("track", source, *LENS, "-o", "-")
    rows = np.loadtxt(run("track", source, *LENS, "-o", "-", "--skip-damaged").stdout.splitlines())
    assert len(rows) == 11
    assert np.isnan(rows[0, 1])
    np.testing.assert_allclose(rows[1:, 1], (rows[1:, 0] * 30 - 1) * STEP_M, atol=0.003)


def test_a_new_lens_does_not_move_the_world(slide, tmp_path):
    for frame in range(12):
        focal = 140 if frame < 8 else 150
        save(slide / f"lens/{150 + frame}.toml", f"intrinsics = [{focal}, 140, 79.5, 59.5]")
    save(slide / "source.toml", '[[camera]]\nsource = "."\ndepth_scale = 0.001\nlenses = "lens"')
    assert (
        "lost at frame 8" in run("process", slide, "--poses", "track", "-o", tmp_path / "o").stderr
    )
    assert np.loadtxt(tmp_path / "o/pose/000009.txt")[0, 3] == pytest.approx(8 * STEP_M, abs=0.005)


def test_noise_outlasts_a_loss_at_the_end(tmp_path):
    figures = run("stats", make_slide(tmp_path / "slide", covered=(11,)), *LENS, "--json").stdout
    assert json.loads(figures)["raw"]["temporal_noise_median_m"] == pytest.approx(0.004, rel=0.3)


def test_stats_does_not_count_the_cameras_motion_as_noise(slide):
    figures = json.loads(run("stats", slide, *LENS, "--preset", "default", "--json").stdout)
    assert figures["noise_frame"] == "world"
    assert figures["raw"]["temporal_noise_m"] == pytest.approx(0.004, rel=0.2)
    assert figures["filtered"]["temporal_noise_m"] < 0.6 * figures["raw"]["temporal_noise_m"]
    assert "world's frame" in run("stats", slide, *LENS).stdout
