#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <thread>

namespace depthscope::viewer {

// Work on a thread of its own. Destroying it cancels the work and waits for it.
class Job {
 public:
  // What is left for the window's thread to do.
  using Sequel = std::function<void()>;
  using Work = std::function<Sequel(Job&)>;

  // `wake` is called from the job's thread when there is something new to show.
  Job(std::string title, Work work, std::function<void()> wake);
  ~Job() { cancel(); }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  // For the work, with its progress from 0 to 1. It does not return once the job is cancelled.
  void reached(float share);
  // The same for work that stops by itself.
  void show_progress(float share);
  [[nodiscard]] std::stop_token stop_token() const { return stop_.get_token(); }

  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] float progress() const { return progress_; }
  [[nodiscard]] bool is_done() const { return is_done_; }
  [[nodiscard]] bool is_cancelled() const { return stop_.stop_requested(); }
  void cancel() { stop_.request_stop(); }
  // Once it is done: runs the sequel, or throws what stopped the work. A cancelled job does
  // neither.
  void finish() const;

 private:
  std::string title_;
  std::function<void()> wake_;
  std::atomic<float> progress_ = 0;
  std::atomic<bool> is_done_ = false;
  std::stop_source stop_;
  std::chrono::steady_clock::time_point last_wake_;
  Sequel sequel_;
  std::jthread thread_;  // last, so that it stops before the rest goes
};

}  // namespace depthscope::viewer
