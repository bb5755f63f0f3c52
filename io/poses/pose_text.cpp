#include "io/poses/pose_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/text.h"
#include "io/raw_image.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

using Cells = std::vector<std::string>;

constexpr double farthest_m = 1e9;

// Brackets may hold a row, as Python prints it. Round one number, they are a spreadsheet's minus.
void refuse_bracketed_number(int number, std::string_view line) {
  for (const std::string_view run : split(line, " \t,;|\""))
    if (run.starts_with('(') && run.ends_with(')'))
      fail("line {}: '{:.40}' may be negative; write it without brackets", number, run);
}

double number_on_line(int line, const std::string& cell) {
  const std::optional<double> number = number_or_unknown(cell);
  if (!number) fail("line {}: '{:.40}' is not a number; correct it", line, cell);
  return *number;
}

// Where the time, tx, ty, tz, qx, qy, qz and qw are.
struct PoseColumns {
  size_t count = 8;
  std::array<size_t, 8> places{0, 1, 2, 3, 4, 5, 6, 7};
};

// Other tools put qw first, which would otherwise read as a valid and wrong turn.
std::optional<PoseColumns> columns_named_in(std::string_view title) {
  std::vector<std::string> names;
  for (const std::string_view word : split(title, " \t,;|\"#%")) {
    if (word.starts_with('[') || word.starts_with('(')) continue;  // a unit
    std::string& name = names.emplace_back(lower_case(word.substr(0, word.find_first_of("[("))));
    std::erase(name, '_');
  }
  const auto place = [&](std::initializer_list<std::string_view> spellings) -> size_t {
    return std::ranges::find_first_of(names, spellings) - names.begin();
  };
  const size_t time = place({"timestamp", "time", "stamp", "seconds", "t"});
  const PoseColumns columns{
      names.size(),
      {time < names.size() ? time : 0, place({"tx", "px", "x"}), place({"ty", "py", "y"}),
       place({"tz", "pz", "z"}), place({"qx"}), place({"qy"}), place({"qz"}), place({"qw"})}};
  return std::ranges::max(columns.places) < names.size() ? std::optional(columns) : std::nullopt;
}

// A title may be a sentence that ends in the names.
PoseColumns fitted(PoseColumns columns, size_t cells) {
  const size_t words_before = std::ranges::min(columns.places);
  if (cells != 8 || columns.count == 8 || std::ranges::max(columns.places) - words_before != 7)
    return columns;
  for (size_t& place : columns.places) place -= words_before;
  return {8, columns.places};
}

StampedPose sample_from(int line, const Cells& cells, const PoseColumns& columns) {
  if (cells.size() != columns.count)
    fail("line {} has {}, not the {} of `seconds tx ty tz qx qy qz qw`; correct it", line,
         counted(cells.size(), "value"), columns.count);
  const std::optional<int64_t> stamp = seconds_to_ns(cells[columns.places[0]]);
  if (!stamp)
    fail("line {}: '{:.40}' is not a time in seconds; convert it", line, cells[columns.places[0]]);
  const auto at = [&](size_t i) { return number_on_line(line, cells[columns.places[i]]); };
  const StampedPose sample{*stamp, {at(1), at(2), at(3)}, {at(4), at(5), at(6), at(7)}};
  const std::array<double, 4>& turn = sample.rotation;
  const double length = std::sqrt(std::inner_product(turn.begin(), turn.end(), turn.begin(), 0.0));
  if (std::abs(length - 1) > 0.02)
    fail(
        "line {} is not a rigid motion, as qx qy qz qw has the length {:.3g}; give a unit "
        "quaternion",
        line, length);
  if (std::ranges::any_of(sample.translation, [](double m) { return std::abs(m) > farthest_m; }))
    fail("line {}: the position is past the limit of {:g} m; give metres", line, farthest_m);
  return sample;
}

Trajectory parse_trajectory(std::string_view text) {
  PoseColumns columns;
  std::vector<StampedPose> samples;
  for_each_row(
      text, [&](std::string_view title) { columns = columns_named_in(title).value_or(columns); },
      [&](int line, const Cells& cells) {
        if (samples.empty()) columns = fitted(columns, cells.size());
        samples.push_back(sample_from(line, cells, columns));
      });
  if (samples.empty()) fail("holds no pose; give `seconds tx ty tz qx qy qz qw` on each line");
  constexpr int64_t longest_step_ns = 2'000'000'000;
  Trajectory trajectory(std::move(samples), longest_step_ns);
  // Some of TUM's own files repeat a time or two.
  const std::vector<StampedPose>& sorted = trajectory.samples();
  size_t twins = 0;
  for (size_t i = 1; i < sorted.size(); ++i)
    if (sorted[i].stamp_ns == sorted[i - 1].stamp_ns && sorted[i].pose() != sorted[i - 1].pose())
      ++twins;
  if (twins * 4 > sorted.size())
    fail("{} of its {} repeat a time, as if a spreadsheet had rounded it; restore the digits",
         twins, counted(sorted.size(), "line"));
  return trajectory;
}

