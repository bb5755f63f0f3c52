#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.h"
#include "io/folder/folder.h"
#include "io/support/lines.h"

// What realsense-viewer saves of one stream: NAME_Depth.raw, NAME_Depth_metadata.csv, and
// NAME_Depth.png in false colour.
namespace depthscope {
namespace {

constexpr std::string_view snapshot_facts_suffix = "_metadata";
constexpr std::string_view snapshot_depth_suffix = "_depth";

Path file_named(const Listing& listing, std::string_view stem, std::string_view ending) {
  return listing.find_file({lower_case(fmt::format("{}{}", stem, ending))});
}

class SnapshotFacts {
 public:
  explicit SnapshotFacts(Path file) : file_(std::move(file)) {
    constexpr std::string_view around = " \t,;|\"";
    const std::string text = read_text(file_, size_t{64} << 10);
    for (std::string_view line : split_lines(text)) {
      line = trim(line, around);
      const size_t end = std::min(line.find_first_of("\t,;|"), line.size());
      values_.emplace(lower_case(trim(line.substr(0, end), around)),
                      trim(line.substr(end), around));
    }
  }

  [[nodiscard]] bool has(std::string_view key) const { return values_.contains(lower_case(key)); }

  [[nodiscard]] const std::string& text(std::string_view key) const {
    if (!has(key)) fail("{}: has no line '{},VALUE'; restore it", file_.string(), key);
    return values_.at(lower_case(key));
  }

  [[nodiscard]] double number(std::string_view key) const {
    std::string cell = text(key);
    std::ranges::replace(cell, ',', '.');
    const std::optional<double> value = to_number(cell);
    if (!value) fail("{}: '{:.40}' is not a number for {}; correct it", file_.string(), cell, key);
    return *value;
  }

  [[nodiscard]] Size size() const {
    const double width = number("Resolution x"), height = number("Resolution y");
    if (width != std::floor(width) || height != std::floor(height) ||
        std::max(std::abs(width), std::abs(height)) > 1e9)
      fail("{}: {}x{} is not a size in pixels; correct it", file_.string(), width, height);
    return in_file(file_.string(),
                   [&] { return checked_size(std::llround(width), std::llround(height)); });
  }

  // The model's name comes last, so without it the numbers may be cut short.
  [[nodiscard]] std::optional<Camera> camera() const {
    if (!has("Distorsion")) return std::nullopt;
    const std::array k{number("Fx"), number("Fy"), number("PPx"), number("PPy")};
    return in_file(file_.string(),
                   [&, sides = size()] { return pinhole_camera(sides, k[0], k[1], k[2], k[3]); });
  }

 private:
  Path file_;
  std::map<std::string, std::string> values_;
};

Track snapshot_track(const Path& dump, const SnapshotFacts& facts, Sample sample,
                     Recording& recording) {
  const RawLayout layout{facts.size(), sample};
  const double stamp_ms = facts.has("Timestamp (ms)") ? facts.number("Timestamp (ms)") : 0;
  Track track =
      file_track({dump}, {std::llround(std::clamp(stamp_ms * 1e6, 0.0, 4e18))}, recording);
  track.camera = facts.camera();
  track.read = [dump, layout](size_t /*index*/) {
    constexpr size_t most_padding = 64;
    const File file(dump);
    RawLayout padded = layout;
    padded.pitch = file.size() / layout.size.height;
    if (file.size() % layout.size.height != 0 || padded.pitch < layout.row_bytes() ||
        padded.pitch >= layout.row_bytes() + most_padding)
      fail("{} bytes are not the {}x{} pixels that its metadata states; save the snapshot again",
           file.size(), layout.size.width, layout.size.height);
    return raw_image(file.read_all(), padded);
  };
  return track;
}

void add_snapshot_infrared(const Listing& listing, std::string_view name, Recording& recording) {
  const Path dump = file_named(listing, name, "_infrared.raw");
  const Path file = file_named(listing, name, "_infrared_metadata.csv");
  if (dump.empty() || file.empty()) return;
  recording.inputs.push_back(file);
  add_if_readable(recording, "infrared", [&] {
    const SnapshotFacts facts(file);
    const std::string format = lower_case(facts.text("Format"));
    if (format != "y8" && format != "y16")
      fail("{}: the format {:.40} is not read; save Y8 or Y16", file.string(),
           facts.text("Format"));
    if (facts.text("Type").ends_with('2'))
      fail("{}: is of the right camera, whose place is not stated; save the left", file.string());
    return snapshot_track(dump, facts, format == "y8" ? Sample::u8 : Sample::u16, recording);
  });
}

}  // namespace

Path snapshot_named_by(const Path& file) {
  const std::string kind = extension_of(file.native());
  std::string stem = lower_case(stem_of(file.native()));
  if (kind == ".csv" && stem.ends_with(snapshot_facts_suffix))
    stem.resize(stem.size() - snapshot_facts_suffix.size());
  else if (kind != ".raw" && kind != ".png")
    return {};
  if (!stem.ends_with(snapshot_depth_suffix)) return {};
  const Path own = folder_of(file) / stem_of(file.native()).substr(0, stem.size());
  const auto first_there = [&](const char* ending, const char* in_capitals) {
    std::error_code ignored;
    for (const char* tried : {ending, in_capitals})
      if (Path path = own.string() + tried; exists(path, ignored)) return path;
    return Path();
  };
  return first_there("_metadata.csv", "_METADATA.CSV").empty() ? Path()
                                                               : first_there(".raw", ".RAW");
}

Recording open_snapshot(const Path& dump) {
  const Listing listing(folder_of(dump));
  const std::string_view stem = stem_of(dump.native());
  const std::string_view name = stem.substr(0, stem.size() - snapshot_depth_suffix.size());
  const Path file = file_named(listing, stem, "_metadata.csv");
  const SnapshotFacts facts(file);
  if (lower_case(facts.text("Format")) != "z16")
    fail("{}: the format {:.40} is not depth; save Z16", file.string(), facts.text("Format"));
  Recording recording{.format = "snapshot", .intrinsics_origin = file.filename(), .inputs = {file}};
  recording.depth = snapshot_track(dump, facts, Sample::u16, recording);
  add_snapshot_infrared(listing, name, recording);
  if (const Path color = file_named(listing, name, "_color.png"); !color.empty())
    recording.warnings.push_back(
        fmt::format("{}: is left out, as a snapshot does not say where the colour camera is; give "
                    "it with `color_camera` in a source description",
                    color.string()));
  return recording;
}

}  // namespace depthscope
