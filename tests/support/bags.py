"""ROS messages, and recordings of them made by other people's libraries."""

import base64
import contextlib
import json
import os
import sqlite3
import subprocess
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import rosbag
from genpy import Time
from genpy.message import get_message_class
from program import HEIGHT, ROOT, WIDTH, color_image, depth_image

PEERS = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "depthscope/peers")
NODE_ENVIRONMENT = {**os.environ, "NODE_PATH": str(PEERS / "node_modules")}
START = 1_700_000_000_123_456_789
PERIOD = 33_333_333
DEPTH, COLOR = "/camera/depth/image_raw", "/camera/color/image_raw"
LENS = [20.5, 21.5, 7.25, 5.75]


class Message(NamedTuple):
    topic: str
    type: str
    logged: int
    fields: dict  # as ROS 2 names them


def header(stamp, frame):
    return {"stamp": {"sec": stamp // 10**9, "nanosec": stamp % 10**9}, "frame_id": frame}


def image(topic, stamp, pixels, encoding, frame="depth", padding=0, logged=None):
    rows = pixels.reshape(len(pixels), -1).view(np.uint8)
    rows = np.pad(rows, ((0, 0), (0, padding)), constant_values=0xAB)
    fields = {
        "header": header(stamp, frame),
        "height": pixels.shape[0],
        "width": pixels.shape[1],
        "encoding": encoding,
        "is_bigendian": int(pixels.dtype.byteorder == ">"),
        "step": rows.shape[1],
        "data": rows.tobytes(),
    }
    return Message(topic, "sensor_msgs/Image", logged or stamp + 5_000_000, fields)


def compressed(topic, stamp, data, form):
    fields = {"header": header(stamp, "depth"), "format": form, "data": bytes(data)}
    return Message(topic, "sensor_msgs/CompressedImage", stamp, fields)


def camera_info(topic, stamp=START, lens=LENS, frame="depth", size=(WIDTH, HEIGHT), **others):
    fx, fy, cx, cy = lens
    fields = {
        "header": header(stamp, frame),
        "width": size[0],
        "height": size[1],
        "distortion_model": "plumb_bob",
        "d": [0] * 5,
        "k": [fx, 0, cx, 0, fy, cy, 0, 0, 1],
        "r": [1, 0, 0, 0, 1, 0, 0, 0, 1],
        "p": [fx, 0, cx, 0, 0, fy, cy, 0, 0, 0, 1, 0],
    }
    return Message(topic, "sensor_msgs/CameraInfo", stamp, fields | others)


def transform(position, rotation):
    return {
        "translation": dict(zip("xyz", position, strict=True)),
        "rotation": dict(zip("xyzw", rotation, strict=True)),
    }


def static_transforms(*links):
    """Each link is a parent, a child, a position and a quaternion."""
    transforms = [
        {"header": header(START, parent), "child_frame_id": child, "transform": transform(*pose)}
        for parent, child, *pose in links
    ]
    return Message("/tf_static", "tf2_msgs/TFMessage", START, {"transforms": transforms})


def moving_transform(stamp, parent, child, position, rotation=(0, 0, 0, 1), delay=0, topic="/tf"):
    link = {
        "header": header(stamp, parent),
        "child_frame_id": child,
        "transform": transform(position, rotation),
    }
    return Message(topic, "tf2_msgs/TFMessage", stamp + delay, {"transforms": [link]})


def in_order(messages):
    return sorted(messages, key=lambda message: message.logged)


# The colour camera is 5 cm to the right of the depth camera, and turned a quarter about z.
COLOR_POSE = [0, -1, 0, 0.05, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]


def clip(frames=4, size=(WIDTH, HEIGHT)):
    """Frames of depth_image() and color_image(), the colour stamped a millisecond later."""
    half = 0.5**0.5
    messages = [
        static_transforms(
            ("base", "depth", (1, 2, 3), (0, 0, half, half)),
            ("base", "color", (1, 2.05, 3), (0, 0, 1, 0)),
        )
    ]
    for i in range(frames):
        stamp = START + i * PERIOD
        messages += [
            camera_info("/camera/depth/camera_info", stamp, size=size),
            camera_info("/camera/color/camera_info", stamp, [30, 31, 8, 6], "color", size),
            image(DEPTH, stamp, depth_image(i, *size), "16UC1"),
            image(COLOR, stamp + 1_000_000, color_image(i, *size), "rgb8", "color"),
        ]
    return messages


SDK_DEPTH, SDK_COLOR = "/device_0/sensor_0/Depth_0", "/device_0/sensor_1/Color_0"


def text(topic, words, logged=0):
    return Message(topic, "std_msgs/String", logged, {"data": words})


def sdk_unit(words, logged=0):
    return text("/device_0/sensor_0/option/Depth_Units/value", words, logged)


def sdk_calibration():
    """The cameras of clip(), as the RealSense SDK states them in a .db3."""
    lens = "width=16;height=12;fx={};ppx={};fy={};ppy={};model={};coeffs={},0,0,0,0"
    return [
        text(f"{SDK_DEPTH}/camera_info", lens.format(20.5, 7.25, 21.5, 5.75, "Brown Conrady", 0)),
        text(f"{SDK_COLOR}/camera_info", lens.format(30, 8, 31, 6, "Inverse Brown Conrady", 0.125)),
        text(f"{SDK_DEPTH}/tf/ref_0", "rotation=1,0,0,0,1,0,0,0,1;translation=0,0,0"),
        text(f"{SDK_COLOR}/tf/ref_0", "rotation=0,-1,0,1,0,0,0,0,1;translation=0,0.050000,0"),
    ]


def sdk_zstd(stream, stamp, pixels, name):
    packed = subprocess.check_output(["zstd", "-c"], input=pixels.tobytes())
    height, width = pixels.shape[:2]
    form = f"{name}; zstd; {width}x{height} step={pixels[0].nbytes}"
    return compressed(f"{stream}/image/data/compressed", stamp, packed, form)


def node_command(script, *arguments):
    if not (PEERS / "node_modules").is_dir():
        pytest.skip("scripts/setup/ros-peers.sh has not been run")
    return ["node", ROOT / "tests/ros/peers" / script, *map(str, arguments)]


def as_json(messages):
    entries = [m._asdict() | {"logged": str(m.logged)} for m in messages]
    return json.dumps(entries, default=lambda data: {"base64": base64.b64encode(data).decode()})


def mcap_tool(*arguments, messages=()):
    command = node_command("mcap.js", *arguments)
    return subprocess.check_output(
        command, input=as_json(messages), env=NODE_ENVIRONMENT, text=True
    )


def write_mcap(path, messages, **options):
    """The options are those of @mcap/core's writer, and `compression`."""
    mcap_tool("write", path, json.dumps({"chunkSize": 2000} | options), messages=messages)
    return path


def read_mcap(path):
    return json.loads(mcap_tool("read", path))


def stamp_of(message):
    return message["header"]["stamp"]["sec"] * 10**9 + message["header"]["stamp"]["nanosec"]


@contextlib.contextmanager
def bridge(messages, *arguments):
    """Gives the address, and a list that will hold the topics subscribed to."""
    command, pipe, subscribed = node_command("bridge.js", *arguments), subprocess.PIPE, []
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, env=NODE_ENVIRONMENT, text=True
    ) as server:
        try:
            server.stdin.write(as_json(messages))
            server.stdin.close()
            yield f"ws://127.0.0.1:{int(server.stdout.readline())}", subscribed
        finally:
            server.kill()
        subscribed += server.stdout.read().split()


def open_db3(path):
    database = sqlite3.connect(path)
    database.executescript(
        """PRAGMA page_size = 512; PRAGMA synchronous = OFF;
        CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format);
        CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data BLOB);"""
    )
    return database


def fill_db3(database, messages, pack=bytes):
    ids = {}
    for message, cdr in zip(messages, json.loads(mcap_tool("cdr", messages=messages)), strict=True):
        if message.topic not in ids:
            row = (message.topic, message.type.replace("/", "/msg/"))
            ids[message.topic] = database.execute(
                "INSERT INTO topics VALUES(NULL, ?, ?, 'cdr')", row
            ).lastrowid
        row = (ids[message.topic], message.logged, pack(base64.b64decode(cdr)))
        database.execute("INSERT INTO messages VALUES(NULL, ?, ?, ?)", row)
    database.commit()


def write_db3(path, messages, pack=bytes):
    with contextlib.closing(open_db3(path)) as database:
        fill_db3(database, messages, pack)
    return path


def ros1_message(kind, fields):
    message = get_message_class(kind)()
    types = dict(zip(message.__slots__, message._slot_types, strict=True))
    for key, value in fields.items():
        name = key.upper() if len(key) == 1 and key not in types else key
        if key == "stamp":
            value = Time(value["sec"], value["nanosec"])
        elif key == "transforms":
            value = [ros1_message("geometry_msgs/TransformStamped", item) for item in value]
        elif isinstance(value, dict):
            value = ros1_message(types[name], value)
        setattr(message, name, value)
    return message


def fill_ros1(bag, messages):
    """Fields that are bytes are a message of a type that ROS itself does not have."""
    for topic, kind, logged, fields in messages:
        if isinstance(fields, bytes):
            unknown = type("Unknown", (), {"_type": kind, "_md5sum": "0" * 32, "_full_text": ""})
            bag.write(topic, (kind, fields, "0" * 32, unknown), Time(*divmod(logged, 10**9)), True)
            continue
        message = ros1_message(kind, fields)
        # Without the long definitions, which keeps a bag small enough to cut at every byte.
        connection = {
            "topic": topic,
            "type": kind,
            "md5sum": message._md5sum,
            "message_definition": "",
        }
        bag.write(topic, message, Time(*divmod(logged, 10**9)), connection_header=connection)


def write_ros1(path, messages, compression="none", chunk_bytes=2000):
    with rosbag.Bag(str(path), "w", compression=compression, chunk_threshold=chunk_bytes) as bag:
        fill_ros1(bag, messages)
    return path


CONTAINERS = {
    "plain.bag": write_ros1,
    "lz4.bag": lambda path, messages: write_ros1(path, messages, "lz4"),
    "bz2.bag": lambda path, messages: write_ros1(path, messages, "bz2"),
    "plain.mcap": write_mcap,
    "zstd.mcap": lambda path, messages: write_mcap(path, messages, compression="zstd"),
    "lz4.mcap": lambda path, messages: write_mcap(path, messages, compression="lz4"),
    "unchunked.mcap": lambda path, messages: write_mcap(path, messages, useChunks=False),
    "unindexed.mcap": lambda path, messages: write_mcap(
        path, messages, useMessageIndex=False, repeatSchemas=False, repeatChannels=False
    ),
    "plain.db3": write_db3,
}


def write(folder, name, messages):
    return CONTAINERS[name](folder / name, messages)


def rvl(pixels):
    """Wilson's run-length and variable-length coding, after the width and the height."""
    values, numbers, previous = [int(v) for v in pixels.flat], [], 0
    while values:
        holes = next((i for i, v in enumerate(values) if v), len(values))
        end = next((i for i in range(holes, len(values)) if not values[i]), len(values))
        numbers += [holes, end - holes]
        for value in values[holes:end]:
            numbers.append(
                2 * (value - previous) if value >= previous else 2 * (previous - value) - 1
            )
            previous = value
        values = values[end:]
    digits = ""
    for number in numbers:
        octal = f"{number:o}"[::-1]
        digits += "".join(f"{int(digit) + 8:x}" for digit in octal[:-1]) + octal[-1]
    words = [int(digits[i : i + 8].ljust(8, "0"), 16) for i in range(0, len(digits), 8)]
    return np.array([pixels.shape[1], pixels.shape[0], *words], "<u4").tobytes()


def raw_frame(i, words="depth_scale=0.001 intrinsics=20.5,21.5,7.25,5.75"):
    line = f"frame size=16x12 depth=u16 color=bgr stamp_ns={START + i * 10**8} {words}\r\n"
    return line.encode() + depth_image(i).tobytes() + color_image(i)[..., ::-1].tobytes()
