"""Poses from /tf and from raw frames, as another reader finds them in what `process` writes."""

import subprocess

import numpy as np
import pytest
from bags import (
    DEPTH,
    PERIOD,
    START,
    bridge,
    camera_info,
    image,
    in_order,
    moving_transform,
    raw_frame,
    read_mcap,
    stamp_of,
    static_transforms,
    write,
    write_mcap,
    write_ros1,
)
from program import PROGRAM, ROOT, depth_image, info, refusal, run, save, warnings

MS = 1_000_000
OPTICAL = (-0.5, 0.5, -0.5, 0.5)
MOUNT = static_transforms(("base_link", "depth", (0.1, 0, 0.5), OPTICAL))
LENS_WORDS = "depth_scale=0.001 intrinsics=20,20,8,6"


def matrix(position, rotation=(0, 0, 0, 1)):
    x, y, z, w = rotation
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    pose = np.eye(4)
    pose[:3, :3] = np.eye(3) + 2 * w * cross + 2 * cross @ cross
    pose[:3, 3] = position
    return pose


def drive(stamp):
    """A steady move and turn, so that interpolation is exact."""
    seconds = (stamp - START) / 1e9
    return (seconds, 2 * seconds, 0), (0, 0, np.sin(seconds / 4), np.cos(seconds / 4))


def truth(stamp, place=(0, 0, 0)):
    return matrix(place) @ matrix(*drive(stamp)) @ matrix((0.1, 0, 0.5), OPTICAL)


def frames(count, period=PERIOD):
    return [camera_info("/camera/depth/camera_info")] + [
        image(DEPTH, START + i * period, depth_image(i), "16UC1") for i in range(count)
    ]


def odometry(times_ms, parent="odom", **options):
    stamps = [START + time * MS for time in times_ms]
    return [moving_transform(at, parent, "base_link", *drive(at), **options) for at in stamps]


def localisation(times_ms):
    """Dated ahead, as AMCL does."""
    return [
        moving_transform(START + time * MS, "/map", "/odom", (10, 0, 0), delay=-100 * MS)
        for time in times_ms
    ]


def written_poses(path):
    links = [message["transforms"][0] for message in read_mcap(path)["topics"].get("/tf", [])]
    assert {(link["header"]["frame_id"], link["child_frame_id"]) for link in links} <= {
        ("map", "rig_link")
    }
    assert len({stamp_of(link) for link in links}) == len(links)
    return {
        stamp_of(link): matrix(*(list(part.values()) for part in link["transform"].values()))
        @ matrix((0, 0, 0), OPTICAL)
        for link in links
    }


def poses(source, *options, piped=False):
    """The rig's, by stamp."""
    out = source.with_name("poses.mcap")
    with source.open("rb") as file:
        run("process", "-" if piped else source, "-o", out, "--force", *options, stdin=file)
    return written_poses(out)


def assert_true(found, numbers, place=(0, 0, 0), period=PERIOD):
    assert [(stamp - START) / period for stamp in found] == list(numbers)
    for stamp, pose in found.items():
        np.testing.assert_allclose(pose, truth(stamp, place), atol=1e-5)


def origin(source, *options):
    return (info(source, *options)["poses"] or {}).get("origin")


@pytest.mark.parametrize("name", ["plain.bag", "lz4.bag", "zstd.mcap", "plain.db3"])
def test_the_chain_from_the_map_is_interpolated_at_each_stamp(tmp_path, name):
    messages = [MOUNT, *frames(8), *odometry(range(-27, 300, 20)), *localisation([-90, 110, 310])]
    bag = write(tmp_path, name, in_order(messages))
    assert_true(poses(bag), range(8), (10, 0, 0))
    assert (origin(bag), warnings(bag)) == ("/tf, in the frame 'map'", "")


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("delay", [-80 * MS, 120 * MS])
def test_transforms_may_come_before_or_after_their_image(tmp_path, piped, delay):
    messages = [MOUNT, *frames(20), *odometry(range(-27, 700, 20), delay=delay)]
    bag = write_mcap(tmp_path / "a.mcap", in_order(messages))
    assert_true(poses(bag, piped=piped), range(20))


