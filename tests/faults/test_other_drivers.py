"""Drivers and devices other than lavapipe, as tests/faults/pretence.cpp plays them."""

import json
import subprocess

import numpy as np
import pytest
from desktop import PATIENCE_S, Desktop
from program import PROGRAM, refusal, run

DEMO = "demo:160x120"

pytestmark = pytest.mark.usefixtures("fault")


def plays_on(window):
    for _ in range(5):
        shown = window["shown"]
        window.wait(lambda shown=shown: window["shown"] != shown, "the next frame")


def test_a_card_that_refuses_the_window_is_passed_over(open_window):
    window = open_window(DEMO, pretends="laptop")
    plays_on(window)
    assert "draws, because Refusing Card cannot draw to the window" in window["errors"]
    assert window.quit() == ""

    window = open_window(DEMO, "--vulkan-device", "LLVMpipe", pretends="laptop")
    assert window["errors"] == ""


def test_a_device_that_is_named_is_the_only_one_tried(monkeypatch, tmp_path):
    monkeypatch.setenv("VULKAN_PRETENDS", "laptop")
    desktop = Desktop()
    command = [PROGRAM, DEMO, "--vulkan-device", "refusing"]
    env = {**desktop.env, "XDG_STATE_HOME": str(tmp_path)}
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=PATIENCE_S)
    desktop.close()
    assert done.returncode == 1 and "Refusing Card cannot draw to the window" in done.stderr

    def drawn_by(*words):
        return json.loads(run("doctor", "--json", *words).stdout)["screen"]["device"]

    assert drawn_by() == "Refusing Card"
    assert drawn_by("--vulkan-device", "llvmpipe").startswith("llvmpipe")
    assert "part of a name" in refusal("doctor", "--vulkan-device", "0", status=2)
    said = refusal("render", DEMO, "-o", tmp_path / "a.png", "--vulkan-device", "radeon")
    assert "--vulkan-device radeon" in said and "'Refusing Card'" in said


def test_not_ready_is_no_image(open_window):
    window = open_window(DEMO, pretends="not_ready")
    plays_on(window)
    assert window.quit() == ""


def test_the_paths_of_a_real_gpu_give_the_same_window(open_window):
    def views_after_use(pretence):
        window = open_window(DEMO, "--size", "1100x650", "--paused", pretends=pretence)
        assert window["device"] == ("gpu" if pretence else "software")
        window.key("space")
        plays_on(window)
        window.desktop.run("xdotool", "windowsize", window.id, 1000, 600)
        window.expect("window@", "0 0 1000 600")
        window.key("space", "Home")
        window.rest()
        picture = np.asarray(window.picture(), int)
        assert window.quit() == ""
        return picture

    software, gpu = views_after_use(""), views_after_use("gpu")
    # The times in the panels differ, and the shader rounds a point's edges otherwise than the host.
    assert (np.abs(software - gpu).max(axis=2) > 8).mean() < 0.005
    assert gpu.std() > 20
