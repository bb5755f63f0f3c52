"""`check` finds each planted fault at its frame and file, and nothing in good recordings."""

import json
import shutil
import subprocess

import numpy as np
import pytest
import tifffile
from program import color_image, info, real_data, refusal, run, save, warnings

FRAMES = 24


def panning_depth(frame, speed=2):
    """Noisy posts before a wall, passing `speed` pixels a frame."""
    y, x = np.mgrid[:48, :64]
    depth = np.where((x + speed * frame) % 32 < 12, 1000, 2500) + 4 * y
    return (depth + np.random.default_rng(frame).integers(0, 9, depth.shape)).astype(np.uint16)


def make_take(folder, depth=panning_depth):
    for frame in range(FRAMES):
        save(folder / f"depth/{frame}.png", depth(frame))
        save(folder / f"color/{frame}.png", color_image(frame, 64, 48))
    return folder


def report(*arguments, status=1):
    return json.loads(run("check", *arguments, "--json", status=status).stdout)


def found(folder, *options):
    return [
        (one["frame"], one["kind"], one["file"].removeprefix(f"{folder}/"))
        for one in report(folder, *options)["findings"]
    ]


def test_each_fault_is_named_once_at_its_own_frame_and_file(tmp_path):
    take = make_take(tmp_path / 'a "take"')
    save(take / "depth/2.png", panning_depth(2) * 0)
    shutil.copy(take / "depth/4.png", take / "depth/5.png")
    save(take / "depth/7.png", (take / "depth/7.png").read_bytes()[:90])
    save(take / "color/9.png", b"")
    save(take / "depth/12.png", panning_depth(12) * 4)
    save(take / "color/15.png", color_image(0, 64, 48) // 64)
    (take / "color/17.png").unlink()
    for stream in ("depth", "color"):
        (take / stream / "20.png").unlink()
    expected = [
        (2, "empty_depth", "depth/2.png"),
        (5, "repeated_depth", "depth/5.png"),
        (7, "damaged", "depth/7.png"),
        (9, "damaged", "color/9.png"),
        (12, "sudden_change", "depth/12.png"),
        (15, "black_color", "color/15.png"),
        (17, "missing_color", "depth/17.png"),
        (20, "gap", "depth/21.png"),
    ]
    assert found(take) == expected
    assert found(take, "--frames", "4:8") == expected[1:3]
    for one in expected:
        assert found(take, "--frames", f"{one[0]}:{one[0] + 1}") == [one]
    assert report(take)["frames"] == FRAMES - 1
    done = run("check", take, status=1)
    lines = done.stdout.splitlines()
    assert lines[0] == f"frame 2: empty_depth: {take}/depth/2.png: the depth is empty"
    assert len(lines) == 8
    assert done.stderr.endswith("8 findings in 23 frames\n")


def torn(depth):
    depth[20:] = 0
    return depth


def nearly_empty(depth):
    depth[1:] = 0
    return depth


@pytest.mark.parametrize(
    ("spoil", "kind"),
    [
        (torn, "sudden_change"),
        (np.ndarray.byteswap, "sudden_change"),
        (lambda depth: depth[::2, ::2], "sudden_change"),
        (nearly_empty, "empty_depth"),
        (lambda depth: np.full_like(depth, 65535), "empty_depth"),
    ],
)
@pytest.mark.parametrize("frame", [1, 10, FRAMES - 1])
def test_the_frame_after_a_bad_one_is_not_blamed(tmp_path, spoil, kind, frame):
    take = make_take(tmp_path)
    save(take / f"depth/{frame}.png", spoil(panning_depth(frame)))
    assert found(take) == [(frame, kind, f"depth/{frame}.png")]


def test_a_run_of_rubbish_is_found_at_both_ends(tmp_path):
    take = make_take(tmp_path, lambda frame: panning_depth(frame, 0))
    for frame in range(8, 16):
        noise = np.random.default_rng(frame).integers(1, 60000, (48, 64), np.uint16)
        save(take / f"depth/{frame}.png", noise)
    assert [one[:2] for one in found(take)] == [(8, "sudden_change"), (16, "sudden_change")]


def test_floats_that_are_no_readings_are_empty(tmp_path):
    for frame in range(4):
        save(tmp_path / f"depth/{frame}.npy", panning_depth(frame) / 1000 * [1, np.nan][frame == 2])
    assert found(tmp_path) == [(2, "empty_depth", "depth/2.npy")]


def sparse(frame):
    keeps = np.random.default_rng(frame).random((48, 64)) < 0.02
    return panning_depth(frame) * keeps


@pytest.mark.parametrize(
    "depth",
    [
        lambda frame: panning_depth(frame, 0),
        lambda frame: panning_depth(frame, 9),
        lambda frame: panning_depth(frame, 7 * (frame > 12)),
        sparse,
    ],
    ids=["still", "fast", "jerked", "sparse"],
)
def test_good_depth_is_no_fault(tmp_path, depth):
    assert report(make_take(tmp_path, depth), status=0) == {"frames": FRAMES, "findings": []}


def test_slower_colour_is_no_fault(tmp_path):
    take = make_take(tmp_path)
    (take / "depth.txt").write_text("".join(f"{i / 30} depth/{i}.png\n" for i in range(FRAMES)))
    (take / "rgb.txt").write_text("".join(f"{i / 10} color/{i}.png\n" for i in range(9)))
    assert run("check", take).stdout == f"Nothing looks wrong in {FRAMES} frames\n"


def make_timed_take(folder, color_times):
    for frame in range(FRAMES):
        save(folder / f"depth/{100 + frame / 30:.6f}.png", panning_depth(frame))
    for time in color_times:
        save(folder / f"rgb/{100 + time:.6f}.png", color_image(0, 64, 48))
    return folder


@pytest.mark.parametrize("lag", [0, 0.004, -0.004, 0.013])
@pytest.mark.parametrize("lost", [[13], [5, 6, 20], [0]])
def test_lost_colour_is_found_and_skipped_alike_among_times(tmp_path, lag, lost):
    take = make_timed_take(tmp_path, [n / 30 + lag for n in range(FRAMES) if n not in lost])
    assert [one[:2] for one in found(take)] == [(n, "missing_color") for n in lost]
    assert f"for {len(lost)} of {FRAMES} frames" in warnings(take)
    assert info(take, "--skip-unpaired")["frames"] == FRAMES - len(lost)


@pytest.mark.parametrize("lag", [0, 0.004])
@pytest.mark.parametrize("rate", [5, 15, 25, 60])
def test_colour_at_another_rate_is_not_lost(tmp_path, rate, lag):
    take = make_timed_take(tmp_path, np.arange(0, FRAMES / 30, 1 / rate) + lag)
    assert report(take, status=0)["findings"] == []
    assert "colour" not in warnings(take)


def test_numbered_colour_is_lost_however_much_of_it(tmp_path):
    take, odd = make_take(tmp_path), range(1, FRAMES, 2)
    for frame in odd:
        (take / f"color/{frame}.png").unlink()
    assert [one[:2] for one in found(take)] == [(n, "missing_color") for n in odd]


@pytest.mark.parametrize("name", ["a.npy", "a.tif", "a.mkv", "a.mcap"])
def test_a_file_that_is_cut_off_is_found_at_its_last_frame(tmp_path, name):
    file, take = tmp_path / name, make_take(tmp_path / "take")
    depths = np.stack([panning_depth(frame) for frame in range(FRAMES)])
    np.save(tmp_path / "a.npy", depths)
    tifffile.imwrite(tmp_path / "a.tif", depths, compression="zlib")
    encode = ["ffmpeg", "-i", take / "depth/%d.png", "-c:v", "ffv1", tmp_path / "a.mkv"]
    subprocess.run(encode, check=True, capture_output=True, stdin=subprocess.DEVNULL)
    run("process", take, "-o", tmp_path / "a.mcap")
    assert report(file, status=0)["findings"] == []
    save(file, file.read_bytes()[: file.stat().st_size * 3 // 4])
    assert found(file)[-1] == (info(file)["frames"] - 1, "cut_off", str(file))
    assert report(file, "--frames", ":3", status=0)["findings"] == []


def test_a_rig_names_the_camera_and_both_numbers(tmp_path):
    left, right = make_take(tmp_path / "left"), make_take(tmp_path / "right")
    for stream in ("depth", "color"):
        (right / stream / "3.png").unlink()
    save(right / "depth/9.png", panning_depth(9) * 0)
    findings = report(left, right)["findings"]
    assert [(f["camera"], f["frame"], f["rig_frame"], f["kind"]) for f in findings] == [
        ("right", 3, 4, "gap"),
        ("right", 8, 9, "empty_depth"),
    ]
    assert run("check", left, right, status=1).stdout.startswith("right, frame 3: gap: ")


@pytest.mark.parametrize("demo", ["demo:160x120", "demo:walk:160x120"])
def test_the_demo_is_good(demo):
    assert report(demo, status=0)["findings"] == []


@pytest.mark.parametrize(
    "name", ["sofa", "tum-rpy", "tum-turn", "office", "realsense.bag", "kinect.mkv"]
)
def test_real_recordings_are_good(name):
    assert report(real_data(name), status=0)["findings"] == []
    assert "is missing" not in warnings(real_data(name))


def test_a_live_source_is_refused():
    assert "is live" in refusal("check", "-", input="")
