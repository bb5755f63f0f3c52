"""Writes tiny ONNX models, field by field as onnx.proto numbers them."""

import json
import subprocess

import numpy as np

ELEMENTS = {"float32": 1, "uint8": 2, "uint16": 4, "int64": 7, "bool": 9, "float16": 10}


def varint(number):
    number %= 1 << 64
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number >> 7)


def field(number, *values):
    """Whole numbers, text, or messages as bytes."""
    coded = b""
    for value in values:
        if isinstance(value, int):
            coded += varint(number << 3) + varint(value)
        else:
            data = value.encode() if isinstance(value, str) else value
            coded += varint(number << 3 | 2) + varint(len(data)) + data
    return coded


def port(name, shape, element="float32"):
    """An input or an output. A size that is text may be any."""
    sizes = [field(2 if isinstance(size, str) else 1, size) for size in shape or ()]
    tensor = field(1, ELEMENTS[element]) + (b"" if shape is None else field(2, field(1, *sizes)))
    return field(1, name) + field(2, field(1, tensor))


def constant(name, array):
    head = field(1, *array.shape) + field(2, ELEMENTS[array.dtype.name])
    return head + field(8, name) + field(9, array.tobytes())


def node(operator, inputs, outputs, domain="", **attributes):
    """An attribute is a whole number, a list of them, or a graph."""
    coded = field(1, *inputs) + field(2, *outputs) + field(4, operator) + field(7, domain)
    for name, value in attributes.items():
        number, kind = {int: (3, 2), list: (8, 7), bytes: (6, 5)}[type(value)]
        values = value if isinstance(value, list) else [value]
        coded += field(5, field(1, name) + field(number, *values) + field(20, kind))
    return coded


def graph(nodes, inputs, outputs, constants=()):
    head = field(1, *nodes) + field(2, "test") + field(5, *constants)
    return head + field(11, *inputs) + field(12, *outputs)


def write_model(path, *parts, more=b""):
    path.write_bytes(field(1, 8) + field(7, graph(*parts)) + field(8, field(2, 13)) + more)
    return path


def identity(path, shape, element="float32", more=b""):
    ports = [port("x", shape, element)], [port("y", shape, element)]
    return write_model(path, [node("Identity", "x", "y")], *ports, more=more)


def dawdler(path, rounds):
    """Hands its picture on after that many rounds for each unit of the picture's brightest."""
    shape = [1, 3, 16, 16]
    body = graph(
        [node("Identity", "c", "d"), node("Identity", "a", "b")],
        [port("i", [], "int64"), port("c", [], "bool"), port("a", shape)],
        [port("d", [], "bool"), port("b", shape)],
    )
    nodes = [
        node("ReduceMax", "x", "m", keepdims=0),
        node("Mul", "mr", "f"),
        node("Cast", "f", "n", to=ELEMENTS["int64"]),
        node("Loop", "ntx", "y", body=body),
    ]
    constants = constant("r", np.array(rounds, np.float32)), constant("t", np.array(True))
    return write_model(path, nodes, [port("x", shape)], [port("y", shape)], constants)


def runtime_problem(program):
    """None where the program finds ONNX Runtime."""
    report = subprocess.run([program, "doctor", "--json"], capture_output=True, check=True).stdout
    return json.loads(report)["onnxruntime"]["problem"]
