#pragma once

#include "checks/random_frames.h"
#include "core/backend.h"

namespace depthscope {

// A chain on which backends, instruction sets and fusions must all give the same bytes.
struct ChainCase {
  std::string name;
  Preset preset;
  bool needs_unregistered_frames = false;

  // Frames that suit it.
  [[nodiscard]] std::vector<Frame> frames(Size size, uint32_t seed = 1) const;
  // The preset's outputs, or without any, every plane that it names.
  [[nodiscard]] std::vector<std::string> wanted() const;
  // Any saved scene that it names is made up. Throws Error for a broken chain.
  [[nodiscard]] Plan plan(const FrameShape& shape, bool fuse = true) const;
};

// The presets in cases/, which between them use every kernel. One whose file name ends in
// "_unregistered" runs on frames whose colour has a camera of its own.
std::vector<ChainCase> chain_cases();

// Passes, settings and wiring drawn from the declarations, for registered frames.
ChainCase random_chain(uint32_t seed);

// How the rig moved up to one of a case's frames. Without a pose it counts as still.
Motion case_motion(std::span<const Frame> frames, const Frame& frame);

struct NamedResult {
  std::string name;  // the plane and the frame
  OwnedPlane plane;
};

// Every wanted plane of every frame, starting with no history. Throws Error for a broken chain.
std::vector<NamedResult> run_case(Backend& backend, const ChainCase& chain,
                                  std::span<const Frame> frames, bool fuse = true);

// Where the bytes first differ, in words; empty when they do not.
std::string first_difference(const OwnedPlane& got, const OwnedPlane& wanted);
std::string first_difference(std::span<const NamedResult> got, std::span<const NamedResult> wanted);

}  // namespace depthscope
