#include "app/viewer/state/job.h"

namespace depthscope::viewer {
namespace {

// Not a std::exception, so that nothing on the way takes it for a fault.
struct Cancelled {};

}  // namespace

Job::Job(std::string title, Work work, std::function<void()> wake)
    : title_(std::move(title)), wake_(std::move(wake)), thread_([this, run = std::move(work)] {
        try {
          sequel_ = run(*this);
        } catch (...) {
          sequel_ = [failure = std::current_exception()] { std::rethrow_exception(failure); };
        }
        is_done_ = true;
        wake_();
      }) {}

void Job::reached(float share) {
  if (is_cancelled()) throw Cancelled{};  // NOLINT(bugprone-std-exception-baseclass)
  show_progress(share);
}

void Job::show_progress(float share) {
  progress_ = share;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_wake_ < std::chrono::milliseconds(200)) return;
  last_wake_ = now;
  wake_();
}

void Job::finish() const {
  if (sequel_ && !is_cancelled()) sequel_();
}

}  // namespace depthscope::viewer
