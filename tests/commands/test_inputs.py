"""No command writes to anything that it reads."""

import json
import subprocess

import pytest
from program import PROGRAM, contents, depth_image, info, make_clip, refusal, run, save

LENS = {"fx": 20, "fy": 25, "ppx": 7, "ppy": 5, "width": 16, "height": 12}


@pytest.fixture
def project(tmp_path):
    """A description with poses, and a preset whose scene is a description of other files."""
    make_clip(tmp_path / "clip")
    make_clip(tmp_path / "empty")
    save(tmp_path / "path.txt", "".join(f"{n / 30} 0 0 {n} 0 0 0 1\n" for n in range(3)))
    save(tmp_path / "take.toml", '[[camera]]\nsource = "clip"\nposes = "path.txt"\n')
    save(tmp_path / "scene.toml", '[[camera]]\ndepth = "empty/depth"\ndepth_scale = 0.001\n')
    save(tmp_path / "tuned.toml", '[[pass]]\ntype = "background_mask"\nscene = "scene.toml"\n')
    (tmp_path / "link.csv").symlink_to(tmp_path / "tuned.toml")
    return tmp_path


def assert_refused(folder, *command, **options):
    before = contents(folder)
    assert "part of the input" in refusal(*command, "--force", cwd=folder, **options)
    assert contents(folder) == before


@pytest.mark.parametrize(
    "victim",
    ["take.toml", "path.txt", "tuned.toml", "link.csv", "scene.toml", "empty/depth/1.png"],
)
def test_stats(project, victim):
    assert_refused(project, "stats", "take.toml", "--preset", "tuned.toml", "--csv", victim)


@pytest.mark.parametrize("victim", ["clip/color/0.png", "empty/depth/1.png"])
def test_render(project, victim):
    assert_refused(project, "render", "take.toml", "--preset", "tuned.toml", "-o", victim)


@pytest.mark.parametrize("options", [[], ["--frames", "0:1"]])
def test_render_adds_nothing_to_the_frames(project, options):
    assert_refused(project, "render", "clip", "-o", "clip/color/view.png", *options)
    run("render", "clip", "-o", "clip/view.png", "--size", "64x48", *options, cwd=project)


def test_process_leaves_the_scene_alone(project):
    assert_refused(project, "process", "take.toml", "--preset", "tuned.toml", "-o", "empty")


def test_the_lens_beside_a_lone_image(tmp_path):
    save(tmp_path / "depth.png", depth_image())
    save(tmp_path / "intrinsics.json", json.dumps(LENS))
    assert_refused(tmp_path, "stats", "depth.png", "--csv", "intrinsics.json")


def test_the_file_on_standard_input(project):
    run("process", "clip", "-o", "take.mcap", cwd=project)
    with (project / "take.mcap").open("rb") as recording:
        assert_refused(project, "process", "-", "-o", "take.mcap", stdin=recording)


def test_standard_output_that_appends_to_the_input(project):
    take = project / "take.mcap"
    run("process", project / "clip", "-o", take)
    before = take.read_bytes()
    with take.open("ab") as end:
        done = subprocess.run([PROGRAM, "process", take, "-o", "-"], stdout=end, check=False)
    assert (done.returncode, take.read_bytes()) == (1, before)


def test_a_folder_may_have_a_built_in_preset_s_name(project):
    for again in ([], ["--force"]):
        run("process", "clip", "--preset", "clean", "-o", "clean", *again, cwd=project)
    assert info(project / "clean")["frames"] == 3
