"""A camera's driver, on Fast DDS."""

import time

from dds_peers import IMAGE, INFO, PATIENCE_S, TF, FastDds, camera_info, image, transforms
from program import color_image, depth_image

START, PERIOD = 1_700_000_000_123_456_789, 33_333_333
PICTURES = 4


def number_at(stamp):
    """Which depth_image() and color_image() a stamp has."""
    return (stamp - START) // PERIOD % PICTURES


class Driver:
    """Its colour is stamped a millisecond after the depth, and seen from 5 cm to the right."""

    def __init__(self, network, name="camera", size=(64, 48), qos="reliable", x=0.0, **options):
        self.peer = FastDds(network, **options)
        self.name, self.size, self.count = name, size, 0
        self.depth, self.color = f"/{name}/depth/image_rect_raw", f"/{name}/color/image_raw"
        self.infos = [f"/{name}/{stream}/camera_info" for stream in ("depth", "color")]
        self.frames = [f"{name}_{stream}_optical" for stream in ("depth", "color")]
        self.lenses = [[focal * size[0]] * 2 + [size[0] / 2, size[1] / 2] for focal in (0.75, 1)]
        self.peer.publish("/tf_static", TF, "latched")
        links = [("base", self.frames[0], (x, 0, 0)), ("base", self.frames[1], (x + 0.05, 0, 0))]
        self.peer.send("/tf_static", transforms(*links))
        for topic, lens, frame in zip(self.infos, self.lenses, self.frames, strict=True):
            self.peer.publish(topic, INFO, qos)
            self.peer.store(topic, camera_info(size, lens, frame))
        self.offer_images(qos)

    def offer_images(self, qos):
        self.peer.publish(self.depth, IMAGE, qos)
        self.peer.publish(self.color, IMAGE, qos)
        for n in range(PICTURES):
            self.peer.store(self.depth, image(depth_image(n, *self.size), "16UC1", self.frames[0]))
            self.peer.store(self.color, image(color_image(n, *self.size), "rgb8", self.frames[1]))

    def send(self, depth=None):
        """Returns its stamp."""
        stamp, number = START + self.count * PERIOD, self.count % PICTURES
        self.count += 1
        self.peer.send(self.infos[1], 0, stamp + 10**6)
        self.peer.send(self.color, number, stamp + 10**6)
        self.peer.send(self.infos[0], 0, stamp)
        self.peer.send(self.depth, number if depth is None else depth, stamp)
        return stamp

    def send_until(self, condition, *others, pause=0.1):
        deadline = time.monotonic() + PATIENCE_S
        while not condition():
            assert time.monotonic() < deadline, "frames were sent in vain"
            for driver in (self, *others):
                driver.send()
            time.sleep(pause)
