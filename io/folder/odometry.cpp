#include "io/folder/odometry.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "io/poses/pose_text.h"
#include "io/raw_image.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

using OdometryNames = std::vector<std::string>;

class OdometryLine {
 public:
  OdometryLine(const OdometryNames& names, const std::vector<std::string>& cells)
      : names_(names), cells_(cells) {
    // The centre of distortion is empty on most phones.
    if (cells.size() < names.size())
      std::erase_if(names_, [](const std::string& name) { return name.starts_with("distortion"); });
    if (cells.size() != names_.size())
      fail("has {} for {}; correct it", counted(cells.size(), "value"),
           counted(names.size(), "column"));
  }

  [[nodiscard]] const std::string* find(std::string_view name) const {
    const size_t column = std::ranges::find(names_, name) - names_.begin();
    return column < cells_.size() ? &cells_[column] : nullptr;
  }

  // NaN where the cell says that it is unknown.
  [[nodiscard]] double number(std::string_view name) const {
    const std::string* cell = find(name);
    if (cell == nullptr) fail("has no column '{}'; name it in the header", name);
    const std::optional<double> value = number_or_unknown(*cell);
    if (!value || std::abs(*value) > 4e9)
      fail("'{:.40}' is not a number for {}; correct it", *cell, name);
    return *value;
  }

 private:
  OdometryNames names_;
  const std::vector<std::string>& cells_;
};

OdometryRow odometry_row(const OdometryLine& line, double length_tolerance) {
  OdometryRow row;
  if (const std::string* stamp = line.find("timestamp")) {
    row.stamp_ns = seconds_to_ns(*stamp);
    if (!row.stamp_ns) fail("'{:.40}' is not a time in seconds; correct it", *stamp);
  }
  const StampedPose sample{
      0,
      {line.number("x"), line.number("y"), line.number("z")},
      {line.number("qx"), line.number("qy"), line.number("qz"), line.number("qw")}};
  const auto& [x, y, z, w] = sample.rotation;
  const double length = std::sqrt(x * x + y * y + z * z + w * w);
  if (std::abs(length - 1) > length_tolerance)
    fail("qx, qy, qz, qw has the length {:.3g}; give a unit quaternion", length);
  if (!std::isnan(length + sample.translation[0] + sample.translation[1] + sample.translation[2]))
    row.pose = sample.pose();
  if (line.find("fx") != nullptr)
    row.camera = pinhole_camera({}, line.number("fx"), line.number("fy"), line.number("cx"),
                                line.number("cy"));
  return row;
}

std::map<int64_t, OdometryRow> parse_odometry(std::string_view text) {
  const bool may_be_cut = !text.ends_with('\n') && !text.ends_with('\r');
  const auto last_line = std::ssize(split_lines(text));
  OdometryNames names;
  std::map<int64_t, OdometryRow> rows;
  const auto take_header = [&](std::string_view title) {
    const std::string lower = lower_case(title);
    const std::vector<std::string_view> words = split(lower, " \t,;|\"#");
    if (std::ranges::count(words, "qw") > 0) names.assign(words.begin(), words.end());
  };
  const auto take_row = [&](int number, const std::vector<std::string>& cells) {
    const bool is_unfinished = may_be_cut && number == last_line;
    if (names.empty())
      fail("lacks its header; start it with timestamp, frame, x, y, z, qx, qy, qz, qw");
    try {
      const OdometryLine line(names, cells);
      const double frame = line.find("frame") != nullptr ? line.number("frame") : rows.size();
      if (frame != std::floor(frame) || frame < 0) fail("{} is not a frame's number", frame);
      const OdometryRow row = odometry_row(line, is_unfinished ? 1e-5 : 0.02);
      if (!rows.emplace(std::llround(frame), row).second)
        fail("repeats frame {}; remove it", frame);
    } catch (const Error& error) {
      if (!is_unfinished) fail("line {}: {}", number, error.what());
    }
  };
  for_each_row(text, take_header, take_row);
  if (rows.empty()) fail("holds no pose");
  return rows;
}

}  // namespace

std::map<int64_t, OdometryRow> read_odometry(const Path& path) {
  const std::string text = read_text(path, size_t{256} << 20);
  return in_file(path.string(), [&] { return parse_odometry(text); });
}

}  // namespace depthscope
