"""`render`, under the validation layers."""

import json
import os
import resource
import signal
import subprocess
import time

import numpy as np
import pytest
from moving_camera import INTRINSICS, WITHOUT_POSE, make_moving_clip, patch_in
from program import (
    PROGRAM,
    color_image,
    contents,
    load_image,
    make_clip,
    planes,
    real_data,
    refusal,
    run,
    save,
)

BACKGROUND = (11, 12, 15)
NEAR = '[[pass]]\ntype = "range_mask"\nfar = 1.3\n[[pass]]\ntype = "sdf"\n'
DOUBLED = '[[pass]]\ntype = "scale_offset"\nscale = 2\n'


def render(source, out, *options):
    done = run(
        "render",
        source,
        "-o",
        out,
        "--force",
        *options,
        env=os.environ | {"DEPTHSCOPE_VALIDATE": "1"},
    )
    assert "validation" not in done.stderr.replace(str(out.parent), "")
    return load_image(out)[..., :3] if out.exists() and out.suffix == ".png" else None


def drawn(picture):
    return (picture != BACKGROUND).any(axis=2)


def extent(pixels):
    rows, columns = np.nonzero(pixels)
    return np.ptp(columns) + 1, np.ptp(rows) + 1


@pytest.fixture
def clip(tmp_path):
    return make_clip(tmp_path / "clip")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.png"


def test_colour_equals_what_process_gives_with_the_same_history(out, tmp_path):
    chain = (
        "--preset",
        save(tmp_path / "p.toml", '[[pass]]\ntype = "temporal"\n[[pass]]\ntype = "blur"\n'),
    )
    expected = planes("demo:161x97", "color", "--frames", "5:6", *chain)[0][..., :3]
    assert np.array_equal(
        render("demo:161x97", out, "--view", "color", "--frame", 5, *chain), expected
    )


def test_frames_are_numbered(clip, out):
    render(clip, out, "--view", "color", "--frames", "1:")
    files = sorted(out.parent.glob("*.png"))
    assert [file.name for file in files] == ["out_000001.png", "out_000002.png"]
    assert np.array_equal(load_image(files[1])[..., :3], color_image(2))


def test_grey_depth_follows_the_range_and_the_zoom(clip, out):
    picture = render(
        clip,
        out,
        "--view",
        "depth",
        "--color-map",
        "grey",
        "--range",
        "1:2",
        "--zoom",
        2,
        "--center",
        "0,11",
    )
    depth = planes(clip, "depth")[0][6:, :8].repeat(2, 0).repeat(2, 1)
    assert np.abs(picture[..., 1] - 255 * (1 - 0.84 * (depth - 1))).max() <= 1


def test_a_split_has_the_raw_frame_on_the_left(clip, out, tmp_path):
    view = ("--view", "depth", "--range", "1:4")
    chain = ("--preset", save(tmp_path / "p.toml", DOUBLED))
    split = render(clip, out, *view, *chain, "--compare", "split")
    assert np.array_equal(split[:, :8], render(clip, out, *view)[:, :8])
    assert np.array_equal(split[:, 9:], render(clip, out, *view, *chain)[:, 9:])
    farther = render(
        clip, out, *view, *chain, "--compare", "difference", "--against", "scale_offset.in"
    )
    assert (farther[..., 0] > farther[..., 2]).all()


def test_masks_and_fields_are_found_by_name(clip, out, tmp_path):
    chain = ("--preset", save(tmp_path / "p.toml", NEAR))
    inside = planes(clip, "mask", *chain)[0] > 0
    assert 0 < inside.mean() < 1
    assert np.array_equal(render(clip, out, "--view", "mask", *chain)[..., 0] > 100, inside)
    field = render(clip, out, "--view", "field", *chain, "--size", "160x120")[5::10, 5::10]
    assert np.array_equal(field[..., 2] > field[..., 0], planes(clip, "field", *chain)[0] < 0)


