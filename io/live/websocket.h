#pragma once

#include <stop_token>
#include <string>

#include "io/support/bytes.h"

namespace depthscope::live {

// A client's connection, used by one thread. It keeps Boost.Beast, which is slow to compile, in one
// file. Every call throws Error on a failure, on a long silence, or once `stop` is requested.
class WebSocket {
 public:
  struct Address {
    std::string host, port, path;
  };
  struct Message {
    Blob data;
    bool is_text = false;
  };

  // `subprotocols` is a list with commas.
  WebSocket(const Address& address, const std::string& subprotocols, const std::stop_token& stop);
  ~WebSocket();

  // The one that the server chose, or empty.
  [[nodiscard]] std::string subprotocol() const;
  Message receive();
  void send_text(const std::string& text);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace depthscope::live
