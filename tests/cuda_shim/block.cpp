#include "tests/cuda_shim/block.h"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "cuda/context.h"
#include "tests/cuda_shim/fiber.h"
#include "tests/cuda_shim/junk.h"
#include "tests/cuda_shim/stand_in.h"

namespace depthscope::shim {

Position position;

namespace {

constexpr int warp_size = 32;

enum class State { fresh, ready, at_barrier, at_exchange, done };

struct Thread {
  uint3 index{};
  State state = State::fresh;
  Fiber* fiber = nullptr;
  unsigned mask = 0;     // of the exchange that it waits at, and then of the lanes that came
  uint64_t offered = 0;  // at an exchange; at a barrier, the line
};

// Each warp runs as far as it can before the next starts, and within a warp each lane does, so a
// missing barrier or __syncwarp shows in one order or the other.
class BlockRunner {
 public:
  BlockRunner(const Launch& launch, bool in_reverse)
      : launch_(launch),
        in_reverse_(in_reverse),
        threads_(launch.block_size.x * launch.block_size.y),
        dynamic_(launch.shared_bytes) {
    for (unsigned rank = 0; rank < threads_.size(); ++rank) {
      threads_[rank].index = {rank % launch.block_size.x, rank / launch.block_size.x, 0};
    }
  }

  void run_block() {
    for (Thread& thread : threads_) thread.state = State::fresh;
    dynamic_.refill();
    for (auto& [type, memory] : statics_) memory.refill();
    const int warps = divide_up<int>(threads_.size(), warp_size);
    do {
      for (int turn = 0; turn < warps; ++turn) run_warp(in_reverse_ ? warps - 1 - turn : turn);
    } while (open_barrier());
  }

  Votes barrier(int line, bool vote) {
    pending_votes_.yes += vote ? 1 : 0;
    ++pending_votes_.all;
    wait(State::at_barrier, line);
    return votes_;
  }

  Exchange exchange(unsigned mask, uint64_t value) {
    Thread& thread = *running_;
    const int lane = static_cast<int>(&thread - warp_.data());
    if ((mask >> lane & 1) == 0) trap("a lane is missing from its own warp mask");
    thread.mask = mask | 1U << lane;
    wait(State::at_exchange, value);
    return {exchanged_.data(), thread.mask, lane};
  }

  void* static_memory(const void* type, size_t bytes) {
    const auto [found, is_new] = statics_.try_emplace(type, bytes);
    if (is_new) shared_bytes_ += bytes;
    if (shared_bytes_ > cuda::Grid::max_shared_bytes) trap("over 48 KB of shared memory");
    return found->second.data();
  }
  void* dynamic_memory() { return dynamic_.data(); }

  const char* fault = nullptr;

 private:
  void run_warp(int warp) {
    const size_t first = static_cast<size_t>(warp) * warp_size;
    warp_ =
        std::span(threads_).subspan(first, std::min<size_t>(warp_size, threads_.size() - first));
    do {
      turn_ = 0;
      while (Thread* thread = next_runnable()) resume(*thread);
    } while (open_exchanges());
  }

  Thread* next_runnable() {
    for (; turn_ < warp_.size(); ++turn_) {
      Thread& thread = warp_[in_reverse_ ? warp_.size() - 1 - turn_ : turn_];
      if (thread.state == State::fresh || thread.state == State::ready) return &thread;
    }
    return nullptr;
  }

  void enter(Thread& thread) {
    running_ = &thread;
    position.thread = thread.index;
  }

  void resume(Thread& thread) {
    enter(thread);
    if (thread.state == State::ready) return thread.fiber->resume();
    Fiber::start([](void* self) { static_cast<BlockRunner*>(self)->run_threads(); }, this);
  }

  // One fiber runs thread after thread, until one of them has to wait and keeps it.
  void run_threads() {
    for (;;) {
      launch_.entry.call(launch_.entry.kernel, launch_.arguments);
      running_->state = State::done;
      Thread* next = next_runnable();
      if (next == nullptr || next->state != State::fresh) return;
      enter(*next);
    }
  }

