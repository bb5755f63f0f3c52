import json

from program import depth_image, info, make_clip, refusal, run, save


def test_json_is_null_where_the_source_does_not_say(tmp_path):
    done = run("info", save(tmp_path / 'a "b"\\\n.png', depth_image()), "--json")
    facts = json.loads(done.stdout)
    assert (facts["format"], facts["frames"], facts["fps"], facts["color"]) == (
        "image",
        1,
        30,
        None,
    )
    assert facts["depth"] == {
        "width": 16,
        "height": 12,
        "type": "u16",
        "scale": None,
        "intrinsics": None,
    }
    assert len(facts["warnings"]) == 2
    assert all(warning in done.stderr for warning in facts["warnings"])


def test_text_says_where_each_fact_came_from(tmp_path):
    save(make_clip(tmp_path) / "K.txt", "20 0 8\n0 20 6\n0 0 1")
    lines = [
        " ".join(line.split())
        for line in run("info", tmp_path, "--depth-scale", 0.0002).stdout.splitlines()
    ]
    assert "unit 0.0002 m (from --depth-scale)" in lines
    assert "intrinsics fx 20, fy 20, cx 8, cy 6 (from K.txt)" in lines
    assert "rate 30 frames a second (assumed)" in lines
    assert "colour 16x12, registered with the depth" in lines


def test_demo_takes_a_size():
    facts = info("demo:64x48")
    assert (facts["depth"]["width"], facts["color"]["height"], facts["warnings"]) == (64, 48, [])
    assert "demo:1280x720" in refusal("info", "demo:0x48")


def test_demo_has_a_walk_and_a_rig():
    for size in ("64x48", "1x1", "300x2", "2x300"):
        assert info(f"demo:walk:{size}")["depth"]["width"] == int(size.split("x")[0])
    assert "camera3" in run("info", "demo:rig:64x48").stdout
    for address in ("demo:wlak", "demo:walk:", "demo:rigs", "demo:walk:rig", "demo:rig:0x48"):
        assert "like demo:walk, demo:rig" in refusal("info", address)


def test_wrong_usage_is_status_2():
    assert "source is required" in refusal("info", status=2)
    assert "point for decimals" in refusal("info", "demo", "--depth-scale", "0,001", status=2)
    assert "FX,FY,CX,CY" in refusal("info", "demo", "--intrinsics", "1,2,3", status=2)


def test_a_mistyped_command_is_not_taken_for_a_source():
    assert "did you mean 'process'?" in refusal("proces", "demo", "-o", "out", status=2)
