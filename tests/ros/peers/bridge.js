// bridge.js SUBPROTOCOL [BREAK_AFTER]: plays messages to one client at a time, on loopback, and
// prints its port, then each topic that is subscribed to. The old subprotocol is served by
// Foxglove's own package, and the new one by the few lines here.
const { WebSocketServer } = require("ws");
const { FoxgloveServer } = require("@foxglove/ws-protocol");
const { readMessages } = require("./messages.js");

const [subprotocol, breakAfter] = process.argv.slice(2);
const messages = readMessages();
const channels = [...new Map(messages.map((message) => [message.topic, message])).values()].map(
  ({ topic, schemaName, schema }, index) => ({ id: index + 1, topic, encoding: "cdr", schemaName, schema }),
);
const idOf = (topic) => channels.find((channel) => channel.topic === topic).id;

function foxglovesOwn(socket, onSubscribe) {
  const server = new FoxgloveServer({ name: "old" });
  for (const { id, ...channel } of channels) server.addChannel(channel);
  server.on("subscribe", onSubscribe);
  server.handleConnection(socket, "client");
  for (const status of JSON.parse(process.env.STATUSES ?? "[]")) server.sendStatus(status);
  return ({ topic, logged, bytes }) => server.sendMessage(idOf(topic), logged, bytes);
}

function current(socket, onSubscribe) {
  const subscriptions = new Map();
  socket.send(JSON.stringify({ op: "serverInfo", name: "new", capabilities: [] }));
  socket.send(JSON.stringify({ op: "advertise", channels }));
  // As when drivers restart: each channel is listed anew before the old one is withdrawn.
  const renumbered = 100;
  if (process.env.RELISTS) {
    const anew = channels.map((channel) => ({ ...channel, id: channel.id + renumbered }));
    socket.send(JSON.stringify({ op: "advertise", channels: anew }));
    socket.send(JSON.stringify({ op: "unadvertise", channelIds: channels.map(({ id }) => id) }));
  }
  socket.on("message", (text) => {
    for (const { id, channelId } of JSON.parse(text).subscriptions ?? []) {
      if (process.env.RELISTS && channelId < renumbered) continue;
      subscriptions.set(channelId % renumbered, id);
      onSubscribe(channelId % renumbered);
    }
  });
  return ({ topic, logged, bytes }) => {
    if (!subscriptions.has(idOf(topic))) return;
    const header = Buffer.alloc(13, 1);
    header.writeUInt32LE(subscriptions.get(idOf(topic)), 1);
    header.writeBigUInt64LE(logged, 5);
    socket.send(Buffer.concat([header, bytes]));
  };
}

// Like a bridge, it fails the handshake unless its own subprotocol is offered.
const server = new WebSocketServer({
  host: "127.0.0.1",
  port: 0,
  verifyClient: ({ req }) => req.headers["sec-websocket-protocol"].split(/, */).includes(subprotocol),
  handleProtocols: () => subprotocol,
});
server.on("listening", () => console.log(server.address().port));

let next = 0;
server.on("connection", (socket) => {
  let timer;
  const isLatched = ({ topic }) => topic === "/tf_static";
  const play = () => {
    const message = messages[next++ % messages.length];
    if (next === Number(breakAfter)) socket.terminate();
    else if (!isLatched(message)) send(message);
  };
  const send = (subprotocol === FoxgloveServer.SUPPORTED_SUBPROTOCOL ? foxglovesOwn : current)(socket, (id) => {
    console.log(channels[id - 1].topic);
    messages.filter((message) => isLatched(message) && idOf(message.topic) === id).forEach(send);
    timer ??= setInterval(play, 2);
  });
  socket.on("error", () => {});
  socket.on("close", () => clearInterval(timer));
});
