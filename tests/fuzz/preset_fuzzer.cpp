// Presets. One that is accepted must read back as it is saved, and can be planned.
#include <stdexcept>

#include "checks/random_frames.h"
#include "core/plan.h"
#include "tests/fuzz/fuzz_target.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace depthscope;
  static const FrameShape shape = random_frames({{16, 12}, 1}).front().shape();
  std::optional<Preset> preset;
  testing::allowing_errors(
      [&] { preset = parse_preset({reinterpret_cast<const char*>(data), size}, "fuzzed.toml"); });
  if (!preset) return 0;

  const std::string saved = to_commented_toml(*preset, {});
  if (to_toml(parse_preset(saved, "saved.toml")) != to_toml(*preset))
    throw std::logic_error("this reads back as another preset:\n" + saved);
  const Plan plan = make_plan(*preset, shape, {default_outputs(*preset, shape)});
  testing::allowing_errors([&] { require_runnable(*preset, plan); });
  return 0;
}
