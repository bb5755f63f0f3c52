#include "core/network/models.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/hash.h"
#include "core/network/background.h"
#include "core/parallel.h"
#include "core/preset.h"

namespace depthscope {
namespace {

// Kept though no plan uses them, so that undoing an edit loads nothing.
constexpr size_t spare_loads = 3, spare_trials = max_passes;

bool has_come(const auto& outcome, int wait_ms = 0) {
  return outcome->wait_for(std::chrono::milliseconds(wait_ms)) == std::future_status::ready;
}

}  // namespace

std::shared_ptr<const void> Models::once(uint64_t key, Kept& kept, size_t spares, Work work) {
  static std::mutex mutex;
  static std::map<uint64_t, std::weak_ptr<const Outcome>> known;
  using Task = std::packaged_task<std::shared_ptr<const void>(const std::stop_token&)>;

  std::unique_lock lock(mutex);
  std::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
  std::shared_ptr<const Outcome> outcome = known[key].lock();
  std::shared_ptr<Task> task;
  if (!outcome) {
    task = std::make_shared<Task>(std::move(work));
    known[key] = outcome = std::make_shared<const Outcome>(task->get_future());
  }
  lock.unlock();

  std::erase(kept, outcome);
  // Not while a plan is half loaded, as it would lose what it has.
  if (task && awaited_.empty() && kept.size() > spares) kept.resize(spares);
  kept.push_front(outcome);

  if (task && (pace_.may_lag || pace_.stop.stop_possible())) {
    in_background([task](const std::stop_token& stop) { (*task)(stop); });
  } else if (task) {
    (*task)(std::stop_token());
  }
  if (pace_.may_lag && !has_come(outcome)) {
    if (std::ranges::count(awaited_, outcome) == 0) awaited_.push_back(outcome);
    return nullptr;
  }
  while (!has_come(outcome, 10))
    if (pace_.stop.stop_requested()) fail("loading the model was stopped");
  return {outcome, outcome->get().get()};
}

std::shared_ptr<const onnx::Model> Models::open(const std::string& path) {
  struct stat file{};
  stat(path.c_str(), &file);
  Hash key;
  key.add_text(path).add(file.st_ino).add(file.st_size).add(file.st_ctim);
  key.add(gpu_.value_or(-1)).add(thread_count());
  // A window decodes and draws meanwhile, and threads that spin for a busy core slow them all.
  const int threads = pace_.may_lag ? divide_up(thread_count(), 2) : thread_count();
  return std::static_pointer_cast<const onnx::Model>(
      once(key.value(), loads_, spare_loads,
           [path, gpu = gpu_, threads](const std::stop_token& /*stop*/) {
             return std::make_shared<const onnx::Model>(path, gpu, threads);
           }));
}

std::shared_ptr<const onnx::Tensor> Models::try_out(const std::shared_ptr<const onnx::Model>& model,
                                                    const std::vector<onnx::Tensor>& inputs,
                                                    size_t output) {
  Hash key;
  key.add_text(model->path()).add(model->digest()).add(output).add_text(tensors_text(inputs));
  return std::static_pointer_cast<const onnx::Tensor>(
      once(key.value(), trials_, spare_trials,
           [held = model, inputs, output](const std::stop_token& stop) mutable {
             // The outcome outlives the work, and must not keep the model.
             return std::make_shared<const onnx::Tensor>(
                 onnx::Inference::try_model(std::move(held), inputs, output, stop));
           }));
}

Lag Models::lag() const {
  if (awaited_.empty()) return Lag::none;
  const bool has_news =
      std::ranges::any_of(awaited_, [](const auto& one) { return has_come(one); });
  return has_news || !pace_.may_lag ? Lag::has_news : Lag::behind;
}

bool Models::take_news() {
  if (lag() != Lag::has_news) return false;
  awaited_.clear();
  return true;
}

}  // namespace depthscope
