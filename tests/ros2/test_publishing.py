"""-o ros2:, with Fast DDS and Foxglove's own RTPS subscribing."""

import json
import signal
import subprocess
import time

import numpy as np
import pytest
from bags import NODE_ENVIRONMENT, PEERS, node_command
from dds_peers import (
    CLOUD,
    ENTITIES,
    IMAGE,
    INFO,
    POSE,
    TF,
    Depthscope,
    FastDds,
    Reading,
    image,
    read_image,
    read_transforms,
    wait_until,
)
from driver import Driver, number_at
from program import color_image, depth_image, metres, planes, save

DEPTH, COLOR = "/depthscope/depth/image_raw", "/depthscope/color/image_raw"


def scaling(factor):
    return f'[[pass]]\ntype = "scale_offset"\nin = "depth"\nscale = {factor}\n'


def start_node(network, *arguments, source="ros2:", output="ros2:", **env):
    return Depthscope(
        network, "process", source, "-o", output, "--backend", "cpu", *arguments, **env
    )


def subscriber(network, *topics, qos="reliable"):
    peer = FastDds(network)
    for topic, type in topics or [(DEPTH, IMAGE)]:
        peer.subscribe(topic, type, qos)
    return peer


def by_stamp(peer, topic):
    return {stamp: rest for stamp, *rest in map(read_image, peer.messages(topic))}


def filtered(driver, peer):
    """The depth that the next frame comes out with."""
    stamp = driver.send()
    return stamp, wait_until(lambda: by_stamp(peer, DEPTH).get(stamp), "a frame")[1]


def test_a_node_keeps_stamps_and_frames_and_does_not_hear_itself(network, tmp_path):
    driver = Driver(network, size=(1280, 720))
    info = "/depthscope/depth/camera_info"
    peer = subscriber(network, (DEPTH, IMAGE), (COLOR, IMAGE), (info, INFO))
    node = start_node(network, "--preset", save(tmp_path / "double.toml", scaling(2)))
    driver.send_until(lambda: len(peer.messages(COLOR)) > 2 and peer.messages(info), pause=0.5)
    stamp, depth = filtered(driver, peer)
    assert np.array_equal(depth, 2 * metres(depth_image(number_at(stamp), *driver.size)))
    assert by_stamp(peer, DEPTH)[stamp][0] == driver.frames[0]
    frame, color = wait_until(lambda: by_stamp(peer, COLOR).get(stamp + 10**6))
    assert frame == driver.frames[1]
    assert np.array_equal(color, color_image(number_at(stamp), *driver.size))
    wait_until(lambda: Reading(peer.messages(info)[-1]).stamp() == stamp)
    assert ("reader", "rt" + DEPTH) not in peer.endpoints
    assert "depthscope" not in peer.endpoints["writer", "rt/tf_static"]["user_data"]
    node.interrupt()


def test_a_recording_gives_the_bytes_of_process(network):
    source, options = "demo:160x120", ["--preset", "clean", "--frames", "3:40"]
    peer = subscriber(network, (DEPTH, IMAGE))
    peer.subscribe("/tf_static", TF, "latched")
    began = time.monotonic()
    start_node(network, *options, source=source).finish()
    took_s = time.monotonic() - began
    got = wait_until(lambda: by_stamp(peer, DEPTH))
    expected = planes(source, "depth", *options)
    assert len(got) > 10
    for stamp, (frame, depth) in got.items():
        wanted = expected[round(stamp * 30e-9) - 3]
        assert np.array_equal(np.nan_to_num(depth), wanted)
        assert np.array_equal(np.isnan(depth), wanted == 0)
        assert frame in read_transforms(peer.messages("/tf_static")[-1])
    assert round(max(got) * 30e-9) == 39
    wait_until(lambda: not peer.is_matched(DEPTH), "its leaving to be noticed")
    assert took_s > 1 + 36 / 30, "it cannot be quicker than its stamps, however fast the machine"


def test_planes_made_in_another_view_take_its_frame(network, tmp_path):
    driver, peer = Driver(network), subscriber(network)
    start_node(network, "--preset", save(tmp_path / "a.toml", '[[pass]]\ntype = "align"\n'))
    driver.send_until(lambda: peer.messages(DEPTH))
    assert read_image(peer.messages(DEPTH)[0])[1] == driver.frames[1]


