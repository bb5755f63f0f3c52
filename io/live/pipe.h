#pragma once

#include "io/live/feed.h"

namespace depthscope::live {

// Standard input. A stop reads as its end.
class Pipe {
 public:
  explicit Pipe(const std::stop_token& stop);
  ~Pipe();
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  // What comes next, left in place: at least `count` bytes unless the input ends first.
  std::string_view peek(size_t count);
  // Throws Error when the input ends first.
  Blob take(size_t count);

 private:
  // 0 at the end.
  size_t read_some(void* to, size_t count);

  int wake_;
  std::optional<std::stop_callback<std::function<void()>>> on_stop_;
  std::string ahead_;
};

// The two things that it may carry.
void read_mcap_stream(Pipe& pipe, Inbox& inbox, const SourceOptions& options);
void read_raw_frames(Pipe& pipe, Inbox& inbox);

}  // namespace depthscope::live
