#include "io/live/topic_assembler.h"
#include "io/live/websocket.h"
#include "io/support/document.h"
#include "io/support/lines.h"

namespace depthscope::live {
namespace {

// Current bridges accept only the first, and older ones only the second. They are alike otherwise.
constexpr const char* subprotocols = "foxglove.sdk.v1, foxglove.websocket.v1";
constexpr const char* default_port = "8765";
constexpr size_t max_text_bytes = size_t{64} << 20;
constexpr size_t max_channels = 4096;
constexpr int64_t max_id = int64_t{1} << 53;

WebSocket::Address parse_address(std::string_view text) {
  const std::string_view place = text.substr(0, text.find_first_of("/?"));
  const std::string_view path = text.substr(place.size());
  const size_t colon = place.ends_with(']') ? std::string_view::npos : place.rfind(':');
  const WebSocket::Address address{
      std::string(trim(place.substr(0, colon), "[]")),
      colon == std::string_view::npos ? default_port : std::string(place.substr(colon + 1)),
      fmt::format("{}{}", path.starts_with('/') ? "" : "/", path)};
  const int64_t port = to_integer(address.port).value_or(0);
  if (address.host.empty() || port < 1 || port > 65535 ||
      std::ranges::any_of(text, [](unsigned char c) { return c <= ' '; }))
    fail("is not an address; write ws://HOST:PORT, such as ws://localhost:{}", default_port);
  return address;
}

class Session {
 public:
  Session(WebSocket& socket, Inbox& inbox, const SourceOptions& options)
      : socket_(socket),
        inbox_(inbox),
        assembler_(inbox, options, TopicAssembler::Origin::bridge) {}

  [[noreturn]] void run() {
    inbox_.wait_for("lists no topic yet; check that the camera's driver is running");
    while (true) {
      const WebSocket::Message message = socket_.receive();
      if (message.is_text)
        take_text(as_text(message.data.bytes));
      else
        take_binary(message.data);
      // Even an image can change the choice, by turning out not to be what its name suggested.
      if (std::set<std::string> wanted = assembler_.wanted(); wanted != subscribed_)
        subscribe_to(std::move(wanted));
      if (!assembler_.problem().empty() && has_listed_) inbox_.wait_for(assembler_.problem());
    }
  }

 private:
  void take_text(std::string_view text) {
    if (text.size() > max_text_bytes) fail("sends {} bytes of JSON, past the limit", text.size());
    const Node message = parse_json(text);
    if (message["op"].text == "advertise") {
      has_listed_ = true;
      for (const Node& channel : message["channels"].items) advertise(channel);
    }
    if (message["op"].text == "unadvertise")
      for (const Node& id : message["channelIds"].items) unadvertise(id.as_integer(0, max_id));
    if (message["op"].text == "status") show_status(message);
  }

  // Levels are 0 for information, 1 for a warning and 2 for an error.
  void show_status(const Node& status) {
    constexpr size_t longest_text = 400;
    const double level = status["level"].number;
    if (level < 1) return;
    std::string text = status["message"].text;
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
    if (text.size() > longest_text)
      text = text.substr(0, text.rfind(' ', longest_text)).substr(0, longest_text) + "...";
    inbox_.tell(fmt::format("the bridge {}: {}", level < 2 ? "warns" : "reports an error", text));
  }

  void advertise(const Node& channel) {
    const ros::Topic topic(channel["topic"].text, channel["schemaName"].text,
                           channel["encoding"].text);
    if (topic.content == ros::Content::unused || listed_.size() == max_channels) return;
    const int64_t id = channel.require("id").as_integer(0, max_id);
    if (listed_.try_emplace(id, topic).second) use(id, topic);
  }

  void use(int64_t id, const ros::Topic& topic) {
    if (channels_.try_emplace(topic.name, id).second) assembler_.declare(topic);
  }

  // The server ends the channel's subscription itself.
  void unadvertise(int64_t id) {
    listed_.erase(id);
    const auto found =
        std::ranges::find(channels_, id, [](const auto& entry) { return entry.second; });
    if (found == channels_.end()) return;
    const std::string name = found->first;
    channels_.erase(found);
    subscribed_.erase(name);
    std::erase_if(subscriptions_, [&](const auto& entry) { return entry.second == name; });
    assembler_.withdraw(name);
    // A driver that restarts may be listed anew before its old channel goes.
    for (const auto& [other, topic] : listed_)
      if (topic.name == name) use(other, topic);
  }

  void take_binary(const Blob& data) {
    constexpr uint8_t message_data = 1;
    ByteReader fields(data.bytes);
    if (fields.read<uint8_t>() != message_data) return;
    const auto subscription = subscriptions_.find(fields.read<uint32_t>());
    fields.read<uint64_t>();  // when the bridge received it
    if (subscription != subscriptions_.end())
      assembler_.receive(subscription->second, data.part(fields.rest()));
  }

  void subscribe_to(std::set<std::string> wanted) {
    std::string ended, begun;
    std::erase_if(subscriptions_, [&](const auto& entry) {
      if (wanted.contains(entry.second)) return false;
      ended += fmt::format("{},", entry.first);
      return true;
    });
    for (const std::string& name : wanted) {
      if (subscribed_.contains(name)) continue;
      subscriptions_[++last_subscription_] = name;
      begun +=
          fmt::format(R"({{"id":{},"channelId":{}}},)", last_subscription_, channels_.at(name));
    }
    if (!ended.empty())
      socket_.send_text(
          fmt::format(R"({{"op":"unsubscribe","subscriptionIds":[{}]}})", trim(ended, ",")));
    if (!begun.empty())
      socket_.send_text(
          fmt::format(R"({{"op":"subscribe","subscriptions":[{}]}})", trim(begun, ",")));
    if (subscribed_.empty())
      inbox_.wait_for("has sent no depth yet; check that the camera is running");
    subscribed_ = std::move(wanted);
  }

  WebSocket& socket_;
  Inbox& inbox_;
  TopicAssembler assembler_;
  std::map<int64_t, ros::Topic> listed_;
  std::map<std::string, int64_t> channels_;  // the one in use for each topic
  std::map<uint32_t, std::string> subscriptions_;
  std::set<std::string> subscribed_;
  uint32_t last_subscription_ = 0;
  bool has_listed_ = false;
};

}  // namespace

Feed foxglove_feed(std::string_view host_and_path, const SourceOptions& options) {
  return
      [address = parse_address(host_and_path), options](Inbox& inbox, const std::stop_token& stop) {
        WebSocket socket(address, subprotocols, stop);
        if (!socket.subprotocol().starts_with("foxglove."))
          fail("is a WebSocket server but not foxglove_bridge; check the port, which is usually {}",
               default_port);
        Session(socket, inbox, options).run();
      };
}

}  // namespace depthscope::live
