"""The Vulkan device is lost, or runs out of memory, while it is in use."""

import itertools
import subprocess

import numpy as np
import pytest
from desktop import PATIENCE_S
from program import PROGRAM, contents, info, load_image, refusal, run

DEMO = "demo:64x48"
CAUSES = {"lost": "the Vulkan device was lost", "full": "Vulkan ran out of memory"}

pytestmark = pytest.mark.usefixtures("fault")


def last_words(window):
    assert window.process.wait(PATIENCE_S) == 1
    [sentence] = window.log.read_text().splitlines()
    return sentence


def test_render_keeps_the_pictures_before_the_loss(fault, tmp_path):
    job = ("render", DEMO, "--size", "64x48", "--frames", "0:6", "-o")
    for folder in ("whole", "cut", "video"):
        (tmp_path / folder).mkdir()
    run(*job, tmp_path / "whole/a.png")
    fault.write_text("lost 3")
    assert CAUSES["lost"] in refusal(*job, tmp_path / "cut/a.png")
    whole, cut = contents(tmp_path / "whole"), contents(tmp_path / "cut")
    assert 0 < len(cut) < len(whole) and cut.items() <= whole.items()

    assert CAUSES["lost"] in refusal(*job, tmp_path / "video/a.mp4")
    assert contents(tmp_path / "video") == {}


def test_render_names_each_allocation_that_fails(fault, tmp_path):
    picture = tmp_path / "a.png"
    command = [PROGRAM, "render", DEMO, "--view", "cloud", "--size", "64x48", "-o", picture]
    for spared in itertools.count():
        fault.write_text(f"full {spared}")
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)
        if done.returncode == 0:
            break
        assert done.returncode == 1 and CAUSES["full"] in done.stderr
        assert not picture.exists()
    assert spared > 4 and load_image(picture).shape[:2] == (48, 64)


@pytest.mark.parametrize("kind", CAUSES)
def test_the_window_ends_with_its_unsaved_preset_kept(open_window, fault, kind):
    window = open_window(DEMO)
    window.fill("temporal/blend", "0.25")
    fault.write_text(f"{kind} 0")
    window.desktop.run("xdotool", "windowsize", window.id, 900, 600)  # which needs new memory
    assert CAUSES[kind] in last_words(window)

    fault.unlink()
    window = open_window(DEMO, "--paused")
    window.click("banner/Restore")
    window.click("temporal/title")
    assert window["temporal/blend"] == "0.25"


@pytest.mark.parametrize("what", ["raw", "filtered"])
def test_a_live_recording_outlasts_the_device(open_window, fault, tmp_path, what):
    window = open_window("-", stdin=subprocess.PIPE)
    header = b"frame size=8x6 depth=u16 depth_scale=0.001 intrinsics=5,5,4,3\n"

    def feed():
        shown = window["shown"]
        window.process.stdin.write(header + np.full((6, 8), 1000, "<u2").tobytes())
        window.process.stdin.flush()
        window.wait(lambda: window["shown"] != shown, "the frame to be shown")

    with window.process.stdin:
        feed()
        window.click("What to record")
        window.click(what)
        window.click("Record")
        feed()
        feed()
        window.expect("recorded", "2")
        fault.write_text("lost 0")
        assert CAUSES["lost"] in last_words(window)
    [file] = tmp_path.rglob("*.mcap")
    assert (info(file)["frames"], info(file)["warnings"]) == (2, [])
