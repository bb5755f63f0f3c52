#include "io/folder/sequence.h"

#include <sys/stat.h>

#include <cmath>
#include <set>

#include "io/folder/numbering.h"
#include "io/folder/stamp_table.h"
#include "io/image/field_file.h"
#include "io/pairing.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

std::vector<int64_t> stamps_from_table(const Numbering& numbering, const Files& files,
                                       const StampTable& table, int64_t FrameStamps::* column,
                                       const Path& table_path) {
  std::vector<int64_t> stamps;
  for (const int64_t number : numbering.numbers) {
    const auto row = table.find(number);
    if (row == table.end())
      fail("{}: has no row for {}; add one, or remove that file", table_path.string(),
           files[stamps.size()]);
    stamps.push_back(row->second.*column);
  }
  return stamps;
}

// One frame in each file, or any number in a lone file.
void read_as_raw(Track& track, const RawLayout& layout, size_t offset, double fps) {
  const size_t pitch = layout.pitch > 0 ? layout.pitch : layout.row_bytes();
  const size_t frame_bytes = offset + pitch * layout.size.height;
  const size_t last_padding = pitch - layout.row_bytes();
  const auto frames_in = [=](const File& file) {
    const size_t frames = (file.size() + last_padding) / frame_bytes;
    if (frames == 0 || file.size() > frames * frame_bytes)
      fail(
          "{} bytes is not a whole number of {}-byte frames; correct the size, type, pitch or "
          "offset",
          file.size(), frame_bytes);
    return frames;
  };
  const auto name = track.name;
  const bool is_lone = track.stamps_ns.size() == 1;
  if (is_lone) {
    const size_t frames = in_file(name(0), [&] { return frames_in(File(name(0))); });
    if (frames > 1) track.stamps_ns = evenly_spaced_stamps(frames, fps);
    track.name = [name](size_t) { return name(0); };
  }
  track.read = [=](size_t index) {
    const File file(name(is_lone ? 0 : index));
    if (!is_lone && frames_in(file) > 1)
      fail("holds more than one frame; correct the size, type or pitch");
    return raw_image(
        file.read_up_to((is_lone ? index : 0) * frame_bytes + offset, frame_bytes - offset),
        layout);
  };
}

}  // namespace

void add_inputs(const Files& files, std::vector<Path>& inputs) {
  if (files.size() == 1) inputs.emplace_back(files[0]);
  std::set<std::string> folders;
  for (const std::string& file : files) {
    if (files.size() > 1) folders.insert(file.substr(0, file.size() - file_name_of(file).size()));
    struct stat status{};
    std::error_code broken;
    if (lstat(file.c_str(), &status) == 0 && S_ISLNK(status.st_mode))
      if (const Path target = std::filesystem::canonical(file, broken); !broken)
        folders.insert(target.parent_path());
  }
  for (const std::string& folder : folders) inputs.emplace_back(folder.empty() ? "." : folder);
}

void find_gaps(const std::vector<int64_t>& depth_keys, const std::vector<int64_t>& own_keys,
               Track& track, Recording& recording) {
  const std::vector<size_t> nearest = nearest_stamps(depth_keys, own_keys);
  std::vector<size_t> missing;
  std::vector<bool> is_used(own_keys.size());
  for (size_t i = 0; i < nearest.size(); ++i) {
    if (own_keys[nearest[i]] != depth_keys[i]) missing.push_back(i);
    is_used[nearest[i]] = true;
  }
  const size_t shared = depth_keys.size() - missing.size();
  if (2 * shared < std::min(depth_keys.size(), own_keys.size())) return;
  track.missing = std::move(missing);
  if (const size_t unused = std::count(is_used.begin(), is_used.end(), false); unused > 0)
    recording.warnings.push_back(
        fmt::format("{}: has no depth image, so it is left out{}",
                    track.name(std::find(is_used.begin(), is_used.end(), false) - is_used.begin()),
                    unused > 1 ? fmt::format(", with {} more like it", unused - 1) : ""));
}

