#pragma once

#include "io/dds/mailbox.h"
#include "io/dds/node.h"

namespace depthscope::dds {

// A node's published topics. They are sent from a thread of their own, since a slow network makes
// a socket wait. Failures throw Error.
class Outlet {
 public:
  // `label` starts its warnings.
  Outlet(std::shared_ptr<Node> node, std::string label);

  // Once for each topic, however often it is called.
  void advertise(const Channel& channel);
  // Whether a message is worth making. It warns of a subscriber whose QoS does not match.
  [[nodiscard]] bool is_wanted(const std::string& topic);
  void send(const std::string& topic, Blob message);
  // Gives what is on its way a second to arrive. Returns warnings.
  std::vector<std::string> close();

 private:
  struct Advertised {
    Channel channel;
    std::shared_ptr<const Writer> writer;
    std::string refused_policy;
  };

  std::shared_ptr<Node> node_;
  std::string label_;
  std::map<std::string, Advertised> topics_;
  int64_t dropped_ = 0;
  Mailbox<const Writer*> mailbox_;
  std::jthread sender_;  // last, since it uses the rest
};

}  // namespace depthscope::dds
