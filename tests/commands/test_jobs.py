"""A folder holds one job, whatever is run on it later."""

import os
import shutil
import subprocess

import numpy as np
import pytest
from program import (
    PROGRAM,
    contents,
    depth_image,
    depth_numbers,
    info,
    make_clip,
    refusal,
    run,
    save,
)

TEMPORAL = '[[pass]]\ntype = "temporal"\n'


@pytest.fixture
def clip(tmp_path):
    return make_clip(tmp_path / "clip", 6)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def assert_refused(out, words, *command):
    before = contents(out)
    assert words in refusal("process", *command, "-o", out)
    assert contents(out) == before


def assert_as_if_fresh(out, *command):
    fresh = out.with_name("fresh")
    run("process", *command, "-o", fresh)
    assert contents(out) == contents(fresh)
    assert {path.name for path in out.iterdir()} == {path.name for path in fresh.iterdir()}


def forget_job(out):
    """Makes it a folder of the release that recorded none."""
    (out / "job.toml").unlink()


@pytest.mark.parametrize("mode", [[], ["--resume"], ["--force"]])
@pytest.mark.parametrize(
    "change",
    [
        ["--depth-encoding", "ray"],
        ["--swap-bytes"],
        ["--set", "temporal.blend=0.5"],
        ["--warmup", 1],
        ["--out-depth-scale", 0.0001],
        ["--planes", "depth"],
        ["--format", "npy"],
        ["--poses", "track"],
    ],
)
def test_a_part_of_another_job_is_refused(clip, out, change, mode):
    job = (clip, "--preset", save(clip.parent / "p.toml", TEMPORAL))
    run("process", *job, "-o", out, "--frames", ":3")
    words = "would leave behind" if mode == ["--force"] else "other settings"
    assert_refused(out, words, *job, "--frames", "3:", *change, *mode)


def test_a_source_is_known_by_its_content(clip, out, tmp_path):
    run("process", clip, "-o", out, "--frames", ":3")
    other = make_clip(tmp_path / "other", 6, first=50)
    assert_refused(out, "the source or its options differ", other, "--frames", "3:", "--resume")
    moved = shutil.move(clip, tmp_path / "moved")
    run("process", moved, "-o", out, "--frames", "3:", "--resume")
    assert_as_if_fresh(out, moved)


def test_so_are_its_poses(clip, out):
    path = clip.parent / "path.txt"
    lines = [f"{n / 30} 0 0 {n} 0 0 0 1\n" for n in range(6)]
    job = (clip, "--poses", save(path, "".join(lines)))
    run("process", *job, "-o", out, "--frames", ":3")
    save(path, "".join(lines).replace(" 0 0 1 0", " 0 0 9 0"))
    assert_refused(out, "the source or its options differ", *job, "--frames", "3:")


def test_so_is_the_scene_that_a_preset_names(clip, out, tmp_path):
    def save_scene(first):
        empty = make_clip(tmp_path / "empty", 2, first)
        run("process", empty, "-o", tmp_path / "scene", "--depth-scale", 0.001, "--force")

    preset = save(tmp_path / "p.toml", '[[pass]]\ntype = "background_mask"\nscene = "scene"\n')
    job = (clip, "--preset", preset, "--planes", "mask")
    save_scene(0)
    run("process", *job, "-o", out, "--frames", ":3")
    save_scene(500)
    assert_refused(out, "a file that it names differs", *job, "--frames", "3:", "--resume")
    save_scene(0)
    run("process", *job, "-o", out, "--frames", "3:", "--resume")


def test_resuming_finds_any_frame_that_was_edited(tmp_path, out):
    long = make_clip(tmp_path / "long", 100)
    run("process", long, "-o", out, "--frames", ":90")
    record = (out / "job.toml").read_text()
    save(long / "depth/42.png", depth_image(7))
    run("process", long, "-o", tmp_path / "edited", "--frames", ":1")
    assert (tmp_path / "edited/job.toml").read_text() == record, "choose a frame that is no sample"
    assert_refused(out, "000042.png: was made from another source", long, "--resume")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([], ["--faces"]),
        (["--faces"], []),
        ([], ["--poses", "track"]),
        (["--poses", "track"], ["--poses", "track", "--world"]),
        (["--poses", "track"], ["--poses", "track", "--warmup", 1]),
        (["--planes", "raw_depth,raw_color"], ["--planes", "raw_color,raw_depth"]),
    ],
)
def test_a_part_with_other_clouds_is_refused(clip, out, before, after):
    job = (clip, "--format", "ply")
    run("process", *job, "-o", out, "--frames", ":3", *before)
    assert_refused(out, "other settings", *job, "--frames", "3:", *after)


