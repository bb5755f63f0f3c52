// mcap.js write FILE OPTIONS | read FILE | cdr
const assert = require("node:assert");
const fs = require("node:fs");
const { execFileSync } = require("node:child_process");
const { McapIndexedReader, McapStreamReader, McapWriter, TempBuffer } = require("@mcap/core");
const { parse } = require("@foxglove/rosmsg");
const { MessageReader } = require("@foxglove/rosmsg2-serialization");
const { definitions, readMessages } = require("./messages.js");

const filter = (tool, flags, input) => execFileSync(tool, [flags], { input, maxBuffer: 1 << 30 });
const decompressHandlers = { zstd: (packed) => filter("zstd", "-dc", packed) };

async function write(file, json) {
  const { compression, ...options } = JSON.parse(json);
  if (compression) {
    options.compressChunk = (data) => ({ compression, compressedData: filter(compression, "-c", data) });
  }
  const writable = new TempBuffer();
  const writer = new McapWriter({ writable, ...options });
  await writer.start({ profile: "ros2", library: "test" });
  const channels = new Map();
  const declare = async ({ topic, schemaName: name, schema }) => {
    if (channels.has(topic)) return;
    const schemaId = await writer.registerSchema({ name, encoding: "ros2msg", data: Buffer.from(schema) });
    channels.set(topic, await writer.registerChannel({ topic, schemaId, messageEncoding: "cdr", metadata: new Map() }));
  };
  for (const message of readMessages()) {
    await declare(message);
    const { topic, logged, bytes: data } = message;
    await writer.addMessage({ channelId: channels.get(topic), sequence: 0, logTime: logged, publishTime: logged, data });
  }
  await writer.end();
  fs.writeFileSync(file, writable.get());
}

// Reads through the index and as a stream, checking every checksum, and prints what it found.
async function read(file) {
  const bytes = fs.readFileSync(file);
  const stream = new McapStreamReader({ decompressHandlers, validateCrcs: true });
  stream.append(bytes);
  let streamed = 0;
  for (let record; (record = stream.nextRecord()); ) streamed += record.type === "Message";
  assert(stream.done());

  const reader = await McapIndexedReader.Initialize({ readable: new TempBuffer(bytes), decompressHandlers });
  const shape = (types) =>
    types[0].definitions.map(({ name, type, isArray, arrayLength }) => [name, type, !!isArray, arrayLength]);
  const decoders = new Map();
  for (const [id, { name, data }] of reader.schemasById) {
    const types = parse(Buffer.from(data).toString(), { ros2: true });
    for (const type of types) {
      assert.deepStrictEqual(shape([type]), shape(definitions(type.name ?? name.replace("/msg", ""))));
    }
    decoders.set(id, new MessageReader(types));
  }
  const topics = {};
  const order = [];
  let indexed = 0;
  for await (const { channelId, data } of reader.readMessages({ validateCrcs: true })) {
    const { topic, schemaId } = reader.channelsById.get(channelId);
    const message = decoders.get(schemaId).readMessage(data);
    if (message.data) message.data = Buffer.from(message.data).toString("base64");
    (topics[topic] ??= []).push(message);
    order.push(topic);
    ++indexed;
  }
  assert.strictEqual(indexed, streamed);
  assert.strictEqual(reader.statistics.messageCount, BigInt(indexed));
  const attachments = {};
  for await (const { name, data } of reader.readAttachments({ validateCrcs: true })) {
    attachments[name] = Buffer.from(data).toString();
  }
  const plain = (key, value) => (ArrayBuffer.isView(value) ? [...value] : value);
  console.log(JSON.stringify({ profile: reader.header.profile, topics, order, attachments }, plain));
}

const cdr = () => console.log(JSON.stringify(readMessages().map(({ bytes }) => bytes.toString("base64"))));

({ write, read, cdr })[process.argv[2]](...process.argv.slice(3));
