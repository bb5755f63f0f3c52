#pragma once

#include <span>
#include <vector>

#include "core/camera.h"

namespace depthscope {

inline constexpr size_t max_clicks = 64;

// Something that the user pointed at. The window notes its place and colour, by which it is known
// in other frames and cameras too. Typed by hand it is a pixel of one frame.
struct Click {
  static constexpr size_t width = 7;  // numbers, in a parameter's value
  static constexpr int last_frame = 1 << 24;

  Vec3 place;  // in the rig's coordinates, or else a column and a row
  Rgba color{};
  int frame = 0;
  bool is_pixel = false;

  bool operator==(const Click&) const = default;
};

// To and from the value of a parameter of clicks.
std::vector<Click> clicks_in(std::span<const float> numbers);
std::vector<float> numbers_of(std::span<const Click> clicks);

// As a preset has it: [column, row], [column, row, frame] or [x, y, z, R, G, B, frame]. False for
// anything else.
bool append_written_click(std::span<const float> written, std::vector<float>& numbers);
std::vector<float> written_numbers(const Click& click);
bool are_clicks(std::span<const float> numbers);

struct PassEntry;
// Whether it is switched on, and has a click that is a pixel.
bool clicks_pixels(const PassEntry& entry);

}  // namespace depthscope
