"""The window, between two Fast DDS peers."""

import os

import pytest
from dds_peers import IMAGE, FastDds, read_image, wait_until
from desktop import Desktop, Window
from driver import Driver
from program import run, save

DEPTH = "/tuned/depth/image_raw"


def test_the_window_shows_a_camera_and_publishes_what_is_tuned(network, tmp_path, request):
    if "--publish" not in run("--help").stdout:
        pytest.skip("this build has no window")
    desktop = Desktop()
    request.addfinalizer(desktop.close)
    desktop.env = {
        k: v for k, v in desktop.env.items() if k in network.environment or k not in os.environ
    }
    driver, peer = Driver(network), FastDds(network)
    peer.subscribe(DEPTH, IMAGE)
    text = '[[pass]]\ntype = "scale_offset"\nin = "depth"\nscale = {}\n'
    preset = save(tmp_path / "tuned.toml", text.format(2))
    words = [
        *network.enter,
        network.program,
        "ros2:",
        "--preset",
        preset,
        "--publish",
        "ros2:/tuned",
    ]
    window = Window(desktop, words[0], tmp_path, *words[1:], validates=False)
    request.addfinalizer(window.kill)

    def factor():
        return peer.messages(DEPTH) and round(float(read_image(peer.messages(DEPTH)[-1])[2][0, 0]))

    driver.send_until(lambda: factor() == 2)
    save(preset, text.format(3))
    driver.send_until(lambda: factor() == 3)
    window.click("Export")
    window.click("Publish")
    window.expect("publishing", "")
    wait_until(lambda: not peer.is_matched(DEPTH))
    window.click("Publish")
    count = len(peer.messages(DEPTH))
    driver.send_until(lambda: len(peer.messages(DEPTH)) > count)
    window.quit()
