#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>

#include "core/text.h"
#include "io/live/pipe.h"
#include "io/poses/pose_text.h"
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
                                       "color_size", "intrinsics", "stamp_ns",    "pose",
                                       "infrared",   "confidence"};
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

  // A position and a quaternion, or a matrix. A tracker that is lost gives NaN or infinity.
  [[nodiscard]] std::optional<Pose> pose() const {
    constexpr std::string_view forms = "TX,TY,TZ,QX,QY,QZ,QW, or the 12 or 16 numbers of a matrix";
    const std::string lower = lower_case(text("pose"));
    const std::vector<std::string_view> words = split(lower, ",");
    std::vector<double> m;
    for (const std::string_view word : words) {
      const std::string_view bare = trim(word, "+-");
      if (const auto number = to_number(word); number && std::abs(*number) < 1e9)
        m.push_back(*number);
      else if (bare != "nan" && bare != "inf" && bare != "infinity")
        refuse("pose", forms);
    }
    if (words.size() != 7 && words.size() != 12 && words.size() != 16) refuse("pose", forms);
    if (m.size() < words.size()) return std::nullopt;
    if (m.size() == 7) {
      if (std::abs(std::hypot(std::hypot(m[3], m[4]), m[5], m[6]) - 1) > 0.01)
        refuse("pose", "a position and then a quaternion of length 1");
      return StampedPose{0, {m[0], m[1], m[2]}, {m[3], m[4], m[5], m[6]}}.pose();
    }
    try {
      return pose_from_matrix(m);
    } catch (const Error& complaint) {
      fail("a frame's pose {}", complaint.what());
    }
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
  std::vector<std::pair<std::string, RawLayout>> fields;
  for (const char* name : {"infrared", "confidence"})
    if (line.has(name))
      fields.emplace_back(name, RawLayout{size, static_cast<Sample>(line.choice(name, samples))});
  if (line.has("pose")) set_pose(recording, line.pose(), "the stream");

  recording.depth = take_image(pipe, depth, arrival);
  recording.depth.camera = camera;
  if (color) recording.others["color"] = take_image(pipe, *color, arrival);
  for (const auto& [name, layout] : fields)
    recording.others[name] = take_image(pipe, layout, arrival);
  return arrival;
}

}  // namespace

void read_raw_frames(Pipe& pipe, Inbox& inbox) {
  for (bool is_first = true; !pipe.peek(1).empty(); is_first = false)
    inbox.deliver(take_frame(pipe, take_line(pipe, is_first)));
}

}  // namespace depthscope::live
