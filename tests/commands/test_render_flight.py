"""`render` with an eye that moves, and how it frames what is there."""

import subprocess

import numpy as np
import pytest
from program import load_image, refusal, run, save

BACKGROUND = (11, 12, 15)
LENS = ("--intrinsics", "200,200,159.5,119.5", "--depth-scale", 0.001)
FOCAL = 90 / (2 * np.tan(np.radians(22.5)))  # of a picture 90 pixels high


def make_figure(folder, places=(160,)):
    """A grey body 2 m away, with a thin red aerial that is under 1% of it."""
    for frame, x in enumerate(places):
        depth, color = np.zeros((240, 320), np.uint16), np.full((240, 320, 3), 128, np.uint8)
        depth[110:230, x - 50 : x + 50] = 2000
        depth[90:110, x - 2 : x + 2] = 2000
        color[85:95] = (255, 0, 0)
        save(folder / f"depth/{frame}.png", depth)
        save(folder / f"color/{frame}.png", color)
    return folder


def pictures(source, *options):
    folder = source.parent / "out"
    folder.mkdir(exist_ok=True)
    for old in folder.iterdir():
        old.unlink()
    run("render", source, "-o", folder / "f.png", "--size", "160x90", *LENS, *options)
    return [load_image(file)[..., :3] for file in sorted(folder.iterdir())]


def drawn(picture):
    return (picture != BACKGROUND).any(axis=2)


def is_whole(picture):
    return drawn(picture).any() and drawn(picture).sum() == drawn(picture)[1:-1, 1:-1].sum()


def key(frame, eye, target):
    return f"[[key]]\nframe = {frame}\neye = {list(eye)}\ntarget = {list(target)}\n"


@pytest.fixture
def figure(tmp_path):
    return make_figure(tmp_path / "figure")


def test_a_small_part_that_sticks_out_is_in_view(figure):
    (picture,) = pictures(figure)
    assert is_whole(picture) and np.ptp(np.nonzero(drawn(picture))[0]) > 70
    assert (picture == (255, 0, 0)).all(axis=2).any()


@pytest.mark.parametrize("options", [(), ("--turntable", 360)])
def test_a_subject_that_moves_stays_in_view(tmp_path, options):
    walk = make_figure(tmp_path / "walk", range(60, 261, 50))
    shown = pictures(walk, "--frames", ":", *options)
    assert len(shown) == 5 and all(map(is_whole, shown))


def test_a_turntable_circles_a_frozen_frame_evenly(figure):
    def turned(degrees, count):
        return pictures(figure, "--turntable", degrees, "--freeze", 0, "--frames", f"0:{count}")

    whole, half = turned(360, 6), turned(180, 3)
    assert len(whole) == 6 and all(map(is_whole, whole))
    assert (whole[0] != whole[1]).any()
    for one, other in zip(whole[:3], half, strict=True):
        assert (one != other).any(axis=2).mean() < 0.01


def test_a_video_of_one_frame_turns_for_six_seconds(figure, tmp_path):
    video = tmp_path / "turn.mp4"
    words = ("--turntable", 360, "--size", "32x18", "--progress", *LENS)
    shares = [float(line) for line in run("render", figure, "-o", video, *words).stdout.split()]
    assert shares == pytest.approx(np.arange(1, 181) / 180, abs=1e-4)
    pixels = subprocess.check_output(
        ["ffmpeg", "-v", "error", "-i", video, "-f", "rawvideo", "-pix_fmt", "gray", "-"]
    )
    assert len(pixels) == 180 * 32 * 18


