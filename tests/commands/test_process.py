"""What `process` writes."""

import re

import numpy as np
import pytest
from program import (
    arrays,
    color_image,
    columns,
    contents,
    depth_image,
    info,
    load_image,
    make_clip,
    metres,
    planes,
    read_ply,
    refusal,
    run,
    save,
)

LENS = "intrinsics = [20, 25, 7, 5]\n"
QUARTER_TURN = [0, 0, 1, 0.5, 0, 1, 0, 0, -1, 0, 0, 2, 0, 0, 0, 1]
MASK = np.arange(192, dtype=np.uint8).reshape(12, 16)


@pytest.fixture
def clip(tmp_path):
    return make_clip(tmp_path / "clip [é] *", 5)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out [ü] ?"


@pytest.fixture
def temporal(tmp_path):
    return save(tmp_path / "temporal.toml", '[[pass]]\ntype = "temporal"\n')


@pytest.fixture
def rig(clip):
    """The second camera starts two frames late."""
    make_clip(clip.parent / "side", 5, first=10)
    return save(
        clip.parent / "rig.toml",
        f'[[camera]]\nname = "front"\nsource = "{clip.name}"\n{LENS}'
        f'[[camera]]\nname = "side [2]"\nsource = "side"\n{LENS}'
        f"time_offset = 0.0667\npose = {QUARTER_TURN}\n",
    )


def names(folder):
    return sorted(file.name for file in folder.iterdir())


def unproject(frame):
    y, x = np.mgrid[:12, :16]
    z = metres(depth_image(frame))
    return np.dstack([(x - 7) / 20 * z, (y - 5) / 25 * z, z]).reshape(-1, 3)


def test_png_is_the_input_when_no_pass_runs(clip, out):
    done = run(
        "process",
        clip,
        "-o",
        out,
        "--backend",
        "cpu",
        "--depth-scale",
        0.0002,
        "--intrinsics",
        "9,9,8,6",
    )
    assert (done.stdout, done.stderr) == ("", "")
    assert names(out) == ["color", "depth", "job.toml", "preset.toml", "source.toml", "stamps.csv"]
    for frame in range(5):
        np.testing.assert_array_equal(load_image(out / f"depth/{frame:06}.png"), depth_image(frame))
        np.testing.assert_array_equal(load_image(out / f"color/{frame:06}.png"), color_image(frame))


@pytest.mark.parametrize("kind", ["png", "npy"])
def test_output_opens_again_as_a_source(clip, out, kind):
    options = ("--depth-scale", 0.0002, "--intrinsics", "9.1,9.2,8,6")
    run("process", clip, "-o", out, "--format", kind, *options)
    before, after = info(clip, *options), info(out)
    assert (after["warnings"], after["depth"]["intrinsics"]) == ([], before["depth"]["intrinsics"])
    for plane in ("depth", "color"):
        np.testing.assert_array_equal(planes(out, plane), planes(clip, plane, *options))


def test_the_recorded_preset_repeats_the_run(clip, out, temporal):
    run(
        "process",
        clip,
        "-o",
        out,
        "--format",
        "npy",
        "--preset",
        temporal,
        "--set",
        "temporal.blend=0.9",
    )
    np.testing.assert_array_equal(
        planes(clip, "depth", "--preset", out / "preset.toml"), arrays(out / "depth")
    )
    assert not np.array_equal(planes(clip, "depth", "--preset", temporal), arrays(out / "depth"))


def test_png_depth_rounds_and_counts_what_does_not_fit(tmp_path, out):
    source = save(tmp_path / "a.npy", np.array([[1.0004, 1.0006, 65.534, 65.5354, 90]], np.float32))
    assert "2 readings beyond 65.534 m" in run("process", source, "-o", out).stderr
    assert load_image(out / "depth/000000.png").tolist() == [[1000, 1001, 65534, 0, 0]]
    run("process", source, "-o", out, "--out-depth-scale", 0.01, "--force")
    assert load_image(out / "depth/000000.png").tolist() == [[100, 100, 6553, 6554, 9000]]
    assert info(out)["depth"]["scale"] == 0.01


