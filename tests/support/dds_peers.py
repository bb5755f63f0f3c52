"""A network of a test's own, with Fast DDS on it, and ROS 2 messages written field by field."""

import os
import struct
import subprocess
import threading
import time
from pathlib import Path

import numpy as np

PATIENCE_S = 60
IMAGE, COMPRESSED, INFO, CLOUD = (
    f"sensor_msgs/{name}" for name in ("Image", "CompressedImage", "CameraInfo", "PointCloud2")
)
TF, POSE = "tf2_msgs/TFMessage", "geometry_msgs/PoseStamped"
ENTITIES = "rmw_dds_common/ParticipantEntitiesInfo"
# Both ends of the cable are inside, so multicast works and nothing can leave.
WIRING = """ip link set lo up && ip link add here type veth peer name there &&
ip address add 10.99.0.1/24 dev here && ip link set here up && ip link set there up &&
ip route add 224.0.0.0/4 dev here && echo ready && exec cat"""


def wait_until(condition, what="a condition"):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline, (
            f"gave up waiting for {what() if callable(what) else what}"
        )
        time.sleep(0.01)
    return found


class Network:
    """A network namespace. Whatever is started in it ends with it."""

    def __init__(self, program):
        self.program = Path(program).resolve()
        self.environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("ROS_", "RMW_", "CYCLONEDDS_", "FASTRTPS_", "FASTDDS_"))
        }
        self.holder = subprocess.Popen(
            ["unshare", "--map-root-user", "--net", "sh", "-c", WIRING],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
        )
        self.is_up = self.holder.stdout.readline() == b"ready\n"
        self.enter = ["nsenter", f"-t{self.holder.pid}", "-U", "-n", "--preserve-credentials"]
        self.started = [self.holder]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in reversed(self.started):
            process.kill()
            process.wait()

    def start(self, *words, env=None, **options):
        assert self.is_up, "a network namespace cannot be made here"
        process = subprocess.Popen(
            [*self.enter, *map(str, words)], env=self.environment | (env or {}), **options
        )
        self.started.append(process)
        return process

    def multicast_packets(self):
        """Those sent so far, over IPv4."""
        lines = Path(f"/proc/{self.holder.pid}/net/netstat").read_text().splitlines()
        names, values = (line.split() for line in lines if line.startswith("IpExt:"))
        return int(values[names.index("OutMcastPkts")])


class Depthscope:
    """The program, running in a network."""

    def __init__(self, network, *arguments, **env):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.process = network.start(network.program, *arguments, env=env, **pipes)
        self.log = ""
        self.listener = threading.Thread(target=self.listen, daemon=True)
        self.listener.start()

    def listen(self):
        for line in self.process.stderr:
            self.log += line

    def says(self, words):
        wait_until(lambda: words in self.log, lambda: f"'{words}' in: {self.log}")

    def has_ended(self):
        return self.process.poll() is not None

    def finish(self, status=0):
        """Returns its standard output."""
        wait_until(self.has_ended, lambda: f"the end, after: {self.log}")
        self.listener.join()
        assert self.process.returncode == status, self.log
        return self.process.stdout.read()

    def interrupt(self):
        self.process.terminate()  # a background job would inherit an ignored SIGINT
        self.finish()


def dds_topic(name):
    return "rt" + name if name.startswith("/") else name


