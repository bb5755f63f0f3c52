// Presets. One that is accepted must read back as it is saved, and can be planned
// and run.
#include <algorithm>
#include <stdexcept>

#include "checks/random_frames.h"
#include "core/plan.h"
#include "cpu/backend.h"
#include "tests/fuzz/fuzz_target.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace depthscope;
  static const std::vector<Frame> frames = random_frames({{16, 12}, 2});
  static const FrameShape shape = frames.front().shape();
  std::optional<Preset> preset;
  testing::allowing_errors(
      [&] { preset = parse_preset({reinterpret_cast<const char*>(data), size}, "fuzzed.toml"); });
  if (!preset) return 0;

  const std::string saved = to_commented_toml(*preset, {});
  if (to_toml(parse_preset(saved, "saved.toml")) != to_toml(*preset))
    throw std::logic_error("this reads back as another preset:\n" + saved);
  PlanRequest request{default_outputs(*preset, shape)};
  for (const PassEntry& entry : preset->passes)
    if (!entry.out.empty()) request.wanted.push_back(entry.out);
  const auto plan = std::make_shared<const Plan>(make_plan(*preset, shape, request));
  testing::allowing_errors([&] { require_runnable(*preset, *plan); });

  const auto is_small = [](const PlaneInfo& plane) { return plane.camera.size.area() <= 4096; };
  if (!std::ranges::all_of(plan->planes, is_small)) return 0;
  const auto backend = cpu::make_backend();
  backend->load(plan);
  for (const Frame& frame : frames) {
    backend->run(frame);
    backend->advance();
  }
  return 0;
}
