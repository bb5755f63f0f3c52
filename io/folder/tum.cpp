#include <algorithm>
#include <numeric>
#include <set>

#include "core/text.h"
#include "io/folder/folder.h"
#include "io/folder/numbering.h"
#include "io/pairing.h"
#include "io/poses/pose_text.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

constexpr std::string_view separators = " \t,;|\"";
constexpr double tum_depth_scale = 1.0 / 5000;

struct Row {
  std::optional<int64_t> stamp_ns;  // none where the line has no time in seconds
  std::string file;
};

struct List {
  Path path;
  std::string header;     // the comments, in lower case
  std::vector<Row> rows;  // as listed, each once
};

// "1305031229.528784 depth/a.png", with any usual separator and either decimal mark.
std::optional<Row> parse_row(std::string_view line) {
  size_t end = line.find_first_of(separators);
  if (end == std::string_view::npos) {
    std::string file(line);
    std::ranges::replace(file, '\\', '/');
    return has_image_extension(file) ? std::optional(Row{{}, file}) : std::nullopt;
  }
  if (line[end] == ',') {
    const size_t fraction_end = line.find_first_not_of("0123456789", end + 1);
    if (fraction_end > end + 1 && fraction_end < line.size() &&
        contains(separators, line.substr(fraction_end, 1)))
      end = fraction_end;
  }
  std::string stamp(line.substr(0, end)), file(trim(line.substr(end), separators));
  std::ranges::replace(stamp, ',', '.');
  std::ranges::replace(file, '\\', '/');
  if (!number_or_unknown(stamp)) return std::nullopt;
  return Row{seconds_to_ns(stamp), std::move(file)};
}

List read_list(const Path& path) {
  const std::string text = read_text(path, size_t{256} << 20);
  List list{path};
  std::set<std::pair<std::optional<int64_t>, std::string>> seen;
  int number = 0;
  for (std::string_view line : split_lines(text)) {
    ++number;
    line = trim(line, separators);
    if (line.empty()) continue;
    std::optional<Row> row = line.starts_with('#') ? std::nullopt : parse_row(line);
    if (row) {
      if (seen.emplace(row->stamp_ns, row->file).second) list.rows.push_back(std::move(*row));
    } else if (line.starts_with('#') ||
               (list.rows.empty() && !is_digit(line[0]) && line[0] != '-')) {
      list.header += lower_case(line);
    } else {
      fail("{}: line {} is not a time in seconds and a file name; correct it", path.string(),
           number);
    }
  }
  return list;
}

size_t repeated_times(std::vector<Row> rows) {
  std::ranges::sort(rows, {}, &Row::stamp_ns);
  return std::ranges::unique(rows, {}, &Row::stamp_ns).size();
}

// A list out of order may just have been sorted otherwise, unless its files are in order.
bool has_useful_times(const List& list) {
  const auto by_number = [](const Row& row) { return std::pair(row.file.size(), row.file); };
  return std::ranges::all_of(list.rows, [](const Row& row) { return row.stamp_ns.has_value(); }) &&
         repeated_times(list.rows) * 20 <= list.rows.size() &&
         (std::ranges::is_sorted(list.rows, {}, &Row::stamp_ns) ||
          !std::ranges::is_sorted(list.rows, {}, by_number));
}

// Some real lists repeat a time or two.
void order_by_time(List& list, Recording& recording) {
  std::ranges::stable_sort(list.rows, {}, &Row::stamp_ns);
  const auto twin = std::ranges::adjacent_find(list.rows, {}, &Row::stamp_ns);
  if (twin != list.rows.end())
    recording.warnings.push_back(
        fmt::format("{}: {} and {} have the same time, so they stay in the list's order",
                    list.path.string(), twin->file, (twin + 1)->file));
}

bool is_in_order_of_names(const List& list) {
  Files files;
  for (const Row& row : list.rows) files.push_back(row.file);
  if (!has_frame_numbers(files)) return false;
  number_files(std::array{&files});
  return std::ranges::equal(files, list.rows, {}, {}, &Row::file);
}

// By the numbers or times in the files' names where those keep the lists' order, else by line.
void retime(List& depth, List& color, const Path& culprit, Recording& recording) {
  std::array<Files, 2> files;
  const std::array lists{&depth, &color};
  for (size_t i = 0; i < lists.size(); ++i)
    for (const Row& row : lists[i]->rows) files[i].push_back(row.file);
  std::vector<Numbering> numberings;
  if (is_in_order_of_names(depth) && is_in_order_of_names(color))
    numberings = number_files(std::array{files.data(), files.data() + 1});
  const bool by_name =
      !numberings.empty() && (color.rows.empty() || numberings[0].is_time == numberings[1].is_time);
  const double step = by_name ? std::max<int64_t>(1, typical_period_ns(numberings[0].numbers)) : 1;
  for (size_t i = 0; i < lists.size(); ++i) {
    const std::vector<int64_t> stamps =
        by_name ? stamps_from_names(numberings[i], 1e9 / default_fps / step)
                : evenly_spaced_stamps(files[i].size(), default_fps);
    for (size_t row = 0; row < stamps.size(); ++row) lists[i]->rows[row].stamp_ns = stamps[row];
  }
  if (!by_name || !numberings[0].is_time) {
    recording.is_numbered = true;
    recording.fps = default_fps;
    recording.rate = {true, "assumed"};
  }
  recording.warnings.push_back(fmt::format(
      "{}: its times repeat, run backwards or are not seconds, so the frames are taken in the "
      "list's order and paired by {}; restore the times if a spreadsheet has rounded them",
      culprit.string(), by_name ? "their names" : "line"));
}

Track present_files(const List& list, Files& absent, Files& accounted, Recording& recording) {
  Files files;
  std::vector<int64_t> stamps;
  for (const Row& row : list.rows) {
    std::error_code ignored;
    const Path file = list.path.parent_path() / row.file;
    if (std::filesystem::is_regular_file(file, ignored)) {
      files.push_back(file);
      accounted.push_back(row.file);
      stamps.push_back(*row.stamp_ns);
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

Recording open_tum(const Listing& listing, Files& accounted) {
  const Path depth_path = listing.find_file({"depth.txt"});
  const Path color_path = listing.find_file({"rgb.txt"});
  List depth = read_list(depth_path);
  List color = color_path.empty() ? List() : read_list(color_path);

  Recording recording{.format = "tum"};
  if (has_useful_times(depth) && has_useful_times(color)) {
    order_by_time(depth, recording);
    order_by_time(color, recording);
  } else {
    retime(depth, color, has_useful_times(depth) ? color_path : depth_path, recording);
  }
  Files absent;
  recording.depth = present_files(depth, absent, accounted, recording);
  if (recording.depth.stamps_ns.empty())
    fail("{}: lists no file that is there{}; each line needs a time and a path from this folder",
         depth_path.string(), absent.empty() ? "" : " (the first is '" + absent[0] + "')");
  Track& colors = recording.others["color"] = present_files(color, absent, accounted, recording);
  if (colors.stamps_ns == recording.depth.stamps_ns) {
    colors.partners.resize(colors.stamps_ns.size());
    std::iota(colors.partners.begin(), colors.partners.end(), size_t{0});
  } else if (!colors.stamps_ns.empty()) {
    find_gaps(recording.depth.stamps_ns, colors.stamps_ns, colors, recording);
  }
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