def test_the_preset_follows_its_file_and_survives_a_bad_one(network, tmp_path):
    driver, peer = Driver(network), subscriber(network)
    preset = save(tmp_path / "tuned.toml", scaling(2))
    node = start_node(network, "--preset", preset)

    def factor():
        return round(float(filtered(driver, peer)[1][0, 0]))

    driver.send_until(lambda: peer.messages(DEPTH))
    assert factor() == 2
    save(tmp_path / "new", scaling(3)).rename(preset)
    driver.send_until(lambda: "tuned.toml: reloaded" in node.log)
    assert factor() == 3
    for count, bad in enumerate(["[[pass", "", 'outputs = ["absent"]\n' + scaling(5)], start=1):
        save(preset, bad)
        driver.send_until(lambda count=count: node.log.count("stays as it was") == count)
        assert factor() == 3
    save(preset, scaling(4))
    driver.send_until(lambda: node.log.count("reloaded") == 2)
    assert factor() == 4


def test_two_nodes_on_one_topic_are_warned_of(network):
    driver = Driver(network)
    nodes = [start_node(network), start_node(network)]
    driver.send_until(lambda: all("another node publishes" in node.log for node in nodes))


def test_a_malformed_message_costs_one_frame(network):
    driver, peer = Driver(network), subscriber(network)
    node = start_node(network)
    driver.send_until(lambda: peer.messages(DEPTH))
    whole = image(depth_image(0, *driver.size), "16UC1", driver.frames[0])
    for bad in [whole[:100], whole[:14], whole.replace(b"16UC1", b"16UC7")]:
        stamp = driver.send(depth=bad)
        filtered(driver, peer)
        assert stamp not in by_stamp(peer, DEPTH)
    node.interrupt()
    assert node.log.count("a frame is left out") == 3


def test_a_publisher_may_go_and_come_back_with_another_qos(network):
    driver, peer = Driver(network), subscriber(network)
    node = start_node(network)
    driver.send_until(lambda: peer.messages(DEPTH))
    driver.peer.leave()
    node.says(f"the publisher of {driver.depth} has gone")
    again = Driver(network, size=(32, 24), qos="sensor")
    again.send_until(lambda: read_image(peer.messages(DEPTH)[-1])[2].shape == (24, 32))
    node.interrupt()


def test_a_frozen_subscriber_stalls_nothing(network):
    driver = Driver(network, size=(640, 480))
    peer, frozen = subscriber(network), subscriber(network)
    node = start_node(network, "--planes", "depth")
    driver.send_until(lambda: peer.messages(DEPTH) and frozen.messages(DEPTH))
    frozen.process.send_signal(signal.SIGSTOP)
    for _ in range(20):
        filtered(driver, peer)
    node.interrupt()


def test_a_subscriber_that_asks_for_too_much_is_explained(network):
    peer, content = subscriber(network), subscriber(network, qos="sensor")
    node = start_node(network, source="demo:64x48", output="ros2:qos=sensor")
    node.says("it asks for reliable, so leave out qos=sensor")
    wait_until(lambda: content.messages(DEPTH))
    assert peer.messages(DEPTH) == []


def test_one_node_can_feed_another_but_not_publish_on_its_source(network):
    driver, peer = Driver(network), subscriber(network, ("/second/depth/image_raw", IMAGE))
    start_node(network)
    start_node(network, source="ros2:/depthscope", output="ros2:/second")
    driver.send_until(lambda: peer.messages("/second/depth/image_raw"))
    looping = start_node(network, source="ros2:/second", output="ros2:/second")
    driver.send_until(looping.has_ended)
    looping.finish(status=1)
    assert "is the source's own topic" in looping.log


def read_entities(message, gid_bytes):
    fields = Reading(message)

    def gid():
        stored = fields.take(gid_bytes)
        assert not any(stored[16:])
        return stored[:16].hex()

    participant, count, space, name = gid(), fields.one(), fields.text(), fields.text()
    readers, writers = ({gid() for _ in range(fields.one())} for _ in range(2))
    assert count == 1
    assert len(fields.body) - fields.at < 4
    return participant, (space, name), readers, writers


@pytest.mark.parametrize(
    ("user_data", "variables", "gid_bytes"),
    [("typehash=RIHS01_00;", {}, 16), ("", {}, 24), ("", {"ROS_DISTRO": "jazzy"}, 16)],
)
def test_the_node_lists_itself_as_the_release_expects(network, user_data, variables, gid_bytes):
    driver = Driver(network)
    peer = driver.peer
    peer.subscribe("ros_discovery_info", ENTITIES, "latched", user_data)
    start_node(network, output="ros2:/robot/filter", **variables)
    topic = "rt/robot/filter/depth/image_raw"

    def listing():
        return read_entities(peer.messages("ros_discovery_info")[-1], gid_bytes)

    driver.send_until(lambda: ("writer", topic) in peer.endpoints)
    writer = peer.endpoints["writer", topic]
    wait_until(lambda: peer.messages("ros_discovery_info") and writer["guid"] in listing()[3])
    participant, name, readers, _ = listing()
    assert name == ("/robot", "filter")
    assert peer.participants[participant] == "enclave=/;"
    assert peer.endpoints["reader", "rt" + driver.depth]["guid"] in readers
    assert writer["type"] == "sensor_msgs::msg::dds_::Image_"
    assert writer["user_data"].startswith("typehash=RIHS01_d31d41a9")


