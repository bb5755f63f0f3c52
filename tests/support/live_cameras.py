"""Cameras behind bridges on loopback, which send a frame when they are told to."""

import base64
import contextlib
import hashlib
import json
import re
import socket
import struct
import threading

import numpy as np

WEBSOCKET_GUID = b"258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
CHANNEL = {
    "id": 1,
    "topic": "/camera/depth/image_raw",
    "encoding": "cdr",
    "schemaName": "sensor_msgs/msg/Image",
    "schema": "",
}


def image_message(stamp, pixels, encoding):
    body = struct.pack("<iI", *divmod(stamp, 10**9))

    def add(data, end=b""):
        return body + bytes(-len(body) % 4) + data + end

    body = add(struct.pack("<I", 6), b"depth\0")
    body = add(struct.pack("<III", *pixels.shape, len(encoding) + 1), encoding.encode() + b"\0\0")
    body = add(struct.pack("<II", pixels.strides[0], pixels.nbytes), pixels.tobytes())
    return b"\0\1\0\0" + body


class Camera:
    """It accepts only when told to, so a client that connects again gets nothing."""

    def __init__(self):
        self.server = socket.create_server(("127.0.0.1", 0))
        port = self.server.getsockname()[1]
        self.address, self.name = f"ws://127.0.0.1:{port}", f"127.0.0.1-{port}"
        self.client = self.subscription = None

    def accept(self):
        """Waits until a client has subscribed."""
        self.server.settimeout(90)
        self.client = self.server.accept()[0]
        self.client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with self.client.makefile("rb") as heard:
            request = b"".join(iter(heard.readline, b"\r\n"))
            key = re.search(rb"Sec-WebSocket-Key: (\S+)", request)[1]
            self.client.sendall(
                b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                b"Sec-WebSocket-Protocol: foxglove.sdk.v1\r\nSec-WebSocket-Accept: %s\r\n\r\n"
                % base64.b64encode(hashlib.sha1(key + WEBSOCKET_GUID).digest())
            )
            self.write(0x81, json.dumps({"op": "advertise", "channels": [CHANNEL]}).encode())
            length = heard.read(2)[1] & 127
            mask = heard.read(4)
            text = bytes(byte ^ mask[i % 4] for i, byte in enumerate(heard.read(length)))
        self.subscription = json.loads(text)["subscriptions"][0]["id"]

    def write(self, kind, data):
        if len(data) < 126:
            length = bytes([len(data)])
        elif len(data) < 1 << 16:
            length = struct.pack(">BH", 126, len(data))
        else:
            length = struct.pack(">BQ", 127, len(data))
        self.client.sendall(bytes([kind]) + length + data)

    def send(self, stamp, millimetres, encoding="16UC1"):
        """One number stands for a small wall at that distance."""
        pixels = np.asarray(millimetres, "<u2")
        message = image_message(
            stamp, pixels if pixels.ndim else np.full((12, 16), pixels), encoding
        )
        self.write(0x82, struct.pack("<BIQ", 1, self.subscription, stamp) + message)

    def close(self):
        self.server.close()
        if self.client:
            self.client.close()


@contextlib.contextmanager
def ticking(send, seconds=0.02):
    """Calls send(0), send(1) and so on from a thread, until the client hangs up."""
    done = threading.Event()

    def work():
        with contextlib.suppress(ConnectionError):
            number = 0
            while not done.wait(seconds):
                send(number)
                number += 1

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
