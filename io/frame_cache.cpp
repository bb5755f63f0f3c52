#include "io/frame_cache.h"

#include <algorithm>
#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <thread>

#include "core/error.h"

namespace depthscope {
namespace {}  // namespace

struct FrameCache::State {
  using Lock = std::unique_lock<std::mutex>;

  struct Slot {
    bool is_ready = false;
    Frame frame;
    std::exception_ptr error;
    uint64_t last_use = 0;
  };

  std::shared_ptr<const Source> source;
  Options options;
  std::mutex mutex;
  std::condition_variable_any changed;
  std::map<int64_t, std::shared_ptr<Slot>> slots;  // decoded, or being decoded
  std::optional<int64_t> cursor;                   // the last frame asked for
  size_t largest_frame = 1;
  uint64_t clock = 0;
  std::vector<std::jthread> workers;  // last, so that they stop before the rest goes

  [[nodiscard]] int64_t end() const {
    const int64_t frames = source->info().frames;
    return options.end < 0 ? frames : std::min(options.end, frames);
  }
  // Bounded in number too, which keeps the search for the oldest short when frames are tiny.
  [[nodiscard]] size_t capacity() const {
    return std::clamp<size_t>(options.budget_bytes / largest_frame, 2, 256);
  }
  [[nodiscard]] int64_t reach() const {
    return std::min<int64_t>(options.frames_ahead, capacity() - 1);
  }

  [[nodiscard]] bool is_wanted(int64_t index) const {
    const int64_t ahead = index - *cursor + (options.wraps && index < *cursor ? end() : 0);
    return ahead >= 0 && ahead <= reach();
  }

  [[nodiscard]] std::optional<int64_t> next_to_decode() const {
    if (!cursor || *cursor >= end()) return std::nullopt;
    for (int64_t ahead = 1; ahead <= reach(); ++ahead) {
      const int64_t index = options.wraps ? (*cursor + ahead) % end() : *cursor + ahead;
      if (index < end() && !slots.contains(index)) return index;
    }
    return std::nullopt;
  }

  void drop_oldest() {
    while (slots.size() > capacity()) {
      auto oldest = slots.end();
      for (auto slot = slots.begin(); slot != slots.end(); ++slot)
        if (slot->second->is_ready && !is_wanted(slot->first) &&
            (oldest == slots.end() || slot->second->last_use < oldest->second->last_use))
          oldest = slot;
      if (oldest == slots.end()) return;
      slots.erase(oldest);
    }
  }

  std::shared_ptr<Slot> decode(int64_t index, Lock& lock) {
    auto slot = slots[index] = std::make_shared<Slot>();
    drop_oldest();
    lock.unlock();
    try {
      slot->frame = source->read(index);
    } catch (...) {
      slot->error = std::current_exception();
    }
    lock.lock();
    slot->is_ready = true;
    slot->last_use = ++clock;
    if (!slot->error) largest_frame = std::max(largest_frame, slot->frame.bytes());
    drop_oldest();
    changed.notify_all();
    return slot;
  }

  void work(const std::stop_token& stop) try {
    Lock lock(mutex);
    while (changed.wait(lock, stop, [&] { return next_to_decode().has_value(); }) &&
           !stop.stop_requested())
      decode(*next_to_decode(), lock);
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): get() can do without us
  }
};

FrameCache::FrameCache(std::shared_ptr<const Source> source, Options options)
    : state_(std::make_unique<State>()) {
  state_->largest_frame = std::max<size_t>(1, source->info().shape.bytes());
  state_->source = std::move(source);
  state_->options = options;
  for (int i = 0; i < options.threads; ++i)
    state_->workers.emplace_back(std::bind_front(&State::work, state_.get()));
}

FrameCache::~FrameCache() = default;

const Source& FrameCache::source() const { return *state_->source; }

Frame FrameCache::get(int64_t index) {
  const SourceInfo& info = source().info();
  if (index < 0 || index >= info.frames)
    fail("{}: has no frame {}; choose from 0 to {}", info.address, index, info.frames - 1);
  State::Lock lock(state_->mutex);
  state_->cursor = index;
  state_->changed.notify_all();
  // A frame that nobody has started on is decoded here, so a seek never queues behind look-ahead.
  const auto found = state_->slots.find(index);
  const std::shared_ptr<State::Slot> slot =
      found == state_->slots.end() ? state_->decode(index, lock) : found->second;
  state_->changed.wait(lock, [&] { return slot->is_ready; });
  slot->last_use = ++state_->clock;
  if (slot->error) std::rethrow_exception(slot->error);
  return slot->frame;
}

}  // namespace depthscope
