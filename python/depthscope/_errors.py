"""The engine's errors and warnings, as Python's."""

import functools
import os
import re
import sys
import warnings
from collections.abc import Callable
from types import FrameType
from typing import ParamSpec, TypeVar

from . import _native

_P = ParamSpec("_P")
_R = TypeVar("_R")


class Error(ValueError, RuntimeError):
    """Bad input or a failed run. Its text is one sentence, with the cause and the remedy."""


class DepthscopeWarning(UserWarning):
    """Something that does not stop the work, such as a unit that had to be assumed."""


_SWITCH = re.compile(r"(?<!\S)--(force|world|skip-unpaired|swap-bytes)\b")
_OPTION = re.compile(
    r"(?<![^\s(])--(depth-scale|depth-encoding|intrinsics|\w+-topic|camera|poses|planes|backend)\b"
    r"(?: ([\d.e-]*\d)(?![,\w])| (cpu|cuda|track|none)\b)?"
)


def _in_python_terms(text: str) -> str:
    """Names the arguments that stand for the command line's options."""

    def argument(found: re.Match[str]) -> str:
        value = f'"{found[3]}"' if found[3] else found[2] or ""
        return f"{found[1].replace('-', '_')}={value}"

    text = _SWITCH.sub(lambda found: found[1].replace("-", "_") + "=True", text)
    return _OPTION.sub(argument, text.removeprefix("--set "))


def warn(text: str) -> None:
    """Blames the nearest line that is not ours."""
    folder = os.path.dirname(__file__) + os.sep
    frame: FrameType | None = sys._getframe()
    level = 1
    while frame and frame.f_code.co_filename.startswith(folder):
        frame, level = frame.f_back, level + 1
    warnings.warn(_in_python_terms(text), DepthscopeWarning, stacklevel=level)


def reporting(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """For a function that calls the engine."""

    @functools.wraps(function)
    def reported(*arguments: _P.args, **options: _P.kwargs) -> _R:
        try:
            return function(*arguments, **options)
        except _native.Error as error:
            raise Error(_in_python_terms(str(error))) from None
        finally:
            for text in _native.take_warnings():
                warn(text)

    return reported
