"""H.264 and H.265 colour as cameras publish it."""

import struct
import subprocess

import numpy as np
from bags import COLOR, DEPTH, PERIOD, START, Message, compressed, header, image
from orbbec import sized
from program import color_image, depth_image

ENCODERS = {
    "h264": ["libx264", "-x264-params", "keyint=5:bframes=0:scenecut=0:aud=1:crf=8"],
    "hevc": ["libx265", "-x265-params", "keyint=5:bframes=0:aud=1:crf=8:info=0:log-level=none"],
}


def packets(codec, frames):
    """A key frame every five. Each starts with a delimiter, which is how they are told apart."""
    size = f"{frames[0].shape[1]}x{frames[0].shape[0]}"
    command = [
        "ffmpeg",
        "-v",
        "error",
        "-f",
        "rawvideo",
        "-pix_fmt",
        "rgb24",
        "-s",
        size,
        "-i",
        "-",
    ]
    command += ["-c:v", *ENCODERS[codec], "-pix_fmt", "yuv420p"]
    command += ["-bsf:v", "filter_units=remove_types=6"] if codec == "h264" else []
    stream = subprocess.check_output([*command, "-f", codec, "-"], input=np.stack(frames).tobytes())
    delimiter = b"\0\0\1\x09" if codec == "h264" else b"\0\0\1\x46"
    return [b"\0" + delimiter + rest for rest in stream.split(delimiter)[1:]]


def carry(carrier, name, stamp, data):
    if carrier == "compressed":
        return compressed(COLOR, stamp, data, name)
    if carrier == "image":
        fields = {"header": header(stamp, "depth"), "encoding": name, "data": data}
        return Message(COLOR, "sensor_msgs/Image", stamp, fields)
    if carrier == "ffmpeg":
        fields = {"header": header(stamp, "depth"), "encoding": name, "flags": 1, "data": data}
        return Message(COLOR, "ffmpeg_image_transport_msgs/FFMPEGPacket", stamp, fields)
    fields = {"timestamp": header(stamp, "")["stamp"], "frame_id": "depth"}
    fields |= {"data": data, "format": name}
    if carrier == "foxglove1":
        texts = map(sized, [b"depth", data, name.encode()])
        fields = struct.pack("<2I", *divmod(stamp, 10**9)) + b"".join(texts)
    return Message(COLOR, "foxglove_msgs/CompressedVideo", stamp, fields)


def video_messages(carrier, name, count, size=(16, 12), color_size=(64, 48)):
    """Red is 8 times the frame's number."""
    frames = [color_image(8 * i, *color_size) for i in range(count)]
    messages = []
    for i, data in enumerate(packets("h264" if "264" in name else "hevc", frames)):
        stamp = START + i * PERIOD
        depth = image(DEPTH, stamp, depth_image(i, *size), "16UC1")
        messages += [carry(carrier, name, stamp, data), depth]
    return messages
