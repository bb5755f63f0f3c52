#pragma once

#include <vector_types.h>

#include <cstddef>
#include <cstdint>

// Runs a kernel's threads on the host, one block at a time.
namespace depthscope::shim {

// Of the thread that is running.
struct Position {
  uint3 thread, block;
  dim3 block_size, grid_size;
};
extern Position position;

// What a launch's `entry` points at.
struct Entry {
  // Packs the arguments, as a launch copies them, and returns how many bytes they take.
  size_t (*pack)(void** arguments, std::byte* packed);
  void (*call)(void (*kernel)(), const std::byte* packed);
  void (*kernel)();
};

struct Launch {
  Entry entry;
  dim3 grid_size, block_size;
  size_t shared_bytes;
  const std::byte* arguments;
};

// Null, or what the kernel did wrong. Threads that never wait run without a fiber of their own.
const char* run_grid(const Launch& launch, bool in_reverse);

// The rest is for the running thread.

// Fails the launch, which carries on to its end.
void trap(const char* reason);

// Returns how many threads gave a true `vote`, and how many arrived.
struct Votes {
  int yes, all;
};
Votes block_barrier(int line, bool vote);

// Waits for the lanes in `mask`, and returns the value that each gave.
struct Exchange {
  const uint64_t* values;
  unsigned lanes;  // those that took part
  int own_lane;
};
Exchange warp_exchange(unsigned mask, uint64_t value);

void* static_shared_memory(const void* type, size_t bytes);
void* dynamic_shared_memory();

void write_surface(unsigned long long surface, int x_bytes, int y, const void* texel, size_t bytes);

}  // namespace depthscope::shim
