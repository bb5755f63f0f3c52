#pragma once

#include <functional>

#include "engine/engine.h"

namespace depthscope::bench {

// Another library's way of doing a job. It is called just after we have done the same frame, and
// may read our planes as its input. It returns the work to time.
using Peer = std::function<std::function<void()>(Engine& engine, const Frame& frame)>;

// One row of the table.
struct Job {
  std::string name;
  std::string passes;     // inline TOML tables; the last is timed, and the others make its input
  bool is_chain = false;  // time all of them instead, fused and with ingest
};

// Both are empty where the library has nothing like the job.
Peer opencv_peer(const std::string& job);
Peer realsense_peer(const std::string& job);

void set_opencv_threads(int threads);

}  // namespace depthscope::bench
