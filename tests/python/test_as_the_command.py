"""Python gives what the command gives."""

import subprocess
import sys

import depthscope as ds
import numpy as np
import pytest
from common import DEMO, PROGRAM, command, same


def saved(folder):
    return [np.load(file) for file in sorted(folder.glob("*.npy"))]


@pytest.mark.parametrize("preset", ["clean", "portrait", "tensor", "cutout"])
def test_planes(tmp_path, preset):
    command(
        "process", DEMO, "--preset", preset, "--frames", ":6", "--format", "npy", "-o", tmp_path
    )
    results = list(map(ds.Pipeline(preset), ds.open(DEMO)[:6]))  # they outlast their pipeline
    assert set(results[0]) == {folder.name for folder in tmp_path.iterdir() if folder.is_dir()}
    for name in results[0]:
        for result, expected in zip(results, saved(tmp_path / name), strict=True):
            assert same(result[name], expected)


def test_settings_and_a_rig(tmp_path):
    options = "--preset", "clean", "--set", "steady.frames=2", "--frames", ":3", "--format", "npy"
    command("process", DEMO, "demo:64x48", *options, "-o", tmp_path)
    with pytest.warns(ds.DepthscopeWarning, match="has no pose"):
        rig = ds.open_rig(DEMO, "demo:64x48")
    pipeline = ds.Pipeline("clean", settings={"steady.frames": np.int64(2)})
    results = [pipeline(moment) for moment in rig[:3]]
    for camera, name in enumerate(rig.names):
        assert same(results[2][camera]["depth"], saved(tmp_path / name / "depth")[2])


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    path = tmp_path_factory.mktemp("walk") / "walk.mcap"
    command("process", "demo:walk", "--frames", ":4", "-o", path)
    return path


def test_clouds(tmp_path, walk):
    command("process", walk, "--frames", "3:4", "--world", "-o", tmp_path / "a.ply")
    points, colors = ds.Pipeline()(ds.open(walk)[3]).cloud(world=True)
    vertices = np.hstack([points.view(np.uint8), colors])
    assert (tmp_path / "a.ply").read_bytes().split(b"end_header\n", 1)[1] == vertices.tobytes()


def test_a_path(tmp_path, walk):
    command("track", walk, "-o", tmp_path / "path.txt")
    places = ds.track(ds.open(walk))[:, :3, 3]
    assert np.allclose(places, np.loadtxt(tmp_path / "path.txt")[:, 1:4], atol=1e-5)
    assert np.linalg.norm(places[-1]) > 1e-3


@pytest.mark.parametrize(("name", "poses"), [("a.ply", None), ("a.glb", None), ("a.ply", "none")])
def test_a_mesh(tmp_path, walk, name, poses):
    command("fuse", walk, "--voxel", 0.05, "-o", tmp_path / name, *["--poses", poses] * bool(poses))
    mesh = ds.fuse(ds.open(walk, poses=poses), voxel=0.05)
    expected = (tmp_path / name).read_bytes()
    with pytest.raises(ds.Error, match="give force=True"):
        mesh.save(tmp_path / name)
    (tmp_path / name).write_text("old")
    mesh.save(tmp_path / name, force=True)
    assert (tmp_path / name).read_bytes() == expected


def test_a_recording_describes_itself(walk):
    recording = ds.open(walk)
    last = recording[-1]
    assert (len(recording), last.index, recording.streams) == (4, 3, ("depth", "color"))
    assert recording.stamps_ns[-1] == last.stamp_ns and recording.cameras == last.cameras
    assert np.array_equal(recording[1:].poses[2], last.pose)
    assert np.isnan(ds.open(walk, poses="none").poses).all()
    with pytest.raises(IndexError, match="no frame 4"):
        recording[4]


@pytest.mark.parametrize("words", [["passes"], ["--version"], ["info", "absent"], ["--wrong"]])
def test_the_package_is_the_command(words):
    ours, theirs = (
        subprocess.run([*start, *words], capture_output=True, check=False)
        for start in ([sys.executable, "-m", "depthscope"], [PROGRAM])
    )
    assert (ours.returncode, ours.stdout) == (theirs.returncode, theirs.stdout)
    assert ours.stderr == theirs.stderr
