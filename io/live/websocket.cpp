#include "io/live/websocket.h"

#include <optional>
#include <utility>  // Asio 1.74 uses std::exchange without including it

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace depthscope::live {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using asio::ip::tcp;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds patience{5};
constexpr auto subprotocol_field = beast::http::field::sec_websocket_protocol;

}  // namespace

// Only asynchronous calls can be timed and stopped, so each is started and then waited for.
struct WebSocket::State {
  // One type for every call, so that Beast's templates are compiled once.
  struct Completion {
    template <class... Results>
    void operator()(beast::error_code error, const Results&... /*results*/) const {
      state->outcome = error;
    }
    State* state;
  };

  explicit State(const std::stop_token& stop) : on_stop(stop, [this] { context.stop(); }) {}

  void wait(std::string_view failure, Clock::time_point deadline = Clock::time_point::max()) {
    while (!outcome && context.run_one_until(deadline) > 0) {
    }
    const beast::error_code error =
        std::exchange(outcome, std::nullopt).value_or(beast::error::timeout);
    if (error)
      fail("{} ({}); check the address, and that foxglove_bridge is running there", failure,
           error.message());
  }

  asio::io_context context;
  asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
  tcp::resolver resolver{context};
  beast::websocket::stream<tcp::socket, /*deflateSupported=*/false> stream{context};
  beast::websocket::response_type response;
  std::optional<beast::error_code> outcome;
  std::stop_callback<std::function<void()>> on_stop;
};

WebSocket::WebSocket(const Address& address, const std::string& subprotocols,
                     const std::stop_token& stop)
    : state_(std::make_unique<State>(stop)) {
  State& state = *state_;
  tcp::resolver::results_type endpoints;
  state.resolver.async_resolve(address.host, address.port,
                               [&](beast::error_code error, auto found) {
                                 endpoints = std::move(found);
                                 state.outcome = error;
                               });
  state.wait("cannot be found", Clock::now() + patience);
  asio::async_connect(state.stream.next_layer(), endpoints, State::Completion{&state});
  state.wait("cannot be reached", Clock::now() + patience);

  // Pings tell a quiet robot from a lost one.
  state.stream.set_option(beast::websocket::stream_base::timeout{patience, 2 * patience, true});
  state.stream.set_option(beast::websocket::stream_base::decorator(
      [subprotocols](beast::websocket::request_type& request) {
        request.set(subprotocol_field, subprotocols);
      }));
  state.stream.read_message_max(max_block_bytes);
  const bool is_ipv6 = address.host.find(':') != std::string::npos;
  const std::string host = (is_ipv6 ? "[" + address.host + "]" : address.host) + ":" + address.port;
  state.stream.async_handshake(state.response, host, address.path, State::Completion{&state});
  state.wait("refuses the connection");
}

WebSocket::~WebSocket() = default;

std::string WebSocket::subprotocol() const {
  return std::string(state_->response[subprotocol_field]);
}

WebSocket::Message WebSocket::receive() {
  const auto buffer = std::make_shared<beast::flat_buffer>();
  state_->stream.async_read(*buffer, State::Completion{state_.get()});
  state_->wait("has broken off");
  const Bytes bytes(static_cast<const std::byte*>(buffer->cdata().data()), buffer->size());
  return {{bytes, buffer}, state_->stream.got_text()};
}

void WebSocket::send_text(const std::string& text) {
  state_->stream.async_write(asio::buffer(text), State::Completion{state_.get()});
  state_->wait("has broken off", Clock::now() + patience);
}

}  // namespace depthscope::live
