#include "core/click.h"

#include <algorithm>
#include <cmath>

#include "core/preset.h"

namespace depthscope {
namespace {

// In place of a colour.
constexpr float pixel_mark = -1;

bool is_whole_up_to(float number, int most) {
  return number >= 0 && number <= static_cast<float>(most) && number == std::floor(number);
}

bool is_click(std::span<const float> row) {
  if (!is_whole_up_to(row[6], Click::last_frame)) return false;
  if (row[3] == pixel_mark)
    return is_whole_up_to(row[0], max_image_side) && is_whole_up_to(row[1], max_image_side);
  return std::ranges::all_of(row.first(3), [](float metres) { return std::abs(metres) <= 1e4F; }) &&
         std::ranges::all_of(row.subspan(3, 3), [](float l) { return is_whole_up_to(l, 255); });
}

}  // namespace

bool are_clicks(std::span<const float> numbers) {
  if (numbers.size() % Click::width != 0 || numbers.size() > max_clicks * Click::width)
    return false;
  for (size_t first = 0; first < numbers.size(); first += Click::width)
    if (!is_click(numbers.subspan(first, Click::width))) return false;
  return true;
}

std::vector<Click> clicks_in(std::span<const float> numbers) {
  std::vector<Click> clicks;
  for (size_t first = 0; first + Click::width <= numbers.size(); first += Click::width) {
    const std::span<const float> row = numbers.subspan(first, Click::width);
    const auto level = [&](size_t i) { return static_cast<uint8_t>(greater(row[i], 0.0F)); };
    clicks.push_back({{row[0], row[1], row[2]},
                      {level(3), level(4), level(5), 255},
                      static_cast<int>(row[6]),
                      row[3] == pixel_mark});
  }
  return clicks;
}

bool clicks_pixels(const PassEntry& entry) {
  for (size_t i = 0; entry.enabled && i < entry.values.size(); ++i)
    if (entry.pass->parameters[i].type == ParameterType::clicks &&
        std::ranges::any_of(clicks_in(std::get<std::vector<float>>(entry.values[i])),
                            &Click::is_pixel))
      return true;
  return false;
}

std::vector<float> written_numbers(const Click& click) {
  const auto [x, y, z] = click.place;
  const auto frame = static_cast<float>(click.frame);
  if (click.is_pixel) return click.frame == 0 ? std::vector{x, y} : std::vector{x, y, frame};
  const auto [r, g, b, a] = click.color;
  return {x, y, z, static_cast<float>(r), static_cast<float>(g), static_cast<float>(b), frame};
}

std::vector<float> numbers_of(std::span<const Click> clicks) {
  std::vector<float> numbers;
  for (const Click& click : clicks) append_written_click(written_numbers(click), numbers);
  return numbers;
}

bool append_written_click(std::span<const float> written, std::vector<float>& numbers) {
  if (written.size() == Click::width && written[3] != pixel_mark) {
    numbers.insert(numbers.end(), written.begin(), written.end());
  } else if (written.size() == 2 || written.size() == 3) {
    numbers.insert(numbers.end(), {written[0], written[1], 0, pixel_mark, 0, 0,
                                   written.size() == 3 ? written[2] : 0});
  } else {
    return false;
  }
  return is_click(std::span(numbers).last(Click::width));
}

}  // namespace depthscope
