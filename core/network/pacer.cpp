#include "core/network/pacer.h"

#include <condition_variable>
#include <cstring>
#include <utility>

#include "core/network/background.h"

namespace depthscope::onnx {
namespace {

// A model that keeps taking longer than this is not waited for at all.
constexpr std::chrono::milliseconds slow_run{50};
constexpr int slow_runs_borne = 3;
// Any other is, through a hiccup of up to this long.
constexpr std::chrono::milliseconds longest_wait{150};

}  // namespace

// Its thread shares it, and may outlast the pacer. All but the first three are that thread's while
// `is_busy`.
struct Pacer::Worker {
  std::mutex mutex;
  std::condition_variable_any changed;
  bool is_busy = false;
  std::optional<Inference> inference;
  std::vector<float> question, answer;
  Clock::duration took{};
  std::exception_ptr failure;

  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    while (changed.wait(lock, stop, [&] { return is_busy; })) {
      lock.unlock();
      const Clock::time_point start = Clock::now();
      try {
        inference->run(question, answer, stop);
      } catch (...) {
        failure = std::current_exception();
      }
      took = Clock::now() - start;
      lock.lock();
      is_busy = false;
      changed.notify_all();
    }
  }
};

Pacer::Pacer(std::shared_ptr<const Model> model, std::vector<Tensor> inputs, Tensor output)
    : model_(std::move(model)),
      inputs_(std::move(inputs)),
      output_(std::move(output)),
      answer_(output_.count()) {
  for (const Tensor& input : inputs_) question_.resize(question_.size() + input.count());
}

Pacer::~Pacer() { stop_worker_.request_stop(); }

const float* Pacer::ask(const Pace& pace) {
  lags_ = false;
  if (pace.may_lag) {
    ask_in_haste();
    return has_answer_ ? answer_.data() : nullptr;
  }
  stop_worker_.request_stop();
  worker_ = nullptr;
  is_handed_over_ = false;
  answered_.clear();
  if (!direct_) direct_.emplace(model_, inputs_, output_);
  direct_->run(question_, answer_, pace.stop);
  has_answer_ = true;
  return answer_.data();
}

void Pacer::ask_in_haste() {
  const Clock::time_point deadline =
      Clock::now() + (slow_runs_ < slow_runs_borne ? longest_wait : longest_wait.zero());
  // One that has already outlasted a wait is not waited for again.
  if (is_handed_over_) collect(Clock::now());
  if (!is_handed_over_ && !is_answered()) {
    hand_over();
    collect(deadline);
  }
  lags_ = !is_answered();
}

bool Pacer::is_answered() const {
  return !answered_.empty() &&
         std::memcmp(answered_.data(), question_.data(), question_.size() * sizeof(float)) == 0;
}

void Pacer::hand_over() {
  if (!worker_) {
    auto worker = std::make_shared<Worker>();
    worker->inference.emplace(model_, inputs_, output_);
    worker->answer.resize(answer_.size());
    stop_worker_ = in_background([worker](const std::stop_token& stop) { worker->work(stop); });
    worker_ = std::move(worker);
  }
  const std::scoped_lock lock(worker_->mutex);
  worker_->question = question_;
  is_handed_over_ = worker_->is_busy = true;
  worker_->changed.notify_all();
}

void Pacer::collect(Clock::time_point deadline) {
  std::unique_lock lock(worker_->mutex);
  if (!worker_->changed.wait_until(lock, deadline, [&] { return !worker_->is_busy; })) return;
  is_handed_over_ = false;
  if (worker_->failure) std::rethrow_exception(std::exchange(worker_->failure, nullptr));
  slow_runs_ = worker_->took > slow_run ? std::min(slow_runs_ + 1, slow_runs_borne) : 0;
  answer_.swap(worker_->answer);
  answered_.swap(worker_->question);
  has_answer_ = true;
}

Lag Pacer::lag() const {
  if (!lags_) return Lag::none;
  const std::scoped_lock lock(worker_->mutex);
  return worker_->is_busy ? Lag::behind : Lag::has_news;
}

}  // namespace depthscope::onnx
