"""Standard input, and foxglove_bridge as played by servers that these tests start on loopback."""

import contextlib
import json
import re
import signal
import socket
import subprocess
import sys

import numpy as np
import pytest
from bags import (
    COLOR,
    COLOR_POSE,
    DEPTH,
    LENS,
    NODE_ENVIRONMENT,
    PERIOD,
    START,
    bridge,
    camera_info,
    clip,
    image,
    raw_frame,
    read_mcap,
    write,
    write_mcap,
    write_ros1,
)
from program import (
    PROGRAM,
    ROOT,
    cap_memory,
    color_image,
    color_numbers,
    depth_image,
    depth_numbers,
    info,
    intrinsics,
    metres,
    planes,
    refusal,
    run,
    save,
    warnings,
)

OLD, NEW = "foxglove.websocket.v1", "foxglove.sdk.v1"


@pytest.fixture
def temporal(tmp_path):
    return save(tmp_path / "temporal.toml", '[[pass]]\ntype = "temporal"\n')


@pytest.fixture
def piped(tmp_path):
    """Bytes as a file to give as standard input."""
    with contextlib.ExitStack() as files:
        yield lambda data: files.enter_context(save(tmp_path / "stdin", data).open("rb"))


def test_raw_frames_are_all_taken(tmp_path, piped):
    out = tmp_path / "out.mcap"
    run("process", "-", "-o", out, stdin=piped(b"".join(map(raw_frame, range(50)))))
    assert depth_numbers(out) == color_numbers(out) == list(range(50))
    facts = info(out)
    assert (facts["fps"], intrinsics(facts["depth"]), facts["warnings"]) == (10, LENS, [])


def test_a_stream_can_become_a_folder(tmp_path, piped):
    stream = piped(b"".join(map(raw_frame, range(9))))
    run("process", "-", "-o", tmp_path / "out", "--every", 2, "--frames", "1:7", stdin=stream)
    assert (depth_numbers(tmp_path / "out"), color_numbers(tmp_path / "out")) == ([2, 4, 6],) * 2


def test_info_describes_a_stream_and_warns_about_what_it_leaves_out(piped):
    done = run("info", "-", stdin=piped(b"".join(raw_frame(i, "") for i in range(9))))
    assert re.search(r"frames +live\nrate +10 frames", done.stdout)
    assert "standard input: the depth unit is not stated" in done.stderr


def test_the_python_example_in_the_manual(tmp_path):
    manual = (ROOT / "docs/ros-and-live.md").read_text()
    example = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    assert len(example.splitlines()) <= 10
    with subprocess.Popen([sys.executable, "-c", example], stdout=subprocess.PIPE) as feeder:
        run("process", "-", "-o", tmp_path / "out.mcap", "--frames", ":3", stdin=feeder.stdout)
        feeder.kill()
    assert (info(tmp_path / "out.mcap")["frames"], warnings(tmp_path / "out.mcap")) == (3, "")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "is empty"),
        (b"hello\n", "neither MCAP nor raw frames"),
        (b"\x89PNG\r\n\x1a\n", "is not MCAP"),
        (b"frame size=4x4\n", "no 'depth'"),
        (b"frame size=4x4 depth=u17\n", "give u8, u16"),
        (b"frame size=4x4 depth=u16 depth_scal=1\n", "did you mean 'depth_scale'"),
        (b"frame size=4x4 depth=u16 depth_scale=0,001\n", "depth_scale=0,001"),
        (b"frame size=99999x99999 depth=f64\n", "limit of 16384"),
        (b"frame " + b"x" * 2000, "longer than 1024"),
        (b"\x89MCAP0\r\n\x06" + b"\xff" * 8, "limit of 2 GiB"),
    ],
)
def test_bad_input_is_named(tmp_path, piped, data, cause):
    message = refusal(
        "process", "-", "-o", tmp_path / "out.mcap", stdin=piped(data), preexec_fn=cap_memory
    )
    assert "standard input: " in message and cause in message
    assert not list(tmp_path.glob("*.mcap"))


@pytest.mark.parametrize(
    ("rest", "cause"), [(raw_frame(2)[:-1], "cut off"), (bytes(99), "check the sizes")]
)
def test_a_stream_that_breaks_keeps_its_whole_frames(tmp_path, piped, rest, cause):
    out = tmp_path / "out.mcap"
    assert cause in refusal(
        "process", "-", "-o", out, stdin=piped(raw_frame(0) + raw_frame(1) + rest)
    )
    assert depth_numbers(out) == [0, 1]


