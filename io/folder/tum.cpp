#include <algorithm>

#include "core/text.h"
#include "io/folder/folder.h"
#include "io/folder/sequence.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

constexpr std::string_view separators = " \t,;|\"";
constexpr double tum_depth_scale = 1.0 / 5000;

struct Row {
  int64_t stamp_ns = 0;
  std::string file;
  auto operator<=>(const Row&) const = default;
};

struct List {
  std::string header;  // the comments, in lower case
  std::vector<Row> rows;
};

// "1305031229.528784 depth/a.png", with any usual separator and either decimal mark.
std::optional<Row> parse_row(std::string_view line) {
  size_t end = line.find_first_of(separators);
  if (end == std::string_view::npos) return std::nullopt;
  if (line[end] == ',') {
    const size_t fraction_end = line.find_first_not_of("0123456789", end + 1);
    if (fraction_end > end + 1 && fraction_end < line.size() &&
        contains(separators, line.substr(fraction_end, 1)))
      end = fraction_end;
  }
  std::string stamp(line.substr(0, end)), file(trim(line.substr(end), separators));
  std::ranges::replace(stamp, ',', '.');
  std::ranges::replace(file, '\\', '/');
  const std::optional<int64_t> stamp_ns = seconds_to_ns(stamp);
  if (!stamp_ns) return std::nullopt;
  return Row{*stamp_ns, std::move(file)};
}

List read_list(const Path& path) {
  const std::string text = read_text(path, size_t{256} << 20);
  List list;
  int number = 0;
  for (std::string_view line : split_lines(text)) {
    ++number;
    line = trim(line, separators);
    if (line.empty()) continue;
    if (line.starts_with('#') || (list.rows.empty() && !is_digit(line[0]) && line[0] != '-')) {
      list.header += lower_case(line);
    } else if (std::optional<Row> row = parse_row(line)) {
      list.rows.push_back(std::move(*row));
    } else {
      fail("{}: line {} is not a time in seconds and a file name; correct it", path.string(),
           number);
    }
  }
  std::sort(list.rows.begin(), list.rows.end());
  list.rows.erase(std::unique(list.rows.begin(), list.rows.end()), list.rows.end());
  const auto twin = std::ranges::adjacent_find(list.rows, {}, &Row::stamp_ns);
  if (twin != list.rows.end())
    fail("{}: {} and {} have the same time, as if a spreadsheet had rounded it; restore the digits",
         path.string(), twin->file, (twin + 1)->file);
  return list;
}

Track present_files(const List& list, const Path& folder, Files& absent, Recording& recording) {
  Files files;
  std::vector<int64_t> stamps;
  for (const Row& row : list.rows) {
    std::error_code ignored;
    const Path file = folder / row.file;
    if (std::filesystem::is_regular_file(file, ignored)) {
      files.push_back(file);
      stamps.push_back(row.stamp_ns);
    } else {
      absent.push_back(row.file);
    }
  }
  return file_track(std::move(files), std::move(stamps), recording);
}

void apply_freiburg_calibration(const std::string& header, Recording& recording) {
  constexpr Size size{640, 480};
  const std::pair<const char*, Camera> sensors[] = {
      {"freiburg1", pinhole_camera(size, 517.3, 516.5, 318.6, 255.3)},
      {"freiburg2", pinhole_camera(size, 520.9, 521.0, 325.1, 249.7)},
      {"freiburg3", pinhole_camera(size, 535.4, 539.2, 320.1, 247.6)}};
  for (const auto& [name, camera] : sensors) {
    if (!contains(header, name)) continue;
    recording.rules.scale = tum_depth_scale;
    recording.depth.camera = camera;
    recording.unit_origin = recording.intrinsics_origin = fmt::format("TUM {}", name);
  }
}

}  // namespace

Recording open_tum(const Listing& listing) {
  const Path depth_path = listing.find_file({"depth.txt"});
  const Path color_path = listing.find_file({"rgb.txt"});
  const List depth = read_list(depth_path);
  const List color = color_path.empty() ? List() : read_list(color_path);

  Recording recording{.format = "tum", .inputs = {listing.folder}};
  Files absent;
  recording.depth = present_files(depth, listing.folder, absent, recording);
  if (recording.depth.stamps_ns.empty())
    fail("{}: lists no file that is there{}; each line needs a time and a path from this folder",
         depth_path.string(), absent.empty() ? "" : " (the first is '" + absent[0] + "')");
  recording.others["color"] = present_files(color, listing.folder, absent, recording);
  if (!absent.empty())
    recording.warnings.push_back(
        fmt::format("{}: {} listed but absent, such as {}; they are skipped",
                    listing.folder.string(), counted(absent.size(), "file"), absent[0]));
  recording.rules.integer_scale = tum_depth_scale;
  apply_freiburg_calibration(depth.header + color.header, recording);
  find_intrinsics(listing, recording);
  return recording;
}

}  // namespace depthscope
