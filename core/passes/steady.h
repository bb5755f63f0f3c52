#pragma once

#include <cmath>

#include "core/passes/follow.h"
#include "core/passes/neighbours.h"
#include "core/passes/tolerance.h"

namespace depthscope {

// History: [0] the last output; [1] a word a pixel, see Memory; [2] the guide's last brightness,
// or its last value if it is a field, which kernels leave alone without a guide.
struct Steady {
  // Noise is a share of the limit.
  static constexpr float first_noise = 0.08F, least_noise = 0.01F;
  static constexpr float noise_decay = 0.96F, noise_gain = 0.09F, noise_surprise_cap = 2.5F;
  // A surprise is a change over the noise.
  static constexpr float surprise_cap = 7.9F;
  static constexpr float full_trust = 1.4F;
  static constexpr float unguided_doubt = 0.25F, least_doubt = 0.2F, most_doubt = 0.4F;
  static constexpr float still_levels = 4, doubt_per_level = 0.025F;
  static constexpr float drift_gain = 0.2F, calm_drift = 0.6F, drift_cost = 10;

  // From the lowest bit: frames (8), drift (8), whether the last change was a rise (1), noise (15).
  struct Memory {
    static constexpr float frame_steps = 4, drift_steps = 16, noise_steps = 1 << 15;
    static constexpr float drift_zero = 128;
    static constexpr int drift_shift = 8, rose_shift = 16, noise_shift = 17;
  };
  static constexpr int max_frames = 60;

  Tolerance tolerance;
  float older_frames;  // the most that the mean holds besides the newest

  [[nodiscard]] DS_PIXEL static int brightness(Rgba color) {
    return (color.r + 2 * color.g + color.b) / 4;
  }
  [[nodiscard]] DS_PIXEL static float guided_doubt(float levels) {
    return clamped(least_doubt + (levels - still_levels) * doubt_per_level, float{least_doubt},
                   float{most_doubt});
  }

  // Gives the output, and brings `memory` up to date.
  DS_PIXEL float update(float current, float previous, float doubt, uint32_t& memory) const {
    const float change = current - previous, limit = tolerance.at(current);
    const bool both = current > 0 && previous > 0, is_near = both && fabsf(change) < limit;
    const uint32_t stored_noise = memory >> Memory::noise_shift;
    float noise = stored_noise == 0 ? first_noise : stored_noise / Memory::noise_steps;
    const float surprise =
        is_near ? clamped(change / (limit * noise), -surprise_cap, float{surprise_cap}) : 0;
    const float trust = is_near ? clamped(full_trust - fabsf(surprise) * doubt, 0.0F, 1.0F) : 0;

    float drift =
        ((memory >> Memory::drift_shift & 255) - Memory::drift_zero) / Memory::drift_steps;
    drift = trust > 0 ? drift + (surprise - drift) * drift_gain : 0;
    const float kept =
        lesser((memory & 255) / Memory::frame_steps * trust,
               older_frames / (1 + drift_cost * greater(fabsf(drift) - calm_drift, 0.0F)));

    const uint32_t rose = change > 0 ? 1 : 0;
    const bool turned = rose != (memory >> Memory::rose_shift & 1);
    const float evidence = turned ? lesser(fabsf(surprise), float{noise_surprise_cap}) : 0;
    if (both) noise = greater(noise * (noise_decay + noise_gain * evidence), float{least_noise});

    const auto rounded = [](float value) { return static_cast<uint32_t>(floorf(value + 0.5F)); };
    memory = rounded((kept + 1) * Memory::frame_steps) |
             rounded(drift * Memory::drift_steps + Memory::drift_zero) << Memory::drift_shift |
             rose << Memory::rose_shift |
             rounded(lesser(noise * Memory::noise_steps, Memory::noise_steps - 1))
                 << Memory::noise_shift;
    return current - change * (kept / (kept + 1));
  }

  DS_PIXEL float apply(float current, float previous, uint32_t old_memory, uint32_t& memory,
                       float doubt = unguided_doubt) const {
    memory = old_memory;
    return update(current, previous, doubt, memory);
  }
  DS_PIXEL float apply(float current, float previous, uint32_t old_memory, uint32_t& memory,
                       Rgba guide, int old_brightness, uint8_t& new_brightness) const {
    new_brightness = brightness(guide);
    const float levels = fabsf(static_cast<float>(brightness(guide) - old_brightness));
    return apply(current, previous, old_memory, memory, guided_doubt(levels));
  }
  DS_PIXEL float apply(float current, float previous, uint32_t old_memory, uint32_t& memory,
                       float guide, float old_guide, float& new_guide) const {
    new_guide = guide;
    return apply(current, previous, old_memory, memory,
                 guided_doubt(255 * contrast(guide, old_guide)));
  }
};

void compute_steady(const auto& loops, const Call& unfollowed) {
  const Call call = with_history_followed(loops, unfollowed);
  const auto run = [&](auto... guide) {
    loops.map_pixels(call.parameters<Steady>(), call.in[0].as<const float>(),
                     call.before[0].as<const float>(), call.before[1].as<const uint32_t>(),
                     call.after[1].as<uint32_t>(), guide...);
  };
  const PlaneView &guide = call.in[1], &before = call.before[2], &after = call.after[2];
  if (!guide) return run();
  if (guide.kind == Kind::field)
    return run(guide.as<const float>(), before.as<const float>(), after.as<float>());
  run(guide.as<const Rgba>(), before.as<const uint8_t>(), after.as<uint8_t>());
}

}  // namespace depthscope
