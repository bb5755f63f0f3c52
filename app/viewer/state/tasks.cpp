#include "app/viewer/state/tasks.h"

#include <algorithm>
#include <utility>

namespace depthscope::viewer {

void Tasks::start_job(std::string title, Job::Work work) {
  jobs_.emplace_back(std::move(title), std::move(work), wake_);
}

void Tasks::cancel_jobs(std::string_view title) {
  for (Job& job : jobs_)
    if (job.title() == title) job.cancel();
}

bool Tasks::run_due() {
  bool had_work = has_waiting();
  for (auto job = jobs_.begin(); job != jobs_.end();) {
    const bool is_done = job->is_done();
    if (is_done) notices_.attempt([&] { job->finish(); });
    had_work = had_work || is_done;
    job = is_done ? jobs_.erase(job) : std::next(job);
  }
  for (const auto& task : std::exchange(waiting_, {})) notices_.attempt(task);
  return had_work;
}

std::vector<Job*> Tasks::active_jobs() {
  std::vector<Job*> active;
  for (Job& job : jobs_)
    if (!job.is_cancelled()) active.push_back(&job);
  return active;
}

bool Tasks::is_running(std::string_view title) const {
  return std::ranges::any_of(jobs_, [&](const Job& job) {
    return job.title() == title && !job.is_done() && !job.is_cancelled();
  });
}

}  // namespace depthscope::viewer