@pytest.mark.parametrize("piped", [False, True])
def test_no_pose_before_after_or_across_a_gap(tmp_path, piped):
    lost = [moving_transform(START + 600 * MS, "odom", "base_link", (0, 0, 0), (0, 0, 0, 0))]
    times = [*range(150, 351, 20), *range(850, 1051, 20)]
    messages = [MOUNT, *frames(13, 100 * MS), *odometry(times), *lost]
    bag = write_mcap(tmp_path / "a.mcap", in_order(messages))
    assert_true(poses(bag, piped=piped), [2, 3, 9, 10], period=100 * MS)


@pytest.mark.parametrize(("step", "posed"), [(1000, range(9)), (4000, [0, 8])])
def test_a_link_may_be_slow_but_not_too_slow(tmp_path, step, posed):
    messages = [MOUNT, *frames(9, 500 * MS), *odometry(range(0, 4001, step))]
    assert_true(poses(write_ros1(tmp_path / "a.bag", in_order(messages))), posed, period=500 * MS)


@pytest.mark.parametrize("parent", ["odom", "/world", "robot/odom", "camera_odom_frame", "arm"])
def test_other_fixed_frames(tmp_path, parent):
    bag = write_ros1(tmp_path / "a.bag", in_order([MOUNT, *frames(2), *odometry([0, 50], parent)]))
    assert origin(bag) == f"/tf, in the frame '{parent.strip('/')}'"
    assert_true(poses(bag), range(2))


def test_a_camera_that_is_fixed_in_the_map(tmp_path):
    place = static_transforms(
        ("earth", "map", (9, 9, 9), OPTICAL), ("map", "depth", (1, 2, 3), OPTICAL)
    )
    bag = write_ros1(tmp_path / "a.bag", [place, *frames(1)])
    assert origin(bag) == "/tf_static, in the frame 'map'"
    np.testing.assert_allclose(poses(bag)[START], matrix((1, 2, 3), OPTICAL), atol=1e-6)


def test_a_drivers_own_geometry_or_a_circle_is_no_pose(tmp_path):
    own = [
        moving_transform(START + i * PERIOD, "camera_link", "depth", (0, 0, 1)) for i in range(3)
    ]
    circle = [moving_transform(START + i, "depth", "camera_link", (0, 0, i)) for i in range(2)]
    for links in (own, own + circle):
        bag = write_ros1(tmp_path / "a.bag", in_order([*frames(3), *links]))
        assert (origin(bag), warnings(bag), poses(bag)) == (None, "", {})


def test_a_missing_link_is_named(tmp_path):
    bag = write_ros1(tmp_path / "a.bag", in_order([*frames(2), *odometry([0, 50])]))
    assert "no transforms join 'depth' to 'odom'" in warnings(bag)
    assert warnings(bag, "--poses", "none") == ""


def test_each_robot_has_its_own_tf(tmp_path):
    other = [
        moving_transform(START + time * MS, "odom", "base_link", (7, 7, 7), topic="/another/tf")
        for time in (0, 20, 50)
    ]
    messages = [MOUNT, *frames(2), *other, *odometry([0, 50], topic="/camera/tf")]
    assert_true(poses(write_ros1(tmp_path / "a.bag", in_order(messages))), range(2))


@pytest.mark.parametrize("piped", [False, True])
def test_the_option_overrides_tf(tmp_path, piped):
    bag = write_mcap(tmp_path / "a.mcap", in_order([MOUNT, *frames(2), *odometry([0, 50])]))
    assert poses(bag, "--poses", "none", piped=piped) == {}
    path = save(tmp_path / "path.txt", "1700000000.1 4 5 6 0 0 0 1\n1700000000.2 4 5 6 0 0 0 1\n")
    found = poses(bag, "--poses", path, piped=piped)
    np.testing.assert_allclose(list(found.values()), [matrix((4, 5, 6))] * 2)


def test_a_stream_stays_in_the_world_that_it_began_in(tmp_path):
    late = localisation(range(700, 1400, 100))
    messages = [MOUNT, *frames(30), *odometry(range(-7, 1100, 20)), *late]
    assert_true(poses(write_mcap(tmp_path / "a.mcap", in_order(messages)), piped=True), range(30))


def test_a_long_tf_is_read_only_around_the_frames(tmp_path):
    messages = [
        MOUNT,
        *frames(10, 1000 * MS),
        *odometry(range(-5, 9100)),
        *localisation(range(4500, 9600, 100)),
    ]
    bag = write_ros1(tmp_path / "a.bag", in_order(messages), "lz4", 100_000)
    assert info(bag)["poses"] == {"origin": "/tf, in the frame 'map'", "frames": None}
    assert warnings(bag) == ""
    assert_true(poses(bag), range(5, 10), (10, 0, 0), 1000 * MS)