@pytest.mark.parametrize("every", [2, 11])
def test_every_still_processes_each_frame(tmp_path, out, temporal, every):
    clip = make_clip(tmp_path / "long", 24)
    run(
        "process",
        clip,
        "-o",
        out,
        "--format",
        "npy",
        "--preset",
        temporal,
        "--every",
        every,
        "--frames",
        "1:",
    )
    assert names(out / "depth") == [f"{frame:06}.npy" for frame in range(every, 24, every)]
    np.testing.assert_array_equal(
        arrays(out / "depth"), planes(clip, "depth", "--preset", temporal)[every::every]
    )


def test_masks_fields_and_tensors(clip, out):
    text = '[[pass]]\ntype = "range_mask"\nfar = 1.2\n[[pass]]\ntype = "sdf"\n'
    text += '[[pass]]\ntype = "letterbox"\nwidth = 8\nheight = 4'
    preset = ("--preset", save(clip.parent / "a.toml", text), "--frames", ":1")
    run("process", clip, "-o", out, *preset, "--planes", "mask,field")
    np.testing.assert_array_equal(
        load_image(out / "mask/000000.png") == 255, metres(depth_image()) <= np.float32(1.2)
    )
    file, [field] = out / "field/000000.png", planes(clip, "field", *preset)
    low, high = map(float, re.search(rb"range = \[(.*?), (.*?)\]", file.read_bytes()).groups())
    np.testing.assert_allclose(low + load_image(file) * ((high - low) / 65535), field, atol=2e-4)
    [tensor] = planes(clip, "tensor", *preset)
    assert (tensor.shape, tensor.dtype) == ((3, 4, 8), np.float32)
    assert "use --format npy" in refusal(
        "process", clip, "-o", out / "b", *preset, "--planes", "tensor"
    )


def test_alpha_in_each_format(clip, out):
    save(clip / "mask/0.png", MASK)
    for kind in ("png", "npy", "ply"):
        run(
            "process", clip, "-o", out / kind, "--format", kind, "--alpha", "mask", "--frames", ":1"
        )
    wanted = np.dstack([color_image(), MASK])
    np.testing.assert_array_equal(load_image(out / "png/color/000000.png"), wanted)
    np.testing.assert_array_equal(arrays(out / "npy/color"), [wanted])
    np.testing.assert_array_equal(read_ply(out / "ply/cloud/000000.ply")["alpha"], MASK.ravel())


def test_planes_from_different_cameras_draw_a_warning(tmp_path, out):
    save(tmp_path / "in/depth/0.png", depth_image())
    save(tmp_path / "in/color/0.png", color_image(0, 32, 24))
    assert "different cameras" in run("process", tmp_path / "in", "-o", out / "a").stderr
    assert (
        "different cameras"
        not in run("process", tmp_path / "in", "-o", out / "b", "--format", "ply").stderr
    )


def test_ply_leaves_out_holes_and_needs_no_colour(tmp_path, out):
    depth = depth_image()
    depth[0, :3] = 0
    run(
        "process",
        save(tmp_path / "a.png", depth),
        "-o",
        out / "one.PLY",
        "--intrinsics",
        "20,25,7,5",
    )
    cloud = read_ply(out / "one.PLY")
    assert (names(out), cloud.dtype.names) == (["one.PLY"], ("x", "y", "z"))
    np.testing.assert_allclose(columns(cloud, "x", "y", "z"), unproject(0)[3:], atol=1e-6)


