"""Calibrating a rig in the real window. The argument is the program."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from demo_rig import forget_places, places
from desktop import Desktop, Window
from live_cameras import Camera, ticking
from meshes import FOCAL, SIZE, room_camera, room_frame, room_pose
from PIL import Image

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
CENTRE = (np.array(SIZE) - 1) / 2


class PlacingTest(unittest.TestCase):
    def setUp(self):
        self.desktop = Desktop("1280x900")
        self.addCleanup(self.desktop.close)
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def open(self, *arguments):
        self.window = Window(self.desktop, PROGRAM, self.home, *arguments)
        self.addCleanup(self.window.kill)
        return self.window

    def take(self):
        words = [PROGRAM, "process", "demo:rig:240x180", "--frames", "0:1", "-o", "take"]
        subprocess.run(words, cwd=self.home, check=True, capture_output=True)
        return forget_places(self.home / "take")

    def calibrate(self, button):
        self.window.click(button)
        self.window.expect("places/busy", "no")
        self.window.rest()

    def save(self, name):
        self.window.click("places/Save…")
        self.window.answer_dialog(str(self.home / name))
        self.window.expect("source", name)
        self.window.rest()
        return places(self.home / name)

    def test_a_rig_is_calibrated_levelled_and_saved(self):
        unposed, truth = self.take()
        window = self.open(unposed)
        window.click("Source")
        window.rest()
        heap = window.picture("view 1/body")
        self.calibrate("Calibrate")
        for camera in range(4):
            self.assertRegex(window[f"places/camera{camera}"], r"\d\d% overlap, \d+\.\d mm")
        self.assertNotEqual(window.picture("view 1/body"), heap)
        window.click("places/Level floor")
        window.key("k")
        window.click("Source")
        found = self.save("level.toml")
        self.assertEqual(window["keyframes"], "0")
        np.testing.assert_allclose(np.linalg.inv(found[0]) @ found, truth, atol=0.01)
        self.assertAlmostEqual(found[0, 1, 3], -0.9, delta=0.02)
        self.assertEqual(window["errors"], "")
        window.quit()

    def click_pairs(self, poses, pixels, order=(0, 1, 2)):
        """`pixels` are the second camera's, and `order` is that of their twins in the first."""
        depth = room_frame(poses[1])[0] / 1000
        for own, twin in zip(pixels, np.take(pixels, order, 0), strict=True):
            point = np.append((twin - CENTRE) / FOCAL, 1) * depth[twin[1], twin[0]]
            seen = np.linalg.inv(poses[0]) @ poses[1] @ np.append(point, 1)
            for name, pixel in (("side", own), ("front", seen[:2] / seen[2] * FOCAL + CENTRE)):
                self.window.wait(lambda n=name: self.window["view 2/prompt"].endswith(n), name)
                self.window.click(self.window.point("view 2/picture", *(np.add(pixel, 0.5) / SIZE)))

    def test_cameras_are_placed_by_hand(self):
        poses = [room_pose(0, 0.3), room_pose(10, 0.4)]
        names = ("front", "side")
        tables = [room_camera(self.home, n, [pose]) for n, pose in zip(names, poses, strict=True)]
        source = self.home / "room.toml"
        source.write_text("".join(tables))
        window = self.open(source)
        window.click("Source")
        self.calibrate("Calibrate")
        window.click("places/Discard")
        self.assertEqual(window["places/side"], "no place")

        window.click("camera side/choose")
        window.click("places/Points")
        pixels = [(5, 10), (55, 30), (10, 62)]
        self.click_pairs(poses, [(5, 10), (55, 30), (8, 25)], (1, 0, 2))
        window.wait(lambda: "not the same three points" in window["errors"], "the refusal")
        window.key("Escape")
        self.click_pairs(poses, pixels)
        window.expect("places/side", "by hand")
        truth = np.linalg.inv(poses[0]) @ poses[1]
        clicked = self.save("clicked.toml")[1]
        np.testing.assert_allclose(clicked, truth, atol=0.05)

        self.calibrate("Adjust the places")
        self.assertEqual(window["places/side"], "as the source has it")
        window.click("camera side/choose")
        eye = window["view 1/eye"]
        for hand in ("Move", "Turn"):
            before = window.picture("view 1/body")
            window.click(f"places/{hand}")
            x, y = window.point("view 1/body")
            window.drag((x, y), (x + 3, y), (x + 6, y))
            self.assertNotEqual(window.picture("view 1/body"), before)
        self.assertEqual((window["places/side"], window["view 1/eye"]), ("by hand", eye))
        self.calibrate("places/Refine")
        self.assertIn("overlap", window["places/side"])
        np.testing.assert_allclose(self.save("refined.toml")[1], truth, atol=0.005)
        window.quit()

    def test_a_live_rig_is_calibrated_and_a_covered_camera_is_named(self):
        self.take()
        depth = np.array(Image.open(next(self.home.glob("take/camera0/depth/*.png"))))
        cameras = [Camera() for _ in range(3)]
        for camera in cameras:
            self.addCleanup(camera.close)
        window = self.open(*(camera.address for camera in cameras))
        for camera in cameras:
            camera.accept()

        def send(number):
            for camera, pixels in zip(cameras, (depth, depth, 0 * depth), strict=True):
                camera.send(10**9 + number * 10**8, pixels)

        with ticking(send, 0.1):
            window.wait(lambda: int(window["shown"] or 0) > 3, "frames")
            window.click("Source")
            self.calibrate("Calibrate")
        self.assertRegex(window[f"places/{cameras[1].name}"], r"(9\d|100)% overlap, 0.0 mm")
        self.assertIn("has too little depth", window[f"places/{cameras[2].name} why"])
        window.quit()


if __name__ == "__main__":
    unittest.main()