@pytest.mark.parametrize("name", ["zstd.mcap", "lz4.mcap", "unchunked.mcap"])
def test_mcap_from_another_writer_gives_what_the_file_gives(tmp_path, piped, name):
    bag, out = write(tmp_path, name, clip(8)), tmp_path / "out.mcap"
    run("process", "-", "-o", out, stdin=piped(bag.read_bytes()))
    assert depth_numbers(out) == color_numbers(out) == list(range(8))
    assert [info(out)[key] for key in ("depth", "color", "fps")] == [
        info(bag)[key] for key in ("depth", "color", "fps")
    ]


def with_late_colour(lag, first_colour=0):
    messages = [camera_info("/renamed_info")]
    for i in range(20):
        stamp = START + i * PERIOD
        messages.append(image(DEPTH, stamp, depth_image(i), "16UC1"))
        if i >= first_colour:
            messages.append(image(COLOR, stamp, color_image(i), "rgb8", logged=stamp + lag))
    return sorted(messages, key=lambda message: message.logged)


@pytest.mark.parametrize("options", [[], ["--color-topic", COLOR]])
def test_colour_that_is_logged_late_is_waited_for(tmp_path, piped, options):
    bag, out = write_mcap(tmp_path / "a.mcap", with_late_colour(80_000_000)), tmp_path / "out.mcap"
    done = run("process", "-", "-o", out, *options, stdin=piped(bag.read_bytes()))
    assert depth_numbers(out) == color_numbers(out) == list(range(20))
    assert intrinsics(info(out)["depth"]) == LENS and "warning" not in done.stderr


@pytest.mark.parametrize(
    ("messages", "cause"),
    [
        (with_late_colour(400_000_000), "within one period"),
        (with_late_colour(0, first_colour=12), "leaves out 4 depth images"),
    ],
)
def test_colour_that_cannot_be_waited_for_draws_a_warning(tmp_path, piped, messages, cause):
    stream = piped(write_mcap(tmp_path / "a.mcap", messages).read_bytes())
    done = run("process", "-", "-o", tmp_path / "out.mcap", "--color-topic", COLOR, stdin=stream)
    assert cause in done.stderr


def test_colour_that_begins_unannounced_draws_a_warning(tmp_path, piped):
    bag = write_mcap(tmp_path / "a.mcap", with_late_colour(0, first_colour=12))
    done = run("process", "-", "-o", tmp_path / "out.mcap", stdin=piped(bag.read_bytes()))
    assert done.stderr.count("colour began after the first frame") == 1


@pytest.mark.parametrize(
    ("depths", "colours", "colour_lag"),
    [
        (range(30), [*range(10), *range(22, 30)], 2),  # a gap must not lengthen the period
        (range(0, 48, 12), range(48), 0),  # colour outruns what is kept of it
    ],
)
def test_a_stream_pairs_as_its_file_does(tmp_path, piped, depths, colours, colour_lag):
    step = 15_000_000
    messages = [image(DEPTH, START + i * step, depth_image(i), "16UC1") for i in depths]
    for i in colours:
        stamp = START + i * step
        messages.append(
            image(COLOR, stamp, color_image(i), "rgb8", logged=stamp + colour_lag * step)
        )
    bag = write_mcap(tmp_path / "a.mcap", sorted(messages, key=lambda message: message.logged))
    out = tmp_path / "out.mcap"
    run("process", "-", "-o", out, "--color-topic", COLOR, stdin=piped(bag.read_bytes()))
    pairs = dict(zip(depth_numbers(out), color_numbers(out), strict=True))
    assert all(pairs[i] == i for i in depths if i in colours)


def test_a_pipeline_of_filters_equals_one_run(tmp_path, temporal):
    bag, out = write_ros1(tmp_path / "in.bag", clip(8)), tmp_path / "out.mcap"
    script = '"$0" process "$1" -o - | "$0" process - --preset "$2" -o -'
    script += ' | tee "$3" | "$0" process - -o "$4"'
    arguments = [PROGRAM, bag, temporal, tmp_path / "piped.mcap", out]
    subprocess.check_call(["bash", "-o", "pipefail", "-c", script, *arguments])
    np.testing.assert_array_equal(planes(out, "depth"), planes(bag, "depth", "--preset", temporal))
    assert info(out)["color"] == info(bag)["color"]
    assert len(read_mcap(tmp_path / "piped.mcap")["topics"]["/camera/depth/image_raw"]) == 8


