#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace depthscope {

struct Allocation {
  std::shared_ptr<std::byte> memory;
  size_t bytes = 0;

  // Whether a Result still points into it. Once none does, it is safe to write to.
  [[nodiscard]] bool is_lent() const;
};

// Buffers that results were handed out in, kept until their holders let go, and then used again.
class BufferPool {
 public:
  using Allocate = std::function<std::shared_ptr<std::byte>(size_t bytes)>;

  explicit BufferPool(Allocate allocate) : allocate_(std::move(allocate)) {}

  // One that nobody else holds. It may hold anything.
  Allocation take(size_t bytes);
  void give_back(Allocation buffer) { spares_.push_back({std::move(buffer)}); }
  // These free what has long gone unused. A caller may let go of a whole batch of frames at once,
  // so there is more patience between runs than after a change of plan.
  void on_run() { sweep(256); }
  void on_load() { sweep(4); }

 private:
  struct Spare {
    Allocation buffer;
    int idle_sweeps = 0;
  };

  void sweep(int patience);

  Allocate allocate_;
  std::vector<Spare> spares_;
};

}  // namespace depthscope
