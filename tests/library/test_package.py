"""Installs the build, and uses what is installed as a stranger would."""

import gzip
import re
import subprocess
from pathlib import Path

import pytest
from desktop import Desktop, Window
from program import PROGRAM, ROOT, planes

BUILD = Path(PROGRAM).parents[1]


def output(*words, **options):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, **options).stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    output("cmake", "--install", BUILD, "--prefix", folder / "before")
    return (folder / "before").rename(folder / "moved here")


@pytest.fixture(scope="module")
def built(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    source = ROOT / "tests/library/consumer"
    output("cmake", "-S", source, "-B", folder, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    output("cmake", "--build", folder)
    return folder


def test_the_installed_program_runs_from_anywhere(prefix, tmp_path):
    job = ["process", "demo:64x48", "--preset", "cutout", "--frames", "0:2", "-o", "out"]
    output(prefix / "bin/depthscope", *job, cwd=tmp_path)
    assert len(list(tmp_path.glob("out/matte/*.png"))) == 2


def test_the_manual_page_covers_the_commands(prefix):
    page = gzip.decompress((prefix / "share/man/man1/depthscope.1.gz").read_bytes()).decode()
    assert ".SH PROCESS" in page and r"\-\-depth\-scale" in page
    assert str(BUILD) not in page.replace("\\-", "-")


@pytest.mark.parametrize(
    "typed, offered",
    [
        ("pro", "process"),
        ("process --pla", "--planes"),
        ("process --backend cu", "cuda"),
        ("render --paint cl", "clay"),
        ("--preset gr", "green-screen"),
    ],
)
def test_bash_completes(prefix, typed, offered):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _depthscope "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/depthscope"
    assert output("bash", "-c", script, completion, PROGRAM, *typed.split()).split() == [
        offered.encode()
    ]


def test_the_engine_needs_no_display_and_shows_only_its_interface(prefix):
    (library,) = prefix.glob("**/libdepthscope_engine.so")
    assert not re.search(rb"vulkan|glfw|X11", output("ldd", library))
    names = output("nm", "-DCj", "--defined-only", library).splitlines()
    assert names and all(name.startswith(b"depthscope::api::") for name in names)


def test_the_example_steadies_its_frames(built):
    before, after = re.findall(rb"([\d.]+) mm", output(built / "examples/filter_frames"))
    assert float(after) < 0.6 * float(before)


def test_a_pipeline_gives_the_bytes_of_process(built):
    options = ["--preset", "portrait", "--set", "blur.sigma=2", "--frames", "4:5"]
    wanted = b"".join(planes("demo:96x64", n, *options)[0].tobytes() for n in ("color", "depth"))
    assert output(built / "consumer", "filter") == wanted


def test_results_are_owned_and_a_setting_changes_while_history_is_kept(built):
    job = ["demo:96x64", "color", "--preset", "portrait", "--frames", "0:4"]
    before, after = planes(*job), planes(*job, "--set", "blur.sigma=2")
    assert before[2].tobytes() != after[2].tobytes()
    wanted = b"".join(frame.tobytes() for frame in [*before[:2], *after[2:]])
    assert output(built / "consumer", "hold") == wanted


def test_each_camera_of_a_rig_gives_the_bytes_that_it_gives_alone(built):
    options = ["--preset", "steady", "--frames", "3:4"]
    alone = [planes(source, "depth", *options)[0] for source in ("demo:96x64", "demo:48x40")]
    assert output(built / "consumer", "rig") == b"".join(depth.tobytes() for depth in alone)


def test_a_rigs_mistakes_are_named_and_change_nothing(built):
    causes = ["1 to 64 cameras", "the moment has 1 camera", "camera 1: Frame::pose is not a rigid"]
    causes += ["camera 1 sat this moment out", "no camera 2", "run on the CPU", "sigma"]
    causes += ["no plane 'nothing'", "96 wide"]
    lines = output(built / "consumer", "misuse").decode().splitlines()
    for cause, line in zip(causes, lines, strict=True):
        assert cause in line


def test_poses_and_infrared_come_in_and_warnings_go_to_the_callback(built, tmp_path):
    preset = tmp_path / "box.toml"
    preset.write_text('[[pass]]\ntype = "box_mask"\nfixed_to = "world"\ncenter = [0, 0, 1]\n')
    said = output(built / "consumer", "world", preset, stderr=subprocess.STDOUT).decode()
    inside, outside, warning = said.splitlines()
    assert (inside, outside) == ("255 700", "0 700")
    assert warning.startswith("heard box_mask needs the rig's pose")


def test_the_declarations_are_those_of_the_program(built):
    lines = output(built / "consumer", "passes").decode().splitlines()
    assert {"range_mask.near=0.3", "portrait has blur"} <= set(lines)


def test_a_program_closes_its_viewer(built, tmp_path):
    desktop = Desktop()
    try:
        window = Window(desktop, str(built / "consumer"), tmp_path, "close", stdin=subprocess.PIPE)
        window.wait(lambda: len(window.picture().getcolors(1 << 24)) > 3000, "the frame")
        window.process.stdin.close()
        assert window.process.wait(60) == 0
    finally:
        desktop.close()


def test_mistakes_are_named_and_the_pipeline_carries_on(built):
    causes = ["metres_per_unit must be set", "sample must be set", "channels must be set"]
    causes += ["pitch in bytes", "Frame::color", "16384", "no colour", "no frame -1", "96 wide"]
    causes += ["add it to PipelineOptions::planes"]
    lines = output(built / "consumer", "mistakes").decode().splitlines()
    for cause, line in zip(causes, lines, strict=True):
        assert cause in line


@pytest.mark.parametrize(("job", "count"), [("stand", 0), ("move", 1)])
def test_a_camera_that_changes_draws_one_warning(built, job, count):
    assert output(built / "consumer", job, stderr=subprocess.STDOUT).count(b"history") == count


def test_the_viewer_shows_a_programs_frame(built, tmp_path):
    desktop = Desktop()
    try:
        window = Window(desktop, str(built / "consumer"), tmp_path, "show")
        window.wait(lambda: len(window.picture().getcolors(1 << 24)) > 3000, "the frame")
        assert window.quit() == ""
    finally:
        desktop.close()
