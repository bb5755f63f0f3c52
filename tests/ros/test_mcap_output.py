"""What `process -o FILE.mcap` writes, as other readers and depthscope itself find it."""

import base64
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from bags import COLOR, DEPTH, LENS, PERIOD, START, clip, image, read_mcap, stamp_of, write_ros1
from program import (
    PROGRAM,
    color_image,
    contents,
    depth_image,
    info,
    intrinsics,
    make_clip,
    metres,
    planes,
    refusal,
    run,
    warnings,
)

CHAIN = """outputs = ["color", "depth", "mask"]
[[pass]]
type = "temporal"
[[pass]]
type = "range_mask"
far = 1.3
"""


@pytest.fixture
def source(tmp_path):
    return write_ros1(tmp_path / "in.bag", clip())


@pytest.fixture
def preset(tmp_path):
    (tmp_path / "chain.toml").write_text(CHAIN)
    return tmp_path / "chain.toml"


def pixels(message, kind):
    return np.frombuffer(base64.b64decode(message["data"]), kind).reshape(
        message["height"], message["width"], -1
    )


def cameras(facts):
    return [
        facts[side] and facts[side] | {"type": None, "scale": None} for side in ("depth", "color")
    ]


def test_another_reader_finds_images_cameras_stamps_and_the_preset(tmp_path, source, preset):
    run("process", source, "-o", tmp_path / "out.mcap", "--preset", preset)
    found = read_mcap(tmp_path / "out.mcap")
    topics = found["topics"]
    assert found["profile"] == "ros2"
    assert 'type = "range_mask"' in found["attachments"]["preset.toml"]
    for name, encoding, kind, offset in (
        ("depth", "32FC1", "f4", 0),
        ("color", "rgb8", "u1", 1_000_000),
        ("mask", "mono8", "u1", 0),
    ):
        images = topics[f"/camera/{name}/image_raw"]
        assert {message["encoding"] for message in images} == {encoding}
        assert [stamp_of(message) for message in images] == [
            START + i * PERIOD + offset for i in range(4)
        ]
        assert [m["header"] for m in topics[f"/camera/{name}/camera_info"]] == [
            m["header"] for m in images
        ]
        expected = [
            np.atleast_3d(plane)[..., :3] for plane in planes(source, name, "--preset", preset)
        ]
        np.testing.assert_array_equal([pixels(message, kind) for message in images], expected)
    assert topics["/camera/depth/camera_info"][0]["k"] == [
        LENS[0],
        0,
        LENS[2],
        0,
        LENS[1],
        LENS[3],
        0,
        0,
        1,
    ]
    links = {
        link["child_frame_id"]: link["transform"] for link in topics["/tf_static"][0]["transforms"]
    }
    pose = links[topics["/camera/color/image_raw"][0]["header"]["frame_id"]]
    numbers = [*pose["translation"].values(), *pose["rotation"].values()]
    assert numbers == pytest.approx([0.05, 0, 0, 0, 0, 0.5**0.5, 0.5**0.5], abs=1e-6)


def test_it_reads_back_identically(tmp_path, source, preset):
    out = tmp_path / "out.mcap"
    run("process", source, "-o", out, "--preset", preset)
    assert (cameras(info(out)), warnings(out)) == (cameras(info(source)), "")
    for name in ("depth", "color", "mask"):
        np.testing.assert_array_equal(planes(out, name), planes(source, name, "--preset", preset))


@pytest.mark.parametrize(
    ("scale", "encoding", "kind"), [(0.001, "16UC1", "u2"), (0.00025, "32FC1", "f4")]
)
def test_depth_is_millimetres_only_where_that_loses_nothing(tmp_path, scale, encoding, kind):
    every_value = np.arange(65536, dtype=np.uint16).reshape(256, 256)
    source = write_ros1(tmp_path / "in.bag", [image(DEPTH, START, every_value, "16UC1")])
    run("process", source, "-o", tmp_path / "out.mcap", "--depth-scale", scale)
    (message,) = read_mcap(tmp_path / "out.mcap")["topics"]["/camera/depth/image_raw"]
    assert message["encoding"] == encoding
    np.testing.assert_array_equal(pixels(message, kind)[0, 0], 0 if kind == "u2" else np.nan)
    np.testing.assert_array_equal(
        planes(tmp_path / "out.mcap", "depth"), planes(source, "depth", "--depth-scale", scale)
    )


def test_frames_that_share_a_colour_image_keep_their_own_results(tmp_path):
    messages = [image(DEPTH, START + i, depth_image(100 * i), "16UC1") for i in range(3)]
    source = write_ros1(
        tmp_path / "in.bag", [*messages, image(COLOR, START, color_image(99), "rgb8")]
    )
    preset = tmp_path / "p.toml"
    preset.write_text(
        '[[pass]]\ntype = "range_mask"\nfar = 1.3\n[[pass]]\ntype = "apply_mask"\nin = "color"\n'
    )
    run("process", source, "-o", tmp_path / "out.mcap", "--preset", preset)
    expected = planes(source, "color", "--preset", preset)
    assert not np.array_equal(expected[0], expected[1])
    np.testing.assert_array_equal(planes(tmp_path / "out.mcap", "color"), expected)


