#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>

#include "core/text.h"
#include "io/live/pipe.h"
#include "io/support/lines.h"

namespace depthscope::live {
namespace {

constexpr size_t max_line_bytes = 1024;
constexpr std::string_view example_line = "frame size=640x480 depth=u16";

// Each frame starts with a line of KEY=VALUE words.
class FrameLine {
 public:
  explicit FrameLine(std::string_view line) {
    static const std::string keys[] = {"size",       "depth",      "depth_scale", "color",
                                       "color_size", "intrinsics", "stamp_ns"};
    const std::vector<std::string_view> words = split(line, " \t\r\n");
    for (const std::string_view word : std::span(words).subspan(1)) {
      const std::string key(word.substr(0, word.find('=')));
      if (std::ranges::count(keys, key) == 0)
        fail("a frame has the unknown key '{}'; {}", key, suggest(key, keys));
      values_[key] = word.substr(std::min(key.size() + 1, word.size()));
    }
  }

  [[nodiscard]] bool has(const char* key) const { return values_.contains(key); }

  // The position of the value among `choices`.
  [[nodiscard]] int choice(const char* key, std::span<const std::string> choices) const {
    const auto found = std::ranges::find(choices, text(key));
    if (found == choices.end()) refuse(key, list_choices(choices));
    return static_cast<int>(found - choices.begin());
  }

  [[nodiscard]] Size size(const char* key) const {
    const std::vector<std::string_view> sides = split(text(key), "x");
    if (sides.size() != 2 || !to_integer(sides[0]) || !to_integer(sides[1]))
      refuse(key, "WIDTHxHEIGHT");
    return checked_size(*to_integer(sides[0]), *to_integer(sides[1]));
  }

  [[nodiscard]] Camera camera(Size depth_size) const {
    std::vector<double> values;
    for (const std::string_view word : split(text("intrinsics"), ","))
      values.push_back(to_number(word).value_or(NAN));
    if (values.size() != 4) refuse("intrinsics", "FX,FY,CX,CY");
    return pinhole_camera(depth_size, values[0], values[1], values[2], values[3]);
  }

  [[nodiscard]] double depth_scale() const {
    const double scale = to_number(text("depth_scale")).value_or(0);
    if (!std::isnormal(scale) || scale < 0) refuse("depth_scale", "the metres in one unit");
    return scale;
  }

  [[nodiscard]] int64_t stamp_ns() const {
    if (!has("stamp_ns"))
      return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
    const int64_t stamp = to_integer(text("stamp_ns")).value_or(-1);
    if (stamp < 0 || stamp > INT64_MAX / 2) refuse("stamp_ns", "whole nanoseconds");
    return stamp;
  }

 private:
  [[nodiscard]] const std::string& text(const char* key) const {
    if (!has(key))
      fail("a frame has no '{}'; start each with a line such as `{}`", key, example_line);
    return values_.at(key);
  }

  [[noreturn]] void refuse(const char* key, std::string_view wanted) const {
    fail("a frame has {}={}; give {}", key, text(key), wanted);
  }

  std::map<std::string, std::string> values_;
};

FrameLine take_line(Pipe& pipe, bool is_first) {
  if (!pipe.peek(6).starts_with("frame ")) {
    if (is_first)
      fail("is neither MCAP nor raw frames; start each with a line such as `{}`", example_line);
    fail("a frame does not start where the last one ended; check the sizes and types in its line");
  }
  for (size_t length = 1; length <= max_line_bytes; ++length)
    if (pipe.peek(length).size() < length || pipe.peek(length)[length - 1] == '\n')
      return FrameLine(as_text(pipe.take(length).bytes));
  fail("a frame's line is longer than {} bytes; end it with a newline", max_line_bytes);
}

Track take_image(Pipe& pipe, const RawLayout& layout, Arrival& arrival) {
  const Blob pixels = pipe.take(layout.row_bytes() * layout.size.height);
  arrival.bytes += pixels.bytes.size();
  return track_of(raw_image(pixels, layout));
}

Arrival take_frame(Pipe& pipe, const FrameLine& line) {
  // In the order of their enums.
  static const std::string samples[] = {"u8", "u16", "i32", "f32", "f64"};
  static const std::string channels[] = {"grey", "rgb", "bgr", "rgba", "bgra"};
  const int64_t stamp_ns = line.stamp_ns();
  Arrival arrival{{.format = "raw", .unit_origin = "the stream", .intrinsics_origin = "the stream"},
                  stamp_ns};
  Recording& recording = arrival.recording;
  const Size size = line.size("size");
  const RawLayout depth{size, static_cast<Sample>(line.choice("depth", samples))};
  std::optional<RawLayout> color;
  if (line.has("color"))
    color = {line.has("color_size") ? line.size("color_size") : size, Sample::u8,
             static_cast<Channels>(line.choice("color", channels))};
  if (line.has("depth_scale")) recording.rules.scale = line.depth_scale();
  const auto camera = line.has("intrinsics") ? std::optional(line.camera(size)) : std::nullopt;

  recording.depth = take_image(pipe, depth, arrival);
  recording.depth.camera = camera;
  if (color) recording.others["color"] = take_image(pipe, *color, arrival);
  return arrival;
}

}  // namespace

void read_raw_frames(Pipe& pipe, Inbox& inbox) {
  for (bool is_first = true; !pipe.peek(1).empty(); is_first = false)
    inbox.deliver(take_frame(pipe, take_line(pipe, is_first)));
}

}  // namespace depthscope::live
