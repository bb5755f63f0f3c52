"""Poses that come from files."""

import numpy as np
import pytest
from poses import (
    KNOWN,
    clouds,
    expect_clouds,
    expect_world,
    matrix_text,
    points,
    pose,
    trajectory,
)
from program import depth_image, info, make_clip, real_data, refusal, run, save, warnings
from test_folders import SAVED_AS

HEADER = "# timestamp tx ty tz qx qy qz qw\n"
PLACE = np.array([[0, 0, 1, 0.5], [0, 1, 0, 0], [-1, 0, 0, 2], [0, 0, 0, 1]])
START = 1305031229


@pytest.fixture
def clip(tmp_path):
    return make_clip(tmp_path / "clip", 4)


def make_tum(folder, truth, frames=4):
    lines = [f"{START + frame / 25:.6f} depth/{frame}.png\n" for frame in range(frames)]
    save(make_clip(folder, frames) / "depth.txt", "".join(lines))
    save(folder / "groundtruth.txt", truth)
    return folder


def add_pose_files(folder, frames, name="pose/{}.txt"):
    for frame in frames:
        save(folder / name.format(frame), matrix_text(pose(frame)))
    return folder


def test_ground_truth_is_interpolated(tmp_path):
    make_tum(tmp_path, HEADER + trajectory(np.arange(-0.25, 4), START, 25))
    assert info(tmp_path)["poses"] == {"origin": "groundtruth.txt", "frames": 4}
    assert "pose" not in warnings(tmp_path)
    expect_world(tmp_path, range(4))
    expect_clouds(clouds(tmp_path, *KNOWN), {frame: points(frame) for frame in range(4)})


def test_no_pose_outside_a_trajectory_or_across_its_gap(tmp_path):
    make_tum(tmp_path, trajectory([0.5, 1.5, 2.5, 3, 11.5, 12.5, 13.5], START, 25), 15)
    assert "no pose for 10 of 15 frames" in warnings(tmp_path)
    assert "5 of 15 frames (from groundtruth.txt)" in run("info", tmp_path).stdout
    expect_world(tmp_path, [1, 2, 3, 12, 13])


def test_two_lines_far_apart_are_a_gap(clip, tmp_path):
    expect_world(clip, [0], "--poses", save(tmp_path / "a.txt", trajectory([0, 90])))


def test_a_line_of_nan_is_a_lost_pose(tmp_path):
    lost = f"{START + 0.08:.6f}" + " nan" * 7 + "\n"
    make_tum(tmp_path, trajectory([0, 1], START, 25) + lost + trajectory([3], START, 25))
    expect_world(tmp_path, [0, 1, 3])


@pytest.mark.parametrize("way", SAVED_AS)
def test_poses_as_people_save_them(clip, tmp_path, way):
    path = save(tmp_path / "path.txt", SAVED_AS[way](HEADER + trajectory([3, 0, 2, 2, 1])))
    expect_world(clip, range(4), "--poses", path)
    save(clip / "pose/1.txt", SAVED_AS[way](matrix_text(pose(1))))
    expect_world(clip, [1])


@pytest.mark.parametrize(
    "title", ["Time,X,Y,Z,QW,QX,QY,QZ", "# format: t [s] x y z q_w q_x q_y q_z"]
)
def test_a_header_may_put_the_columns_in_another_order(clip, tmp_path, title):
    rows = [line.split() for line in trajectory(range(4)).splitlines()]
    lines = [",".join([*row[:4], row[7], *row[4:7]]) for row in rows]
    expect_world(clip, range(4), "--poses", save(tmp_path / "a.csv", "\n".join([title, *lines])))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "holds no pose"),
        ("0 0 0 0 0 0 0 1\n1 0 0 0 0 0 1", "line 2 has 7 values, not the 8"),
        ("0 0 0 0 0 0 0 0", "line 1 is not a rigid motion"),
        ("0 0 0 0 0 0 1 1", "has the length 1.41"),
        ("0 0 O 0 0 0 0 1", "line 1: 'O' is not a number"),
        ("0,(2.5),0,0,0,0,0,1", "'(2.5)' may be negative"),
        ("0 1e300 0 0 0 0 0 1", "past the limit"),
        ("1403636579763555584 0 0 0 0 0 0 1", "not a time in seconds"),
        ("1.3E+09 0 0 0 0 0 0 1\n1.3E+09 1 0 0 0 0 0 1", "repeat a time"),
    ],
)
def test_a_bad_trajectory(clip, text, cause):
    path = save(clip / "groundtruth.txt", text)
    message = refusal("info", clip, "--poses", path)
    assert "groundtruth.txt: " in message
    assert cause in message
    # Found by itself, it keeps only what needs poses from working.
    assert (info(clip)["poses"], cause in warnings(clip)) == (None, True)
    assert cause in refusal("process", clip, "--world", "--format", "ply", "-o", clip.parent / "a")
    assert "groundtruth" not in warnings(clip, "--poses", "none")


@pytest.mark.parametrize(
    ("depth", "name"),
    [
        ("frame-{:06}.depth.png", "frame-{:06}.pose.txt"),
        ("depth/{:06}.png", "pose/{}.txt"),
        ("depth/take2_{}.png", "Poses/{:04}.TXT"),
    ],
)
def test_pose_files_go_by_number(tmp_path, depth, name):
    for frame in range(4):
        save(tmp_path / depth.format(90 + 10 * frame), depth_image(frame))
        if frame != 2:
            save(tmp_path / name.format(90 + 10 * frame), matrix_text(pose(frame)))
    save(tmp_path / name.format(111), matrix_text(pose(2)))
    assert "no pose for 1 of 4 frames" in warnings(tmp_path)
    expect_world(tmp_path, [0, 1, 3])


