"""Several live addresses as one rig."""

import json
import socket
import subprocess

import numpy as np
import pytest
from live_cameras import Camera, ticking
from program import PROGRAM, info, refusal, run

START, STEP = 1_700_000_000 * 10**9, 20_000_000


@pytest.fixture
def cameras():
    pair = [Camera(), Camera()]
    yield pair
    for camera in pair:
        camera.close()


def run_live(cameras, send, command, *options):
    words = [PROGRAM, command, *(camera.address for camera in cameras), *map(str, options)]
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            for camera in cameras:
                camera.accept()
            with ticking(send):
                out, errors = process.communicate(timeout=90)
        finally:
            process.kill()
    return process.returncode, out, errors


def in_step(cameras, clock=START, sends=lambda number: True):
    def send(number):
        cameras[0].send(START + number * STEP, 1000 + number)
        if sends(number):
            cameras[1].send(clock + number * STEP, 1000 + number)

    return send


def distances(folder, camera):
    """In millimetres, by the rig's frame."""
    files = sorted((folder / camera.name / "depth").iterdir())
    return {int(file.stem): round(float(np.load(file)[0, 0]) * 1000) for file in files}


def reopened(source, cameras):
    out = source.with_name("reopened")
    run("process", source, "-o", out, "--format", "npy")
    return [distances(out, camera) for camera in cameras]


@pytest.mark.parametrize("output", ["out", "out.mcap"])
def test_a_rig_is_written_and_reopens_with_each_cameras_corrections(tmp_path, cameras, output):
    out, second = tmp_path / output, cameras[1].name
    options = ["--depth-scale", f"{second}=0.002", "--intrinsics", f"{second}=20,21,7,5"]
    status, _, errors = run_live(
        cameras, in_step(cameras), "process", "-o", out, "--frames", ":30", *options
    )
    assert status == 0 and "shifted" not in errors, errors
    left, right = reopened(out, cameras)
    assert len(right) > 15
    assert right == {frame: 2 * left[frame] for frame in right}
    lenses = [camera["depth"]["intrinsics"]["fx"] for camera in info(out)["cameras"]]
    assert lenses[0] != 20 and lenses[1] == 20


def test_frames_pair_by_stamp_and_not_by_arrival(tmp_path, cameras):
    def send(number):
        cameras[0].send(START + (number + 3) * STEP, 1003 + number)
        cameras[1].send(START + number * STEP, 1000 + number)

    out = tmp_path / "out"
    run_live(cameras, send, "process", "-o", out, "--frames", ":30", "--format", "npy")
    left, right = (distances(out, camera) for camera in cameras)
    both = left.keys() & right.keys()
    assert 0 in both and all(left[frame] == right[frame] for frame in both)


@pytest.mark.parametrize(
    "sends", [lambda number: number < 20, lambda number: number % 3 == 0], ids=["stalls", "slower"]
)
def test_a_camera_sits_out_and_the_other_goes_on(tmp_path, cameras, sends):
    out, send = tmp_path / "out", in_step(cameras, sends=sends)
    status, _, errors = run_live(cameras, send, "process", "-o", out, "--frames", ":45")
    assert status == 0, errors
    left, right = reopened(out, cameras)
    assert len(left) > 30 and 0 < len(right) <= 20
    assert right == {frame: left[frame] for frame in right}


def test_an_unrelated_clock_is_shifted_and_said_to_be(tmp_path, cameras):
    out, send = tmp_path / "out.mcap", in_step(cameras, clock=10**9)
    _, _, errors = run_live(cameras, send, "process", "-o", out, "--frames", ":30")
    assert errors.count("its stamps do not keep time") == 1
    assert reopened(out, cameras)[1]


def test_info_names_the_cameras(cameras):
    _, out, _ = run_live(cameras, in_step(cameras), "info", "--json")
    assert [one["name"] for one in json.loads(out)["cameras"]] == [one.name for one in cameras]


def test_a_damaged_frame_names_its_camera(tmp_path, cameras):
    def send(number):
        for camera, encoding in zip(
            cameras, ["16UC1", "16UC1" if number < 9 else "x"], strict=True
        ):
            camera.send(START + number * STEP, 1000, encoding)

    status, _, errors = run_live(cameras, send, "process", "-o", tmp_path / "out")
    assert status == 1 and cameras[1].address in errors.splitlines()[-1]


def test_what_cannot_be_a_rig_says_why(cameras):
    first = cameras[0].address
    assert "demo: a recording cannot play in step" in refusal("info", first, "demo")
    assert "standard input carries one camera" in refusal("info", "-", "-")
    assert "did you mean 'stdin'" in refusal("info", first, "-", "--depth-scale", "stdi=1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"ws://127.0.0.1:{deaf.getsockname()[1]}"
        assert f"{address}: cannot be reached" in refusal("info", first, address)