std::optional<Pose> parse_pose(std::string_view text) {
  std::vector<double> matrix;
  for_each_row(
      text, [](std::string_view /*title*/) {},
      [&](int line, const Cells& cells) {
        for (const std::string& cell : cells) matrix.push_back(number_on_line(line, cell));
      });
  if (matrix.size() != 12 && matrix.size() != 16)
    fail("holds {}, where a pose has 16; give a 4x4 camera-to-world matrix",
         counted(matrix.size(), "number"));
  if (std::ranges::any_of(matrix, [](double value) { return std::isnan(value); }))
    return std::nullopt;
  return pose_from_matrix(matrix);
}

}  // namespace

std::optional<double> number_or_unknown(std::string_view cell) {
  if (const std::optional<double> number = to_number(cell)) return number;
  const std::string word = lower_case(trim(cell, "+-"));
  const bool is_unknown = word == "nan" || word == "inf" || word == "infinity" ||
                          (word.starts_with("1.#") && word.size() > 3);
  return is_unknown ? std::optional<double>(NAN) : std::nullopt;
}

void for_each_row(std::string_view text, const std::function<void(std::string_view)>& on_title,
                  const std::function<void(int, const std::vector<std::string>&)>& on_row) {
  int number = 0;
  bool has_rows = false;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::string_view row = line.substr(0, std::min(line.find(" #"), line.find("\t#")));
    const Cells cells = number_cells(row);
    if (cells.empty()) continue;
    const auto numbers = std::ranges::count_if(
        cells, [](const std::string& cell) { return number_or_unknown(cell).has_value(); });
    if (!cells[0].starts_with('#') && (has_rows || 2 * numbers > std::ssize(cells))) {
      has_rows = true;
      refuse_bracketed_number(number, row);
      on_row(number, cells);
    } else if (!has_rows) {
      on_title(line);
    }
  }
}

Trajectory read_trajectory(const Path& path) {
  const std::string text = read_text(path, size_t{256} << 20);
  return in_file(path.string(), [&] { return parse_trajectory(text); });
}

std::optional<Pose> read_pose_file(const Path& path) {
  const std::string text = read_text(path, size_t{64} << 10);
  return in_file(path.string(), [&] { return parse_pose(text); });
}

std::string format_trajectory_line(const StampedPose& pose) {
  const auto [seconds, part] = std::div(pose.stamp_ns, int64_t{1'000'000'000});
  return fmt::format("{}{}.{:09} {:.7f} {:.9f}\n", pose.stamp_ns < 0 ? "-" : "", std::abs(seconds),
                     std::abs(part), fmt::join(pose.translation, " "),
                     fmt::join(pose.rotation, " "));
}

std::string format_pose_file(const std::optional<Pose>& pose) {
  std::array<float, 12> rows{};
  rows.fill(-INFINITY);
  if (pose) rows = matrix_of(*pose);
  std::string text;
  for (size_t first = 0; first < rows.size(); first += 4)
    text += fmt::format("{}\n", fmt::join(std::span(rows).subspan(first, 4), " "));
  return text + "0 0 0 1\n";
}

Pose pose_from_matrix(std::span<const double> matrix) {
  if (matrix.size() == 16 && std::abs(matrix[12]) + std::abs(matrix[13]) + std::abs(matrix[14]) +
                                     std::abs(matrix[15] - 1) >
                                 1e-4)
    fail("must end in 0, 0, 0, 1; write the matrix row by row");
  const auto vector = [&](size_t first, size_t step) { return vec3_from(&matrix[first], step); };
  if (std::ranges::any_of(matrix, [](double value) { return std::abs(value) > farthest_m; }))
    fail("holds a number past the limit of {:g}; give a rotation, and a translation in metres",
         farthest_m);
  const Pose pose{vector(0, 1), vector(4, 1), vector(8, 1), vector(3, 4)};
  if (!is_rigid(pose))
    fail("is not a rigid motion: it scales, shears or mirrors; give a rotation and a translation");
  return pose;
}

}  // namespace depthscope
