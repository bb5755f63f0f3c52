"""Messages in the layout of the Orbbec SDK's recorder."""

import struct

import cv2
import numpy as np
from bags import LENS, PERIOD, Message
from program import HEIGHT, WIDTH, color_image, depth_image

DEVICE_START = 50 * 10**9
COLOR_LENS = [30, 31, 8, 6]
TENTH_MM = {176: struct.pack("<f", 0.1), 85: b"\1\0\0\0"}


def sized(data):
    return struct.pack("<I", len(data)) + data


def message(topic, kind, stamp, body):
    header = struct.pack("<3I", 0, *divmod(stamp, 10**9)) + sized(b"")
    return Message(f"/cam/{topic}", kind, stamp, header + body)


def frame(sensor, stamp, size, encoding, data):
    step = size[0] * (1 if encoding == "mono8" else 2)
    image = struct.pack("<2I", *size[::-1]) + sized(encoding.encode()) + struct.pack("<BI", 0, step)
    extras = struct.pack("<f4Q", 0, 0, stamp // 1000, 0, 0) + sized(b"") + struct.pack("<IB", 0, 16)
    topic = f"sensor_{sensor}/frameType_{sensor + 2 * (sensor > 5)}"
    return message(topic, "sensor_msgs/Image", stamp, image + sized(data) + extras)


def profile(sensor, size):
    """The colour camera is 50 mm to the right of the depth's, and turned a quarter about z."""
    pose = [0, 1, 0, -1, 0, 0, 0, 0, 1, 0, 50, 0] if sensor == 3 else [0] * 12
    lens = [*COLOR_LENS, *np.arange(1, 9) / 1024, 4] if sensor == 2 else [*LENS, *[0] * 9]
    body = struct.pack("<2B12f3H12fB", sensor, 8, *pose, *size, 30, *lens)
    return message(
        f"streamProfileType_{sensor}", "custom_msg/OBStreamProfileInfo", DEVICE_START, body
    )


def orbbec_messages(
    frames=3, size=(WIDTH, HEIGHT), properties=TENTH_MM, sensors=(1, 2, 3), encoding="mono16"
):
    messages = [
        message(
            "property",
            "custom_msg/OBProperty",
            17 * 10**17,
            struct.pack("<I", number) + sized(value) + struct.pack("<I", len(value)),
        )
        for number, value in properties.items()
    ]
    for i in range(frames):
        for sensor in sensors:
            name, pixels = {
                2: ("mjpg", cv2.imencode(".jpg", color_image(40 * i, *size)[..., ::-1])[1]),
                3: (encoding, depth_image(i, *size)),
            }.get(sensor, ("mono16", np.full(size[::-1], 100 * sensor + i, np.uint16)))
            messages.append(frame(sensor, DEVICE_START + i * PERIOD, size, name, pixels.tobytes()))
    return messages + [profile(sensor, size) for sensor in sensors]