  void wait(State state, uint64_t offered) {
    running_->state = state;
    running_->offered = offered;
    running_->fiber = Fiber::current();
    running_->fiber->suspend();
  }

  // The warp's lanes that are in `state`.
  [[nodiscard]] unsigned lanes_in(State state) const {
    unsigned lanes = 0;
    for (size_t lane = 0; lane < warp_.size(); ++lane) {
      if (warp_[lane].state == state) lanes |= 1U << lane;
    }
    return lanes;
  }

  bool open_exchanges() {
    const unsigned waiting = lanes_in(State::at_exchange);
    if (waiting == 0) return false;
    const unsigned elsewhere = lanes_in(State::at_barrier);
    bool has_opened = false;
    for (Thread& thread : warp_) {
      if (thread.state != State::at_exchange || (thread.mask & elsewhere) != 0) continue;
      has_opened |= open_exchange(thread.mask, waiting);
    }
    if (!has_opened) {
      trap("lanes named in a warp mask never arrive");
      for (Thread& thread : warp_) {
        if (thread.state == State::at_exchange) thread.state = State::ready;
      }
    }
    return true;
  }

  // Lanes that have returned are not waited for.
  bool open_exchange(unsigned mask, unsigned waiting) {
    const unsigned lanes = mask & waiting;
    for (size_t lane = 0; lane < warp_.size(); ++lane) {
      const bool is_in_step = warp_[lane].state == State::at_exchange && warp_[lane].mask == mask;
      if ((lanes >> lane & 1) != 0 && !is_in_step) return false;
    }
    for (size_t lane = 0; lane < warp_.size(); ++lane) {
      if ((lanes >> lane & 1) == 0) continue;
      exchanged_[lane] = warp_[lane].offered;
      warp_[lane].mask = lanes;
      warp_[lane].state = State::ready;
    }
    return true;
  }

  bool open_barrier() {
    votes_ = std::exchange(pending_votes_, {});
    if (votes_.all == 0) return false;
    const Thread* first = nullptr;
    for (Thread& thread : threads_) {
      if (thread.state != State::at_barrier) continue;
      if (first == nullptr) first = &thread;
      if (thread.offered != first->offered) trap("threads wait at different barriers");
      thread.state = State::ready;
    }
    return true;
  }

  const Launch& launch_;
  bool in_reverse_;
  std::vector<Thread> threads_;
  std::span<Thread> warp_;
  size_t turn_ = 0;
  Thread* running_ = nullptr;
  std::array<uint64_t, warp_size> exchanged_{};
  Votes pending_votes_{}, votes_{};
  Junk dynamic_;
  std::map<const void*, Junk> statics_;
  size_t shared_bytes_ = launch_.shared_bytes;
};

BlockRunner* runner = nullptr;

}  // namespace

const char* run_grid(const Launch& launch, bool in_reverse) {
  BlockRunner blocks(launch, in_reverse);
  runner = &blocks;
  position.block_size = launch.block_size;
  position.grid_size = launch.grid_size;
  const unsigned count =
      launch.grid_size.x * launch.grid_size.y - (settings().skips_last_block ? 1 : 0);
  for (unsigned turn = 0; turn < count && blocks.fault == nullptr; ++turn) {
    const unsigned block = in_reverse ? count - 1 - turn : turn;
    position.block = {block % launch.grid_size.x, block / launch.grid_size.x, 0};
    blocks.run_block();
  }
  runner = nullptr;
  return blocks.fault;
}

void trap(const char* reason) {
  if (runner->fault == nullptr) runner->fault = reason;
}

Votes block_barrier(int line, bool vote) { return runner->barrier(line, vote); }
Exchange warp_exchange(unsigned mask, uint64_t value) {
  return runner->exchange(mask, settings().garbles_warps ? 0 : value);
}
void* static_shared_memory(const void* type, size_t bytes) {
  return runner->static_memory(type, bytes);
}
void* dynamic_shared_memory() { return runner->dynamic_memory(); }

}  // namespace depthscope::shim
