// Subscribes through Foxglove's own RTPS, and saves the first message of each topic as JSON.
// usage: ros2.js ADDRESS '{"/topic": "package/Type"}' FILE
const fs = require("node:fs");
const { RosNode } = require("@foxglove/ros2");
const { UdpSocketNode } = require("@foxglove/ros2/nodejs");
const { MessageReader } = require("@foxglove/rosmsg2-serialization");
const { definitions } = require("./messages.js");

async function main([address, listed, file]) {
  const topics = Object.entries(JSON.parse(listed));
  const node = new RosNode({ name: "listener", udpSocketCreate: UdpSocketNode.Create, addresses: [address] });
  await node.start();
  const first = ([topic, type]) =>
    new Promise((resolve) =>
      node
        .subscribe({ topic, dataType: type.replace("/", "/msg/"), skipParsing: true })
        .once("message", (time, unparsed, bytes) =>
          resolve([topic, new MessageReader(definitions(type)).readMessage(Uint8Array.from(bytes))]),
        ),
    );
  const found = Object.fromEntries(await Promise.all(topics.map(first)));
  fs.writeFileSync(file, JSON.stringify(found, (key, value) => (ArrayBuffer.isView(value) ? [...value] : value)));
  process.exit(0);
}

main(process.argv.slice(2));