class FastDds:
    """One participant. See fast_dds_peer.cpp."""

    def __init__(self, network, domain=0, on_loopback=False):
        self.process = network.start(
            network.program.parents[1] / "tests/bin/fast_dds_peer",
            domain,
            *["loopback"] * on_loopback,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.stored, self.matches, self.received, self.sent = {}, {}, {}, {}
        self.endpoints, self.participants = {}, {}
        threading.Thread(target=self.listen, daemon=True).start()

    def listen(self):
        for line in self.process.stdout:
            kind, name, *rest = line.decode().split()
            if kind == "message":
                body = self.process.stdout.read(int(rest[1]))
                self.received.setdefault(name, []).append((int(rest[0]), body))
            elif kind == "sent":
                self.sent.setdefault(int(rest[1]), int(rest[0]))
            elif kind == "matched":
                self.matches[name] = int(rest[0])
            elif kind == "participant":
                self.participants[name] = rest[0]
            elif kind in ("reader", "writer") and rest[1][:24] in self.prefixes():
                keys = ("type", "guid", "reliable", "latched", "user_data")
                self.endpoints[kind, name] = dict(zip(keys, rest, strict=True))

    def prefixes(self):
        """Those of the other participants, with which their endpoints' names begin."""
        return {guid[:24] for guid in self.participants}

    def command(self, *words, body=b""):
        self.process.stdin.write(" ".join(map(str, words)).encode() + b"\n" + body)
        self.process.stdin.flush()

    def open(self, how, topic, type, qos, user_data):
        package, name = type.split("/")
        self.command(how, dds_topic(topic), f"{package}::msg::dds_::{name}_", qos, user_data)

    def publish(self, topic, type, qos="reliable"):
        self.open("publish", topic, type, qos, "")

    def subscribe(self, topic, type, qos="reliable", user_data=""):
        self.open("subscribe", topic, type, qos, user_data)

    def store(self, topic, message):
        """Returns its number."""
        self.command("store", dds_topic(topic), len(message), body=message)
        self.stored[topic] = self.stored.get(topic, -1) + 1
        return self.stored[topic]

    def send(self, topic, message, stamp=""):
        """`message` is bytes, or the number of one that is stored."""
        number = self.store(topic, message) if isinstance(message, bytes) else message
        self.command("send", dds_topic(topic), number, stamp)

    def is_matched(self, *topics):
        return all(self.matches.get(dds_topic(topic)) for topic in topics)

    def messages(self, topic):
        return [body for _, body in self.received.get(dds_topic(topic), [])]

    def leave(self):
        self.process.stdin.close()
        assert self.process.wait(PATIENCE_S) == 0


class Writing:
    def __init__(self):
        self.body = b""

    def put(self, code, *values):
        self.body += bytes(-len(self.body) % struct.calcsize(code))
        self.body += struct.pack(f"<{len(values)}{code}", *values)
        return self

    def data(self, data):
        self.put("I", len(data)).body += data
        return self

    def text(self, text):
        return self.data(text.encode() + b"\0")

    def header(self, stamp, frame):
        return self.put("I", *divmod(stamp, 10**9)).text(frame)

    def done(self):
        return b"\0\1\0\0" + self.body


class Reading:
    def __init__(self, message):
        assert message[:2] == b"\0\1"
        self.body, self.at = message[4:], 0

    def take(self, count):
        self.at += count
        assert self.at <= len(self.body)
        return self.body[self.at - count : self.at]

    def many(self, code, count):
        self.take(-self.at % struct.calcsize(code))
        return list(struct.unpack(f"<{count}{code}", self.take(count * struct.calcsize(code))))

    def one(self, code="I"):
        return self.many(code, 1)[0]

    def text(self):
        return self.take(self.one())[:-1].decode()

    def stamp(self):
        return self.one("i") * 10**9 + self.one()


def image(pixels, encoding, frame, stamp=0):
    fields = Writing().header(stamp, frame).put("I", *pixels.shape[:2]).text(encoding)
    return fields.put("B", 0).put("I", pixels[0].nbytes).data(pixels.tobytes()).done()


def camera_info(size, lens, frame):
    fx, fy, cx, cy = lens
    fields = Writing().header(0, frame).put("I", size[1], size[0]).text("plumb_bob")
    fields.put("I", 5).put("d", 0, 0, 0, 0, 0, fx, 0, cx, 0, fy, cy, 0, 0, 1)
    fields.put("d", 1, 0, 0, 0, 1, 0, 0, 0, 1, fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0)
    return fields.put("I", 0, 0, 0, 0, 0, 0).put("B", 0).done()


def transforms(*links, stamp=0):
    """Each link is a parent, a child and a position."""
    fields = Writing().put("I", len(links))
    for parent, child, position in links:
        fields.header(stamp, parent).text(child).put("d", *position, 0, 0, 0, 1)
    return fields.done()


def read_image(message):
    """Its stamp, its frame and its pixels."""
    fields = Reading(message)
    stamp, frame, (height, width) = fields.stamp(), fields.text(), fields.many("I", 2)
    kinds = {"32FC1": ("<f4", ()), "rgb8": ("u1", (3,)), "mono8": ("u1", ())}
    dtype, channels = kinds[fields.text()]
    assert fields.one("B") == 0
    step, size = fields.many("I", 2)
    assert size == step * height
    return stamp, frame, np.frombuffer(fields.take(size), dtype).reshape(height, width, *channels)


def read_transforms(message):
    """The parent, the position and the quaternion of each child."""
    fields, links = Reading(message), {}
    for _ in range(fields.one()):
        _, parent, child = fields.stamp(), fields.text(), fields.text()
        links[child] = parent, fields.many("d", 3), fields.many("d", 4)
    return links
