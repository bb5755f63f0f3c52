#include "app/commands/drawing/blend_options.h"

#include <algorithm>
#include <cmath>

#include "app/commands/options.h"
#include "core/error.h"
#include "core/text.h"

namespace depthscope {
namespace {

Rgba parse_background(const std::string& text) {
  if (lower_case(text) == "transparent") return {0, 0, 0, 0};
  const std::string advice = "give R,G,B in whole numbers from 0 to 255, or transparent";
  const std::vector<double> numbers = parse_numbers(text, ',', 3, advice);
  const auto level = [&](size_t channel) {
    const double number = numbers[channel];
    if (number < 0 || number > 255 || number != std::floor(number)) throw UsageError(advice);
    return static_cast<uint8_t>(number);
  };
  return {level(0), level(1), level(2), 255};
}

}  // namespace

void BlendOptions::add_to(Command& command) {
  command.option("--background", "R,G,B|transparent", "Behind the blend of a cut-out subject",
                 [this](const std::string& text) { background = parse_background(text); });
  command.option("--leave-out", "CAMERA",
                 "Blend the other cameras at this one's place, and print the PSNR", left_out);
}

std::optional<size_t> BlendOptions::left_out_of(const Rig& rig) const {
  if (left_out.empty()) return std::nullopt;
  std::vector<std::string> names;
  for (const RigCamera& camera : rig.cameras()) names.push_back(camera.name);
  if (names.size() == 1) fail("--leave-out {}: there is no other camera to blend", left_out);
  const auto found = std::ranges::find(names, left_out);
  if (found == names.end())
    fail("--leave-out {}: there is no such camera; {}", left_out, suggest(left_out, names));
  return found - names.begin();
}

}  // namespace depthscope