@pytest.mark.parametrize("subprotocol", [OLD, NEW])
def test_a_robot_through_either_subprotocol(tmp_path, subprotocol):
    other = image("/camera/thermal/image_raw", START, depth_image(), "mono16")
    out = tmp_path / "out.mcap"
    with bridge([other, *clip(100)], subprotocol) as (address, subscribed):
        run("process", address, "-o", out, "--frames", ":10")
    assert sorted(subscribed) == sorted({message.topic for message in clip(1)})
    numbers = depth_numbers(out)
    assert len(numbers) == 10 and color_numbers(out) == numbers
    np.testing.assert_array_equal(planes(out, "depth"), [metres(depth_image(i)) for i in numbers])
    facts = info(out)
    assert intrinsics(facts["depth"]) == LENS
    assert facts["color"]["pose"] == pytest.approx(COLOR_POSE, abs=1e-6)


def test_a_topic_that_only_sounds_like_depth_is_given_up(tmp_path):
    messages = [
        image("/a/depth/colorized", START, color_image(), "rgb8"),
        image(DEPTH, START, depth_image(7), "16UC1"),
    ]
    with bridge(messages, OLD) as (address, _):
        run("process", address, "-o", tmp_path / "out.mcap", "--frames", ":1")
    assert depth_numbers(tmp_path / "out.mcap") == [7]


def test_a_bridges_camera_info_is_found_by_its_frame(tmp_path):
    messages = [image(DEPTH, START, depth_image(7), "16UC1"), camera_info("/renamed_info")]
    with bridge(messages, NEW) as (address, _):
        run("process", address, "-o", tmp_path / "out.mcap", "--frames", ":1")
    assert intrinsics(info(tmp_path / "out.mcap")["depth"]) == LENS


def test_a_topic_that_is_listed_anew_is_followed(tmp_path, monkeypatch):
    monkeypatch.setitem(NODE_ENVIRONMENT, "RELISTS", "yes")
    with bridge([image(DEPTH, START, depth_image(7), "16UC1")], NEW) as (address, _):
        run("process", address, "-o", tmp_path / "out.mcap", "--frames", ":1", timeout=90)
    assert depth_numbers(tmp_path / "out.mcap") == [7]


def test_it_reconnects_and_an_interrupt_completes_the_file(tmp_path):
    out = tmp_path / "out.mcap"
    with bridge(clip(200), NEW, 200) as (address, subscribed):
        command = [PROGRAM, "process", address, "-o", "-"]
        with (
            subprocess.Popen(
                command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
            ) as process,
            subprocess.Popen(
                [PROGRAM, "process", "-", "-o", out], stdin=subprocess.PIPE
            ) as recorder,
        ):
            # Until a frame from after the break has come through.
            stream = b""
            while not any(depth_image(i).tobytes() in stream for i in range(60, 200)):
                stream += process.stdout.buffer.read1()
                assert process.poll() is None
            process.send_signal(signal.SIGINT)
            recorder.communicate(stream + process.stdout.buffer.read())
    assert (process.returncode, recorder.returncode, subscribed.count(DEPTH)) == (0, 0, 2)
    assert "cut off" not in warnings(out)


def test_a_bridge_without_depth_says_what_it_has():
    with (
        bridge([image(COLOR, START, color_image(), "rgb8")], NEW) as (address, _),
        subprocess.Popen([PROGRAM, "info", address], stderr=subprocess.PIPE, text=True) as process,
    ):
        assert f"--depth-topic chooses {COLOR}" in process.stderr.readline()
        process.send_signal(signal.SIGINT)


def test_a_server_that_is_not_a_bridge_is_named():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"ws://127.0.0.1:{deaf.getsockname()[1]}"
        assert f"{address}: cannot be reached" in refusal("info", address)
    with bridge(clip(1), "chat") as (address, _):
        assert f"{address}: refuses the connection" in refusal("info", address)


@pytest.mark.parametrize(
    ("address", "cause"),
    [("ws://", "ws://HOST:PORT"), ("ws://:x", "ws://HOST:PORT"), ("wss://", "TLS")],
)
def test_an_address_that_can_never_work(address, cause):
    assert cause in refusal("info", address)


def test_a_bridge_s_warnings_and_errors_are_shown_once(tmp_path, monkeypatch):
    statuses = [(0, "all is well"), (1, "buffer is full"), *[(2, "no such\ntype")] * 2]
    text = json.dumps([{"level": level, "message": message} for level, message in statuses])
    monkeypatch.setitem(NODE_ENVIRONMENT, "STATUSES", text)
    with bridge(clip(), OLD) as (address, _):
        said = run("process", address, "-o", tmp_path / "out.mcap", "--frames", ":2").stderr
    assert re.findall(f"{address}: the bridge (.*)", said) == [
        "warns: buffer is full",
        "reports an error: no such type",
    ]
