"""A lens that changes mid-stream."""

import numpy as np
import pytest
from bags import (
    COLOR,
    DEPTH,
    LENS,
    PERIOD,
    START,
    camera_info,
    image,
    in_order,
    raw_frame,
    read_mcap,
    write,
    write_ros1,
)
from program import color_image, depth_image, info, run, save, warnings

DEPTH_INFO, COLOR_INFO = "/camera/depth/camera_info", "/camera/color/camera_info"
ZOOM = [20, 20, 40, 41, 20, 20, 20, 20]  # where a look at the ends and the middle misses it


def focal_lengths(source, *options, piped=False):
    """By plane, as another reader finds them in what `process` writes."""
    out = source.with_name("lenses.mcap")
    with source.open("rb") as file:
        run("process", "-" if piped else source, "-o", out, "--force", *options, stdin=file)
    return {
        topic.split("/")[2]: [message["k"][0] for message in messages]
        for topic, messages in read_mcap(out)["topics"].items()
        if topic.endswith("camera_info")
    }


def zooming(topics, delay=0, zoom=ZOOM):
    messages = []
    for i, focal in enumerate(zoom):
        stamp = START + i * PERIOD
        for topic in topics:
            lens = camera_info(topic, stamp, [focal, focal, 8, 6])
            messages.append(lens._replace(logged=stamp + delay))
        messages.append(image(DEPTH, stamp, depth_image(i), "16UC1"))
        messages.append(image(COLOR, stamp, color_image(i), "rgb8"))
    return in_order(messages)


@pytest.mark.parametrize("name", ["lz4.bag", "zstd.mcap", "plain.db3"])
@pytest.mark.parametrize("delay", [-70_000_000, 0, 70_000_000])
def test_each_image_takes_the_camera_info_of_its_stamp(tmp_path, name, delay):
    bag = write(tmp_path, name, zooming([DEPTH_INFO, COLOR_INFO], delay))
    assert (focal_lengths(bag), warnings(bag)) == ({"depth": ZOOM, "color": ZOOM}, "")
    if name.endswith("mcap"):
        assert focal_lengths(bag, piped=True) == {"depth": ZOOM, "color": ZOOM}


def test_registered_depth_follows_the_colours_lens(tmp_path):
    bag = write_ros1(tmp_path / "a.bag", zooming([COLOR_INFO]))
    assert focal_lengths(bag) == {"depth": ZOOM, "color": ZOOM}


def test_either_may_zoom_alone(tmp_path):
    steady = camera_info(DEPTH_INFO, lens=[20, 20, 8, 6])
    bag = write_ros1(tmp_path / "a.bag", [steady, *zooming([COLOR_INFO])])
    assert focal_lengths(bag) == {"depth": [20] * 8, "color": ZOOM}
    bag = write_ros1(
        tmp_path / "a.bag", [steady._replace(topic=COLOR_INFO), *zooming([DEPTH_INFO])]
    )
    assert focal_lengths(bag) == {"depth": ZOOM, "color": [20] * 8}


def test_a_lens_holds_until_the_next_that_is_calibrated_and_without_stamps_too(tmp_path):
    for has_stamps in (True, False):
        infos = [
            camera_info(
                DEPTH_INFO, (START + at * PERIOD) * has_stamps, [focal, focal, 8, 6]
            )._replace(logged=START + at * PERIOD)
            for at, focal in ((1, 20), (3, 40), (5, 0), (7, 30))
        ]
        bag = write_ros1(tmp_path / "a.bag", in_order(infos + zooming([])))
        assert focal_lengths(bag)["depth"] == [20, 20, 20, 40, 40, 40, 40, 30]


def test_what_the_user_states_holds_throughout_and_stays_registered(tmp_path):
    bag = write_ros1(tmp_path / "a.bag", zooming([DEPTH_INFO, COLOR_INFO]))
    described = save(tmp_path / "a.toml", '[[camera]]\nsource = "a.bag"\nintrinsics = [9, 9, 8, 6]')
    stated = {"depth": [9] * 8, "color": [9] * 8}
    assert focal_lengths(bag, "--intrinsics", "9,9,8,6") == focal_lengths(described) == stated


def test_info_tells_a_lens_that_changes_from_one_that_is_repeated_or_resized(tmp_path):
    def changes(*messages):
        return info(write_ros1(tmp_path / "a.bag", messages))["lens_changes"]

    assert changes(*zooming([DEPTH_INFO], zoom=[20, 20, 40]))
    assert not changes(*zooming([DEPTH_INFO], zoom=[20, 20, 20]))
    halved = camera_info(DEPTH_INFO, START + PERIOD, [10.25, 10.75, 3.375, 2.625], size=(8, 6))
    assert not changes(camera_info(DEPTH_INFO, lens=LENS), halved, *zooming([]))


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("times", [range(8), range(8, 0, -1), [0] * 8])
def test_our_recording_gives_each_frame_its_lens_whatever_the_stamps(tmp_path, piped, times):
    words = [f"depth_scale=0.001 intrinsics={focal},{focal},8,6" for focal in ZOOM]
    first = focal_lengths(
        save(tmp_path / "raw", b"".join(map(raw_frame, times, words))), piped=True
    )
    assert sorted(first["depth"]) == sorted(ZOOM)
    kept = (tmp_path / "lenses.mcap").rename(tmp_path / "kept.mcap")
    np.testing.assert_equal(focal_lengths(kept, piped=piped), first)
