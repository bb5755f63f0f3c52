#!/usr/bin/env python3
"""Turns pass_bench's CSV into a Markdown table on standard output, and a plot.

usage: report.py TIMES.csv PLOT.svg
"""

import csv
import html
import math
import sys
from pathlib import Path

Row = dict[str, str]


def ratio(row: Row, peer: str) -> float | None:
    return float(row[peer]) / float(row["depthscope_ms"]) if row[peer] else None


def beside(row: Row, peer: str) -> str:
    times = ratio(row, peer)
    return "" if times is None else f"{float(row[peer]):.2f} (**{times:.1f}×**)"


def table(rows: list[Row]) -> str:
    ms = {(row["job"], row["height"]): float(row["depthscope_ms"]) for row in rows}
    copy = {(row["job"], row["height"]): float(row["copy_ms"]) for row in rows}
    lines = [
        "| Job | 1280×720 | OpenCV | librealsense | Copy "
        "| 640×480 | 1920×1080 | 3840×2160 | Growth | Copy's growth |",
        "|---" + "|--:" * 9 + "|",
    ]
    for row in (row for row in rows if row["height"] == "720"):
        job = row["job"]
        cells = [job, f"{ms[job, '720']:.2f}", beside(row, "opencv_ms")]
        cells += [beside(row, "librealsense_ms"), f"{float(row['copy_ms']):.2f}"]
        cells += [f"{ms[job, height]:.2f}" for height in ("480", "1080", "2160")]
        cells += [f"{times[job, '2160'] / times[job, '720'] / 9:.1f}" for times in (ms, copy)]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def plot(rows: list[Row]) -> str:
    """Bars on a logarithmic axis, from the line where both are equally fast."""
    at_720 = ((ratio(row, "opencv_ms"), row["job"]) for row in rows if row["height"] == "720")
    bars = sorted(((times, job) for times, job in at_720 if times is not None), reverse=True)
    even, per_doubling, top, pitch = 250, 70, 56, 20
    bottom = top + pitch * len(bars)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{bottom + 12}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        '<text x="12" y="22" font-size="15">Times as fast as OpenCV, at 1280×720 on the CPU</text>',
    ]
    for doublings in range(7):
        x = even + per_doubling * doublings
        parts.append(f'<path d="M{x} {top - 6}V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{x}" y="{top - 12}" text-anchor="middle">{2**doublings}×</text>')
    for index, (times, job) in enumerate(bars):
        y, end = top + pitch * index, even + round(per_doubling * math.log2(times))
        colour = "#d9480f" if job.startswith("reference chain") else "#1c7ed6"
        parts.append(f'<text x="12" y="{y + 12}">{html.escape(job)}</text>')
        parts.append(f'<path d="M{even} {y + 8}H{end}" stroke="{colour}" stroke-width="14"/>')
        parts.append(f'<text x="{max(end, even) + 6}" y="{y + 12}">{times:.1f}</text>')
    return "\n".join([*parts, "</svg>\n"])


def main() -> None:
    with open(sys.argv[1], newline="") as file:
        rows = list(csv.DictReader(file))
    print(table(rows))
    Path(sys.argv[2]).write_text(plot(rows), encoding="utf-8")


if __name__ == "__main__":
    main()
