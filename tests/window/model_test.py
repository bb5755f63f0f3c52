"""The model's view in the real window. The argument is the program."""

import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from desktop import Desktop, Window
from meshes import from_walls, positions, read_glb, read_mesh, room_camera, room_pose

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
FRAMES = 20


class ModelTest(unittest.TestCase):
    def setUp(self):
        desktop = Desktop()
        self.addCleanup(desktop.close)
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        source = self.home / "walk.toml"
        source.write_text(room_camera(self.home, "hand", map(room_pose, range(FRAMES))))
        self.window = Window(desktop, PROGRAM, self.home, source, "--paused")
        self.addCleanup(self.window.kill)
        self.window.rest()

    def expect_fused(self, frames):
        """Returns how many triangles they make."""
        self.window.expect("view 1/fused", str(frames))
        self.window.rest()
        self.window.expect("modelling", "no")
        return int(self.window["view 1/triangles"])

    def export(self, button, name):
        self.window.click("Export")
        self.window.click(f"model/{button}")
        file = self.home / "depthscope-exports" / name
        self.window.wait(lambda: str(file) in self.window["notice"], "the export")
        return file

    def test_it_grows_from_a_tracked_camera_and_is_exported(self):
        window = self.window
        window.click("view 1/Shows")
        window.click("view 1/model")
        window.click("view 1/Settings")
        window.fill("model/Voxel", "0.025")
        at_first = self.expect_fused(1)
        one_frame = window.picture("view 1/body")
        window.key("space")
        window.expect("view 1/fused", str(FRAMES))  # what one lap misses, the next brings
        window.key("space")
        whole = self.expect_fused(FRAMES)
        self.assertGreater(whole, 1.2 * at_first)
        self.assertNotEqual(window.picture("view 1/body"), one_frame)

        file = self.export("Model as PLY", "walk-model.ply")
        self.assertEqual(len(read_mesh(file)[1]), whole)
        self.assertLess(np.median(from_walls(positions(file))), 0.005)
        window.fill("model/Triangles", "10")
        indices = read_glb(self.export("Model as GLB", "walk-model.glb"))[1]["indices"]
        self.assertAlmostEqual(len(indices) / 3 / whole, 0.1, delta=0.01)

        window.click("view 1/Reset")
        uncropped = self.expect_fused(1)
        window.click("view 1/Settings")
        window.click("model/Crop box")
        window.fill("model/Least y", "0.2")
        window.wait(lambda: 0 < self.expect_fused(1) < 0.7 * uncropped, "the crop")
        window.fill("model/Voxel", "50")
        self.assertIn("Voxel must be", window["errors"])

        window.click("model/Crop box")
        window.wait(lambda: self.expect_fused(1) == uncropped, "the rest to come back")
        window.fill("model/Voxel", "0.01")
        window.fill("model/Memory", "1")
        window.wait(lambda: "memory budget of 1 MB" in window["view 1/left out"], "the budget")
        self.assertEqual(window.quit(), "")


if __name__ == "__main__":
    unittest.main()
