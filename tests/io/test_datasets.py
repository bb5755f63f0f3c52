"""ScanNet and LeRobot."""

import numpy as np
import pytest
from datasets import COLOR_KEY, COLOR_LENS, DEPTH_KEY, DEPTH_LENS, write_lerobot, write_sens
from program import (
    color_image,
    color_numbers,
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
from videos import X265, film, film_numbers, write_video

DEPTHS = [depth_image(n) for n in range(4)]
COLORS = [color_image(n, 32, 24) for n in range(4)]
CODES = [depth_image(n, 64, 48) for n in range(10)]


@pytest.mark.parametrize(("codec", "period_us", "fps"), [(0, 0, 30), (1, 40000, 25)])
def test_scannet_frames_unit_and_cameras(tmp_path, codec, period_us, fps):
    file = write_sens(tmp_path / "a.SENS", DEPTHS, COLORS, codec, codec, period_us, depth_at=0.05)
    np.testing.assert_array_equal(planes(file, "depth"), [metres(one, 0.0005) for one in DEPTHS])
    assert color_numbers(file, "--frames", "2:") == [2, 3]
    facts = info(file)
    assert (intrinsics(facts["depth"]), intrinsics(facts["color"])) == (DEPTH_LENS, COLOR_LENS)
    assert (facts["fps"], facts["color"]["pose"][3]) == (fps, pytest.approx(-0.05))
    assert "no pose for 1 of 4 frames" in warnings(file)


def test_scannet_poses_are_moved_to_the_depth_camera(tmp_path):
    file = write_sens(tmp_path / "a.sens", DEPTHS, COLORS, depth_at=0.05)
    run("process", file, "--frames", "2:3", "-o", tmp_path / "own.ply")
    run("process", file, "--frames", "2:3", "-o", tmp_path / "world.ply", "--world")
    moved = read_ply(tmp_path / "world.ply")["x"] - read_ply(tmp_path / "own.ply")["x"]
    np.testing.assert_allclose(moved, 2.05, rtol=1e-5)


def test_scannet_cut_off_or_of_another_kind(tmp_path):
    whole = write_sens(tmp_path / "a.sens", DEPTHS, COLORS).read_bytes()
    cut = save(tmp_path / "cut.sens", whole[:-20])
    assert "3 whole frames of 4" in warnings(cut)
    assert depth_numbers(cut) == [0, 1, 2]
    assert "version 4" in refusal("info", save(tmp_path / "b.sens", b"\3" + whole[1:]))
    assert "Occipital" in refusal("info", write_sens(tmp_path / "c.sens", DEPTHS, COLORS, 1, 2))


@pytest.mark.parametrize("count", [0, 2, 4])
def test_scannet_frames_past_the_count_are_read_and_its_motion_is_not(tmp_path, count):
    data = bytearray(write_sens(tmp_path / "a.sens", DEPTHS, COLORS).read_bytes())
    data[18 + 4 * 64 + 28] = count
    data[-8] = 3
    file = save(tmp_path / "a.sens", bytes(data) + np.linspace(0, 9.8, 3 * 16).tobytes())
    assert depth_numbers(file) == [0, 1, 2, 3]
    assert ("its header counts" in warnings(file)) == (count < 4)


def test_lerobot_joins_files_that_end_at_different_frames(tmp_path):
    colors = film(10)
    depth_files = [CODES[:2], CODES[2:4], CODES[4:6], CODES[6:7], CODES[7:]]
    folder = write_lerobot(tmp_path / "set [1]", depth_files, [colors[:5], colors[5:]])
    wanted = 3.51 * (13.5 / 3.51) ** (np.array(CODES) / 4095) - 3.5
    np.testing.assert_allclose(planes(folder, "depth"), wanted, rtol=1e-6)
    assert film_numbers(folder / "meta/info.json", "--frames", "3:") == list(range(3, 10))
    assert info(folder)["fps"] == 15
    assert "unit" not in warnings(folder)
    assert "no video.depth_max, so LeRobot's default" in warnings(folder)

    one_file = folder / f"videos/{DEPTH_KEY}/chunk-000/file-001.mp4"
    np.testing.assert_allclose(planes(one_file, "depth"), wanted[2:4], rtol=1e-6)
    (folder / f"videos/{COLOR_KEY}/chunk-000/file-000.mp4").unlink()
    assert "has 5 frames and the depth 10" in warnings(folder)
    assert info(folder)["color"] is None
    text = (folder / "meta/info.json").read_text()
    save(folder / "meta/info.json", text.replace("{", '{"total_frames": 12, ', 1))
    assert "announces 12 frames" in warnings(folder)


def test_lerobot_linear_codes_whose_ends_are_no_reading(tmp_path):
    codes = CODES[0].copy()
    codes[0, :3] = 0, 4095, 1365
    keys = {"video.use_log": False, "video.depth_min": 1, "video.depth_max": 4}
    [depth] = planes(write_lerobot(tmp_path, [[codes]], **keys), "depth")
    np.testing.assert_allclose(depth[0, :3], [0, 0, 2])


def test_lerobot_sets_that_cannot_be_read_say_why(tmp_path):
    folder = write_lerobot(tmp_path, [CODES[:2]])
    write_video(folder / f"videos/{DEPTH_KEY}/chunk-000/file-000.mp4", CODES[:2], X265, "gray12le")
    assert "lossy" in refusal("info", folder)
    text = (folder / "meta/info.json").read_text()
    for old, new, reason in [
        ('"video"', '"image"', "Parquet"),
        ("true", "false", "no feature marked is_depth_map"),
        ("videos/", "films/", "has no video"),
    ]:
        save(folder / "meta/info.json", text.replace(old, new))
        assert reason in refusal("info", folder)
