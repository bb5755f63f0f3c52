#include "app/viewer/state/numbers.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "io/support/lines.h"
#include "render/color_map.h"

namespace depthscope::viewer {
namespace {

bool is_logarithmic(Range range) { return range.low > 0 && range.high >= 100 * range.low; }

}  // namespace

std::string number_text(double value, std::string_view unit) {
  return fmt::format("{:.6g}{}{}", value, unit.empty() || unit == "°" || unit == "×" ? "" : " ",
                     unit);
}

double typed_number(std::string_view text, std::string_view unit) {
  std::string digits = lower_case(trim(text));
  const auto strip = [&](std::string_view suffix) {
    if (!digits.ends_with(suffix)) return false;
    digits.resize(digits.size() - suffix.size());
    return true;
  };
  double divisor = 1;
  if (unit == "m") divisor = strip("mm") ? 1000 : strip("cm") ? 100 : 1;
  if (divisor == 1) strip(lower_case(unit));
  // "1,000" could be one or a thousand.
  const size_t comma = digits.find(',');
  if (comma != std::string::npos && trim(digits).size() == comma + 4 &&
      to_number(digits.substr(0, comma)).value_or(0) != 0)
    return NAN;
  std::ranges::replace(digits, ',', '.');
  return to_number(trim(digits)).value_or(NAN) / divisor;
}

std::string length_text(double metres) {
  if (std::abs(metres) >= 0.1) return fmt::format("{:.3f} m", metres);
  return fmt::format("{:.{}f} mm", metres * 1000, std::abs(metres) < 0.01 ? 2 : 1);
}

std::string clock_text(double seconds) {
  const int64_t hundredths = std::llround(std::abs(seconds) * 100);
  return fmt::format("{}{}:{:02}.{:02}", seconds < 0 ? "-" : "", hundredths / 6000,
                     hundredths / 100 % 60, hundredths % 100);
}

float rounded_to(float value, int steps) {
  return static_cast<float>(std::round(static_cast<double>(value) * steps) / steps + 0.0);
}

float slider_place(Range range, float value) {
  if (!(range.high > range.low)) return 0;
  value = std::clamp(value, range.low, range.high);
  return is_logarithmic(range) ? std::log(value / range.low) / std::log(range.high / range.low)
                               : (value - range.low) / (range.high - range.low);
}

float slider_value(Range range, float place) {
  if (place <= 0 || !(range.high > range.low)) return range.low;
  if (place >= 1) return range.high;
  const bool is_log = is_logarithmic(range);
  const double value = is_log ? range.low * std::pow(range.high / range.low, place)
                              : std::lerp(range.low, range.high, place);
  const double step = *to_number(
      number_text(render::round_step(is_log ? value / 20 : (range.high - range.low) / 90)));
  return std::clamp(static_cast<float>(std::round(value / step) * step + 0.0), range.low,
                    range.high);
}

}  // namespace depthscope::viewer
