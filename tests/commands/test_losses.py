"""Frames and readings that cannot be kept are named, and do not end a job."""

import json
import subprocess
import time

import numpy as np
import pytest
from program import (
    PROGRAM,
    color_image,
    color_numbers,
    contents,
    depth_image,
    depth_numbers,
    info,
    load_image,
    make_clip,
    metres,
    planes,
    refusal,
    run,
    save,
)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def damaged(tmp_path):
    """Frames 0, 3 and 5 of 6 are damaged."""
    clip = make_clip(tmp_path / "clip", 6)
    for name in ("depth/0.png", "color/3.png", "depth/5.png"):
        save(clip / name, (clip / name).read_bytes()[:60])
    return clip


def raw_frame(n, scale=0.001, has_color=True):
    line = f"frame size=16x12 depth=u16 depth_scale={scale} stamp_ns={n * 10**8}"
    color = color_image(n).tobytes() * has_color
    return f"{line}{' color=rgb' * has_color}\n".encode() + depth_image(n).tobytes() + color


def piped(out, frames, *options, **more):
    with save(out.with_name("stdin"), b"".join(frames)).open("rb") as stream:
        return run("process", "-", "-o", out, *options, stdin=stream, **more).stderr


@pytest.mark.parametrize("name", ["out", "out.mcap"])
def test_process_lists_the_frames_that_it_skips(damaged, tmp_path, name):
    said = run("process", damaged, "-o", tmp_path / name, "--skip-damaged").stderr
    for frame, file in ((0, "depth/0.png"), (3, "color/3.png"), (5, "depth/5.png")):
        assert said.count(f"frame {frame} is left out") == said.count(f"{file}: damaged") == 1
    assert depth_numbers(tmp_path / name) == color_numbers(tmp_path / name) == [1, 2, 4]


@pytest.mark.parametrize("first", [0, 3, 4])
def test_history_goes_on_as_if_they_were_absent(damaged, tmp_path, first):
    preset = ("--preset", save(tmp_path / "p.toml", '[[pass]]\ntype = "temporal"\n'))
    skipping = planes(damaged, "depth", *preset, "--skip-damaged", "--frames", f"{first}:")
    for image in damaged.glob("*/[035].png"):
        image.unlink()
    np.testing.assert_array_equal(skipping, planes(damaged, "depth", *preset)[-len(skipping) :])
    assert len(skipping) == (3 if first == 0 else 1)


def test_a_job_that_stopped_at_one_resumes_without_it_or_once_it_is_mended(damaged, out):
    job = ("process", damaged, "-o", out, "--frames", "1:")
    assert "--skip-damaged" in refusal(*job)
    run(*job, "--resume", "--skip-damaged")
    assert depth_numbers(out) == [1, 2, 4]
    make_clip(damaged, 6)
    run(*job, "--resume")
    assert depth_numbers(out) == [1, 2, 3, 4, 5]


def test_the_other_cameras_of_a_rig_carry_on(damaged, tmp_path, out):
    rig = (make_clip(tmp_path / "whole", 6), damaged, "--skip-damaged")
    run("process", *rig, "-o", out)
    run("process", *rig, "-o", out, "--format", "ply")
    assert [camera["frames"] for camera in info(out)["cameras"]] == [6, 3]
    assert len(contents(out / "cloud")) == 6


def test_nothing_but_damaged_frames_is_an_error(damaged, out):
    options = ("--skip-damaged", "--frames", "3:4")
    assert "every frame" in refusal("process", damaged, "-o", out, "--format", "ply", *options)
    assert "every frame" in refusal("stats", damaged, *options)
    assert not out.exists()


def test_stats_measures_the_rest(damaged):
    assert "--skip-damaged" in refusal("stats", damaged)
    job = ("stats", damaged, "--skip-damaged", "--preset", "clean")
    figures = json.loads(run(*job, "--json").stdout)
    assert (figures["frames"], figures["skipped_frames"]) == (3, [0, 3, 5])
    mean = np.mean([depth_image(n) for n in (1, 2, 4)]) / 1000
    assert figures["raw"]["mean_depth_m"] == pytest.approx(mean)
    assert figures["filtered"]["roi"]["width"] == 16
    assert [row[0] for row in run(*job, "--csv", "-").stdout.split()[1:]] == ["1", "2", "4"]


def test_render_draws_the_rest(damaged, tmp_path):
    job = ("render", damaged, "-o", tmp_path / "a.png", "--view", "color", "--frames", ":")
    assert "--skip-damaged" in refusal(*job)
    run(*job, "--skip-damaged")
    drawn = {int(file.stem[2:]): load_image(file)[0, 0, 0] for file in tmp_path.glob("a_*")}
    assert drawn == {1: 1, 2: 2, 4: 4}


