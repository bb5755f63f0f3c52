"""ros2: as a source, with Fast DDS publishing."""

import json

import cv2
import numpy as np
import pytest
from dds_peers import COMPRESSED, TF, Depthscope, Writing, transforms, wait_until
from driver import PERIOD, PICTURES, START, Driver
from program import arrays, color_image, depth_image, intrinsics, metres


def info_of(network, drivers, *arguments, **env):
    run = Depthscope(network, "info", *arguments, "--json", **env)
    drivers[0].send_until(run.has_ended, *drivers[1:])
    return json.loads(run.finish())


def saving(network, folder, *arguments, source="ros2:"):
    words = ["process", source, "-o", folder, "--format", "npy", "--backend", "cpu"]
    return Depthscope(network, *words, *arguments)


def check_pictures(folder, size, count):
    depths, colors = arrays(folder / "depth"), arrays(folder / "color")
    assert len(depths) == len(colors) == count
    for depth, color in zip(depths, colors, strict=True):
        number = int(color[0, 0, 0])
        assert np.array_equal(depth, metres(depth_image(number, *size)))
        assert np.array_equal(color[..., :3], color_image(number, *size))


def test_large_images_arrive_whole_and_paired(network, tmp_path):
    driver = Driver(network, size=(1280, 720))
    run = saving(network, tmp_path, "--frames", ":4")
    driver.send_until(run.has_ended, pause=0.5)
    run.finish()
    check_pictures(tmp_path, driver.size, 4)


@pytest.mark.parametrize("qos", ["reliable", "sensor"])
def test_cameras_are_found_with_the_qos_that_they_offer(network, qos):
    driver = Driver(network, qos=qos)
    found = info_of(network, [driver], "ros2:")
    assert found["format"] == "ros2"
    assert [intrinsics(found[stream]) for stream in ("depth", "color")] == driver.lenses
    assert found["color"]["pose"][3] == pytest.approx(0.05)
    assert found["warnings"] == []
    reader = driver.peer.endpoints["reader", "rt" + driver.depth]
    assert reader["reliable"] == str(int(qos == "reliable"))
    assert driver.peer.endpoints["reader", "rt/tf_static"]["latched"] == "1"


class CompressingDriver(Driver):
    def offer_images(self, qos):
        self.depth += "/compressedDepth"
        self.color += "/compressed"
        self.peer.publish(self.depth, COMPRESSED, qos)
        self.peer.publish(self.color, COMPRESSED, qos)
        for n in range(PICTURES):
            depth = bytes(12) + bytes(cv2.imencode(".png", depth_image(n, *self.size))[1])
            color = bytes(cv2.imencode(".png", color_image(n, *self.size)[..., ::-1])[1])
            for topic, frame, form, data in [
                (self.depth, self.frames[0], "16UC1; compressedDepth png", depth),
                (self.color, self.frames[1], "rgb8; png compressed bgr8", color),
            ]:
                self.peer.store(topic, Writing().header(0, frame).text(form).data(data).done())


def test_compressed_topics_are_read(network, tmp_path):
    driver = CompressingDriver(network)
    run = saving(network, tmp_path, "--frames", ":3")
    driver.send_until(run.has_ended)
    run.finish()
    check_pictures(tmp_path, driver.size, 3)


class MovingDriver(Driver):
    def send(self):
        link = ("odom", "base", (self.count / 100, 0, 0))
        self.peer.send("/tf", transforms(link, stamp=START + self.count * PERIOD))
        return super().send()


def test_poses_come_from_tf(network):
    driver = MovingDriver(network)
    driver.peer.publish("/tf", TF)
    assert "/tf, in the frame 'odom'" in str(info_of(network, [driver], "ros2:")["poses"])


def test_several_cameras_make_a_rig_placed_by_their_transforms(network):
    drivers = [Driver(network, "left"), Driver(network, "right", size=(32, 24), x=0.5)]
    for driver in drivers:
        wait_until(lambda driver=driver: driver.peer.participants)
    left, right = info_of(network, drivers, "ros2:")["cameras"]
    assert [(c["name"], c["depth"]["width"]) for c in (left, right)] == [
        ("left", 64),
        ("right", 32),
    ]
    assert right["depth"]["pose"][3] == pytest.approx(0.5)
    for one in ["ros2:/right", "ROS2:depth=right/depth/image_rect_raw"]:
        found = info_of(network, drivers, one)
        assert (found["depth"]["width"], found["color"]["width"]) == (32, 32)


