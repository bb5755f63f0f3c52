"""Selecting by pointing in the real window. The argument is the program."""

import json
import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import tomllib
from desktop import Desktop, Window
from PIL import Image

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
DEMO = "demo:320x240"
# In the demo's first frame, as shares of the picture.
CHEST, BALL, WALL = (0.5, 0.42), (0.87, 0.57), (0.6, 0.1)


class PointingTest(unittest.TestCase):
    def setUp(self):
        self.desktop = Desktop("1280x900")
        self.addCleanup(self.desktop.close)
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def open(self, *arguments):
        self.window = Window(self.desktop, PROGRAM, self.home, *arguments, "--size", "1280x900")
        self.addCleanup(self.window.kill)
        self.window.rest()
        return self.window

    def open_with(self, source, text):
        (self.home / "mine.toml").write_text(text)
        return self.open(source, "--paused", "--preset", "mine.toml")

    def close(self):
        lines = self.window.quit().splitlines()
        self.assertEqual([line for line in lines if "depthscope: warning: " not in line], [])

    def click(self, place, button=1):
        self.window.click(self.window.point("view 3/picture", *place), button)
        self.window.rest()

    def clicks(self, key):
        return json.loads(self.window[f"select/{key}"])

    def color_at(self, place):
        picture = self.window.picture("view 3/picture")
        return picture.getpixel((int(place[0] * picture.width), int(place[1] * picture.height)))[:3]

    def numbers(self, key, count=3):
        texts = (self.window[f"{key} {i}"] for i in range(count))
        return [float(text.split()[0].rstrip("°")) for text in texts]

    def pull(self, handle, across, down):
        x, y = self.window.point(f"view 1/handle/{handle}")
        self.window.drag((x, y), (x + across // 2, y + down // 2), (x + across, y + down))
        self.window.rest()
        return x + across, y + down

    def test_one_click_cuts_out_and_more_correct_it(self):
        window = self.open(DEMO, "--paused")
        chest, ball = self.color_at(CHEST), self.color_at(BALL)
        window.key("x")
        self.assertIn("keep", window["view 2/prompt"])
        self.click(CHEST)
        self.assertEqual(window["Preset"], "cutout •")
        self.assertIn("cutout", window["notice"])
        ((x, _, z, *color, frame),) = self.clicks("keep")
        self.assertLess(math.dist((x, z), (0, 1.43)), 0.05)
        self.assertLess(math.dist(color, chest), 20)
        self.assertEqual(frame, 0)
        mark = window.point("view 3/keep 0")
        self.assertLess(math.dist(mark, window.point("view 3/picture", *CHEST)), 3)
        self.assertTrue(30 < self.color_at(BALL)[1] < ball[1] - 30, "dropped, and dimly seen")

        beside = BALL[0] + 0.04, BALL[1]
        self.click(BALL)
        window.key("v")
        self.assertGreater(self.color_at(beside)[1], 80)
        self.assertEqual(self.color_at(WALL), (0, 0, 0))
        # In 3D, a right click on its mark turns it round, and a drag is no click.
        window.key("x")
        window.click("view 1/keep 1", button=3)
        window.rest()
        self.assertEqual((len(self.clicks("keep")), len(self.clicks("drop"))), (1, 1))
        eye, place = window["view 1/eye"], window.point("view 1/drop 0")
        window.drag(place, (place[0] - 15, place[1]), (place[0] - 30, place[1]))
        self.assertNotEqual(window["view 1/eye"], eye)
        window.click("select/drop 0 remove")
        self.assertEqual((len(self.clicks("keep")), self.clicks("drop")), (1, []))
        # What is dropped can be clicked in 3D too.
        window.key("ctrl+z")
        window.click("view 1/drop 0")
        window.rest()
        self.assertEqual((len(self.clicks("keep")), self.clicks("drop")), (2, []))
        window.key(*["ctrl+z"] * 4)
        self.assertEqual(window["Preset"], "default")
        self.close()

    def test_a_preset_of_ones_own_gains_the_passes_and_saves_the_click(self):
        window = self.open_with(DEMO, '[[pass]]\ntype = "median"\n')
        window.key("Right", "Right", "x")
        self.click(BALL)
        self.assertRegex(window["chain"], "^median,select,")
        window.key("ctrl+s")
        saved = tomllib.loads((self.home / "mine.toml").read_text())
        self.assertEqual([click[6] for click in saved["pass"][1]["keep"]], [2])
        words = [PROGRAM, "process", DEMO, "--preset", "mine.toml", "--frames", "2:3", "-o", "out"]
        subprocess.run(words, cwd=self.home, check=True, capture_output=True)
        depth = np.array(Image.open(next(self.home.glob("out/depth/*.png"))))
        kept = [bool(depth[int(y * 240), int(x * 320)]) for x, y in (BALL, CHEST, WALL)]
        self.assertEqual(kept, [True, False, False])
        window.key("ctrl+z")
        self.assertEqual(window["chain"], "median")

        # While it plays, the click is of the frame on show.
        window.key("ctrl+shift+z")
        window.move(window.point("view 3/picture", *WALL))
        self.desktop.run("xdotool", "key", "space")
        window.wait(lambda: int(window["shown"]) > 5)
        self.desktop.run("xdotool", "click", 3)
        window.wait(lambda: self.clicks("drop"))
        self.assertGreater(self.clicks("drop")[0][2], 3)
        self.assertGreater(self.clicks("drop")[0][6], 2)

    def test_a_box_is_fitted_and_dragged(self):
        window = self.open_with(DEMO, '[[pass]]\ntype = "box_mask"\nsize = [100, 100, 100]\n')
        labels = [window[f"box_mask/size {i} label"] for i in range(3)]
        self.assertEqual(labels, ["width", "height", "depth"])
        self.assertIn("Fit to the scene", window["view 1/advice"])
        opening = window["view 1/eye"].split()
        window.click("box_mask/Fit to the scene")
        self.assertGreater(float(window["view 1/eye"].split()[2]), float(opening[2]), "steps back")
        window.key("f")
        self.assertTrue(all(1.5 < side < 5 for side in self.numbers("box_mask/size")))
        self.assertAlmostEqual(self.numbers("box_mask/rotation")[0], 12, delta=1)
        window.click("box_mask/Pick a thing")
        self.click(CHEST)
        size, center = self.numbers("box_mask/size"), self.numbers("box_mask/center")
        self.assertTrue(0.6 < size[0] < 1.1 and 1.1 < size[1] < 1.5 and size[2] < 0.8, size)

        eye = window["view 1/eye"]
        mouse = self.pull("right", 40, 4)
        self.assertLess(math.dist(window.point("view 1/handle/right"), mouse), 5)
        width = self.numbers("box_mask/size")[0]
        self.assertGreater(width, size[0] + 0.1)
        self.assertEqual(window["view 1/handle"], f"width {width:g} m")
        self.pull("move y", 0, -30)
        self.assertLess(self.numbers("box_mask/center")[1], center[1] - 0.1)
        turn = next(name for name in window.state() if name.startswith("view 1/handle/turn"))
        self.pull(turn.split("/")[2][:-1], -20, 0)
        self.assertGreater(self.numbers("box_mask/rotation")[1], 5)
        self.assertEqual(window["view 1/eye"], eye)
        window.key(*["ctrl+z"] * 3)
        self.assertEqual(self.numbers("box_mask/size"), size)
        self.assertEqual(self.numbers("box_mask/center"), center)

        window.drag(*(window.point("view 1/body", x, 0.9) for x in (0.8, 0.7, 0.6)))
        self.assertNotEqual(window["view 1/eye"], eye)
        self.close()

    def test_a_box_keeps_to_the_rig_or_to_the_world(self):
        window = self.open_with("demo:walk:320x240", '[[pass]]\ntype = "box_mask"\n')

        def moves():
            places = []
            for key in (["Home"], ["shift+Right"] * 3):
                window.key(*key)
                window.rest()
                places.append(window.point("view 1/handle/move"))
            return math.dist(*places) > 3

        self.assertTrue(moves())
        window.key("w")
        self.assertFalse(moves())
        window.click("box_mask/fixed_to")
        window.click("box_mask/world")
        window.click("box_mask/Fit to the scene")
        self.assertTrue(moves())
        window.key("w")
        self.assertFalse(moves())
        self.close()

    def test_planes_are_dragged(self):
        text = '[[pass]]\ntype = "range_mask"\n[[pass]]\ntype = "plane_mask"\nmax_height = 1\n'
        window = self.open_with(DEMO, text)
        window.key("9")
        self.pull("far", 30, 0)
        self.assertNotEqual(window["range_mask/far"], "2 m")
        self.assertEqual(window["range_mask/near"], "0.3 m")
        window.click("plane_mask/title")
        self.assertNotIn("view 1/handle/far@", window.state())
        floor, top = (window.point(f"view 1/handle/{end}_height")[1] for end in ("min", "max"))
        self.pull("min_height", 0, (top - floor) // 2)
        self.assertAlmostEqual(float(window["plane_mask/min_height"].split()[0]), 0.525, delta=0.03)
        self.close()

    def test_a_preset_asks_for_its_model_once(self):
        model = self.home / "people.onnx"
        model.write_text("It is only chosen here")
        (self.home / "notes.txt").touch()
        (self.home / "mine.toml").write_text('[[pass]]\ntype = "network"\n')
        arguments = DEMO, "--paused", "--preset", "mine.toml"
        window = self.open(*arguments)
        self.assertIn("ONNX model", window["dialog/title"])
        window.click("dialog/Cancel")
        self.assertEqual(window["dialog/title"], "")
        self.assertIn("model", window["network/problem"])
        window.key("ctrl+l")
        window.answer_dialog("mine.toml")
        window.wait(lambda: "ONNX model" in window["dialog/title"])
        self.assertIn("dialog/people.onnx@", window.state())
        self.assertNotIn("dialog/notes.txt@", window.state())
        window.answer_dialog("people.onnx")
        window.expect("network/model", str(model))
        window.quit()

        window = self.open(*arguments)
        self.assertEqual((window["dialog/title"], window["banner"]), ("", ""))
        window.key("ctrl+c")
        command = self.desktop.run("xclip", "-o", "-selection", "clipboard")
        self.assertIn(f"--set 'network.model=\"{model}\"'", command)
        window.quit()

        # Another preset may want a model of another kind.
        window = self.open(*arguments)
        window.click("Preset")
        window.click("person")
        self.assertIn("preset person", window["dialog/title"])
        window.quit()

        model.unlink()
        self.assertIn("ONNX model", self.open(*arguments)["dialog/title"])


if __name__ == "__main__":
    unittest.main()
