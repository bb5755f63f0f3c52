import os

import depthscope as ds
import numpy as np
import pytest
from common import DEMO, LENS, RGB, SLOPE, command, frame, plane, same


@pytest.mark.parametrize(("name", "kind"), [("a.mcap", "png"), ("a", "png"), ("a", "npy")])
def test_frames_come_back_as_they_were_written(tmp_path, name, kind):
    poses = [np.eye(4) + np.eye(4, k=3) * step / 4 for step in range(3)]
    frames = [
        frame(SLOPE + step, color=RGB, pose=pose, stamp_ns=10**9 + step * 10**8)
        for step, pose in enumerate(poses)
    ]
    with ds.Writer(tmp_path / name, kind) as writer:
        for one in frames:
            writer.write(one)
    for written, read in zip(frames, ds.open(tmp_path / name), strict=True):
        assert same(plane(read), plane(written)) and np.array_equal(read.color[..., :3], RGB)
        assert (read.stamp_ns, read.intrinsics) == (written.stamp_ns, LENS)
        assert np.allclose(read.pose, written.pose)


@pytest.mark.parametrize(
    ("preset", "kind"), [("clean", "png"), ("tensor", "npy"), ("clean", "ply")]
)
def test_results_are_written_as_process_writes_them(tmp_path, preset, kind):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    command("process", DEMO, "--preset", preset, "--frames", ":2", "--format", kind, "-o", theirs)
    with ds.Writer(ours, kind) as writer:
        for result in map(ds.Pipeline(preset), ds.open(DEMO)[:2]):
            writer.write(result)
    files = list(theirs.rglob(f"*.{kind}"))
    assert len(files) >= 2
    for file in files:
        assert (ours / file.relative_to(theirs)).read_bytes() == file.read_bytes()


def test_a_rig_without_stamps_is_written(tmp_path):
    with ds.Writer(tmp_path / "rig.mcap") as writer:
        for step in range(3):
            writer.write([frame(SLOPE + step), frame(SLOPE + 100 + step)])
    rig = ds.open_rig(tmp_path / "rig.mcap")
    assert [one.depth[0, 0] for one in rig[2]] == [1002, 1102] and rig.fps == pytest.approx(30)


@pytest.mark.parametrize("name", ["a.mcap", "a"])
def test_nothing_is_lost(tmp_path, name):
    path = tmp_path / name
    with pytest.raises(KeyboardInterrupt), ds.Writer(path) as writer:
        writer.write(frame())
        raise KeyboardInterrupt
    with pytest.raises(ds.Error, match="force=True"), ds.Writer(path) as writer:
        writer.write(frame(SLOPE + 1))
    own = ds.open(path)[0]
    with pytest.raises(ds.Error, match="input|source|read"), ds.Writer(path, force=True) as writer:
        writer.write(own.replace(depth=SLOPE + 1, depth_scale=0.001))
    assert same(ds.open(path)[0].depth, SLOPE)


def test_assumptions_are_warnings_and_damage_is_an_error(tmp_path):
    folder = tmp_path / os.fsdecode(b"caf\xe9")
    (folder / "depth").mkdir(parents=True)
    for index in range(3):
        np.save(folder / f"depth/{index}.npy", SLOPE)
    (folder / "depth/1.npy").write_bytes(b"\x93NUMPY")
    with pytest.warns(ds.DepthscopeWarning) as heard:
        recording = ds.open(folder)
    assert "depth_scale=" in " ".join(str(warning.message) for warning in heard)
    with pytest.raises(ds.Error, match="1.npy") as error:
        recording[1]
    assert str(folder) in str(error.value) and same(recording[2].depth, SLOPE)
    with pytest.raises(ds.Error, match="absent"):
        ds.open(tmp_path / "absent")