@pytest.mark.parametrize("view", ["cloud", "mesh"])
def test_a_rig_merges_by_pose(out, tmp_path, view):
    """Two squares a metre wide, the second half a metre to the right of the first."""
    save(tmp_path / "wall.png", np.full((100, 100), 1000, np.uint16))
    cameras = ""
    for name, color, x in [("a", (255, 0, 0), 0), ("b", (0, 255, 0), 1.5)]:
        save(tmp_path / f"{name}.png", np.full((100, 100, 3), color, np.uint8))
        cameras += f'[[camera]]\nname = "{name}"\ndepth = "wall.png"\ncolor = "{name}.png"\n'
        cameras += (
            f"intrinsics = [100, 100, 49.5, 49.5]\npose = [1,0,0,{x}, 0,1,0,0, 0,0,1,0, 0,0,0,1]\n"
        )
    rig = save(tmp_path / "rig.toml", cameras)
    picture = render(rig, out, "--view", view, "--from", "front", "--size", "600x300")
    red, green = picture[..., 0] > 150, picture[..., 1] > 150
    side = extent(red)[1]
    assert side > 150
    assert extent(red) == pytest.approx((side, side), abs=2)
    assert extent(green) == pytest.approx((side, side), abs=2)
    assert np.nonzero(green)[1].mean() - np.nonzero(red)[1].mean() == pytest.approx(
        1.5 * side, rel=0.02
    )
    assert render(rig, out, "--view", "color")[0, [99, 100]].tolist() == [[255, 0, 0], [0, 255, 0]]


def test_a_camera_that_sits_a_frame_out_is_left_out_of_the_cloud(out, tmp_path):
    cameras = ""
    for name, color, frames, x in [("a", (255, 0, 0), 2, 0), ("b", (0, 255, 0), 1, 1.5)]:
        for frame in range(frames):
            save(tmp_path / f"{name}/depth/{frame}.png", np.full((20, 20), 1000, np.uint16))
            save(tmp_path / f"{name}/color/{frame}.png", np.full((20, 20, 3), color, np.uint8))
        cameras += f'[[camera]]\nsource = "{name}"\nintrinsics = [20, 20, 9.5, 9.5]\n'
        cameras += f"pose = [1,0,0,{x}, 0,1,0,0, 0,0,1,0, 0,0,0,1]\n"
    render(save(tmp_path / "rig.toml", cameras), out, "--frames", "0:2", "--size", "200x100")
    both, one = (load_image(file) for file in sorted(tmp_path.glob("out_*.png")))
    assert (both[..., 1] > 150).any() and not (one[..., 1] > 150).any()
    assert (one[..., 0] > 150).sum() == (both[..., 0] > 150).sum() > 0


@pytest.mark.parametrize("view", ["cloud", "mesh"])
def test_in_the_world_the_room_stands_still(out, tmp_path, view):
    clip = make_moving_clip(tmp_path / "clip")

    def patches(*options):
        words = ("--frames", ":", "--size", "400x300", "--view", view, "--force", *options)
        said = run("render", clip, "-o", out, *INTRINSICS, *words).stderr
        pictures = [load_image(file) for file in sorted(tmp_path.glob("out_*.png"))]
        # A mesh is shaded.
        return [patch_in(np.where(each > 150, 255, 0)) for each in pictures], said

    riding, said = patches()
    assert riding[0][0] - riding[3][0] > 50 and "left a cloud out" not in said
    standing, said = patches("--world")
    assert standing.pop(WITHOUT_POSE) is None and "out of 1 picture" in said
    assert np.ptp(standing, axis=0).max() < 1.5
    assert "no pose for frame 2" in refusal(
        "render", clip, "-o", out, "--world", "--frame", WITHOUT_POSE, *INTRINSICS
    )


def test_infrared_is_grey_and_paints_a_cloud_that_has_no_colour(out, tmp_path):
    levels = np.tile(np.repeat([0, 100, 400, 1600], 4), (12, 1)).astype(np.uint16)
    save(tmp_path / "dark/depth/0.png", np.full((12, 16), 1000, np.uint16))
    save(tmp_path / "dark/infrared/0.png", levels)

    def greys(*options):
        picture = render(tmp_path / "dark", out, *options)
        pixels = picture[drawn(picture)]
        return np.unique(pixels).tolist() if np.ptp(pixels, axis=1).max() == 0 else None

    assert greys("--view", "infrared") == pytest.approx([0, 64, 128, 255], abs=1)
    assert greys("--view", "infrared", "--range", "0:400") == pytest.approx([0, 128, 255], abs=1)
    assert {0, 64, 255} <= set(greys("--compare", "split", "--split", 0)) and greys()
    save(tmp_path / "dark/color/0.png", np.full((12, 16, 3), (200, 0, 0), np.uint8))
    assert greys() is None
    assert {0, 64, 255} <= set(greys("--color-from", "infrared"))