def test_a_lone_image_has_the_pose_beside_it(tmp_path):
    add_pose_files(tmp_path, range(4), "frame-{}.pose.txt")
    lone = save(tmp_path / "frame-2.depth.png", depth_image(2))
    expect_clouds(clouds(lone, "--world", *KNOWN), {0: points(2, pose(2))})


def test_other_files_are_not_taken_for_poses(clip):
    add_pose_files(clip, [1, 2], "cam{}_pose.txt")
    assert (info(clip)["poses"], "pose" in warnings(clip)) == (None, False)
    add_pose_files(clip, [7, 8])
    assert "has the number of a depth image" in warnings(clip)


@pytest.mark.parametrize("word", ["-inf", "NaN", "-1.#INF"])
def test_a_matrix_that_is_not_finite_is_unknown(clip, word):
    save(add_pose_files(clip, range(4)) / "pose/1.txt", (f"{word} " * 4 + "\n") * 4)
    expect_world(clip, [0, 2, 3])


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        (np.diag([2, 2, 2, 1]), "is not a rigid motion"),
        (np.diag([1, -1, 1, 1]), "is not a rigid motion"),
        (pose(1).T, "row by row"),
        (np.eye(3), "holds 9 numbers"),
    ],
)
def test_a_bad_pose_file(clip, matrix, cause):
    save(add_pose_files(clip, range(4)) / "pose/1.txt", matrix_text(matrix))
    assert (info(clip)["poses"]["frames"], cause in warnings(clip)) == (3, True)
    for message in (
        refusal("process", clip, "--world", "--format", "ply", "-o", clip.parent / "out"),
        refusal("info", save(clip / "a.toml", '[[camera]]\ndepth = "depth"\nposes = "pose"')),
    ):
        assert "pose/1.txt: " in message
        assert cause in message


def test_the_option_wins(clip, tmp_path):
    save(clip / "pose/0.txt", matrix_text(np.eye(4)))
    expect_world(clip, range(4), "--poses", save(tmp_path / "a.txt", trajectory(range(4))))
    assert info(clip, "--poses", "none")["poses"] is None
    assert "absent.txt" in refusal("info", clip, "--poses", "absent.txt")
    late = save(tmp_path / "b.txt", trajectory(range(4), START))
    assert "count time alike" in warnings(clip, "--poses", late)


@pytest.mark.parametrize("start", [0, 5])
def test_numbered_frames_start_at_zero_or_at_their_own_stamp(tmp_path, start):
    for frame in range(4):
        save(tmp_path / f"in/depth/{150 + frame}.png", depth_image(frame))
    path = save(tmp_path / "a.txt", trajectory(range(4), start))
    expect_world(tmp_path / "in", range(4), "--poses", path)


def test_a_description_names_poses(clip):
    def describe(keys):
        return save(clip.parent / "a.toml", f'[[camera]]\nsource = "clip"\n{keys}')

    save(clip / "groundtruth.txt", "broken")
    save(clip.parent / "path.txt", trajectory(range(4), 7))
    add_pose_files(clip.parent, [1, 2], "where/{}.txt")
    expect_world(describe('poses = "path.txt"\ntime_offset = 7'), range(4))
    expect_world(describe(f'poses = "where/*.txt"\npose = {PLACE.tolist()}'), [1, 2])
    assert "pose" not in warnings(describe('poses = "none"'))
    assert "matches no file" in refusal("info", describe('poses = "absent.txt"'))
    assert info(describe('poses = "absent.txt"'), "--poses", "none")["poses"] is None


@pytest.mark.parametrize("is_given", [False, True])
def test_a_rig_rides_with_its_first_camera(clip, tmp_path, is_given):
    make_clip(tmp_path / "side", 4, first=10)
    text = f'[[camera]]\nsource = "clip"\npose = {pose(9).tolist()}\n'
    text += f'[[camera]]\nname = "side"\nsource = "side"\npose = {(pose(9) @ PLACE).tolist()}\n'
    rig = save(tmp_path / "rig.toml", text)
    options = ["--poses", save(tmp_path / "a.txt", trajectory(range(3)))] if is_given else []
    add_pose_files(tmp_path / ("side" if is_given else "clip"), range(3))
    side = {frame: points(10 + frame, pose(frame) @ PLACE) for frame in range(3)}
    both = {frame: np.vstack([points(frame, pose(frame)), side[frame]]) for frame in side}
    expect_clouds(clouds(rig, "--world", *KNOWN, *options), both)
    if not is_given:
        expect_clouds(clouds(rig, "--world", *KNOWN, "--camera", "side"), side)


def test_a_far_origin_draws_a_warning(clip, tmp_path):
    path = save(tmp_path / "a.txt", "0 500000 5400000 0 0 0 0 1")
    assert "over 10 km from its origin" in warnings(clip, "--poses", path)


def test_a_real_room_stands_still():
    def cells(cloud):
        return set(map(tuple, np.floor(cloud[::7] / 0.1).astype(int).tolist()))

    def overlap(*options):
        found = clouds(real_data("tum-turn"), "--frames", ":11", "--every", 10, *options)
        return len(cells(found[0]) & cells(found[10])) / len(cells(found[10]))

    assert overlap("--world") > 1.5 * overlap()
