#include "core/network/background.h"

#include <atomic>
#include <list>
#include <mutex>
#include <thread>

namespace depthscope {
namespace {

struct BackgroundJob {
  std::atomic<bool> is_done = false;
  std::jthread thread;
};

std::mutex background_mutex;
std::list<BackgroundJob> background_jobs;

}  // namespace

std::stop_source in_background(std::function<void(const std::stop_token&)> work) {
  const std::scoped_lock lock(background_mutex);
  background_jobs.remove_if([](const BackgroundJob& job) { return job.is_done.load(); });
  BackgroundJob& job = background_jobs.emplace_back();
  job.thread = std::jthread([&job, work = std::move(work)](const std::stop_token& stop) mutable {
    work(stop);
    work = nullptr;  // what it owns may be slow to free
    job.is_done = true;
  });
  return job.thread.get_stop_source();
}

void end_background_work() {
  const std::scoped_lock lock(background_mutex);
  for (BackgroundJob& job : background_jobs) job.thread.request_stop();
  background_jobs.clear();
}

}  // namespace depthscope