def test_a_frame_with_no_readings_draws_only_its_guides(out, tmp_path):
    save(tmp_path / "dark/depth/0.png", np.zeros((12, 16), np.uint16))
    assert not drawn(render(tmp_path / "dark", out)).any()
    assert drawn(render(tmp_path / "dark", out, "--grid", "--frusta")).any()


@pytest.mark.parametrize("name", ["sofa", "tum-rpy", "office", "realsense.bag", "kinect.mkv"])
def test_real_clouds_fill_the_view(out, name):
    picture = render(real_data(name), out)
    assert picture.shape == (720, 1280, 3)
    assert drawn(picture).mean() > 0.15


def test_a_video_holds_every_frame_in_its_colours(tmp_path):
    colors = [(200, 30, 30), (30, 200, 30), (30, 30, 200), (255, 255, 255), (0, 0, 0)]
    for frame, color in enumerate(colors):
        save(tmp_path / f"clip/depth/{frame}.png", np.ones((33, 47), np.uint16))
        save(tmp_path / f"clip/color/{frame}.png", np.full((33, 47, 3), color, np.uint8))
    video = tmp_path / "take: 1.MP4"
    render(tmp_path / "clip", video, "--view", "color")
    probe = subprocess.check_output(
        ["ffprobe", "-v", "error", "-show_streams", "-of", "json", video]
    )
    stream = json.loads(probe)["streams"][0]
    assert [stream[key] for key in ("codec_name", "pix_fmt", "avg_frame_rate")] == [
        "h264",
        "yuv420p",
        "30/1",
    ]
    pixels = subprocess.check_output(
        ["ffmpeg", "-v", "error", "-i", video, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    )
    frames = np.frombuffer(pixels, np.uint8).reshape(len(colors), 34 * 48, 3)
    assert np.abs(frames - np.array(colors)[:, None]).max() <= 4


def test_a_video_that_does_not_fit_leaves_nothing(tmp_path):
    video = subprocess.Popen(
        [PROGRAM, "render", "demo:640x480", "--view", "color", "-o", tmp_path / "a.mp4"],
        preexec_fn=lambda: signal.signal(signal.SIGXFSZ, signal.SIG_IGN),
        stderr=subprocess.PIPE,
        text=True,
    )
    # Not before the first frame is drawn: newer lavapipe keeps its memory in a file.
    while video.poll() is None and not any(tmp_path.iterdir()):
        time.sleep(0.001)
    resource.prlimit(video.pid, resource.RLIMIT_FSIZE, (2000, 2000))
    assert "a.mp4: cannot be written" in video.communicate()[1] and video.returncode == 1
    assert not contents(tmp_path)


def test_nothing_is_replaced_unasked_and_an_input_never(clip, out):
    save(out, "mine")
    before = contents(out.parent)
    assert "--force" in refusal("render", clip, "-o", out)
    assert "part of the input" in refusal("render", clip, "-o", clip / "depth/0.png", "--force")
    assert contents(out.parent) == before


def test_no_driver_is_one_sentence(clip, out):
    nowhere = dict.fromkeys(("VK_ICD_FILENAMES", "VK_DRIVER_FILES"), str(out.parent / "none.json"))
    assert "no Vulkan driver was found; install" in refusal(
        "render", clip, "-o", out, env=os.environ | nowhere
    )


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--view", "dept"], 1, "did you mean 'depth'"),
        (["--frame", 3], 1, "frames are 0 to 2"),
        (
            ["--view", "depth", "--compare", "difference", "--against", "color"],
            1,
            "name a depth plane",
        ),
        (["--frame", 1, "--frames", "0:2"], 2, "not both"),
        (["--range", "3:1"], 2, "LOW:HIGH"),
        (["--color-map", "gray"], 2, "did you mean 'grey'"),
        (["--view", "depth", "--grid"], 2, "cloud or mesh"),
        (["--view", "depth", "--world"], 2, "cloud or mesh"),
        (["--world"], 1, "has no poses"),
        (["--color-from", "depth"], 1, "cannot paint"),
        (["--color-from", "colour"], 1, "did you mean 'color'"),
        (["--color-from", "color", "--paint", "clay"], 2, "--paint color"),
        (["--compare", "difference"], 2, "is for a plane"),
    ],
)
def test_a_mistake_is_named(clip, out, options, status, words):
    assert words in refusal("render", clip, "-o", out, *options, status=status)
    assert not out.exists()
