from pathlib import Path

import pytest
from desktop import Desktop, Window
from program import PROGRAM


@pytest.fixture
def fault(tmp_path, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(Path(PROGRAM).parents[1] / "tests/faulty"))
    monkeypatch.setenv("VULKAN_FAULT", str(tmp_path / "fault"))
    return tmp_path / "fault"


@pytest.fixture
def open_window(tmp_path, fault):
    desktop, windows = Desktop(), []

    def opened(*arguments, pretends="", **options):
        desktop.env["VULKAN_PRETENDS"] = pretends
        windows.append(Window(desktop, PROGRAM, tmp_path, *arguments, **options))
        windows[-1].rest()
        return windows[-1]

    yield opened
    for window in windows:
        window.kill()
    desktop.close()