def test_a_bridge_waits_for_a_tf_that_is_behind(tmp_path):
    messages = [MOUNT, *frames(200), *odometry(range(-7, 6700, 20), delay=90 * MS)]
    out = tmp_path / "out.mcap"
    with bridge(in_order(messages), "foxglove.sdk.v1") as (address, subscribed):
        run("process", address, "-o", out, "--frames", ":30")
    found = written_poses(out)
    assert "/tf" in subscribed and len(found) >= 20
    for stamp, pose in found.items():
        np.testing.assert_allclose(pose, truth(stamp), atol=1e-5)


def raw_pose(i, numbers):
    return raw_frame(i, f"{LENS_WORDS} pose={','.join(map(str, np.ravel(numbers)))}")


@pytest.mark.parametrize("piped", [False, True])
def test_raw_poses_are_kept_and_a_frame_without_one_borrows_none(tmp_path, piped):
    pose = matrix((1, 2, 3), OPTICAL)
    stream = [
        raw_frame(0),
        raw_pose(1, [1, 2, 3, *OPTICAL]),
        raw_frame(2),
        raw_pose(3, pose),
        raw_pose(4, np.full(16, -np.inf)),
        raw_pose(5, pose[:3]),
    ]
    first = poses(save(tmp_path / "raw", b"".join(stream)), piped=True)
    kept = (tmp_path / "poses.mcap").rename(tmp_path / "kept.mcap")
    for found in (first, poses(kept, piped=piped)):
        assert list(found) == [START + i * 10**8 for i in (1, 3, 5)]
        np.testing.assert_allclose(list(found.values()), [pose] * 3, atol=1e-6)
    assert info(kept)["poses"] == {"origin": "/tf", "frames": 3}


def test_a_stored_recording_keeps_its_poses(tmp_path):
    stored = save(tmp_path / "stored.mcap", (ROOT / "tests/ros/posed.mcap").read_bytes())
    expected = [matrix((i, 2, 3), (0, 0, 1, 0)) for i in range(2)]
    np.testing.assert_array_equal(list(poses(stored).values()), expected)


def test_frames_of_one_stamp_keep_their_own_poses(tmp_path):
    stream = raw_pose(0, matrix((1, 0, 0))) + raw_frame(0) + raw_pose(0, matrix((1, 0, 0)))
    subprocess.run([PROGRAM, "process", "-", "-o", tmp_path / "a.mcap"], input=stream, check=True)
    assert info(tmp_path / "a.mcap")["poses"]["frames"] == 2


@pytest.mark.parametrize(
    ("numbers", "cause"),
    [
        ([1, 2, 3], "give TX,TY,TZ,QX,QY,QZ,QW, or"),
        ([1, 2, 3, 0, 0, 0, "one"], "give TX,TY,TZ,QX,QY,QZ,QW, or"),
        ([1, 2, 3, 0, 0, 0, 0], "a quaternion of length 1"),
        (np.diag([2, 1, 1, 1]), "is not a rigid motion"),
        (matrix((1, 2, 3)).T, "row by row"),
    ],
)
def test_a_raw_pose_that_is_no_rigid_motion_is_refused(tmp_path, numbers, cause):
    with save(tmp_path / "raw", raw_pose(0, numbers)).open("rb") as stream:
        assert cause in refusal("info", "-", stdin=stream)


def test_a_rig_has_one_pose_that_carries_every_camera(tmp_path):
    write_ros1(tmp_path / "a.bag", in_order([MOUNT, *frames(3), *odometry([0, 50, 100])]))
    write_ros1(tmp_path / "b.bag", frames(3))
    table = '[[camera]]\nname = "{0}"\nsource = "{0}.bag"\n'
    table += "pose = [1,0,0,{1}, 0,1,0,0, 0,0,1,0, 0,0,0,1]\n"
    rig = save(tmp_path / "rig.toml", table.format("a", 0) + table.format("b", 0.5))
    assert_true(poses(rig, "--camera", "b"), range(3))
    assert_true(poses(rig), range(3))
    kept = (tmp_path / "poses.mcap").rename(tmp_path / "kept.mcap")
    assert_true(poses(kept), range(3))
    assert_true(poses(kept, "--camera", "b"), range(3))
    assert_true(poses(kept, "--camera", "b", piped=True), range(3))
