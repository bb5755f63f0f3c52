#!/usr/bin/env python3
"""Prints what can be read of the CUDA kernels without a GPU.

Needs cuobjdump and nvdisasm (in the CUDA Toolkit, or conda-forge's cuda-cuobjdump and
cuda-nvdisasm), and a build with gpu-check in it.
"""

import argparse
import re
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

# The instructions that move data, by the column that they are counted in.
ACCESSES = {"LDG": "loads", "LD": "loads", "STG": "stores", "ST": "stores"}
WIDTHS = {"U8": 1, "S8": 1, "U16": 2, "S16": 2, "64": 8, "128": 16}


@dataclass
class Kernel:
    usage: dict[str, int]
    instructions: int = 0
    local_accesses: int = 0
    widths: dict[str, Counter[int]] = field(
        default_factory=lambda: {"loads": Counter(), "stores": Counter()}
    )

    def count(self, instruction: str) -> None:
        name, *modifiers = instruction.split(".")
        self.instructions += name != "NOP"
        self.local_accesses += name in ("LDL", "STL")
        if name in ACCESSES:
            width = next((WIDTHS[word] for word in modifiers if word in WIDTHS), 4)
            self.widths[ACCESSES[name]][width] += 1


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_kernels(library: Path, architecture: str) -> dict[str, Kernel]:
    """By mangled name."""
    kernels: dict[str, Kernel] = {}
    name = ""
    dump = output_of("cuobjdump", "-res-usage", "-sass", "-arch", architecture, library)
    for line in dump.splitlines():
        if match := re.match(r"\s*Function\s*:?\s*(\w+)", line):
            name = match[1]
        elif line.lstrip().startswith("REG:"):
            usage = {key: int(value) for key, value in re.findall(r"(\w+):(\d+)", line)}
            kernels[name] = Kernel(usage)
        elif match := re.match(r"\s*/\*[0-9a-f]+\*/\s+(?:@\S+\s+)?([A-Z][\w.]*)", line):
            kernels[name].count(match[1])
    return kernels


def short_name(mangled: str) -> str:
    name = output_of("c++filt", "--no-params", mangled).strip()
    return re.sub(r"(\w+|\(anonymous namespace\))::", "", name).replace("unsigned char", "u8")


def widths_text(widths: Counter[int]) -> str:
    return ", ".join(f"{count}×{width}" for width, count in sorted(widths.items(), reverse=True))


def print_table(kernels: dict[str, Kernel]) -> None:
    print(
        "| Kernel | Registers | Stack bytes | Local accesses | Static shared bytes "
        "| Instructions | Loads (count×bytes) | Stores |"
    )
    print("|---" * 8 + "|")
    for name, kernel in sorted(kernels.items(), key=lambda item: short_name(item[0])):
        cells = [
            f"`{short_name(name)}`",
            kernel.usage["REG"],
            kernel.usage["STACK"],
            kernel.local_accesses,
            kernel.usage["SHARED"],
            kernel.instructions,
            widths_text(kernel.widths["loads"]),
            widths_text(kernel.widths["stores"]),
        ]
        print("| " + " | ".join(map(str, cells)) + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="parts of kernels' names; default all")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--arch", default="sm_90", help="an architecture that was built")
    options = parser.parse_args()
    for tool in ("cuobjdump", "nvdisasm", "c++filt"):
        if shutil.which(tool) is None:
            sys.exit(f"{tool} is not on the PATH; see --help")
    gpu_check = options.build / "bin/gpu-check"
    if not gpu_check.exists():
        sys.exit(f"{gpu_check} is missing; with nvcc installed, run ./test.sh to build it")

    kernels = read_kernels(options.build / "cuda/libdepthscope_cuda_kernels.a", options.arch)
    parts = options.names or [""]
    chosen = {name: k for name, k in kernels.items() if any(part in name for part in parts)}
    if not chosen:
        sys.exit(f"no such kernels are built for {options.arch}")
    print_table(chosen)
    print(output_of(gpu_check, "--work"), end="")


if __name__ == "__main__":
    main()
