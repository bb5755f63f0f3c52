#pragma once

#include "engine/engine.h"
#include "io/source.h"

namespace depthscope {

// Decoded frames from `first`, resampled to `size` by nearest neighbour if one is given. It stops
// before `end` once it holds 32 frames or 512 MB, which is more than any cache.
std::vector<Frame> frames_to_time(const Source& source, int64_t first, int64_t end,
                                  std::optional<Size> size);

struct Durations {
  double median_ms = 0;
  double p99_ms = 0;
};
Durations summarise(std::vector<double> times_ms);

struct PassTiming {
  std::string type;   // "ingest" covers every plane of the source
  std::string label;  // as in Preset::label
  double median_ms = 0;
};

struct ChainTiming {
  Durations chain;                 // fused, from decoded frames to finished planes
  std::vector<PassTiming> passes;  // each by itself
};

// Runs `frames` in turn, `runs` times in all, keeping the preset's outputs and the result of any
// pass that they do not need. Throws Error for a broken chain.
ChainTiming time_chain(Engine& engine, const Preset& preset, std::span<const Frame> frames,
                       int runs);

}  // namespace depthscope
