#!/usr/bin/python3 -B
"""Makes the pictures in docs/images by using the real window on the demo scene.

Usage: scripts/make_images.py [PROGRAM]
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests/support"))

from desktop import Desktop, Window  # noqa: E402


def show(window: Window, view: str, content: str) -> None:
    window.click(f"{view}/Shows")
    window.click(f"{view}/{content}")


def demo(window: Window) -> None:
    """The window as it opens."""


def look(window: Window) -> None:
    window.key("4")
    window.click("Display")
    show(window, "view 1", "mesh")
    show(window, "view 3", "plane/matte")
    show(window, "view 4", "plane/field")
    window.drag("columns", window.point("window", 0.365))


def tune(window: Window) -> None:
    window.click("temporal/title")
    window.click("background blur/switch")
    window.click("background blur/title")
    window.click("range_mask/title")
    window.move("view 3/body")
    window.key("s", "1")


def compare(window: Window) -> None:
    window.move("view 2/body")
    window.key("s", "2")
    show(window, "view 1", "plane/depth")
    window.click("view 1/Difference")
    window.drag("columns", window.point("window", 0.365))


def measure(window: Window) -> None:
    window.key("2", "h", "b")
    window.drag(*(window.point("view 2/picture", *at) for at in ((0.12, 0.86), (0.34, 0.97))))
    window.key("p")
    window.click(window.point("view 2/picture", 0.82, 0.14))
    window.key("m")
    window.drag(*(window.point("view 2/picture", *at) for at in ((0.2, 0.42), (0.85, 0.42))))


def select(window: Window) -> None:
    window.key("x")
    for at in ((0.61, 0.48), (0.87, 0.57)):
        window.click(window.point("view 3/picture", *at))
        window.rest()


def main() -> None:
    program = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "build/bin/depthscope").resolve()
    scenes: list[Callable[[Window], None]] = [demo, select, look, tune, compare, measure]
    for scene in scenes:
        desktop = Desktop()
        with tempfile.TemporaryDirectory() as home:
            window = Window(desktop, str(program), Path(home), "--paused", validates=False)
            try:
                window.fill("Frame", "40")
                scene(window)
                window.move(window.point("window", 0.7, 0.005))
                window.rest()
                window.picture().save(ROOT / f"docs/images/{scene.__name__}.png", optimize=True)
            finally:
                window.kill()
                desktop.close()


if __name__ == "__main__":
    main()