def test_the_tracked_pose_adds_no_parent_to_the_cameras_frames(network):
    driver = Driver(network, size=(160, 120))
    peer = subscriber(network, ("/tf", TF), ("/depthscope/pose", POSE))
    start_node(network, "--poses", "track", output="ros2:pose")
    driver.send_until(lambda: peer.messages("/tf") and peer.messages("/depthscope/pose"))
    links = read_transforms(peer.messages("/tf")[0])
    assert {child: link[0] for child, link in links.items()} == {
        "depthscope_world": driver.frames[0]
    }


def test_a_rig_has_a_namespace_for_each_camera(network):
    drivers = [Driver(network, "left"), Driver(network, "right", size=(32, 24), x=0.5)]
    topics = [(f"/depthscope/{driver.name}/points", CLOUD) for driver in drivers]
    peer = subscriber(network, *topics)
    Depthscope(network, "process", "ros2:/left", "ros2:/right", "-o", "ros2:cloud")
    drivers[0].send_until(lambda: all(peer.messages(topic) for topic, _ in topics), drivers[1])
    for driver, (topic, _) in zip(drivers, topics, strict=True):
        fields = Reading(peer.messages(topic)[0])
        _, frame, shape = fields.stamp(), fields.text(), fields.many("I", 2)
        assert (frame, shape) == (driver.frames[0], [1, driver.size[0] * driver.size[1]])


def test_foxglove_decodes_every_kind_of_message(network, tmp_path):
    if not (PEERS / "node_modules/@foxglove/ros2").is_dir():
        pytest.skip("scripts/setup/ros-peers.sh has not been run")
    topics = {DEPTH: IMAGE, COLOR: IMAGE, "/depthscope/depth/camera_info": INFO}
    topics |= {"/depthscope/points": CLOUD, "/depthscope/pose": POSE, "/tf_static": TF}
    found = tmp_path / "found.json"
    listener = network.start(
        *node_command("ros2.js", "10.99.0.1", json.dumps(topics), found),
        env={"NODE_PATH": NODE_ENVIRONMENT["NODE_PATH"]},
        stdin=subprocess.DEVNULL,
    )
    for n in range(600):
        save(tmp_path / f"clip/depth/{n}.png", depth_image())
        save(tmp_path / f"clip/color/{n}.png", color_image(200))
    poses = save(tmp_path / "path.txt", "".join(f"{n / 30} 1 2 3 0 0 0 1\n" for n in range(600)))
    options = ["--depth-scale", 0.001, "--intrinsics", "20,21,8,6", "--poses", poses]
    start_node(
        network,
        *options,
        source=tmp_path / "clip",
        output="ros2:cloud,pose,qos=latched",
        # Foxglove cannot read past a key hash.
        CYCLONEDDS_URI="<Internal><GenerateKeyhash>false</GenerateKeyhash></Internal>",
    )
    assert listener.wait(60) == 0
    got = json.loads(found.read_text())

    depth, color, cloud = got[DEPTH], got[COLOR], got["/depthscope/points"]
    assert (depth["encoding"], depth["width"], depth["height"]) == ("32FC1", 16, 12)
    assert bytes(depth["data"]) == metres(depth_image()).tobytes()
    assert (color["encoding"], bytes(color["data"])) == ("rgb8", color_image(200).tobytes())
    assert got["/depthscope/depth/camera_info"]["k"] == [20, 0, 8, 0, 21, 6, 0, 0, 1]
    assert [(f["name"], f["offset"], f["datatype"]) for f in cloud["fields"]] == [
        (name, 4 * i, 7) for i, name in enumerate(["x", "y", "z", "rgb"])
    ]
    assert (cloud["point_step"], cloud["width"], cloud["is_dense"]) == (16, 16 * 12, True)
    points = np.frombuffer(bytes(cloud["data"]), [("xyz", "<f4", 3), ("bgra", "u1", 4)])
    assert points["xyz"][0] == pytest.approx([-8 / 20, -6 / 21, 1])
    assert np.array_equal(points["bgra"][:, 2::-1], color_image(200).reshape(-1, 3))
    pose = got["/depthscope/pose"]
    assert pose["header"]["frame_id"] == "map"
    assert pose["pose"]["position"] == {"x": 1, "y": 2, "z": 3}
    children = [link["child_frame_id"] for link in got["/tf_static"]["transforms"]]
    assert depth["header"]["frame_id"] in children
