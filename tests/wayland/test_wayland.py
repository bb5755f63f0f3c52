"""The window as a native Wayland client, under a headless sway."""

import io
import json
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest
from desktop import PATIENCE_S, Run, until
from PIL import Image
from program import PROGRAM

CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
# Before 3.4, one build of GLFW speaks either X11 or Wayland.
WAYLAND_GLFW = list(CACHE.glob("depthscope/peers/glfw-wayland/usr/lib/*/libglfw.so.3"))
NEEDS_OTHER_GLFW = os.environ["GLFW_VERSION"].startswith("3.3")
AS_NOBODY = {"user": "nobody", "group": "nogroup"}  # sway refuses to run as root

pytestmark = pytest.mark.skipif(
    NEEDS_OTHER_GLFW and not WAYLAND_GLFW, reason="run scripts/setup/wayland-glfw.sh"
)


class Sway:
    def __init__(self, folder):
        folder.chmod(0o777)
        (folder / "config").write_text(
            "xwayland disable\ndefault_border none\noutput * resolution 1280x720\n"
        )
        self.env = {
            **{key: value for key, value in os.environ.items() if key != "DISPLAY"},
            "XDG_RUNTIME_DIR": str(folder),
            "XDG_SESSION_TYPE": "wayland",
            "SWAYSOCK": str(folder / "sway.sock"),
            "WLR_BACKENDS": "headless",
            "WLR_RENDERER": "pixman",
        }
        self.server = subprocess.Popen(
            ["sway", "--unsupported-gpu", "--config", folder / "config"],
            env=self.env,
            **(AS_NOBODY if os.geteuid() == 0 else {}),
            stderr=subprocess.DEVNULL,
        )
        socket = folder / "sway.sock"
        until(lambda: socket.exists() or self.server.poll() is not None, lambda: "sway")
        self.ask("-t", "get_version")
        self.env["WAYLAND_DISPLAY"] = next(folder.glob("wayland-?")).name
        if NEEDS_OTHER_GLFW:
            self.env["LD_LIBRARY_PATH"] = str(WAYLAND_GLFW[0].parent)

    def run(self, *words):
        return subprocess.check_output(words, env=self.env, timeout=PATIENCE_S)

    def ask(self, *words):
        return json.loads(self.run("swaymsg", "--raw", *words))

    def picture(self):
        return np.asarray(Image.open(io.BytesIO(self.run("grim", "-t", "ppm", "-"))), int)


@pytest.fixture
def sway():
    with tempfile.TemporaryDirectory() as folder:
        compositor = Sway(Path(folder))
        yield compositor
        compositor.server.terminate()
        compositor.server.wait()


@pytest.fixture
def window(sway, tmp_path):
    run = Run(sway.env, PROGRAM, tmp_path, "demo:160x120")
    yield run
    run.kill()


def plays_on(window):
    for _ in range(10):
        shown = window["shown"]
        window.wait(lambda shown=shown: window["shown"] != shown, "the next frame")


def closes_cleanly(sway, window):
    sway.ask(f"[pid={window.process.pid}] kill")
    assert window.process.wait(PATIENCE_S) == 0
    assert window.log.read_text() == ""


def test_it_plays_and_follows_the_size_and_scale_of_its_output(sway, window):
    window.expect("window@", "0 0 1280 720")
    plays_on(window)
    assert '"shell": "xdg_shell"' in json.dumps(sway.ask("-t", "get_tree"))
    first = sway.picture()
    assert first.std() > 20
    window.wait(lambda: (sway.picture() != first).any(), "the screen to change")

    sway.ask("output * resolution 1800x1100 scale 2")
    window.expect("window@", "0 0 1800 1100")
    window.wait(lambda: float(window["scale"]) == 2, "text of twice the size")
    closes_cleanly(sway, window)


def test_it_carries_on_and_can_be_closed_while_hidden(sway, window):
    plays_on(window)
    sway.ask("workspace elsewhere")
    until(lambda: sway.picture().std() < 10, lambda: "the window to be hidden")
    plays_on(window)
    closes_cleanly(sway, window)
