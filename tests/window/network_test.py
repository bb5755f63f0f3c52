"""Slow, rewritten and damaged models in the real window. The argument is the program."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
from desktop import Desktop, Window
from onnx_models import dawdler, identity, runtime_problem

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
PROBLEM = runtime_problem(PROGRAM)
PRESET = """pass = [
  {type = "network", model = "m.onnx"},
  {type = "apply_mask", in = "depth"},
  {type = "temporal", hold = 0},
]"""


@unittest.skipIf(PROBLEM, PROBLEM)
class NetworkTest(unittest.TestCase):
    def setUp(self):
        self.desktop = Desktop()
        self.addCleanup(self.desktop.close)
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.model = self.home / "m.onnx"

    def start(self, source="demo:96x72", **how):
        preset = self.home / "p.toml"
        preset.write_text(PRESET)
        options = source, "--preset", preset, "--paused"
        window = Window(self.desktop, PROGRAM, self.home, *options, **how)
        self.addCleanup(window.kill)
        return window

    def test_a_model_that_never_ends_stops_neither_playing_nor_quitting(self):
        dawdler(self.model, 1e15)
        window = self.start()
        window.expect("lag", "the network lags")
        window.key("space")
        window.wait(lambda: int(window["Frame"]) > 20, "playing")
        self.assertEqual(window["exact"], "no")
        window.key("space")  # which starts a replay that never ends either
        window.quit()

    def test_a_paused_frame_catches_up_with_a_slow_model(self):
        dawdler(self.model, 2e5)
        window = self.start()
        window.expect("exact", "yes")
        window.key("Right", "Right", "Right")
        window.expect("Frame", "3")
        window.expect("exact", "yes")
        self.assertEqual(window["lag"], "")

    def test_a_recording_gets_a_slow_models_answer_to_every_frame(self):
        dawdler(self.model, 3e5)
        window = self.start("-", stdin=subprocess.PIPE)
        self.addCleanup(window.process.stdin.close)

        def feed(level):
            line = b"frame size=16x16 depth=u16 color=grey\n"
            window.process.stdin.write(line + b"\7" * 512 + bytes([level]) * 256)
            window.process.stdin.flush()

        feed(255)
        window.wait(lambda: window["shown"], "the first frame")
        window.click("What to record")
        window.click("filtered")
        window.click("Record")
        levels = [100, 255, 100, 255]  # outside the mask and inside it, by turns
        for count, level in enumerate(levels, 1):
            feed(level)
            window.expect("recorded", str(count))
        window.click("Record")
        file = next(self.home.glob("depthscope-exports/*.mcap"))
        options = "--planes", "raw_depth", "--format", "npy", "-o", self.home / "out"
        subprocess.run([PROGRAM, "process", file, *options], check=True, capture_output=True)
        kept = [np.load(path).any() for path in sorted(self.home.glob("out/raw_depth/*.npy"))]
        self.assertEqual(kept, [level == 255 for level in levels])

    def test_it_follows_the_file(self):
        dawdler(self.model, 1e15)
        window = self.start()
        window.expect("lag", "the network lags")
        identity(self.model, [1, 3, 16, 16])
        window.expect("exact", "yes")
        self.model.write_bytes(b"damaged")
        window.wait(lambda: "not an ONNX model" in str(window.state()), "the complaint")
        window.quit()


if __name__ == "__main__":
    unittest.main()
