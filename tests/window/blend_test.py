"""The blend in the real window. The argument is the program."""

import sys
import tempfile
import unittest
from pathlib import Path

from desktop import Desktop, Window
from meshes import room_rig

PROGRAM = str(Path(sys.argv.pop(1)).resolve())


class BlendTest(unittest.TestCase):
    def test_it_is_turned_cut_out_and_compared_with_a_camera(self):
        desktop = Desktop()
        self.addCleanup(desktop.close)
        home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        window = Window(desktop, PROGRAM, home, room_rig(home), "--paused")
        self.addCleanup(window.kill)
        window.rest()
        window.click("view 1/Shows")
        window.click("view 1/blend")
        window.expect("view 1/blend", "full")
        window.expect("view 1/layers", "3")
        opening = window.picture("view 1/body")
        window.drag("view 1/body", window.point("view 1/body", 0.55))
        window.expect("view 1/blend", "full")
        window.wait(lambda: window.picture("view 1/body") != opening, "the turn")

        window.click("view 1/body", button=5, times=6)  # far enough back to see past the room
        window.click("Display")
        window.click("Cut-out")
        window.fill("Red", "255")
        window.wait(lambda: window.picture("view 1/body").getpixel((2, 2))[:3] == (255, 177, 64))

        window.click("view 1/Leave out")
        window.click("view 1/without at8")
        window.wait(lambda: window["view 1/psnr"].startswith("PSNR"), "the score")
        self.assertGreater(float(window["view 1/psnr"].split()[1]), 35)
        window.click("view 1/Leave out")
        window.click("view 1/all cameras")
        window.expect("view 1/layers", "3")
        self.assertEqual(window.quit(), "")


if __name__ == "__main__":
    unittest.main()
