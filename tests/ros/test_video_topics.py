"""H.264 and H.265 colour, recorded and live."""

import pytest
from bags import COLOR, bridge, write, write_mcap, write_ros1
from packets import video_messages
from program import depth_numbers, planes, refusal, run, warnings

ALL = list(range(14))


def shown(source, *options):
    return [round(color[..., 0].mean() / 8) for color in planes(source, "color", *options)]


@pytest.mark.parametrize(
    ("container", "carrier", "name"),
    [
        ("plain.bag", "image", "h264"),
        ("lz4.bag", "compressed", "h265"),
        ("plain.bag", "foxglove1", "h264"),
        ("zstd.mcap", "foxglove", "h265"),
        ("plain.db3", "ffmpeg", "libx264"),
    ],
)
def test_each_frame_has_its_own_picture_from_any_start(tmp_path, container, carrier, name):
    path = write(tmp_path, container, video_messages(carrier, name, len(ALL)))
    assert shown(path) == ALL
    assert "recorded" not in warnings(path)
    for start in (4, 8, 13):
        assert shown(path, "--frames", f"{start}:") == ALL[start:]


def test_a_recording_that_starts_between_key_frames(tmp_path):
    path = write_ros1(tmp_path / "a.bag", video_messages("image", "h264", len(ALL))[2:])
    assert "the colour image is missing" in warnings(path)
    assert shown(path, "--frames", "4:") == depth_numbers(path, "--frames", "4:") == ALL[5:]
    short = write_ros1(tmp_path / "b.bag", video_messages("image", "h264", 4)[2:])
    assert "no key frame" in warnings(short)


@pytest.mark.parametrize("name", ["h264", "hevc"])
def test_a_damaged_packet_spoils_pictures_up_to_the_next_key_frame(tmp_path, name):
    messages = video_messages("image", name, len(ALL))
    messages[14].fields["data"] = b""
    path = write_ros1(tmp_path / "a.bag", messages)
    assert shown(path, "--frames", ":7") + shown(path, "--frames", "10:") == ALL[:7] + ALL[10:]
    message = run("process", path, "--frames", "9:10", "-o", tmp_path / "out", status=1).stderr
    assert f"message 9 of {COLOR}: damaged" in message


def test_video_is_not_depth(tmp_path):
    path = write_ros1(tmp_path / "a.bag", video_messages("image", "h264", 2))
    assert "read only as colour" in refusal("info", path, "--depth-topic", COLOR)


@pytest.mark.parametrize("name", ["h264", "h265"])
def test_a_stream_is_decoded_as_it_comes(tmp_path, name):
    with write_mcap(tmp_path / "a.mcap", video_messages("foxglove", name, len(ALL))).open() as file:
        run("process", "-", "-o", tmp_path / "out", stdin=file)
    assert shown(tmp_path / "out") == ALL


def test_a_bridge_sends_video(tmp_path):
    with bridge(video_messages("foxglove", "h264", 30), "foxglove.sdk.v1") as (address, _):
        run("process", address, "-o", tmp_path / "out", "--frames", ":6")
    assert shown(tmp_path / "out") == depth_numbers(tmp_path / "out")
