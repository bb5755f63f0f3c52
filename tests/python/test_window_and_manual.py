import importlib.util
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from common import DEMO, PROGRAM, script
from desktop import Desktop, Window

ROOT = Path(__file__).parents[2]
START = "import signal, depthscope as ds\nsignal.signal(2, signal.default_int_handler)\n"


@pytest.fixture(scope="module")
def desktop():
    if b"--paused" not in subprocess.check_output([PROGRAM, "--help"]):
        pytest.skip("this build has no window")
    made = Desktop()
    yield made
    made.close()


def show(desktop, home, text):
    window = Window(desktop, sys.executable, home, "-c", START + text, validates=False)
    window.wait(lambda: len(window.picture().getcolors(1 << 24)) > 3000, "the frame")
    return window


def test_the_manuals_examples_run(desktop, tmp_path):
    pages = (ROOT / "README.md").read_text() + (ROOT / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", pages, re.S)
    if importlib.util.find_spec("torch") is None:
        examples = [example for example in examples if "import torch" not in example]
    assert show(desktop, tmp_path, "\n".join(examples)).quit() == ""
    assert (tmp_path / "room.glb").exists() and (tmp_path / "cleaned.mcap").exists()


def test_closing_the_window_ends_a_generator_and_another_opens(desktop, tmp_path):
    text = f"""import itertools
ds.show(itertools.cycle(ds.open("{DEMO}")[:3]))
ds.show(ds.open("{DEMO}"), "steady")"""
    window = show(desktop, tmp_path, text)
    desktop.run("xdotool", "key", "ctrl+q")
    window.wait(lambda: "steady" in window["chain"], "the second window")
    window.process.send_signal(signal.SIGINT)
    assert window.process.wait(90) == -signal.SIGINT
    assert window.log.read_text().endswith("KeyboardInterrupt\n")


def test_a_generators_error_closes_the_window(desktop, tmp_path):
    text = START + f"ds.show(frame if frame.index < 9 else 1 / 0 for frame in ds.open('{DEMO}'))"
    env = {**desktop.env, "HOME": str(tmp_path), "XDG_STATE_HOME": str(tmp_path)}
    with script(text, env=env, stderr=subprocess.PIPE) as child:
        assert child.communicate(timeout=90)[1].splitlines()[-1].startswith("ZeroDivisionError")


def test_no_display_is_an_error(tmp_path):
    env = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    env |= {"WAYLAND_DISPLAY": "absent", "HOME": str(tmp_path), "XDG_STATE_HOME": str(tmp_path)}
    with script(START + f"ds.show(ds.open('{DEMO}')[0])", env=env, stderr=subprocess.PIPE) as child:
        assert child.communicate(timeout=90)[1].splitlines()[-1].startswith("depthscope.Error: ")
