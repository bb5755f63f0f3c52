"""Reads meshes, and makes a clip of a room whose walls are known."""

import json
import struct

import cv2
import numpy as np
from program import columns, save

FOCAL, SIZE = 80, (96, 72)
WALLS = np.array([[-0.9, -1.2, -1], [1.1, 0.7, 1.6]])


def read_mesh(path):
    """The vertices of a binary PLY file as a record array, and its triangles."""
    header, body = path.read_bytes().split(b"end_header\n", 1)
    assert header.startswith(b"ply\nformat binary_little_endian 1.0\n")
    _, vertex, face = header.decode().split("\nelement ")
    lines = [line.split() for line in vertex.splitlines()]
    types = {"float": "<f4", "uchar": "u1"}
    vertices = np.frombuffer(body, [(w[2], types[w[1]]) for w in lines[1:]], int(lines[0][1]))
    faces = np.frombuffer(body[vertices.nbytes :], [("count", "u1"), ("corners", "<i4", 3)])
    assert face == f"face {len(faces)}\nproperty list uchar int vertex_indices\n"
    assert (faces["count"] == 3).all()
    return vertices, faces["corners"]


def positions(path):
    return columns(read_mesh(path)[0], "x", "y", "z")


def read_glb(path):
    """Its description, and the arrays of its one primitive by name."""
    data = path.read_bytes()
    magic, version, size, text_size, kind = struct.unpack_from("<4sIII4s", data)
    assert (magic, version, size, kind) == (b"glTF", 2, len(data), b"JSON")
    gltf, binary = json.loads(data[20 : 20 + text_size]), data[28 + text_size :]
    primitive = gltf["meshes"][0]["primitives"][0]
    arrays = {}
    for name, index in {**primitive["attributes"], "indices": primitive["indices"]}.items():
        accessor = gltf["accessors"][index]
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        stored = {5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        start = gltf["bufferViews"][accessor["bufferView"]].get("byteOffset", 0)
        arrays[name] = np.frombuffer(binary, stored, width * accessor["count"], start)
        arrays[name] = arrays[name].reshape(-1, width)
    return gltf, arrays


def room_pose(frame, turn=0.0):
    matrix = np.eye(4)
    matrix[:3, :3] = cv2.Rodrigues(np.array([0, turn + 0.02 * frame, 0.0]))[0]
    matrix[:3, 3] = (0.01 * frame, 0, 0)
    return matrix


def room_color(points):
    return 128 + 100 * np.sin(4 * points + 3 * np.roll(points, 1, -1))


def from_walls(points):
    return np.abs(np.minimum(points - WALLS[0], WALLS[1] - points).min(-1))


def room_frame(pose):
    """Millimetres and RGB."""
    y, x = np.mgrid[: SIZE[1], : SIZE[0]]
    rays = np.dstack([(x - 47.5) / FOCAL, (y - 35.5) / FOCAL, np.ones(x.shape)]) @ pose[:3, :3].T
    z = ((np.where(rays > 0, WALLS[1], WALLS[0]) - pose[:3, 3]) / rays).min(-1)
    color = room_color(pose[:3, 3] + rays * z[..., None])
    return np.round(1000 * z).astype("u2"), color.round().astype("u1")


def room_camera(folder, name, poses):
    """Saves its frames, and gives its table for a description."""
    for frame, pose in enumerate(poses):
        for kind, image in zip(("depth", "color"), room_frame(pose), strict=True):
            save(folder / f"{name}/{kind}/{frame}.png", image)
    return (
        f'[[camera]]\nname = "{name}"\ndepth = "{name}/depth"\ncolor = "{name}/color"\n'
        f"depth_scale = 0.001\nintrinsics = [{FOCAL}, {FOCAL}, 47.5, 35.5]\n"
    )


def room_path(frames):
    """A TUM trajectory of room_pose()."""
    return "".join(
        f"{i / 30:.7f} {0.01 * i} 0 0 0 {np.sin(0.01 * i):.9f} 0 {np.cos(0.01 * i):.9f}\n"
        for i in frames
    )


def room_rig(folder, frames=(0, 8, 16)):
    """A description of still cameras along the room's path, named after their frames."""
    tables = (
        room_camera(folder, f"at{frame}", [room_pose(frame)])
        + f"pose = {room_pose(frame).ravel().tolist()}\n"
        for frame in frames
    )
    return save(folder / "rig.toml", "".join(tables))
