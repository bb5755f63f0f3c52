"""Drives the real window on a display of its own, by the names in DEPTHSCOPE_UI_REPORT."""

from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from PIL import Image, ImageGrab

PATIENCE_S = 90
UNSHIFTED = dict(zip('~!@#$%^&*()_+{}|:"<>?', "`1234567890-=[]\\;',./", strict=True))

Point = tuple[int, int]


def until(condition: Callable[[], object], what: Callable[[], str]) -> None:
    deadline = time.monotonic() + PATIENCE_S
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what()}")
        time.sleep(0.01)


class Desktop:
    """An Xvfb server, with key repeat off so that a slow machine types the same."""

    def __init__(self, size: str = "1280x720") -> None:
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-r", "-noreset"]
            + ["-nolisten", "tcp"],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
        )
        assert self.server.stdout
        self.display = ":" + self.server.stdout.readline().strip()
        self.env = {**os.environ, "DISPLAY": self.display, "LC_ALL": "C.UTF-8"}
        # GLFW 3.4 would rather open the window on the desktop that the tests were started from.
        self.env |= {"XDG_SESSION_TYPE": "x11", "WAYLAND_DISPLAY": "absent"}

    def run(self, *words: object) -> str:
        return subprocess.check_output(
            [str(word) for word in words], env=self.env, text=True, timeout=PATIENCE_S
        )

    def close(self) -> None:
        self.server.terminate()
        self.server.communicate()


class Run:
    """One run of the program, and what it reports of itself."""

    def __init__(
        self,
        display: dict[str, str],
        program: str,
        home: Path,
        *arguments: object,
        validates: bool = True,
        stdin: int | IO[bytes] = subprocess.DEVNULL,
    ) -> None:
        self.report = home / "report"
        self.report.unlink(missing_ok=True)
        self.log = home / "log"
        env = {
            **display,
            "HOME": str(home),
            "XDG_STATE_HOME": str(home / "state"),
            "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
            "DEPTHSCOPE_UI_REPORT": str(self.report),
            "DEPTHSCOPE_VALIDATE": str(int(validates)),
        }
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [program, *map(str, arguments)], env=env, cwd=home, stdin=stdin, stderr=log
            )
        self.wait(lambda: self["drawn"], "the first frame")

    def state(self) -> dict[str, str]:
        lines = self.report.read_text().split("\n")[:-1] if self.report.exists() else []
        return dict(line.split("\t", 1) for line in lines)

    def __getitem__(self, name: str) -> str:
        return self.state().get(name, "")

    def wait(self, condition: Callable[[], object], what: str = "a condition") -> None:
        def holds() -> object:
            assert self.process.poll() is None, f"the window ended: {self.log.read_text()}"
            return condition()

        until(holds, lambda: f"{what}; the window shows {self.state()}")

    def expect(self, name: str, value: str) -> None:
        self.wait(lambda: self.state().get(name) == value, f"{name} to be {value}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()


class Window(Run):
    """A run on a Desktop. Each action returns once the window has dealt with it."""

    def __init__(
        self, desktop: Desktop, program: str, home: Path, *arguments: object, **options: Any
    ) -> None:
        self.desktop = desktop
        self.events = 0
        desktop.run("xdotool", "mousemove", 0, 0)
        super().__init__(desktop.env, program, home, *arguments, **options)
        self.id = desktop.run("xdotool", "search", "--sync", "--pid", self.process.pid).split()[-1]

    def settle(self) -> None:
        """Waits until all input has been taken and its result is on screen."""

        def is_settled() -> bool:
            state = self.state()
            return int(state["events"]) >= self.events and state["settled"] == "yes"

        self.wait(is_settled, f"{self.events} events to settle")

    def rest(self) -> None:
        """The same, and until nothing is left to do in the background."""
        self.settle()
        done = {("settled", "yes"), ("exact", "yes"), ("jobs", "0")}
        self.wait(lambda: done <= self.state().items(), "background work to end")

    def send(self, events: int, *words: object) -> None:
        self.events += events
        self.desktop.run("xdotool", *words)
        self.settle()

    def key(self, *chords: str) -> None:
        for chord in chords:
            self.send(2 * len(chord.split("+")), "key", chord)

    def type(self, text: str) -> None:
        # GLFW drops a key's second press within a millisecond, and a busy X server stamps a whole
        # run of xdotool alike. So no run has a key twice.
        part, keys = "", set[str]()
        for c in text:
            own = {UNSHIFTED.get(c, c.lower())} | (
                {"shift"} if c.isupper() or c in UNSHIFTED else set()
            )
            if keys & own:
                self.desktop.run("xdotool", "type", "--delay", 1, "--", part)
                part, keys = "", set()
            part, keys = part + c, keys | own
            self.events += 2 * len(own)
        self.send(0, "type", "--delay", 1, "--", part)

    def place(self, name: str) -> list[float]:
        self.wait(lambda: self[name + "@"], f"{name} to be on screen")
        return [float(number) for number in self[name + "@"].split()]

    def point(self, name: str, across: float = 0.5, down: float = 0.5) -> Point:
        x, y, width, height = self.place(name)
        return int(x + width * across), int(y + height * down)

    def move(self, to: str | Point) -> None:
        x, y = self.point(to) if isinstance(to, str) else to
        self.desktop.run("xdotool", "mousemove", "--window", self.id, x, y)
        self.expect("mouse", f"{x} {y}")
        self.settle()

    def click(self, at: str | Point, button: int = 1, times: int = 1) -> None:
        self.move(at)
        events = times if button in (4, 5) else 2 * times  # 4 and 5 turn the wheel
        self.send(events, "click", "--repeat", times, "--delay", 1, button)

    def drag(self, *path: str | Point, button: int = 1) -> None:
        self.move(path[0])
        self.send(1, "mousedown", button)
        for stop in path[1:]:
            self.move(stop)
        self.send(1, "mouseup", button)

    def fill(self, name: str, text: str) -> None:
        self.click(name)
        self.key("ctrl+a")
        self.type(text)
        self.key("Return")

    def answer_dialog(self, text: str) -> None:
        self.expect("dialog/typing", "yes")
        self.type(text)
        self.key("Return")

    def picture(self, name: str = "window") -> Image.Image:
        x, y, width, height = map(int, self.place(name))
        return ImageGrab.grab(xdisplay=self.desktop.display).crop((x, y, x + width, y + height))

    def quit(self) -> str:
        """Returns what the program wrote on standard error."""
        self.desktop.run("xdotool", "key", "ctrl+q")
        assert self.process.wait(PATIENCE_S) == 0, self.log.read_text()
        return self.log.read_text()