@pytest.mark.parametrize("name", ["out", "out.mcap"])
def test_a_live_frame_without_colour_takes_the_last(tmp_path, name):
    text = '[[pass]]\ntype = "range_mask"\n[[pass]]\ntype = "apply_mask"\nin = "color"\n'
    frames = [raw_frame(n, has_color=n not in (2, 3)) for n in range(5)]
    said = piped(tmp_path / name, frames, "--preset", save(tmp_path / "p.toml", text))
    assert "2 of 5 frames came without colour" in said
    depths = [metres(depth_image(n)) for n in range(5)]
    np.testing.assert_array_equal(planes(tmp_path / name, "depth"), depths)
    assert color_numbers(tmp_path / name) == [0, 1, 1, 1, 4]


@pytest.mark.parametrize("name", ["out", "out.mcap"])
def test_live_frames_before_the_first_colour_take_it(tmp_path, name):
    said = piped(tmp_path / name, [raw_frame(n, has_color=n > 1) for n in range(5)])
    assert "2 of 5 frames came without colour" in said
    assert depth_numbers(tmp_path / name) == list(range(5))
    assert color_numbers(tmp_path / name) == [2, 2, 2, 3, 4]


def test_raw_colour_that_begins_too_late_is_reported(out):
    said = piped(out, [raw_frame(n, has_color=n > 35) for n in range(40)])
    assert "it is not written; send it from the start" in said
    assert depth_numbers(out) == list(range(40))


def test_a_damaged_frame_in_a_stream_can_be_skipped(tmp_path, out):
    run("process", make_clip(tmp_path / "clip", 5), "-o", tmp_path / "in.mcap")
    stream = bytearray((tmp_path / "in.mcap").read_bytes())
    chunks = [at for at in range(len(stream)) if stream.startswith(b"zstd", at)]
    stream[chunks[2] + 40] ^= 0xFF
    assert "--skip-damaged" in piped(tmp_path / "a.mcap", [stream], status=1)
    said = piped(out, [stream], "--skip-damaged")
    assert (said.count("a frame is left out"), "dropped" in said) == (1, False)
    assert depth_numbers(out) == color_numbers(out) == [0, 1, 3, 4]


def test_a_live_folder_opens_after_a_kill(out):
    with subprocess.Popen([PROGRAM, "process", "-", "-o", out], stdin=subprocess.PIPE) as running:
        running.stdin.write(b"".join(map(raw_frame, range(3))))
        running.stdin.flush()
        while len(list(out.glob("*/0*.png"))) < 6:
            assert running.poll() is None
            time.sleep(0.01)
        running.kill()
    assert depth_numbers(out) == color_numbers(out) == [0, 1, 2]


@pytest.mark.parametrize(("scale", "is_lost"), [(0.0001, True), (0.0015, True), (0.002, False)])
def test_a_unit_that_changes_is_kept_or_reported(tmp_path, out, scale, is_lost):
    frames = [raw_frame(0), raw_frame(1), raw_frame(2, scale)]
    warning = f"changes to units of {scale} m at frame 2"
    assert (warning in piped(out, frames)) == is_lost
    exact = [("a.mcap", []), ("b", ["--format", "npy"]), ("c", ["--out-depth-scale", 0.0001])]
    for name, options in exact + [("d", [])] * (not is_lost):
        assert "changes" not in piped(tmp_path / name, frames, *options)
        depth = planes(tmp_path / name, "depth")[2]
        np.testing.assert_allclose(depth, depth_image(2) * scale, rtol=1e-6)


@pytest.mark.parametrize("scale", [1000, 1e-6])
def test_a_unit_that_keeps_nothing_is_refused_before_anything_is_replaced(tmp_path, out, scale):
    job = ("process", make_clip(tmp_path / "clip"), "-o", out)
    run(*job)
    before = contents(out)
    assert "0 of every reading" in refusal(*job, "--force", "--out-depth-scale", scale)
    assert contents(out) == before


def test_readings_that_round_to_nothing_are_counted(tmp_path, out):
    source = save(tmp_path / "a.npy", np.array([[0, 0.0004, 0.4, 3]], np.float32))
    assert "1 reading nearer than 0.0005 m" in run("process", source, "-o", out / "a").stderr
    said = run("process", source, "-o", out / "b", "--out-depth-scale", 1).stderr
    assert "2 readings nearer than 0.5 m" in said
    assert "no level above 3" in said


def test_a_run_that_fails_still_counts_them(tmp_path, out):
    save(tmp_path / "in/0.npy", np.array([[1, 90]], np.float32))
    save(tmp_path / "in/1.npy", b"\x93NUMPY")
    assert "1 reading beyond" in run("process", tmp_path / "in", "-o", out, status=1).stderr