Track file_track(Files files, std::vector<int64_t> stamps_ns, Recording& recording) {
  add_inputs(files, recording.inputs);
  const auto shared = std::make_shared<const Files>(std::move(files));
  return {std::move(stamps_ns), [shared](size_t index) { return read_image((*shared)[index]); },
          [shared](size_t index) { return (*shared)[index]; }};
}

Recording open_image_sequences(Sequences sequences) {
  const std::array streams{&sequences.depth, &sequences.color, &sequences.mask};
  const std::vector<Numbering> numberings = number_files(streams);
  Recording recording{.format = "folder", .fps = sequences.fps};
  recording.is_numbered = !numberings[0].is_time && sequences.stamps.empty();
  const double fps = sequences.fps.value_or(default_fps);
  if (recording.is_numbered && !sequences.fps) {
    recording.fps = fps;
    recording.rate = {true, "assumed"};
  }
  // Numbers may count in steps: every tenth frame, or milliseconds.
  const double step = std::max<int64_t>(1, typical_period_ns(numberings[0].numbers));
  const StampTable table =
      sequences.stamps.empty() ? StampTable() : read_stamp_table(sequences.stamps);

  const Numbering& depth = numberings[0];
  const auto track = [&](Files files, Numbering numbering, int64_t FrameStamps::* column) {
    if (files.size() == 1 && depth.numbers.size() == 1) numbering = depth;
    if (numbering.is_time != depth.is_time)
      fail(
          "{}: cannot be paired with the depth, since one is named by time and the other by "
          "frame number; name both alike",
          files[0]);
    std::vector<int64_t> stamps =
        sequences.stamps.empty()
            ? stamps_from_names(numbering, 1e9 / fps / step)
            : stamps_from_table(numbering, files, table, column, sequences.stamps);
    Track made = file_track(std::move(files), std::move(stamps), recording);
    // Two frames may carry one colour stamp, so the table's images pair by frame number.
    if (!sequences.stamps.empty()) {
      made.partners = nearest_stamps(depth.numbers, numbering.numbers);
      find_gaps(depth.numbers, numbering.numbers, made, recording);
    }
    return made;
  };
  // Numbered apart from the rest, whose order their names must not change.
  const auto field_track = [&](Files& files) {
    const std::vector<Numbering> both = number_files(std::array{&sequences.depth, &files});
    if (both[0].numbers != depth.numbers)
      fail("{}: is not numbered as the depth is; name both alike", files[0]);
    Track made = track(std::move(files), both[1], &FrameStamps::depth_ns);
    made.read = [name = made.name](size_t index) { return read_field_image(name(index)); };
    return made;
  };
  if (sequences.depth.empty()) return recording;
  recording.depth = track(sequences.depth, depth, &FrameStamps::depth_ns);
  if (!sequences.color.empty())
    recording.others["color"] =
        track(std::move(sequences.color), numberings[1], &FrameStamps::color_ns);
  if (!sequences.mask.empty())
    recording.others["mask"] =
        track(std::move(sequences.mask), numberings[2], &FrameStamps::depth_ns);
  if (!sequences.infrared.empty())
    add_if_readable(recording, "infrared", [&] { return field_track(sequences.infrared); });
  if (!sequences.confidence.empty())
    add_if_readable(recording, "confidence", [&] { return field_track(sequences.confidence); });
  if (!sequences.stamps.empty()) recording.inputs.push_back(sequences.stamps);
  if (sequences.raw_depth)
    read_as_raw(recording.depth, *sequences.raw_depth, sequences.raw_depth_offset, fps);
  if (Track* color = recording.find("color"); color && sequences.raw_color)
    read_as_raw(*color, *sequences.raw_color, sequences.raw_color_offset, fps);
  if (sequences.stamps.empty())
    for (auto& [name, other] : recording.others)
      find_gaps(recording.depth.stamps_ns, other.stamps_ns, other, recording);
  return recording;
}

}  // namespace depthscope
