#pragma once

#include <mutex>

#include "engine/backend_choice.h"
#include "io/live/feed.h"

namespace depthscope::library {

// The window, as a program opens it: on addresses, or on the frames that it pushes.
class Window {
 public:
  struct Options {
    std::vector<std::string> addresses;  // none for the program's own frames
    SourceOptions source;
    std::string preset;
    std::vector<std::string> settings;
    BackendRequest backend = BackendRequest::automatic;
  };

  // These are as api::Viewer's.
  bool push(Frame frame);
  void run(const Options& options);
  void close() { closed_.request_stop(); }

 private:
  void feed(live::Inbox& inbox, const std::stop_token& stop);

  std::mutex mutex_;
  // The window may open the source anew while the old one is still there.
  std::vector<live::Inbox*> inboxes_;
  std::optional<live::Arrival> newest_;
  std::stop_source closed_;
};

}  // namespace depthscope::library