def test_a_path_passes_through_its_keys_and_rests_beyond_them(figure, tmp_path):
    places = {1: -1.0, 5: 0.0, 7: 0.0, 11: 1.0}
    text = "".join(key(frame, (x, 0.4, -2), (x, 0.4, 2)) for frame, x in places.items())
    path = save(tmp_path / "path.toml", "\ufeff" + text.replace("\n", "\r\n"))
    shown = pictures(figure, "--path", path, "--freeze", 0, "--frames", "0:13")
    seen = np.array([np.nonzero(drawn(picture))[1].mean() for picture in shown])
    for frame, x in (places | {0: -1.0, 6: 0.0, 12: 1.0}).items():
        assert seen[frame] == pytest.approx(79.5 - FOCAL * x / 4, abs=1)
    assert (np.diff(seen[1:6]) < -2).all() and (np.diff(seen[7:12]) < -2).all()
    assert len(pictures(figure, "--path", path, "--freeze", 0)) == 11


def test_a_path_goes_the_short_way_around_its_target(figure, tmp_path):
    behind = key(0, (-1, 0.4, 5), (0, 0.4, 2)) + key(2, (1, 0.4, 5), (0, 0.4, 2))
    middle = key(0, (0, 0.4, 2 + 10**0.5), (0, 0.4, 2))
    flown, expected = (
        pictures(
            figure, "--path", save(tmp_path / "p.toml", text), "--freeze", 0, "--frames", "1:2"
        )
        for text in (behind, middle)
    )
    assert drawn(expected[0]).any() and (flown[0] != expected[0]).any(axis=2).mean() < 0.01


def test_the_blend_of_a_cut_out_stays_whole_on_a_turntable(tmp_path):
    common = ("render", "demo:rig:160x120", "--view", "blend", "--size", "64x48")
    flight = ("--turntable", 90, "--freeze", 0, "--frames", "0:3")
    run(*common, *flight, "--background", "0,255,0", "--preset", "cutout", "-o", tmp_path / "a.png")
    for frame in range(3):
        shown = (load_image(tmp_path / f"a_{frame:06}.png")[..., :3] != (0, 255, 0)).any(axis=2)
        assert shown.any() and shown.sum() == shown[1:-1, 1:-1].sum()


def test_keys_outside_the_frames_are_warned_of(figure, tmp_path):
    path = save(tmp_path / "p.toml", key(50, (0, 0, 0), (0, 0, 2)) + key(60, (1, 0, 0), (0, 0, 2)))
    words = ("--path", path, "--freeze", 0, "--frames", "0:2", "--size", "32x18", *LENS)
    assert "frames 50 to 60" in run("render", figure, "-o", tmp_path / "a.png", *words).stderr


GOOD = key(0, (0, 0, 0), (0, 0, 2))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = 1\n", "lacks 'key'"),
        ("version = 2\n" + GOOD, "'version' must be 1"),
        (GOOD + GOOD, "line 6: 'frame' must be later"),
        (GOOD.replace("target", "targt"), "'targt' is not a known key"),
        (key(0, (0, 0, 2), (0, 0, 2)), "must differ from 'eye'"),
        (key(0, (0, 0), (0, 0, 2)), "'eye' must be"),
        ("up = [0, 0, 0]\n" + GOOD, "'up' must be a direction"),
        ('fixed_to = "world"\n' + GOOD, "add --world"),
    ],
)
def test_a_bad_path_is_refused_by_name(tmp_path, text, cause):
    path = save(tmp_path / "path.toml", text)
    said = refusal("render", "demo", "-o", tmp_path / "a.png", "--path", path)
    assert "path.toml" in said and cause in said


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--freeze 1", "needs --path or --turntable"),
        ("--turntable 0", "give degrees"),
        ("--turntable 90 --view depth", "in 3D"),
        ("--turntable 90 --path p.toml", "not both"),
        ("--turntable 90 --freeze 1 --frame 1", "not both"),
        ("--turntable 90 --freeze 1 --frames 0:2000000", "1000000 pictures"),
        ("--turntable 90 --view blend --leave-out a", "hold the eye still"),
        ("--path p.toml --zoom 2", "takes the place of"),
    ],
)
def test_options_that_do_not_go_together_are_refused(tmp_path, options, cause):
    assert cause in refusal("render", "demo", "-o", tmp_path / "a.png", *options.split(), status=2)