def test_resuming_compares_a_source_that_is_not_the_very_same(tmp_path, out):
    one, copy, other = (make_clip(tmp_path / name, 100) for name in ("one", "copy", "other"))
    save(other / "depth/42.png", depth_image(7))
    run("process", one, "-o", out, "--frames", ":90")
    assert_refused(out, "000042.png: was made from another source", other, "--resume")
    run("process", copy, "-o", out, "--resume")
    assert_as_if_fresh(out, one)


def test_parts_from_two_sources_leave_neither_trusted(tmp_path, out):
    one, other = (make_clip(tmp_path / name, 100) for name in ("one", "other"))
    save(other / "depth/42.png", depth_image(7))
    run("process", one, "-o", out, "--frames", ":40")
    run("process", other, "-o", out, "--frames", "40:")
    assert_refused(out, "000042.png: was made from another source", one, "--resume")


def test_resuming_with_the_very_same_source_passes_over_its_frames(clip, out, tmp_path):
    run("process", clip, "-o", out, "--frames", ":4")
    if not os.listxattr(out / "job.toml"):
        pytest.skip("the file system has no extended attributes")
    save(out / "depth/000002.png", "not looked at")
    run("process", shutil.move(clip, tmp_path / "moved"), "-o", out, "--resume")
    assert (out / "depth/000005.png").exists()


def test_a_warm_up_without_history_is_the_same_job(clip, out):
    run("process", clip, "-o", out, "--frames", ":3")
    run("process", clip, "-o", out, "--frames", "3:", "--warmup", 1)
    assert_as_if_fresh(out, clip)


@pytest.mark.parametrize("is_recorded", [True, False])
@pytest.mark.parametrize(
    "options", [[], ["--format", "npy"], ["--format", "ply"], ["--planes", "depth", "--every", 2]]
)
@pytest.mark.parametrize("cameras", [1, 2])
def test_force_replaces_all_of_another_job(tmp_path, clip, out, cameras, options, is_recorded):
    long = make_clip(tmp_path / "long", 9, first=50)
    save(long / "groundtruth.txt", "".join(f"{n / 30} 0 0 {n} 0 0 0 1\n" for n in range(9)))
    run("process", *[long] * cameras, "-o", out, "--poses", long / "groundtruth.txt")
    if not is_recorded:
        forget_job(out)
    run("process", clip, "-o", out, "--force", *options)
    assert_as_if_fresh(out, clip, *options)


def test_force_says_what_else_went_and_keeps_what_is_not_its_own(clip, out):
    run("process", clip, "-o", out)
    run("process", clip, "-o", out / "other job")
    save(out / "color/notes.txt", "mine")
    save(out / "mine/000000.png", depth_image())
    others = {
        name: data
        for name, data in contents(out).items()
        if "other" in name or "mine" in name or "notes" in name
    }
    done = run("process", clip, "-o", out, "--force", "--planes", "depth")
    assert "also removed the earlier job's frames in color" in done.stderr
    assert others.items() <= contents(out).items()


@pytest.mark.parametrize("is_recorded", [True, False])
@pytest.mark.parametrize(("own", "foreign"), [("png", "npy"), ("npy", "png")])
@pytest.mark.parametrize("plane", ["color", "distance"])
def test_force_keeps_files_named_like_its_frames(clip, out, plane, own, foreign, is_recorded):
    text = '[[pass]]\ntype = "range_mask"\n[[pass]]\ntype = "sdf"\nout = "distance"\n'
    job = ("--preset", save(clip.parent / "p.toml", text), "--planes", plane, "--format", own)
    run("process", clip, "-o", out, *job, "--poses", "track")
    mine = [f"{plane}/000001.{kind}" for kind in (foreign, "txt", "toml", "ply")]
    mine += ["pose/000001.png", *[f"{plane}/000500.{own}"] * is_recorded]
    for name in mine:
        save(out / name, "mine")
    if not is_recorded:
        forget_job(out)
    run("process", clip, "-o", out, "--force", "--planes", "depth")
    assert {name for name in contents(out) if name.startswith((plane, "pose"))} == set(mine)


