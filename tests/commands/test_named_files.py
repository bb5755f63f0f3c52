"""Presets that name a file, in projects that move."""

import shutil

import pytest
from program import contents, run

DEMO = ("demo:32x24", "--frames", "20:22", "--planes", "mask")


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "project"
    folder.mkdir()
    run("process", "demo:32x24", "--frames", "0:3", "-o", folder / "empty.mcap")
    (folder / "p.toml").write_text('[[pass]]\ntype = "background_mask"\nscene = "empty.mcap"\n')
    return folder


def test_a_relative_path_stays_relative_to_the_saved_preset(project, tmp_path):
    run("process", *DEMO, "--preset", "project/p.toml", "-o", "project/out", cwd=tmp_path)
    assert 'scene = "../empty.mcap"' in (project / "out/preset.toml").read_text()
    scene = f"background_mask.scene={project / 'empty.mcap'}"
    run(
        "process",
        *DEMO,
        "--preset",
        project / "p.toml",
        "--set",
        scene,
        "--resume",
        "-o",
        project / "out",
    )
    moved = shutil.move(project, tmp_path / "moved")
    run("process", *DEMO, "--preset", moved / "out/preset.toml", "-o", tmp_path / "again")
    assert contents(tmp_path / "again/mask") == contents(moved / "out/mask") != {}


def test_it_is_still_found_from_behind_a_link(project, tmp_path):
    (tmp_path / "disk/deep").mkdir(parents=True)
    (project / "results").symlink_to(tmp_path / "disk/deep")
    run("process", *DEMO, "--preset", project / "p.toml", "-o", project / "results/out")
    run("process", *DEMO, "--preset", project / "results/out/preset.toml", "-o", tmp_path / "again")
    assert contents(tmp_path / "again/mask") == contents(project / "results/out/mask") != {}


def test_an_absolute_path_stays_so_and_such_a_folder_resumes(project):
    job = ("process", *DEMO, "--preset", project / "p.toml", "-o", project / "out")
    run(*job, "--set", f"background_mask.scene={project / 'empty.mcap'}")
    whole = contents(project / "out")
    assert str(project) in (project / "out/preset.toml").read_text()
    (project / "out/mask/000021.png").unlink()
    run(*job, "--resume")
    assert contents(project / "out") == whole
