#include "engine/replayer.h"

#include <utility>

#include "core/error.h"
#include "engine/engine.h"
#include "io/frame_cache.h"

namespace depthscope {
namespace {

// Checkpoints are also left this many frames either side of the target: before it for stepping
// back, and after it because playback will have moved on by the time that the replay arrives.
constexpr int64_t margin = 3;

}  // namespace

// What a replay holds while there is work, and lets go of when there is none.
class Replayer::Rerun {
 public:
  // The engine that plays has the same to warn of.
  Rerun(const BackendMaker& make_backend, const std::shared_ptr<const Source>& source,
        const std::stop_token& stop)
      : engine(make_backend, 1, nullptr),
        cache(source, {.budget_bytes = 24 << 20, .frames_ahead = 4}) {
    engine.set_pace({.stop = stop});
  }

  void run_next() {
    std::optional<Frame> frame;
    try {
      frame = cache.get(next++);
    } catch (const Error&) {
      return;  // playback steps over a damaged frame in the same way, and reports it
    }
    engine.chain().stage_next(*frame);
    engine.chain().backend()->run(*frame);
  }

  Engine engine;
  FrameCache cache;
  uint64_t key = 0, history_losses = 0;
  int64_t start = 0;
  int64_t next = -1;
};

Replayer::Replayer(std::shared_ptr<const Source> source, Seeker::Options options)
    : source_(std::move(source)),
      options_(std::move(options)),
      checkpoints_(options_.checkpoint_budget_bytes),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void Replayer::request(const CameraChain& chain, uint64_t key, int64_t target) {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  if (!job_.settings || job_.settings->key != key) {
    PlanRequest request = chain.request();
    request.history_only = true;
    job_.settings = std::make_shared<const Settings>(Settings{key, chain.preset(), request});
    progress_ = 0;
  }
  job_.target = target;
  ++job_.number;
  changed_.notify_one();
}

void Replayer::cancel() {
  const std::scoped_lock lock(mutex_);
  job_.settings = nullptr;
}

void Replayer::work(const std::stop_token& stop) {
  std::unique_ptr<Rerun> replay;
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return job_.settings || replay; }) &&
         !stop.stop_requested()) {
    // Scrubbing asks again and again, so the backend and its buffers linger for a while.
    const auto has_job = [&] { return job_.settings != nullptr; };
    changed_.wait_for(lock, stop, std::chrono::seconds(2), has_job);
    const Job job = job_;
    lock.unlock();
    std::exception_ptr failure;
    bool has_more = false;
    try {
      if (job.settings && !replay)
        replay = std::make_unique<Rerun>(options_.make_backend, source_, stop);
      if (job.settings) replay->engine.recovering([&] { has_more = step(job, *replay); });
    } catch (...) {
      failure = std::current_exception();
    }
    if (failure || !job.settings) replay.reset();
    lock.lock();
    if (failure || (!has_more && job_.number == job.number)) job_.settings = nullptr;
    if (!failure) continue;
    failure_ = failure;
    lock.unlock();
    if (options_.on_caught_up) options_.on_caught_up();  // staging again reports it
    lock.lock();
  }
}

bool Replayer::step(const Job& job, Rerun& replay) {
  const uint64_t key = job.settings->key;
  CameraChain& chain = replay.engine.chain();
  if (replay.key != key || replay.history_losses != chain.history_losses()) {
    chain.configure(job.settings->preset, job.settings->request);
    replay.key = key;
    replay.history_losses = chain.history_losses();
    replay.next = -1;
  }
  const Checkpoint nearest = checkpoints_.nearest(key, job.target);
  if (nearest.index == job.target) {
    if (announced_ != job.number && options_.on_caught_up) options_.on_caught_up();
    announced_ = job.number;
    const int64_t end = std::min(job.target + margin, source_->info().frames - 1);
    if (replay.next < job.target || replay.next >= end) return false;
  } else if (replay.next < nearest.index || replay.next >= job.target) {
    chain.restore(*nearest.history);
    replay.start = replay.next = nearest.index;
  }
  replay.run_next();
  if (replay.next % Checkpoints::interval == 0 || replay.next >= job.target - margin)
    checkpoints_.add(key, replay.next, chain.save(), job.target);
  const int64_t length = std::max<int64_t>(1, job.target - replay.start);
  progress_ = std::min(1.0F, static_cast<float>(replay.next - replay.start) / length);
  return true;
}

}  // namespace depthscope
