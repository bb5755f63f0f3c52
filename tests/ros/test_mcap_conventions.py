"""What ROS's own tools need of the recordings that `process` writes."""

import numpy as np
import pytest
from bags import (
    COLOR,
    DEPTH,
    LENS,
    PERIOD,
    START,
    camera_info,
    clip,
    image,
    in_order,
    raw_frame,
    read_mcap,
    stamp_of,
    write_ros1,
)
from program import (
    color_image,
    color_numbers,
    depth_image,
    depth_numbers,
    info,
    make_clip,
    run,
    save,
)

CAMERA = f'[[camera]]\nsource = "clip"\ndepth_scale = 0.001\nintrinsics = {LENS}\n'
UP, AHEAD = (0, -1, 0), (0, 0, 1)  # in a picture


def written(tmp_path, source, *options, **more):
    run("process", source, "-o", tmp_path / "out.mcap", "--force", *options, **more)
    return read_mcap(tmp_path / "out.mcap")


def frame_ids(found):
    return {
        topic.removesuffix("/image_raw")[1:]: messages[0]["header"]["frame_id"]
        for topic, messages in found["topics"].items()
        if topic.endswith("/image_raw")
    }


def in_root(found, frame, direction):
    """The root of the tree, and where a direction points there at the first frame."""
    messages = [
        found["topics"][name][0] for name in ("/tf_static", "/tf") if name in found["topics"]
    ]
    links = [link for message in messages for link in message["transforms"]]
    parents = {link["child_frame_id"]: link for link in links}
    assert len(parents) == len(links)
    while frame in parents:
        *axis, w = parents[frame]["transform"]["rotation"].values()
        direction = direction + 2 * np.cross(
            axis, np.cross(axis, direction) + w * np.array(direction)
        )
        frame = parents[frame]["header"]["frame_id"]
    return frame, np.round(direction, 5).tolist()


@pytest.mark.parametrize(
    ("pose", "root"),
    [("", "rig_link"), ("pose=0,0,0,0,0,0,1", "world"), ("pose=1,2,3,-0.5,0.5,-0.5,0.5", "map")],
)
def test_a_level_camera_is_drawn_upright(tmp_path, pose, root):
    with save(tmp_path / "in", raw_frame(0, pose)).open("rb") as stream:
        found = written(tmp_path, "-", stdin=stream)
    frame = frame_ids(found)["camera/depth"]
    assert in_root(found, frame, UP) == (root, [0, 0, 1])
    assert in_root(found, frame, AHEAD) == (root, [1, 0, 0])


def test_registered_planes_share_a_frame(tmp_path):
    preset = save(tmp_path / "p.toml", '[[pass]]\ntype = "range_mask"\n')
    source = make_clip(tmp_path / "clip")
    found = written(tmp_path, source, "--preset", preset, "--planes", "color,depth,mask")
    assert set(frame_ids(found).values()) == {"camera_depth_optical_frame"}


def test_a_ros_source_keeps_its_frame_ids(tmp_path):
    bag = write_ros1(tmp_path / "in.bag", clip())
    assert frame_ids(written(tmp_path, bag)) == {"camera/color": "color", "camera/depth": "depth"}
    aligned = written(
        tmp_path, bag, "--preset", save(tmp_path / "p.toml", '[[pass]]\ntype = "align"')
    )
    assert set(frame_ids(aligned).values()) == {"color"}


def test_cameras_whose_ids_clash_are_told_apart(tmp_path):
    write_ros1(tmp_path / "in.bag", clip())
    table = (
        '[[camera]]\nname = "{}"\nsource = "in.bag"\npose = [1,0,0,{}, 0,1,0,0, 0,0,1,0, 0,0,0,1]\n'
    )
    found = written(
        tmp_path, save(tmp_path / "rig.toml", table.format("a", 0) + table.format("b", 2))
    )
    (message,) = found["topics"]["/tf_static"]
    places = {
        link["child_frame_id"]: link["transform"]["translation"]["x"]
        for link in message["transforms"]
    }
    ids = frame_ids(found)
    assert (ids["a/depth"], places[ids["a/depth"]], places[ids["b/depth"]]) == ("depth", 0, 2)


@pytest.mark.parametrize("frames", [":", "2:"])
def test_negative_stamps_all_move_by_one_amount(tmp_path, frames):
    make_clip(tmp_path / "clip", 4)
    source = save(tmp_path / "early.toml", "fps = 10\n" + CAMERA + "time_offset = -0.25\n")
    done = run("process", source, "-o", tmp_path / "out.mcap", "--frames", frames)
    assert "every stamp is 0.25 s later" in done.stderr
    images = read_mcap(tmp_path / "out.mcap")["topics"]["/camera/depth/image_raw"]
    step = stamp_of(images[1]) - stamp_of(images[0])
    first = 0 if frames == ":" else 2
    assert step > 0
    assert list(map(stamp_of, images)) == pytest.approx([n * step for n in range(first, 4)], abs=4)


def test_slow_colour_is_written_once_and_pairs_as_before(tmp_path):
    messages = [camera_info("/camera/depth/camera_info"), camera_info("/camera/color/camera_info")]
    messages += [image(DEPTH, START + n * PERIOD, depth_image(n), "16UC1") for n in range(9)]
    messages += [image(COLOR, START + n * PERIOD - 999, color_image(n), "rgb8") for n in (0, 3, 6)]
    bag, out = write_ros1(tmp_path / "in.bag", in_order(messages)), tmp_path / "out.mcap"
    found = written(tmp_path, bag)
    assert found["order"][0] == "/tf_static"
    counts = {topic: len(messages) for topic, messages in found["topics"].items()}
    assert (counts[DEPTH], counts[COLOR], counts["/camera/color/camera_info"]) == (9, 3, 3)
    assert color_numbers(out) == color_numbers(bag) == [0, 0, 3, 3, 3, 6, 6, 6, 6]
    with out.open("rb") as stream:
        run("process", "-", "-o", tmp_path / "piped.mcap", stdin=stream)
    assert color_numbers(tmp_path / "piped.mcap") == color_numbers(bag)


def test_frames_that_repeat_are_all_kept(tmp_path):
    with save(tmp_path / "in", raw_frame(1) * 3).open("rb") as stream:
        run("process", "-", "-o", tmp_path / "out.mcap", stdin=stream)
    assert depth_numbers(tmp_path / "out.mcap") == color_numbers(tmp_path / "out.mcap") == [1, 1, 1]


def test_a_rig_s_transforms_come_once_and_first(tmp_path):
    make_clip(tmp_path / "clip", 4)
    rig = save(
        tmp_path / "rig.toml",
        CAMERA
        + "time_offset = 1\n"
        + CAMERA
        + "time_offset = 0.99\n"
        + CAMERA
        + "time_offset = 1.066\n",
    )
    found = written(tmp_path, rig)
    assert (found["order"][0], found["order"].count("/tf_static")) == ("/tf_static", 1)
    assert [camera["frames"] for camera in info(tmp_path / "out.mcap")["cameras"]] == [4, 4, 2]