def test_absence_silence_and_a_mismatch_are_explained(network, tmp_path):
    lenient = saving(network, tmp_path / "a")
    strict = saving(network, tmp_path / "b", source="ros2:qos=reliable")
    lenient.says("warning: ros2: no camera is publishing in domain 0")
    driver = Driver(network, qos="sensor")
    lenient.says(f"{driver.depth} is advertised but silent")
    strict.says("reliability does not match, so it is not heard; it is best effort")


def test_the_domain_keeps_cameras_apart(network):
    drivers = [Driver(network), Driver(network, size=(32, 24), domain=17)]
    assert info_of(network, drivers, "ros2:", ROS_DOMAIN_ID="17")["depth"]["width"] == 32


@pytest.mark.parametrize(
    "variables",
    [
        {"ROS_LOCALHOST_ONLY": "1", "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"},
        {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"},
        {"ROS_AUTOMATIC_DISCOVERY_RANGE": "mistyped"},
    ],
)
def test_discovery_can_be_kept_to_this_machine(network, variables):
    driver = Driver(network, on_loopback=True)
    assert info_of(network, [driver], "ros2:", **variables)["depth"]["width"] == 64
    assert network.multicast_packets() == 0


def test_a_machine_with_no_network_needs_no_setting(network):
    assert network.start("/usr/sbin/ip", "link", "delete", "here").wait() == 0
    driver = Driver(network, on_loopback=True)
    assert info_of(network, [driver], "ros2:")["depth"]["width"] == 64


def test_a_static_peer_is_found_without_multicast(network):
    limits = {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": "10.99.0.1;"}
    assert info_of(network, [Driver(network)], "ros2:", **limits)["depth"]["width"] == 64


def test_nothing_is_seen_with_discovery_off(network):
    driver = Driver(network)
    run = Depthscope(network, "info", "ros2:", ROS_AUTOMATIC_DISCOVERY_RANGE="OFF")
    driver.send_until(lambda: "within reach of ROS_AUTOMATIC_DISCOVERY_RANGE=OFF" in run.log)
    assert driver.peer.endpoints.keys().isdisjoint({("reader", "rt" + driver.depth)})


def test_the_network_is_touched_only_when_ros2_is_named(network, tmp_path):
    saving(network, tmp_path / "a", "--frames", ":2", source="demo:64x48").finish()
    assert network.multicast_packets() == 0
    saving(network, tmp_path / "b")
    wait_until(network.multicast_packets)


@pytest.mark.parametrize(
    ("arguments", "variables", "words"),
    [
        (["info", "ros2:"], {"ROS_DOMAIN_ID": "233"}, "a whole number from 0 to 232"),
        (["info", "ros2:"], {"ROS_STATIC_PEERS": '"/>'}, "give hosts or addresses"),
        (["info", "ros2:"], {"CYCLONEDDS_URI": "<Nonsense/>"}, "Nonsense"),
        (
            ["info", "ros2:"],
            {"ROS_SECURITY_ENABLE": "true", "ROS_SECURITY_STRATEGY": "Enforce"},
            "has no DDS security",
        ),
        (["info", "ros2:left"], {}, "a namespace starts with /"),
        (["info", "ros2:/3d"], {}, "is no ROS 2 name"),
        (["info", "ros2:qos=latched"], {}, "there is no qos=latched"),
        (["process", "demo", "-o", "ros2:clouds"], {}, "did you mean 'cloud'?"),
    ],
)
def test_what_cannot_be_obeyed_is_refused_in_a_sentence(network, arguments, variables, words):
    run = Depthscope(network, *arguments, **variables)
    run.finish(status=1)
    assert words in run.log
    assert run.log.count("\n") == 1
    assert network.multicast_packets() == 0
