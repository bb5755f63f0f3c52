"""The real window under Xvfb, used as a person would use it. The argument is the program."""

import json
import math
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

import numpy as np
import x11
from desktop import Desktop, Window, until
from live_cameras import Camera, ticking
from moving_camera import INTRINSICS, PATCH, make_moving_clip, patch_in
from PIL import Image, ImageChops

PROGRAM = str(Path(sys.argv.pop(1)).resolve())
DEMO = "demo:320x240"
# Of the demo at that size: the camera is 0.9 m up and looks 12 degrees down.
FOCAL = 230


def floor_point(x, y):
    pitch = math.radians(12)
    ray = np.array([(x - 159.5) / FOCAL, (y - 119.5) / FOCAL, 1])
    return ray * 0.9 / (math.sin(pitch) + math.cos(pitch) * ray[1])


def files_in(folder, pattern="*/*"):
    return {path.relative_to(folder): path.read_bytes() for path in folder.glob(pattern)}


class WindowTest(unittest.TestCase):
    def setUp(self):
        self.desktop = Desktop()
        self.addCleanup(self.desktop.close)
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.exports = self.home / "depthscope-exports"

    def open(self, *arguments, **options):
        window = Window(self.desktop, PROGRAM, self.home, *arguments, **options)
        self.addCleanup(window.kill)
        window.rest()
        return window

    def close(self, window):
        """The validation layers write to standard error, so it must hold nothing of theirs."""
        lines = window.quit().splitlines()
        self.assertEqual([line for line in lines if "depthscope: warning: " not in line], [])

    def command(self, *words):
        done = subprocess.run([PROGRAM, *map(str, words)], cwd=self.home, capture_output=True)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def recording(self, name, frames=40):
        self.command("process", DEMO, "--frames", f"0:{frames}", "-o", name)
        return self.home / name

    def bare_folder(self, name, numbers=range(3)):
        """A wall 2000 units away, with nothing to say what a unit is."""
        folder = self.home / name / "depth"
        folder.mkdir(parents=True)
        for number in numbers:
            Image.fromarray(np.full((48, 64), 2000, np.uint16)).save(folder / f"{number}.png")
        return folder.parent

    def run_copied_command(self, window):
        window.key("ctrl+c")
        copied = self.desktop.run("xclip", "-o", "-selection", "clipboard")
        path = f"{Path(PROGRAM).parent}:{os.environ['PATH']}"
        subprocess.run(copied, shell=True, check=True, capture_output=True, env={"PATH": path})
        return copied

    def pixel(self, window, x, y, view="view 2", size=(320, 240)):
        return window.point(f"{view}/picture", (x + 0.5) / size[0], (y + 0.5) / size[1])

    def test_an_exported_frame_equals_process_with_the_saved_preset(self):
        source = self.recording("it's a take")
        window = self.open(DEMO, "--paused")
        window.key("ctrl+o")
        window.answer_dialog(str(source))
        window.expect("source", source.name)
        window.wait(lambda: int(window["shown"] or 0) > 3, "it to play")
        window.key("space", "End")
        window.rest()

        plain = window.picture("view 3/picture")
        window.click("temporal/title")  # folded, it leaves room for the rest
        window.click("background blur/switch")
        window.wait(lambda: window.picture("view 3/picture") != plain, "the colour to change")
        window.click("temporal/title")
        slider = [window.point("temporal/blend slider", x) for x in (0.6, 0.7, 0.9)]
        window.drag(*slider)
        kept = window["temporal/blend"]
        self.assertGreater(float(kept), 0.8)
        window.drag(*reversed(slider), window.point("temporal/blend slider", 0.2))
        self.assertLess(float(window["temporal/blend"]), 0.3)
        window.key("ctrl+z")
        self.assertEqual(window["temporal/blend"], kept)
        window.key("ctrl+z")
        self.assertEqual(window["temporal/blend"], "0.6")
        window.key("ctrl+shift+z")

        window.drag(*[window.point("Timeline", x / 40, 0.7) for x in (38.5, 30.5, 21.5)])
        window.rest()
        self.assertEqual(window["shown"], "21")
        window.key("ctrl+s")
        window.answer_dialog("tuned")
        window.expect("Preset", "tuned.toml")
        window.key("ctrl+e")
        window.wait(lambda: window["notice"].startswith("Exported 1 frame"), "the export")
        self.command("process", source, "--preset", "tuned.toml", "--frames", ":22", "-o", "batch")
        exported = files_in(self.exports / "it's a take-frame-21")
        self.assertEqual(len(exported), 2)
        self.assertEqual(exported, files_in(self.home / "batch", "*/000021.png"))
        self.assertNotEqual(exported, files_in(source, "*/000021.png"))

        # What is on screen has settled to the same numbers.
        self.command(
            "process", source, "--preset", "tuned.toml", "--frames", "21:22", "--format", "npy",
            "-o", "floats",
        )  # fmt: skip
        depth = np.load(self.home / "floats/depth/000021.npy")
        for across in (0.3, 0.5, 0.8):
            window.move(window.point("view 2/picture", across, 0.2))
            place, value = window["view 2/cursor"].split("    ")
            x, y = map(int, place.split(", "))
            self.assertEqual(value, f"{depth[y, x]:.4f} m" if depth[y, x] else "no reading")

        # The copied command, run by a shell, writes what an export of the loop range does.
        window.fill("temporal/threshold", "3,5 cm")
        self.assertEqual(window["temporal/threshold"], "0.035 m")
        window.key("bracketleft", "Right", "Right", "bracketright")
        self.assertIn("--set temporal.threshold=0.035", self.run_copied_command(window))
        window.click("Export")
        window.click("Frames 21 to 23")
        window.wait(lambda: window["notice"].startswith("Exported 3 frames"), "the export")
        by_command, by_window = map(files_in, sorted(self.exports.glob("*-frames-21-23*")))
        self.assertEqual(len(by_window), 6)
        self.assertEqual(by_command, by_window)

        window.key("ctrl+shift+e", "ctrl+p")
        window.rest()
        self.assertEqual(len(list(self.exports.glob("*-cloud/**/*.ply"))), 1)
        with Image.open(next(self.exports.glob("*-screenshot.png"))) as screenshot:
            x, y, width, height = map(int, window.place("view 3/picture"))
            part = screenshot.convert("RGB").crop((x, y, x + width, y + height))
        self.assertEqual(part.tobytes(), window.picture("view 3/picture").tobytes())
        self.close(window)

    def test_the_chain_is_edited_while_it_plays(self):
        preset = self.home / "p.toml"
        preset.write_text('[[pass]]\ntype = "temporal"\n')
        window = self.open(DEMO, "--preset", preset)
        for kind in ("range_mask", "sdf"):
            window.click("Add a pass")
            window.click(kind)
        self.assertEqual(window["chain"], "temporal,range_mask,sdf")
        window.expect("view 3/draws", "field")

        window.drag("sdf/title", "range_mask/title", "temporal/title", "range_mask/title")
        self.assertEqual(window["chain"], "temporal,sdf,range_mask")
        self.assertIn("there is no plane 'mask'", window["sdf/problem"])
        self.assertIn("sdf", window["view 3/message"])
        window.key("ctrl+c")
        self.assertIn("there is no plane 'mask'", window["errors"])
        window.key("Escape")
        frame = window["shown"]
        window.wait(lambda: window["shown"] != frame, "the rest to play on")
        window.key("ctrl+z", "space")
        window.click("range_mask/switch")
        self.assertIn("range_mask is switched off", window["sdf/problem"])
        window.click("sdf/Switch on what it needs")
        self.assertEqual(window["sdf/problem"], "")

        window.fill("sdf/max_distance", "-3")
        self.assertIn("max_distance must be", window["notice"])
        window.fill("sdf/out", "distance")
        window.click("sdf/More")
        window.click("sdf/Rename")
        window.type('50%s "##" wide')
        window.key("Return")
        self.assertEqual(window["chain"], 'temporal,range_mask,50%s "##" wide')
        window.click('50%s "##" wide/More')
        window.click('50%s "##" wide/Remove')

        window.click("range_mask/title")
        window.click("range_mask/Pick a depth")
        window.click(self.pixel(window, 160, 232))
        near, far = (float(window[f"range_mask/{key}"].split()[0]) for key in ("near", "far"))
        self.assertAlmostEqual((near + far) / 2, floor_point(160, 232)[2], delta=0.03)

        window.click("Add a pass")
        window.click("color_mask")
        window.click("view 3/Shows")
        window.click("view 3/plane/color")
        window.click("color_mask/include dropper")
        window.move(self.pixel(window, 100, 60, "view 3"))
        levels = window["view 3/cursor"].split("    ")[1].split()[1:]
        window.click(self.pixel(window, 100, 60, "view 3"))
        self.assertEqual(window["color_mask/include"], f"[[{', '.join(levels)}]]")

        preset.write_text('[[pass]]\ntype = "scale_offset"\n')
        window.expect("chain", "scale_offset")
        preset.write_text('[[pass]]\ntype = "scale_ofset"\n')
        window.wait(lambda: "did you mean" in window["notice"], "the fault to be reported")
        window.key("ctrl+z")
        self.assertEqual(window["chain"], "temporal,range_mask,color_mask")

        window.key("4")
        window.kill()
        window = self.open(DEMO, "--paused")
        self.assertEqual(window["view 4/draws"], "depth against raw_depth")
        window.click("banner/Restore")
        self.assertEqual(window["chain"], "temporal,range_mask,color_mask")
        self.close(window)

    def test_measurements_agree_with_the_scene_and_with_stats(self):
        window = self.open(DEMO, "--paused")
        window.fill("Frame", "19")
        window.key("bracketright", "p")
        window.click(self.pixel(window, 60, 230))
        window.expect("probe/trace", "20")
        x, y = map(int, window["probe/note"].replace(",", "").split()[1:3])
        point = np.array(window["probe/point"].split(), float)
        np.testing.assert_allclose(point, floor_point(x, y), atol=0.008)

        window.key("m")
        window.drag(self.pixel(window, 60, 230), self.pixel(window, 250, 225))
        truth = np.linalg.norm(floor_point(60, 230) - floor_point(250, 225))
        self.assertAlmostEqual(float(window["line/length"]), truth, delta=0.02)

        window.key("b")
        window.drag(self.pixel(window, 40, 220), self.pixel(window, 90, 236))
        window.rest()
        stats = json.loads(
            self.command(
                "stats", DEMO, "--preset", "default", "--frames", "0:20", "--json",
                "--roi", window["box/note"],
            )
        )  # fmt: skip
        noise = [float(text.split()[0]) for text in window["box/Temporal noise"].split("|")]
        expected = [stats[side]["temporal_noise_m"] * 1000 for side in ("raw", "filtered")]
        np.testing.assert_allclose(noise, expected, atol=0.006)
        self.assertLess(noise[1], noise[0])

        window.key("Escape")
        window.move("view 2/body")
        window.send(1, "keydown", "r")
        self.assertEqual(window["view 2/draws"], "raw_depth")
        window.send(1, "keyup", "r")
        window.key("s")
        self.assertEqual(window["view 2/draws"], "depth against raw_depth")
        window.drag("view 2/split", window.point("view 2/body", 0.2))
        self.assertAlmostEqual(
            window.point("view 2/split")[0], window.point("view 2/body", 0.2)[0], delta=2
        )
        window.click("temporal/Change")
        self.assertEqual(window["view 3/draws"], "temporal.out against temporal.in")

        window.move(self.pixel(window, 200, 60))
        under_cursor = window["view 2/cursor"]
        window.click(self.pixel(window, 200, 60), button=4, times=30)
        self.assertEqual(window["view 2/cursor"], under_cursor)
        self.assertGreater(int(window["view 2/numbers"]), 0)
        self.assertEqual(window.place("view 3/picture")[2], window.place("view 2/picture")[2])

        eyes = [window["view 1/eye"]]
        for button in (1, 3):
            window.drag("view 1/body", window.point("view 1/body", 0.55, 0.55), button=button)
            eyes.append(window["view 1/eye"])
        window.click(window.point("view 1/body", 0.45, 0.6), times=2)
        eyes.append(window["view 1/eye"])
        window.click("view 1/Top")
        self.assertEqual(len({*eyes, window["view 1/eye"]}), 5)
        self.close(window)

    def test_sources_are_dropped_corrected_and_described(self):
        folder = self.bare_folder("wall é")
        (folder / "depth/1.png").write_bytes((folder / "depth/1.png").read_bytes()[:60])
        window = self.open(DEMO, "--paused")
        (self.home / "notes.txt").write_text("not depth")
        x11.drop(window, self.home / "notes.txt")
        window.wait(lambda: "notes.txt" in window["notice"], "the failure to be reported")
        self.assertEqual(window["source"], DEMO)

        x11.drop(window, folder)
        window.expect("source", folder.name)
        window.key("Escape", "space", "Home", "Right")
        self.assertIn("1.png", window["problem"])
        window.key("Right")
        self.assertEqual((window["problem"], window["shown"]), ("", "2"))

        self.assertIn("unit is not stated", window["banner"])
        window.click("banner/0.25 mm")
        window.rest()
        window.move("view 2/picture")
        self.assertTrue(window["view 2/cursor"].endswith(" 0.5000 m"))
        window.click("Source")
        window.fill("fx", "77.5")
        window.expect("fx", "77.5 px")
        window.click("Save as a description…")
        window.expect("dialog/typing", "yes")
        window.key("Return")
        depth = json.loads(self.command("info", folder, "--json"))["depth"]
        self.assertEqual((depth["scale"], depth["intrinsics"]["fx"]), (0.00025, 77.5))

        window.click("1 mm")
        window.rest()
        window.click("Save as a description…")
        window.expect("dialog/typing", "yes")
        window.key("Return")
        window.expect("dialog/typing", "yes")
        window.key("Return")  # again, to replace the first
        depth = json.loads(self.command("info", folder, "--json"))["depth"]
        self.assertEqual((depth["scale"], depth["intrinsics"]["fx"]), (0.001, 77.5))

        window.click("Source menu")
        window.click(DEMO)
        window.expect("source", DEMO)
        self.close(window)

    def test_the_source_menu_offers_each_form_of_the_demo(self):
        window = self.open(DEMO, "--paused")
        for label, source in ("Demo, hand-held", "demo:walk"), ("Demo, four cameras", "demo:rig"):
            window.click("Source menu")
            window.click(label)
            window.expect("source", source)
        self.close(window)

    def test_suspect_frames_are_plotted_named_and_stepped_through(self):
        take = self.recording("take", 30)
        depth = take / "depth"
        for frame in (8, 9, 10):
            Image.fromarray(np.zeros((240, 320), np.uint16)).save(depth / f"{frame:06}.png")
        (depth / "000020.png").write_bytes(b"")
        window = self.open(take, "--paused")
        window.expect("checking", "no")
        self.assertEqual(window["suspects"], "4 suspect frames")
        plot = np.array(window.picture("overview").convert("RGB"), int)
        is_fill = plot[..., 1] > plot[..., [0, 2]].max(axis=2) + 15
        good, empty = (is_fill[:, int(plot.shape[1] * x / 30)].argmax() for x in (4.3, 9.3))
        self.assertLess(good, len(plot) / 4)
        self.assertGreater(empty, len(plot) * 3 / 4)

        window.key("j")
        self.assertEqual(window["file"], "depth/000008.png")
        self.assertEqual(window["suspicion"], "the depth is empty; tracking is lost")
        window.click("suspects")
        self.assertEqual(window["Frame"], "20")
        self.assertIn("000020.png", window["problem"])
        window.key("j")
        self.assertEqual(window["notice"], "No other suspect after this frame")
        window.key("shift+j")
        window.click("file")
        copied = self.desktop.run("xclip", "-o", "-selection", "clipboard")
        self.assertEqual(copied, str(depth / "000008.png"))
        self.close(window)

    def test_a_folder_of_recordings_offers_them(self):
        for name in ("takes/one", "takes/more/two"):
            self.bare_folder(name)
        window = self.open(self.home / "takes", "--depth-scale", 0.002)
        self.assertEqual(window["dialog/title"], "takes holds 2 recordings")
        window.click("dialog/more/two", times=2)
        window.expect("source", "two")
        window.click("Source")
        self.assertEqual(window["Unit"], "0.002 m")

        x11.drop(window, self.home / "takes")
        window.click("dialog/one")
        window.click("dialog/Open")
        window.expect("source", "one")
        self.assertEqual(window["errors"], "")
        self.close(window)

    def test_a_view_that_a_pass_took_is_given_back(self):
        window = self.open(DEMO, "--paused", "--preset", "steady")
        for kind in ("range_mask", "sdf"):
            window.click("Add a pass")
            window.click(kind)
        window.expect("view 3/Shows", "field")
        window.fill("sdf/out", "distance")
        window.expect("view 3/Shows", "distance")
        window.key("ctrl+z", "ctrl+z")
        window.expect("view 3/Shows", "mask")
        window.click("range_mask/switch")
        window.expect("view 3/Shows", "color")
        window.click("range_mask/switch")
        window.expect("view 3/Shows", "mask")
        self.close(window)
        self.assertNotIn("mask", (self.home / "state/depthscope/window.toml").read_text())

    def test_the_command_lines_corrections_are_made_in_the_source_tab(self):
        folder = self.bare_folder("wall")
        path = self.home / "path.txt"
        path.write_text("0 0 0 0 0 0 0 1\n0.1 1 0 0 0 0 0 1\n")
        window = self.open(folder, "--paused", "--depth-scale", 0.001)
        window.click("Source")
        window.click("More corrections")

        def reading():
            window.rest()
            window.move("view 2/picture")
            return float(window["view 2/cursor"].split()[-2])

        window.click("Swap bytes")
        self.assertAlmostEqual(reading(), 0xD007 / 1000, 2)
        window.click("Swap bytes")
        window.rest()
        window.click("Encoding")
        window.click("inverse")
        self.assertEqual(reading(), 0.5)
        window.click("Skip unpaired")
        window.rest()
        window.click("Poses")
        window.click("track")
        window.expect("Poses", "track")
        window.rest()
        window.click("Poses")
        window.click("From a file…")
        window.answer_dialog(str(path))
        window.expect("Poses", "path.txt")
        window.key("ctrl+c")
        self.assertIn(f"--skip-unpaired --depth-encoding inverse --poses {path}", window["notice"])
        self.assertEqual(window["topic/Depth@"], "")

        self.command("process", DEMO, "--frames", ":2", "-o", "take.mcap")
        x11.drop(window, self.home / "take.mcap")
        window.expect("source", "take.mcap")
        self.assertRegex(window["file"], r"^message \d of /")
        window.click("More corrections", button=5, times=5)
        window.fill("topic/Depth", "/nothing")
        window.wait(lambda: "no image topic '/nothing'" in window["errors"], "the refusal")
        self.close(window)

    def test_the_help_and_the_menus_fit_a_small_window(self):
        window = self.open(self.bare_folder("wall"), "--paused", "--size", "800x500")
        window.key("shift+slash")
        self.assertEqual(window["help scrolls"], "no")
        window.key("shift+slash")
        for menu, item in (("Preset", "Copy as command"), ("Add a pass", "range_mask")):
            window.click(menu)
            self.assertIn(item + "@", window.state())
            for name, place in window.state().items():
                if name.endswith("@"):
                    x, _, width, _ = map(float, place.split())
                    self.assertTrue(x >= 0 and x + width <= 800, name)
            if menu == "Preset":
                self.assertIn("network", window["tensor"])
            window.key("Escape")
        self.close(window)

    def test_each_camera_of_a_rig_has_a_switch(self):
        camera = (
            '[[camera]]\nname = "{}"\nsource = "{}"\npose = [1,0,0,{}, 0,1,0,0, 0,0,1,0, 0,0,0,1]\n'  # noqa: E501
        )
        rig = self.home / "rig.toml"
        rig.write_text(camera.format("left", DEMO, 0) + camera.format("right", "demo:160x120", 4))
        window = self.open(rig, "--paused")
        window.click("Source")
        self.assertEqual(window["view 1/layers"], "2")
        both = window.picture("view 1/body")
        window.click("camera right/switch")
        self.assertEqual(window["view 1/layers"], "1")
        window.wait(lambda: window.picture("view 1/body") != both, "the cloud to change")
        window.key("Right", "Right")
        window.click("camera right/choose")
        window.rest()
        self.assertEqual((window["Depth"], window["shown"]), ("160 × 120", "2"))
        self.close(window)

    def test_recordings_are_added_corrected_and_removed(self):
        left, right = self.bare_folder("left"), self.bare_folder("right")
        window = self.open(left, "--paused", "--depth-scale", "0.0005")
        window.key("Right")
        window.click("Source")
        window.click("Add a camera…")
        window.answer_dialog("right")
        window.expect("view 1/layers", "2")
        window.rest()
        self.assertEqual((window["Address"], window["Unit"]), (str(right), "0.001 m"))
        self.assertEqual((window["shown"], window["playing"]), ("1", "no"))
        window.fill("fx", "77.5")
        window.expect("fx", "77.5 px")
        window.click("camera left/choose")
        window.expect("Unit", "0.0005 m")
        self.assertNotEqual(window["fx"], "77.5 px")
        self.close(window)

        window = self.open("demo", "--paused")
        window.click("Source menu")
        window.click("left +1")
        window.expect("Unit", "0.0005 m")
        window.click("Use this unit for every camera")
        window.rest()
        window.click("camera left/remove")
        window.expect("source", "right")
        self.assertEqual((window["Unit"], window["fx"]), ("0.0005 m", "77.5 px"))
        self.close(window)

    def test_a_live_camera_joins_a_pipe_and_each_is_corrected(self):
        robot, start = Camera(), 1_700_000_000 * 10**9
        self.addCleanup(robot.close)
        window = self.open("-", stdin=subprocess.PIPE)
        self.addCleanup(window.process.stdin.close)

        def pipe(number):
            line = f"frame size=16x12 depth=u16 stamp_ns={start + number * 10**8}\n"
            window.process.stdin.write(line.encode() + np.full((12, 16), 2000, "<u2").tobytes())
            window.process.stdin.flush()

        def both(number):
            pipe(number + 1)
            robot.send(start + (number + 1) * 10**8, 3000)

        def expect_distance(text):
            window.move("view 2/picture")
            window.wait(lambda: window["view 2/cursor"].endswith(text), text)

        pipe(0)
        window.click("banner/0.25 mm")
        expect_distance(" 0.5000 m")  # of the frame that is held, since no other comes
        window.click("Source")
        window.click("Add a camera…")
        window.answer_dialog(robot.address)
        window.expect(f"camera {robot.name}/absence", "connecting")
        robot.accept()
        with ticking(both, 0.1):
            window.expect("view 1/layers", "2")
            expect_distance(" 3.0000 m")
            window.click("0.1 mm")
            expect_distance(" 0.3000 m")
        window.expect("view 1/layers", "2")

        window.click("Record")
        window.click("1 m")
        window.click("camera stdin/remove")
        self.assertIn("Stop the recording before changing its cameras", window["errors"])
        for number in range(10_000, 10_020):
            both(number)
            # One camera a second ahead of the other would be taken to have a clock of its own.
            count = 2 * (number - 9_999)
            window.wait(lambda n=count: int(window["recorded"]) >= n, "both to be recorded")
        window.click("Record")
        self.command("process", next(self.exports.glob("*.mcap")), "--format", "npy", "-o", "out")
        for name, metres in (("stdin", 0.5), (robot.name, 0.3)):
            files = list((self.home / "out" / name / "depth").iterdir())
            self.assertGreaterEqual(len(files), 20)
            np.testing.assert_allclose([np.load(file)[0, 0] for file in files], metres, atol=1e-6)

        robot.close()
        window.expect(f"camera {robot.name}/absence", "reconnecting")
        window.click(f"camera {robot.name}/remove")
        window.expect("source", "standard input")
        expect_distance(" 0.5000 m")
        self.close(window)

    def test_the_room_stands_still_or_the_view_rides_with_the_camera(self):
        window = self.open(make_moving_clip(self.home / "clip"), *INTRINSICS, "--paused")
        window.key("g")

        def patch_at(*keys):
            window.key(*keys)
            window.rest()
            found = patch_in(window.picture("view 1/body"))
            return found if found is None else found + window.place("view 1/body")[:2]

        def check_tools(place):
            x, y = map(int, place)
            window.key("p")
            window.click((x, y))
            probed = np.array(window["probe/in world"].split(), float)
            # The probe's card has made the view smaller.
            marked = window.point("view 1/probe")
            np.testing.assert_allclose(probed, PATCH, atol=0.04)
            np.testing.assert_allclose(marked, patch_at(), atol=6)
            window.key("Escape")

        self.assertEqual(window["view 1/fixed to"], "world")
        first = patch_at()
        np.testing.assert_allclose(patch_at("End"), first, atol=3)  # a pixel of the clip
        self.assertEqual(window["view 1/no pose"], "")
        self.assertIsNone(patch_at("Left"))
        self.assertIn("This frame has no pose", window["view 1/no pose"])
        window.key("p", "End")
        check_tools(patch_at())
        window.click(tuple(map(int, patch_at())), times=2)
        np.testing.assert_allclose(
            np.array(window["view 1/eye"].split()[3:], float), PATCH, atol=0.04
        )

        window.click("view 1/World")
        self.assertEqual(window["view 1/fixed to"], "rig")
        self.assertGreater(patch_at("Home")[0] - patch_at("End")[0], 50)
        self.assertIsNotNone(patch_at("Left"))
        self.assertEqual(window["view 1/no pose"], "This frame has no pose")
        window.key("p", "End")
        check_tools(patch_at())
        self.close(window)

    def test_clouds_are_exported_in_the_world(self):
        window = self.open(make_moving_clip(self.home / "clip"), *INTRINSICS, "--paused")
        window.key("Right", "bracketright")
        window.click("Export")
        window.click("ply")
        window.click("Clouds in world")
        self.assertIn(" --world ", self.run_copied_command(window))
        window.click("Frames 0 to 1")
        window.wait(lambda: window["notice"].startswith("Exported 2 frames"), "the export")
        by_command, by_window = (
            files_in(folder, "**/*.ply") for folder in sorted(self.exports.iterdir())
        )
        self.assertEqual(len(by_window), 2)
        self.assertEqual(by_command, by_window)
        for cloud in by_window.values():
            first_point = np.frombuffer(cloud.split(b"end_header\n")[1], "<f4", 3)
            self.assertAlmostEqual(first_point[1], PATCH[1], delta=0.01)
        self.close(window)

    def test_a_pass_is_set_apart_for_one_camera(self):
        window = self.open("demo:rig:64x48", "--paused", "--preset", "steady")
        window.click("steady/More")
        window.click("steady/Set apart for camera0")
        self.assertEqual(window["steady/cameras"], "Every camera but camera0")
        self.assertEqual(window["steady_2/cameras"], "Only camera0")
        self.assertEqual(window["errors"], "")
        self.close(window)

    def test_a_loss_of_tracking_is_marked_and_a_seek_is_not_one(self):
        self.command("process", "demo:walk:160x120", "--frames", "0:60", "-o", "walk")
        Image.fromarray(np.zeros((120, 160), np.uint16)).save(self.home / "walk/depth/000003.png")
        window = self.open(self.home / "walk", "--paused", "--poses", "track")
        window.expect("checking", "no")
        for frame in (50, 3):
            window.fill("Frame", str(frame))
            window.rest()
        self.assertEqual(window["suspicion"], "the depth is empty; tracking is lost")
        self.assertEqual(window["suspects"], "1 suspect frame")
        self.close(window)

    def test_infrared_stands_in_for_colour(self):
        folder = self.bare_folder("dark")
        (folder / "infrared").mkdir()
        levels = np.tile(np.repeat([100, 1600], 32), (48, 1)).astype(np.uint16)
        for number in range(3):
            Image.fromarray(levels).save(folder / f"infrared/{number}.png")
        window = self.open(folder, "--paused")
        window.expect("view 3/legend", "0 to 1600")
        self.assertEqual(window["view 3/draws"], "infrared")
        window.rest()
        for view in ("view 3/picture", "view 1/body"):
            picture = window.picture(view)
            commonest = [color for _, color in sorted(picture.getcolors(1 << 16))[-3:]]
            self.assertLessEqual({(64, 64, 64), (255, 255, 255)}, set(commonest))
        window.move(self.pixel(window, 40, 20, "view 3", (64, 48)))
        self.assertEqual(window["view 3/cursor"].split()[2], "1600")
        window.key("s")
        self.assertEqual(window["view 3/draws"], "infrared against raw_infrared")
        window.click("view 3/legend")
        window.fill("Exposure", "0.25")
        self.assertEqual(window["view 3/legend"], "0 to 6400")
        window.key("w")
        self.assertIn("no poses", window["notice"])
        self.close(window)

    def test_a_live_source_is_shown_and_recorded(self):
        settings = ("--set", "temporal.blend=0.5", "--set", "temporal.follow_camera=false")
        window = self.open("-", *settings, stdin=subprocess.PIPE)
        self.addCleanup(window.process.stdin.close)
        header = b"frame size=64x48 depth=u16 depth_scale=0.001 intrinsics=50,50,32,24\n"

        def feed(millimetres):
            shown = window["shown"]
            window.process.stdin.write(header + np.full((48, 64), millimetres, "<u2").tobytes())
            window.process.stdin.flush()
            window.wait(lambda: window["shown"] != shown, "the frame to be shown")

        def record(*frames, keys=()):
            window.click("Record")
            window.key(*keys)
            for millimetres in frames:
                feed(millimetres)
            window.expect("recorded", str(len(frames)))
            window.click("Record")
            file = window["notice"].removeprefix(f"Recorded {len(frames)} frames to ")
            self.command("process", file, "--planes", "depth", "--format", "npy", "-o", file + "s")
            return [np.load(path)[0, 0] for path in sorted(Path(file + "s/depth").iterdir())]

        self.assertIn("Waiting", window["view 2/message"])
        feed(1000)
        np.testing.assert_allclose(record(1008, 1004), [1.008, 1.004], atol=1e-6)
        window.click("What to record")
        window.click("filtered")
        np.testing.assert_allclose(record(1008, 1000, keys=["space"]), [1.006, 1.003], atol=1e-6)
        self.assertEqual(window["errors"], "")
        window.click("Record")
        window.fill("temporal/blend", "0.25")
        window.click("Record")
        self.assertIn("edited while recording", window["errors"])
        window.process.stdin.close()
        window.expect("live", "Ended")
        self.assertEqual((window["received"], window["dropped"]), ("5", "0"))
        self.close(window)

    def test_a_scene_that_is_written_again_changes_what_is_shown_and_exported(self):
        def save_scene(name, offset):
            moved = self.home / "moved.toml"
            moved.write_text(f'[[pass]]\ntype = "scale_offset"\noffset = {offset}\n')
            self.command(
                "process", DEMO, "--frames", ":1", "--preset", moved, "--force", "-o", name
            )

        def export(window):
            earlier = set(self.exports.glob("*"))
            window.key("ctrl+e")
            window.wait(lambda: window["notice"].startswith("Exported 1 frame"), "the export")
            (folder,) = set(self.exports.glob("*")) - earlier
            return files_in(folder)

        for scene in ("empty.mcap", "empty"):
            save_scene(scene, 0)
            preset = self.home / "p.toml"
            preset.write_text(
                f'[[pass]]\ntype = "background_mask"\nscene = "{scene}"\n'
                '[[pass]]\ntype = "apply_mask"\n'
            )
            window = self.open(DEMO, "--preset", preset, "--paused")
            before, exported_before = window.picture("view 3/body"), export(window)
            window.key("Escape")
            save_scene(scene, 0.1)
            window.wait(lambda w=window, b=before: w.picture("view 3/body") != b, "the new scene")
            window.rest()
            followed, exported = window.picture("view 3/body"), export(window)
            self.close(window)
            self.command(
                "process", DEMO, "--preset", preset, "--frames", ":1", "--force", "-o", "batch"
            )
            self.assertNotEqual(exported, exported_before)
            self.assertEqual(exported, files_in(self.home / "batch"))

            window = self.open(DEMO, "--preset", preset, "--paused")
            self.assertEqual(window.picture("view 3/body"), followed)
            self.close(window)

    def test_a_long_export_shows_progress_and_is_cancelled(self):
        (self.home / "long.toml").write_text('[[pass]]\ntype = "blur"\nsigma = 32\n' * 100)
        window = self.open(DEMO, "--paused")
        window.key("1")
        window.click("view 2/Shows")
        window.click("view 2/plane/raw_depth")
        x11.drop(window, self.home / "long.toml")
        window.expect("Preset", "long.toml")
        window.click("Export")
        window.click("Frames 0 to 299")
        window.wait(lambda: list(self.exports.glob("*/color/000000.png")), "the first frame")
        window.key("ctrl+q")
        self.assertIn("still running", window["notice"])
        window.click("Exporting/Cancel")
        window.rest()
        written = list(self.exports.glob("*/color/*"))
        self.assertLess(len(written), 300)
        for path in written:
            with Image.open(path) as image:
                image.load()
        self.close(window)

    def test_it_is_resized_minimised_and_closed_and_rests_when_paused(self):
        manager = subprocess.Popen(
            ["openbox", "--sm-disable"],
            env={**self.desktop.env, "HOME": str(self.home)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.addCleanup(manager.wait)
        self.addCleanup(manager.kill)
        until(lambda: x11.has_window_manager(self.desktop), lambda: "openbox")
        window = self.open(DEMO, "--size", "1000x600")
        for width, height in ((801, 483), (1203, 655)):
            self.desktop.run("xdotool", "windowsize", window.id, width, height)
            window.expect("window@", f"0 0 {width} {height}")
        self.desktop.run("xdotool", "windowminimize", "--sync", window.id)
        self.desktop.run("xdotool", "windowactivate", "--sync", window.id)
        frame = window["shown"]
        window.wait(lambda: window["shown"] != frame, "it to play on")

        window.key("space")
        window.rest()
        threads = Path(f"/proc/{window.process.pid}/task")
        history = []

        def has_rested():
            # Any thread that so much as wakes changes its line of run times.
            history.append([path.read_text() for path in threads.glob("*/schedstat")])
            return history[-1] and history[-100:].count(history[-1]) == 100

        if "TSAN_OPTIONS" not in os.environ:  # ThreadSanitizer has a thread that never rests
            window.wait(has_rested, "every thread to sleep")
        x11.press_close_button(window)
        self.assertEqual(window.process.wait(), 0)
        self.assertEqual(window.log.read_text(), "")

    def test_input_is_taken_while_a_live_source_is_silent(self):
        window = self.open("-", stdin=subprocess.PIPE, validates=False)
        with window.process.stdin as pipe:
            pipe.write(b"frame size=8x6 depth=u16 depth_scale=0.001\n" + bytes(range(96)))
            pipe.flush()
            window.expect("shown", "0")
            # Each move tends to arrive while the last is being presented.
            for x in range(100, 500):
                self.desktop.run("xdotool", "mousemove", "--window", window.id, x, 300)
                window.expect("mouse", f"{x} 300")

    def test_redrawing_what_changed_gives_the_picture_that_redrawing_all_does(self):
        window = self.open(DEMO, "--size", "1100x650")
        window.click("Add a pass")
        window.click("range_mask")
        window.key("4", "question", "question", "b", "Escape", "2", "space", "Home")
        window.click("Display")
        window.click("Passes")
        window.click("Preset")
        window.move((700, 640))
        window.expect("checking", "no")
        window.rest()
        patched = window.picture()
        for size in ("1000 600", "1100 650"):
            self.desktop.run("xdotool", "windowsize", window.id, *size.split())
            window.expect("window@", f"0 0 {size}")
        window.rest()
        self.assertIsNone(ImageChops.difference(patched, window.picture()).getbbox())
        self.close(window)

    def test_an_export_says_which_frame_its_history_left_out(self):
        folder = self.bare_folder("wall", range(9))
        (folder / "depth/1.png").write_bytes(b"")
        window = self.open(folder, "--paused")
        window.key("End", "ctrl+e")
        window.rest()
        self.assertIn("frame 1 is left out of history", window["errors"])

    def test_a_filtered_recording_keeps_a_frame_that_has_no_colour(self):
        window = self.open("-", stdin=subprocess.PIPE)
        self.addCleanup(window.process.stdin.close)

        def feed(has_color):
            shown = window["shown"]
            line = b"frame size=64x48 depth=u16" + b" color=grey" * has_color + b"\n"
            window.process.stdin.write(line + b"\7" * (64 * 48 * (2 + has_color)))
            window.process.stdin.flush()
            window.wait(lambda: window["shown"] != shown, "the frame to be shown")

        feed(True)
        window.click("What to record")
        window.click("filtered")
        window.click("Record")
        for has_color in (True, False, True):
            feed(has_color)
        window.expect("recorded", "3")
        window.click("Record")
        self.command("process", next(self.exports.glob("*.mcap")), "-o", "out")
        self.assertEqual(len(files_in(self.home / "out")), 6)

    def test_an_export_stops_at_a_damaged_frame_or_skips_it(self):
        folder = self.bare_folder("wall", range(4))
        (folder / "depth/2.png").write_bytes(b"")
        window = self.open(folder, "--paused")
        window.click("Export")
        window.click("Frames 0 to 3")
        window.wait(lambda: "--skip-damaged" in window["errors"], "the refusal")
        window.click("Skip damaged")
        window.click("Frames 0 to 3")
        window.wait(lambda: "frame 2 is left out:" in window["errors"], "the warning")
        window.wait(lambda: len(list(self.exports.glob("*/depth/0*"))) == 5, "both exports")
        stopped, whole = sorted(self.exports.iterdir())
        self.command(
            "process", folder, "-o", stopped, "--preset", "default", "--resume", "--skip-damaged"
        )
        self.assertEqual(files_in(stopped), files_in(whole))

    def test_a_box_is_measured_over_the_frames_that_are_not_damaged(self):
        source = self.recording("take", 6)
        (source / "depth/000003.png").write_bytes(b"")
        window = self.open(source, "--paused")
        window.key("b")
        window.drag(self.pixel(window, 40, 220), self.pixel(window, 90, 236))
        window.rest()
        job = ("stats", source, "--skip-damaged", "--json", "--roi", window["box/note"])
        expected = json.loads(self.command(*job))["raw"]["temporal_noise_m"] * 1000
        self.assertAlmostEqual(
            float(window["box/Temporal noise"].split()[0]), expected, delta=0.006
        )

    def test_what_cannot_start_says_why_in_one_sentence(self):
        for words, change, cause in (
            ([DEMO], {"DISPLAY": ""}, "no display"),
            ([DEMO], {"VK_ICD_FILENAMES": str(self.home / "none.json")}, "Vulkan"),
            (["absent"], {}, "absent: cannot be opened"),
            ([DEMO, "--preset", "defualt"], {}, "did you mean 'default'"),
        ):
            env = {**self.desktop.env, "XDG_STATE_HOME": str(self.home), **change}
            done = subprocess.run([PROGRAM, *words], env=env, capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stderr.count("\n")), (1, 1), done.stderr)
            self.assertIn(cause, done.stderr)


if __name__ == "__main__":
    unittest.main()
