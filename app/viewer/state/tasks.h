#pragma once

#include <list>
#include <vector>

#include "app/viewer/state/job.h"
#include "app/viewer/state/notices.h"

namespace depthscope::viewer {

// Work that is not done while a frame is drawn. What it throws becomes a notice.
class Tasks {
 public:
  // `wake` is called from a job's thread when there is something new to show.
  Tasks(Notices& notices, std::function<void()> wake) : notices_(notices), wake_(std::move(wake)) {}

  // For whatever can fail or replace the stream.
  void later(std::function<void()> task) { waiting_.push_back(std::move(task)); }
  void start_job(std::string title, Job::Work work);
  void cancel_jobs(std::string_view title);
  // Between frames: runs what waits, and the sequels of finished jobs. Returns whether there were
  // any.
  bool run_due();

  [[nodiscard]] bool has_waiting() const { return !waiting_.empty(); }
  // Those that have not been cancelled.
  [[nodiscard]] std::vector<Job*> active_jobs();
  [[nodiscard]] bool is_running(std::string_view title) const;
  // With those that are still stopping.
  [[nodiscard]] size_t job_count() const { return jobs_.size(); }

 private:
  Notices& notices_;
  std::function<void()> wake_;
  std::vector<std::function<void()>> waiting_;
  std::list<Job> jobs_;
};

}  // namespace depthscope::viewer