def test_ply_does_not_paint_what_the_colour_camera_cannot_see(tmp_path, out):
    depth = np.full((12, 64), 4000, np.uint16)
    depth[:, 30:50] = 1000
    save(tmp_path / "depth.png", depth)
    save(tmp_path / "color.png", color_image(0, 64, 12))
    lens, shift = "intrinsics = [40, 40, 32, 6]", [1, 0, 0, 0.4, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    text = f'[[camera]]\ndepth = "depth.png"\ncolor = "color.png"\n{lens}\n'
    text += f"[camera.color_camera]\n{lens}\npose = {shift}"
    run("process", save(tmp_path / "a.toml", text), "-o", out / "a.ply")
    # The wall shifts by 4 pixels and the box by 16, so the box hides 12 pixels of wall.
    is_grey = read_ply(out / "a.ply")["red"][:64] == 107
    assert np.flatnonzero(is_grey).tolist() == [*range(4), *range(18, 30)]


def test_a_rig_has_a_folder_for_each_camera(rig, out, temporal):
    run("process", rig, "-o", out, "--format", "npy", "--preset", temporal, "--frames", "1:")
    assert names(out / "side [2]/depth") == ["000002.npy", "000003.npy", "000004.npy"]
    for name, own in (("front", slice(1, 5)), ("side [2]", slice(0, 3))):
        alone = planes(rig, "depth", "--camera", name, "--preset", temporal)
        np.testing.assert_array_equal(arrays(out / name / "depth"), alone[own])
    side = info(out)["cameras"][1]
    assert (side["name"], side["frames"], side["depth"]["pose"]) == ("side [2]", 3, QUARTER_TURN)


def test_a_rig_merges_into_one_cloud(rig, out):
    run("process", rig, "-o", out, "--format", "ply")
    assert len(read_ply(out / "cloud/000001.ply")) == 192
    cloud, pose = read_ply(out / "cloud/000003.ply"), np.reshape(QUARTER_TURN, (4, 4))
    wanted = np.vstack([unproject(3), unproject(11) @ pose[:3, :3].T + pose[:3, 3]])
    np.testing.assert_allclose(columns(cloud, "x", "y", "z"), wanted, atol=1e-6)
    colors = np.vstack([color_image(3), color_image(11)]).reshape(-1, 3)
    np.testing.assert_array_equal(columns(cloud, "red", "green", "blue"), colors)


def test_a_new_size_restarts_history(clip, temporal):
    for frame in (2, 3, 4):
        save(clip / f"depth/{frame}.png", depth_image(frame, 8, 6))
    depths = planes(clip, "depth", "--preset", temporal)
    np.testing.assert_array_equal(depths[2], metres(depth_image(2, 8, 6)))
    assert not np.array_equal(depths[3], metres(depth_image(3, 8, 6)))


def test_a_damaged_image_is_named_and_earlier_frames_are_kept(clip, out):
    save(clip / "color/3.png", (clip / "color/3.png").read_bytes()[:-20])
    assert "color/3.png: damaged" in refusal("process", clip, "-o", out)
    assert info(out)["frames"] == 3


def test_history_steps_over_a_damaged_frame(clip, out, temporal):
    save(clip / "depth/1.png", (clip / "depth/1.png").read_bytes()[:-20])
    options = ["--preset", temporal, "--frames", "3:4", "--format", "npy"]
    assert "frame 1 is left out of history" in run("process", clip, "-o", out, *options).stderr
    for image in clip.glob("*/1.png"):
        image.unlink()
    (without,) = planes(clip, "depth", "--preset", temporal, "--frames", "2:3")
    assert np.array_equal(np.load(out / "depth/000003.npy"), without)


def test_a_video_is_left_to_render(clip, out):
    assert "depthscope render" in refusal("process", clip, "-o", out.with_suffix(".MP4"))


def test_nothing_is_replaced_without_force(clip, out, temporal):
    run("process", clip, "-o", out)
    before = contents(out)
    assert "--force" in refusal("process", clip, "-o", out)
    assert "--force" in refusal(
        "process", clip, "-o", out, "--preset", temporal, "--planes", "raw_depth"
    )
    assert contents(out) == before
    run("process", clip, "-o", out, "--preset", temporal, "--force")
    assert contents(out)["depth/000004.png"] != before["depth/000004.png"]


def test_no_input_is_ever_overwritten(clip, rig, tmp_path):
    run("process", clip, "-o", tmp_path / "first")
    preset = save(tmp_path / "job/preset.toml", '# notes\n[[pass]]\ntype = "temporal"\n')
    (tmp_path / "link").symlink_to(clip)
    (tmp_path / "linked planes").mkdir()
    (tmp_path / "linked planes/depth").symlink_to(tmp_path / "first/depth")
    before = contents(tmp_path)
    for arguments in (
        (clip, "-o", clip),
        (clip, "-o", clip / "new/.."),
        (clip, "-o", tmp_path / "link"),
        (clip, "-o", clip, "--format", "ply"),
        (clip, "-o", preset.parent, "--preset", preset),
        (tmp_path / "first", "-o", tmp_path / "linked planes"),
        (tmp_path / "first/depth/000000.png", "-o", tmp_path / "first"),
        (rig, "-o", tmp_path / "side"),
    ):
        assert "part of the input" in refusal("process", *arguments, "--force")
        assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--planes", "dept"], 1, "did you mean 'depth'?"),
        (["--planes", "color", "--format", "ply"], 1, "made from a depth plane"),
        (["--alpha", "depth"], 1, "name a mask"),
        (["--frames", "5:9"], 1, "its frames are 0 to 4"),
        (["--frames", "3:3"], 2, "B must be above A"),
        (["--every", "0"], 2, "from 1 up"),
        (["--format", "tiff"], 2, "--format"),
        (["--force", "--resume"], 2, "give one of them"),
    ],
)
def test_a_refusal_writes_nothing(clip, out, options, status, cause):
    assert cause in refusal("process", clip, "-o", out, *options, status=status)
    assert not out.exists()


