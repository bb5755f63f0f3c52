// ROS 2 messages, serialised by Foxglove's libraries from their own copy of the definitions.
const fs = require("node:fs");
const { ros2humble } = require("@foxglove/rosmsg-msgs-common");
const { parse, stringify } = require("@foxglove/rosmsg");
const { MessageWriter } = require("@foxglove/rosmsg2-serialization");

// Foxglove's copy lacks these.
for (const [name, text] of Object.entries({
  "foxglove_msgs/CompressedVideo": "builtin_interfaces/Time timestamp, string frame_id, uint8[] data, string format",
  "ffmpeg_image_transport_msgs/FFMPEGPacket":
    "std_msgs/Header header, int32 width, int32 height, string encoding, uint64 pts, uint8 flags, bool is_bigendian, uint8[] data",
})) {
  ros2humble[name] = { ...parse(text.replaceAll(", ", "\n"), { ros2: true, skipTypeFixup: true })[0], name };
}

function definitions(type, found = new Map()) {
  found.set(type, ros2humble[type]);
  for (const field of ros2humble[type].definitions) if (field.isComplex) definitions(field.type, found);
  return [...found.values()];
}

// From JSON on standard input, in which bytes are {base64}.
function readMessages() {
  const revive = (key, value) => (value?.base64 === undefined ? value : Buffer.from(value.base64, "base64"));
  return JSON.parse(fs.readFileSync(0, "utf8"), revive).map(({ topic, type, logged, fields }) => ({
    topic,
    logged: BigInt(logged),
    schemaName: type.replace("/", "/msg/"),
    schema: stringify(definitions(type)),
    bytes: Buffer.from(new MessageWriter(definitions(type)).writeMessage(fields)),
  }));
}

module.exports = { definitions, readMessages };
