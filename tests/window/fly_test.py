"""Flights in the real window. The argument is the program."""

import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from desktop import Desktop, Window
from PIL import Image

PROGRAM = str(Path(sys.argv.pop(1)).resolve())


def contents(folder):
    return [file.read_bytes() for file in sorted(folder.iterdir())]


class FlyTest(unittest.TestCase):
    def setUp(self):
        self.desktop = Desktop()
        self.addCleanup(self.desktop.close)
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.window = Window(self.desktop, PROGRAM, self.home, "demo:160x120", "--paused")
        self.addCleanup(self.window.kill)
        self.window.rest()
        self.window.click("Fly")
        self.window.click("fly/Size")
        self.window.click("fly/640x360")

    def export(self, name):
        self.window.click("fly/Export the flight")
        result = self.home / "depthscope-exports" / name
        self.window.wait(lambda: str(result) in self.window["notice"], "the export")
        return result

    def test_keyframes_are_previewed_and_exported_as_the_command_does(self):
        window = self.window
        window.click("fly/Preview")
        self.assertIn("no flight yet", window["errors"])
        window.key("Escape", "k")
        window.fill("Frame", "4")
        window.drag(window.point("view 1/body"), window.point("view 1/body", 0.7, 0.5))
        window.key("k", "bracketright")
        window.fill("Frame", "100")
        window.key("k")
        window.expect("keyframes", "0 4 100")
        window.drag("Keyframe 3", window.point("Timeline"))
        self.assertNotEqual(window["keyframes"], "0 4 100")
        window.click("Keyframe 3", button=3)
        window.expect("keyframes", "0 4")

        window.click("fly/Save path…")
        window.answer_dialog(str(self.home / "mine.toml"))
        window.click("fly/Clear")
        window.expect("keyframes", "")
        window.click("fly/Load path…")
        window.answer_dialog(str(self.home / "mine.toml"))
        window.expect("keyframes", "0 4")

        window.click("fly/png")
        folder = self.export("demo-160x120-flight")
        self.assertEqual(len(set(contents(folder))), 5)
        window.click("fly/Copy as command")
        copied = self.desktop.run("xclip", "-o", "-selection", "clipboard")
        path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
        subprocess.run(copied, shell=True, check=True, env=os.environ | {"PATH": path})
        self.assertEqual(contents(folder.with_name(folder.name + "-2")), contents(folder))

        window.key("Escape")
        window.click("fly/Preview")
        window.key("space", "Home", "Right", "Right")
        window.move("Fly")
        window.rest()
        x, y, width, height = map(int, window["view 1/preview"].split())
        previewed = window.picture().crop((x, y, x + width, y + height))

        def coarse(picture):
            return np.asarray(picture.convert("RGB").resize((32, 18), Image.BOX), float)

        exported = [coarse(Image.open(file)) for file in sorted(folder.iterdir())]
        errors = [np.abs(each - coarse(previewed)).mean() for each in exported]
        self.assertEqual(np.argmin(errors), 2)
        self.assertLess(errors[2], 8)
        window.click("view 1/body")
        window.wait(lambda: not window["view 1/preview"], "the preview to end")
        self.assertEqual(window.quit(), "")

    def test_a_turntable_is_exported_and_a_cancelled_one_leaves_nothing(self):
        window = self.window
        window.click("fly/Turntable")
        window.key("Right", "Right", "bracketright")
        video = self.export("demo-160x120-flight.mp4")
        pixels = subprocess.check_output(
            ["ffmpeg", "-v", "error", "-i", video, "-f", "rawvideo", "-pix_fmt", "gray", "-"]
        )
        self.assertEqual(len(pixels), 3 * 640 * 360)

        window.key("backslash")
        window.click("fly/Size")
        window.click("fly/3840x2160")
        window.click("fly/Export the flight")
        window.wait(lambda: len(list(video.parent.iterdir())) > 1, "the next video to start")
        window.click("Rendering/Cancel")
        window.rest()
        window.wait(lambda: list(video.parent.iterdir()) == [video], "it to be removed")
        self.assertEqual(window["errors"], "")
        self.assertEqual(window.quit(), "")


if __name__ == "__main__":
    unittest.main()