def test_one_ply_file_holds_one_frame(clip, out):
    assert "holds one frame, not 5" in refusal("process", clip, "-o", out / "a.ply")


def test_a_camera_name_cannot_leave_the_output(rig, out):
    save(rig, rig.read_text().replace('"front"', '"../front"'))
    assert "cannot be a folder's name" in refusal("process", rig, "-o", out)


@pytest.mark.parametrize(
    "name", ["mesh.obj", "clip.AVI", "depth.png", "scan.e57", "print.3mf", "a.safetensors"]
)
def test_an_unknown_kind_of_file_is_not_made_a_folder(clip, tmp_path, name):
    assert "writes no ." in refusal("process", clip, "-o", tmp_path / name)
    assert not (tmp_path / name).exists()
    run("process", clip, "-o", f"{tmp_path / name}/", "--frames", ":2")
    run("process", clip, "-o", tmp_path / name, "--resume")
    assert info(tmp_path / name)["frames"] == 5


@pytest.mark.parametrize("name", ["take.2", "take.v2", "take.clean", "0.5m", ".out"])
def test_a_folder_s_name_may_hold_a_point(clip, tmp_path, name):
    run("process", clip, "-o", tmp_path / name)
    assert info(tmp_path / name)["frames"] == 5


def test_cutout_cuts_the_cloud_as_it_cuts_the_picture(out):
    job = ("demo:160x120", "--preset", "cutout", "--frames", ":1")
    run("process", *job[:1], *job[3:], "-o", out / "whole.ply")
    run("process", *job, "-o", out / "cut.ply", "--set", "apply_mask.background=255,0,255")
    whole, cut = read_ply(out / "whole.ply"), read_ply(out / "cut.ply")
    assert 0.02 * len(whole) < len(cut) < 0.5 * len(whole)
    assert (columns(cut, "red", "green", "blue") == [255, 0, 255]).all(axis=1).mean() < 0.01


@pytest.mark.parametrize("name", ["out", "out.mcap"])
def test_what_cutout_writes_opens_again(tmp_path, name):
    run("process", "demo:160x120", "--preset", "cutout", "--frames", ":2", "-o", tmp_path / name)
    assert 0.02 < np.mean(planes(tmp_path / name, "depth")[1] > 0) < 0.5


def test_tensor_takes_each_frame_by_itself(clip, tmp_path):
    alone = make_clip(tmp_path / "alone", 1, first=4)
    for plane in ("depth", "tensor"):
        np.testing.assert_array_equal(
            planes(clip, plane, "--preset", "tensor", "--frames", "4:"),
            planes(alone, plane, "--preset", "tensor"),
        )