def test_force_on_a_part_of_the_same_job_keeps_the_rest(clip, out):
    run("process", clip, "-o", out)
    save(out / "depth/000002.png", "spoilt")
    run("process", clip, "-o", out, "--frames", "2:3", "--force")
    assert_as_if_fresh(out, clip)


def test_force_on_a_part_that_covers_the_other_job(clip, out):
    run("process", clip, "-o", out, "--frames", "2:4")
    job = (clip, "--frames", "1:5", "--out-depth-scale", 0.0001)
    run("process", *job, "-o", out, "--force")
    assert_as_if_fresh(out, *job)


def test_the_recorded_preset_can_run_on_another_source(clip, out, tmp_path):
    run("process", clip, "-o", out, "--preset", "clean")
    other = make_clip(tmp_path / "other", 2, first=50)
    run("process", other, "-o", out, "--preset", out / "preset.toml", "--force")
    assert_as_if_fresh(out, other, "--preset", "clean")
    changed = ("--preset", out / "preset.toml", "--set", "flying_pixels.enabled=false")
    assert_refused(out, "part of the input", clip, *changed, "--force")


def test_images_and_clouds_of_one_job_share_a_folder(clip, out):
    run("process", clip, "-o", out)
    run("process", clip, "-o", out, "--format", "ply")
    clouds = contents(out / "cloud")
    run("process", clip, "-o", out, "--planes", "depth", "--force")
    assert (contents(out / "cloud"), depth_numbers(out)) == (clouds, list(range(6)))
    assert_refused(out, "other settings", clip, "--format", "ply", "--planes", "depth", "--resume")


def test_images_of_no_export_are_neither_adopted_nor_removed(clip, out):
    for frame in range(4):
        save(out / f"depth/{frame:06}.png", depth_image(50))
    for mode in ([], ["--resume"], ["--force"]):
        assert_refused(out, "is not of this job", clip, "--frames", "4:", *mode)
    run("process", clip, "-o", out, "--force")
    assert_as_if_fresh(out, clip)


def test_each_live_run_is_a_job_of_its_own(clip, out, tmp_path):
    def pipe(frames, *options, status=0):
        run("process", clip, "-o", tmp_path / "in.mcap", "--frames", frames, "--force")
        with (tmp_path / "in.mcap").open("rb") as stream:
            run("process", "-", "-o", out, *options, stdin=stream, status=status)

    pipe(":4")
    pipe(":", "--frames", "4:", status=1)
    pipe("4:", "--force")
    assert depth_numbers(out) == [4, 5]


def test_a_folder_without_a_record_still_resumes(clip, out):
    job = (clip, "--preset", save(clip.parent / "p.toml", TEMPORAL))
    run("process", *job, "-o", out, "--frames", ":3")
    forget_job(out)
    save(out / "preset.toml", "version = 1\n" + TEMPORAL)
    rest = ("--frames", "3:", "--resume")
    assert_refused(out, "other settings", *job, *rest, "--depth-encoding", "ray")
    run("process", *job, "-o", out, *rest)
    run("process", *job, "-o", out.with_name("whole"))
    assert contents(out / "depth") == contents(out.with_name("whole") / "depth")


@pytest.fixture
def rig(clip):
    """The second camera starts three frames late."""
    table = '[[camera]]\nname = "{}"\nsource = "clip"\ntime_offset = {}\n'
    return save(clip.parent / "rig.toml", table.format("early", 0) + table.format("late", 0.1))


def test_a_rig_opens_after_each_part(rig, out):
    run("process", rig, "-o", out, "--frames", ":2")
    assert info(out)["frames"] == 2
    run("process", rig, "-o", out, "--frames", "3:")
    run("process", rig, "-o", out, "--frames", "2:3")
    assert [camera["frames"] for camera in info(out)["cameras"]] == [6, 3]
    assert_as_if_fresh(out, rig)


@pytest.mark.parametrize("mode", [[], ["--force"]])
def test_parts_may_start_at_once(rig, out, mode):
    commands = [[PROGRAM, "process", rig, "-o", out, "--frames", f"{n}:{n + 1}"] for n in range(6)]
    parts = [subprocess.Popen([*command, *mode]) for command in commands]
    np.testing.assert_array_equal([part.wait() for part in parts], 0)
    assert_as_if_fresh(out, rig)
