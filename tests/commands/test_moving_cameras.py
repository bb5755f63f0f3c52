"""What `process` writes of a camera that moves, or whose lens changes."""

import subprocess

import numpy as np
import pytest
from bags import START, raw_frame
from poses import (
    KNOWN,
    LENS,
    clouds,
    expect_clouds,
    expect_world,
    matrix_text,
    points,
    pose,
    trajectory,
)
from program import PROGRAM, contents, info, intrinsics, make_clip, refusal, run, save

POSED = [0, 1, 3, 4]
PLACE = np.array([[0, 0, 1, 0.5], [0, 1, 0, 0], [-1, 0, 0, 2], [0, 0, 0, 1]])
LENSES = [LENS, LENS, (20.01, 25.01, 7, 5), (40, 50, 8, 6), LENS]


@pytest.fixture
def clip(tmp_path):
    for frame in POSED:
        save(tmp_path / f"clip/pose/{frame}.txt", matrix_text(pose(frame)))
    return make_clip(tmp_path / "clip", 5)


@pytest.fixture
def zoom(tmp_path):
    """The colour has a lens of its own from frame 3."""
    for frame, lens in enumerate(LENSES):
        color = f"[color_camera]\nintrinsics = [{frame}0, 30, 8, 6]" if frame >= 3 else ""
        save(tmp_path / f"zoom/lens/{frame}.toml", f"intrinsics = {list(lens)}\n{color}")
    text = '[[camera]]\ndepth = "depth"\ncolor = "color"\ndepth_scale = 0.001\nlenses = "lens"'
    return save(make_clip(tmp_path / "zoom", 5) / "source.toml", text).parent


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out [ü] ?"


def pipe(frames, *options):
    command = [PROGRAM, "process", "-", *map(str, options)]
    subprocess.run(command, input=b"".join(frames), check=True)


def expect_lenses(source):
    expect_clouds(clouds(source), {i: points(i, lens=lens) for i, lens in enumerate(LENSES)})


def test_world_leaves_out_a_frame_with_no_pose(clip, out):
    command = ("process", clip, "-o", out, "--format", "ply")
    run(*command)
    assert b"comment rig_to_world " in (out / "cloud/000001.ply").read_bytes()
    assert b"rig_to_world" not in (out / "cloud/000002.ply").read_bytes()
    assert "other settings" in refusal(*command, "--world", "--resume", "--frames", "2:")
    assert "left out, in 1 frame from frame 2" in run(*command, "--world", "--force").stderr
    assert sorted(int(file.stem) for file in (out / "cloud").iterdir()) == POSED


def test_world_refuses_what_it_cannot_do(clip, out):
    lone = ("process", clip, "--world", "-o", out / "a.ply", "--frames", "2:3")
    assert "frame 2 has no pose" in refusal(*lone)
    assert "has no poses, which --world needs" in refusal(*lone, "--poses", "none")
    assert "--format ply" in refusal("process", clip, "--world", "-o", out, status=2)
    assert not out.exists()


@pytest.mark.parametrize("kind", ["png", "npy"])
def test_a_folder_keeps_poses(clip, out, kind):
    run("process", clip, "-o", out / "a", *KNOWN, "--format", kind)
    expect_clouds(clouds(out / "a", "--world"), {i: points(i, pose(i)) for i in POSED})
    np.testing.assert_allclose(np.loadtxt(out / "a/pose/000003.txt"), pose(3), atol=1e-7)
    run("process", out / "a", "-o", out / "b")
    assert contents(out / "a/pose") == contents(out / "b/pose")


def test_force_leaves_no_pose_of_an_earlier_run(clip, out, tmp_path):
    run("process", clip, "-o", out, "--poses", save(tmp_path / "a.txt", trajectory(range(5))))
    assert "other settings" in refusal("process", clip, "-o", out, "--resume", "--poses", "none")
    run("process", clip, "-o", out, "--force")
    expect_world(out, POSED)
    run("process", clip, "-o", out, "--force", "--poses", "none")
    assert info(out)["poses"] is None


def test_a_rig_keeps_poses(clip, out):
    make_clip(clip.parent / "side", 5, first=10)
    text = f'[[camera]]\nsource = "clip"\n[[camera]]\nsource = "side"\npose = {PLACE.tolist()}\n'
    run("process", save(clip.parent / "rig.toml", text), "-o", out, *KNOWN)
    wanted = {i: np.vstack([points(i, pose(i)), points(10 + i, pose(i) @ PLACE)]) for i in POSED}
    expect_clouds(clouds(out, "--world"), wanted)


@pytest.mark.parametrize("source", ["clip", "zoom"])
def test_parts_and_a_resumed_run_have_the_bytes_of_a_whole_one(request, out, source):
    command = ("process", request.getfixturevalue(source), "-o")
    run(*command, out / "whole")
    for frames in ("3:", ":2"):
        run(*command, out / "parts", "--frames", frames)
    run(*command, out / "parts", "--resume")
    assert contents(out / "parts") == contents(out / "whole")


def test_poses_that_are_input_are_never_overwritten(clip, out):
    for frame in range(5):
        save(out / f"pose/{frame:06}.txt", matrix_text(pose(frame)))
    source = save(out / "a.toml", '[[camera]]\nsource = "../clip"\nposes = "pose"')
    before = contents(out)
    assert "part of the input" in refusal("process", source, "-o", out, "--force")
    assert contents(out) == before


def test_a_lens_for_each_frame(zoom, out):
    run("process", zoom, "-o", out)
    for source in (zoom, out):
        assert info(source)["lens_changes"]
        expect_lenses(source)
    run("process", out, "-o", out / "late", "--frames", "4:")
    assert intrinsics(info(out / "late")["color"]) == [40, 30, 8, 6]


def test_a_correction_holds_for_every_frame(zoom):
    steady = {frame: points(frame) for frame in range(5)}
    expect_clouds(clouds(zoom, *KNOWN), steady)
    text = f'[[camera]]\nsource = "zoom"\nintrinsics = {list(LENS)}'
    expect_clouds(clouds(save(zoom.parent / "a.toml", text)), steady)


def test_a_frame_never_takes_another_frames_lens(zoom):
    save(zoom / "lens/3.toml", "intrinsics = [0, 0, 8, 6]")
    assert "lens/3.toml: line 1: 'intrinsics'" in refusal("info", zoom)
    (zoom / "lens/3.toml").unlink()
    assert "3.png has no file among 'lenses'" in refusal("info", zoom)


def test_a_live_lens_that_changes_and_poses_that_begin_late(out, tmp_path):
    words = [f"depth_scale=0.001 intrinsics={','.join(map(str, lens))}" for lens in LENSES]
    path = save(tmp_path / "a.txt", trajectory([2, 3], START / 1e9, 10))
    pipe([raw_frame(i, text) for i, text in enumerate(words)], "-o", out, "--poses", path)
    expect_lenses(out)
    expect_clouds(clouds(out, "--world"), {i: points(i, pose(i), LENSES[i]) for i in (2, 3)})


def test_world_fails_on_a_live_camera_without_poses(out, tmp_path):
    with save(tmp_path / "frames", raw_frame(0)).open("rb") as frames:
        message = refusal("process", "-", "-o", out, "--format", "ply", "--world", stdin=frames)
    assert "no frame came with a pose" in message


def test_a_still_live_camera_writes_neither(out):
    pipe(map(raw_frame, range(3)), "-o", out)
    assert sorted(file.name for file in out.iterdir() if file.is_dir()) == ["color", "depth"]
