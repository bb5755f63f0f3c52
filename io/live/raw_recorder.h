#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "io/live.h"
#include "io/live/feed.h"
#include "io/sinks/growing_file.h"

namespace depthscope::live {

// Writes arrivals to a recording on a thread of its own, and counts those that it cannot.
class RawRecorder {
 public:
  struct Offer {
    size_t camera = 0;
    size_t bytes = 0;
    std::function<DecodedArrival()> decode;
  };

  // A camera that has sent nothing yet has no source. Throws Error when the file cannot be made.
  RawRecorder(const SinkOptions& sink, std::vector<RigCamera> cameras);
  ~RawRecorder() { finish(); }

  // When the disk has fallen too far behind, this either waits or loses the frame.
  void offer(Offer frame, bool waits);
  // Waits for the file to be complete.
  RecordingStatus finish();
  [[nodiscard]] RecordingStatus status() const;

 private:
  void work();
  void write(const Offer& offered);
  void lose(const std::string& problem);

  const Path path_;
  std::vector<RigCamera> cameras_;
  const std::shared_ptr<GrowingFile> file_;
  std::unique_ptr<Sink> sink_;  // opened by the first frame, which describes the source

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Offer> waiting_;
  size_t waiting_bytes_ = 0;
  int64_t offered_ = 0, lost_ = 0;
  std::string problem_;
  bool is_closing_ = false, has_failed_ = false, is_done_ = false;
  std::jthread thread_;  // last, since it uses the rest
};

}  // namespace depthscope::live