def test_a_guessed_unit_is_still_said_to_be_one(tmp_path):
    run("process", make_clip(tmp_path / "clip"), "-o", tmp_path / "out.mcap")
    assert "unit and intrinsics had to be assumed" in warnings(tmp_path / "out.mcap")


def test_a_rig_keeps_its_names_order_poses_and_frames(tmp_path):
    names = ["west-1", "west_1", "2 éast"]
    tables = []
    for i, name in enumerate(names):
        make_clip(tmp_path / str(i), frames=3 - i // 2, first=10 * i)
        tables.append(
            f'[[camera]]\nname = "{name}"\nsource = "{i}"\n'
            f"depth_scale = 0.001\nintrinsics = {LENS}\n"
            f"pose = [0.6,0,0.8,{i}.1, 0,1,0,0, -0.8,0,0.6,0, 0,0,0,1]\n"
        )
    rig, out = tmp_path / "rig.toml", tmp_path / "rig.mcap"
    rig.write_text("\n".join(tables))
    run("process", rig, "-o", out)
    before, after = info(rig)["cameras"], info(out)["cameras"]
    assert [camera["name"] for camera in after] == names
    assert list(map(cameras, after)) == list(map(cameras, before))
    for name in names:
        np.testing.assert_array_equal(
            planes(out, "depth", "--camera", name), planes(rig, "depth", "--camera", name)
        )
    topics = read_mcap(out)["topics"]
    assert len(topics) == 13 and all(
        part.isidentifier() and part.isascii() for t in topics for part in t[1:].split("/")
    )


def test_nothing_is_replaced_unasked_and_the_input_never(tmp_path, source):
    out = tmp_path / "out.mcap"
    run("process", source, "-o", out)
    (tmp_path / "other.partial.mcap").write_bytes(b"an interrupted recording")
    before = contents(tmp_path)
    assert "--force" in refusal("process", source, "-o", out)
    assert "other.partial.mcap: is already there" in refusal(
        "process", source, "-o", tmp_path / "other.mcap"
    )
    assert "part of the input" in refusal("process", out, "-o", out, "--force")
    assert "leave out --format" in refusal(
        "process", source, "-o", out, "--force", "--format", "npy"
    )
    assert "end the name in .mcap" in refusal("process", source, "-o", tmp_path / "out.bag")
    assert contents(tmp_path) == before
    run("process", source, "-o", out, "--force", "--frames", "1:3")
    assert info(out)["frames"] == 2


def assert_holds_the_start_of_the_demo(partial):
    depths = planes(partial, "depth")
    np.testing.assert_array_equal(
        depths, planes("demo:64x48", "depth", "--frames", f":{len(depths)}")
    )
    assert not partial.with_name("out.mcap").exists()
    assert "cut off" in warnings(partial)
    return len(depths)


def test_after_a_full_disk_every_frame_written_opens(tmp_path):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    message = refusal("process", "demo:64x48", "-o", tmp_path / "out.mcap", preexec_fn=fill_disk)
    assert "the frames so far are in out.partial.mcap" in message
    partial = tmp_path / "out.partial.mcap"
    chunks_begun = partial.read_bytes().count(b"\4\0\0\0zstd")
    assert assert_holds_the_start_of_the_demo(partial) >= chunks_begun - 1 > 2


def test_after_a_kill_every_frame_written_opens(tmp_path):
    run("process", "demo:64x48", "-o", tmp_path / "in.mcap", "--frames", ":5")
    partial = tmp_path / "out.partial.mcap"
    with subprocess.Popen(
        [PROGRAM, "process", "-", "-o", tmp_path / "out.mcap"], stdin=subprocess.PIPE
    ) as process:
        process.stdin.write((tmp_path / "in.mcap").read_bytes())
        process.stdin.flush()
        while (
            subprocess.run(
                [PROGRAM, "info", partial], capture_output=True, check=False
            ).stdout.count(b" 5, over")
            == 0
        ):
            assert process.poll() is None
            time.sleep(0.02)
        process.kill()
    assert assert_holds_the_start_of_the_demo(partial) == 5


def test_a_version_1_recording_still_opens():
    recording = Path(__file__).parent / "version_1.mcap"
    facts = info(recording)
    assert (facts["fps"], intrinsics(facts["depth"]), facts["warnings"]) == (30, LENS, [])
    assert facts["color"]["pose"][3] == pytest.approx(0.05)
    np.testing.assert_array_equal(
        planes(recording, "depth"), [metres(depth_image(i)) for i in range(3)]
    )
    np.testing.assert_array_equal(planes(recording, "color")[2][..., :3], color_image(2))
    np.testing.assert_array_equal(planes(recording, "mask")[0] > 0, depth_image(0) <= 1300)
