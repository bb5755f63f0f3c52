#pragma once

#include <atomic>
#include <thread>

#include "app/viewer/playback/stream.h"
#include "app/viewer/state/frame_marks.h"

namespace depthscope::viewer {

// The worst figures of an equal share of the rig's frames. None until one of them has given any.
struct Stretch {
  std::optional<float> least_fill_rate, most_change;
};

// How far a checkup has come, and what there is to plot.
struct Overview {
  float progress = 0;                         // 1 once it has ended
  std::string problem;                        // that ended it early
  std::vector<std::vector<Stretch>> cameras;  // empty at first

  [[nodiscard]] Stretch around(size_t camera, int64_t frame, int64_t frames) const {
    return cameras.empty() ? Stretch{} : cameras[camera][frame * cameras[camera].size() / frames];
  }
};

// Does what `depthscope check` does, on a thread of its own.
class Checkup {
 public:
  struct News {
    Overview overview;
    std::vector<FrameMark> marks;  // all so far
  };

  // `wake` is called from that thread when there is news.
  Checkup(std::shared_ptr<const Stream> recorded, std::function<void()> wake);

  std::optional<News> take_news();
  // It then leaves most of a small machine's time to others.
  void give_way(bool gives_way) { gives_way_ = gives_way; }

 private:
  void work(const std::stop_token& stop);
  void announce(News news);

  std::shared_ptr<const Stream> stream_;
  std::function<void()> wake_;
  std::atomic<bool> gives_way_ = true;
  std::mutex mutex_;
  std::optional<News> news_;
  std::jthread thread_;  // last, so that it stops before the rest goes
};

}  // namespace depthscope::viewer
