#!/usr/bin/python3 -B
"""Plays the real window through random seeks, switches, clicks, resizes and changes of source.

usage: soak.py PROGRAM [FRAMES]

It prints memory, threads and descriptors for each tenth of the run. They should stay flat.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SUPPORT = Path(__file__).parents[1] / "support"
sys.path.insert(0, str(SUPPORT))

import x11  # noqa: E402
from desktop import Desktop, Window  # noqa: E402
from onnx_models import identity  # noqa: E402

KEYS = "Left Right shift+Left shift+Right Home End s d 1 2 3 4 7 8 0 c n g h ctrl+z".split()
PRESETS = sorted((SUPPORT.parents[1] / "assets/presets").glob("*.toml"))
SIZES = [(480, 300), (400, 280), (521, 333)]


def make_sources(program, home):
    """Small, so that frames go by quickly, and each of another size and format."""
    jobs = {"a": "demo:32x24", "b.mcap": "demo:48x36", "c": "demo:40x30"}
    for name, source in jobs.items():
        subprocess.run([program, "process", source, "-o", name], cwd=home, check=True)
    return [[home / name] for name in jobs] + [[home / "a", home / "c"]]


def make_presets(home):
    """The built-in ones, with a model for any network, so that none is asked for."""
    model = identity(home / "model.onnx", [1, 3, 16, 16])
    for preset in PRESETS:
        text = preset.read_text().replace(
            'type = "network"', f'type = "network"\nmodel = "{model}"'
        )
        (home / preset.name).write_text(text)
    return [home / preset.name for preset in PRESETS]


def usage(pid):
    process = Path(f"/proc/{pid}")
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    megabytes = int(status["VmRSS"].split()[0]) / 1024
    return megabytes, int(status["Threads"]), len(list((process / "fd").iterdir()))


def disturb(window, dice, sources, presets):
    """Does one thing at random, and returns what kind of thing."""
    run, state = window.desktop.run, window.state()
    kinds = {"key": 10, "switch": 4, "click": 2, "resize": 1, "preset": 1, "source": 1}
    kind = dice.choices(list(kinds), list(kinds.values()))[0]
    switches = sorted(name[:-1] for name in state if name.endswith("/switch@"))
    if kind == "switch" and switches:
        x, y, width, height = map(float, state[dice.choice(switches) + "@"].split())
        run("xdotool", "mousemove", int(x + width / 2), int(y + height / 2), "click", 1)
    elif kind == "click":
        place = dice.randrange(20, 120), dice.randrange(80, 160)
        run(
            "xdotool",
            "mousemove",
            *place,
            "key",
            "x",
            "click",
            dice.choice((1, 3)),
            "key",
            "Escape",
        )
    elif kind == "resize":
        run("xdotool", "windowsize", window.id, *dice.choice(SIZES), "mousemove", 100, 100)
    elif kind == "preset":
        x11.drop(window, dice.choice(presets))
    elif kind == "source":
        x11.drop(window, *dice.choice(sources))
    else:
        # Each source starts at its own speed, so this asks for a faster one too.
        run("xdotool", "key", dice.choice(KEYS), "equal")
        return "key"
    return kind


def soak(window, sources, presets, frames):
    dice, done = random.Random(1), []
    print("frames\tMB\tthreads\tdescriptors (least and most of each)")
    for tenth in range(1, 11):
        samples = []
        while int(window["delivered"]) < frames * tenth // 10:
            done.append(disturb(window, dice, sources, presets))
            drawn = window["drawn"]
            if window["playing"] == "no":
                window.desktop.run("xdotool", "key", "space")
            window.wait(lambda before=drawn: window["drawn"] != before, "another frame")
            time.sleep(0.25)
            samples.append(usage(window.process.pid))
        spans = (f"{min(each):.0f}-{max(each):.0f}" for each in zip(*samples, strict=True))
        print(window["delivered"], *spans, sep="\t", flush=True)
    print({kind: done.count(kind) for kind in sorted(set(done))})


def main(program, frames="100000"):
    program, desktop = str(Path(program).resolve()), Desktop()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        sources = make_sources(program, home)
        window = Window(desktop, program, home, "a", "--size", "480x300", validates=False)
        try:
            desktop.run("xdotool", "mousemove", 100, 100)
            soak(window, sources, make_presets(home), int(frames))
            print(window.quit(), end="")
        finally:
            window.kill()
            desktop.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
