#include "io/folder/clips.h"

#include <algorithm>
#include <utility>

#include "core/text.h"
#include "io/folder/folder.h"
#include "io/folder/npz_streams.h"
#include "io/folder/numbering.h"
#include "io/folder/stamp_table.h"
#include "io/folder/unused.h"
#include "io/image/stack.h"
#include "io/pairing.h"
#include "io/poses/attach.h"
#include "io/support/lines.h"
#include "io/video/video.h"

namespace depthscope {
namespace {

constexpr std::pair<const char*, Files Sequences::*> side_files[] = {
    {"color", &Sequences::color},
    {"mask", &Sequences::mask},
    {"infrared", &Sequences::infrared},
    {"confidence", &Sequences::confidence}};

bool is_lone_clip(const Files& files) { return files.size() == 1 && is_clip(files[0]); }

// Its stamps are yet to be set.
Track stack_track(const std::string& file, std::string_view stream, Recording& recording) {
  ImageStack stack = in_file(file, [&] { return open_stack(ByteSource::of(Path(file)), stream); });
  if (stack.is_cut_off)
    stack.warnings.push_back(
        fmt::format("is cut off; it has {}", counted(stack.count, "whole frame")));
  for (const std::string& warning : stack.warnings)
    recording.warnings.push_back(fmt::format("{}: {}", file, warning));
  recording.inputs.emplace_back(file);
  return {std::vector<int64_t>(stack.count), std::move(stack.read),
          [file](size_t index) { return fmt::format("{}, frame {}", file, index); }};
}

Recording open_depth_clip(const Sequences& sequences) {
  const std::string& file = sequences.depth[0];
  Recording recording;
  if (has_video_extension(file)) {
    recording = open_video(file);
  } else {
    recording.depth = stack_track(file, "depth", recording);
    recording.format = stack_format_of(File(file).read_up_to(0, 8).bytes);
    recording.is_numbered = true;
    recording.fps = sequences.fps.value_or(default_fps);
    recording.rate = {true, "assumed"};
    recording.depth.stamps_ns =
        evenly_spaced_stamps(recording.depth.stamps_ns.size(), *recording.fps);
  }
  if (sequences.stamps.empty()) return recording;
  const StampTable table = read_stamp_table(sequences.stamps);
  const std::vector<int64_t> old_stamps = recording.depth.stamps_ns;
  for (size_t i = 0; i < old_stamps.size(); ++i) {
    const auto row = table.find(static_cast<int64_t>(i));
    if (row == table.end())
      fail("{}: has no row for frame {}; add one", sequences.stamps.string(), i);
    recording.depth.stamps_ns[i] = row->second.depth_ns;
  }
  for (auto& [name, track] : recording.others) {
    const std::vector<size_t> nearest = nearest_stamps(track.stamps_ns, old_stamps);
    for (size_t i = 0; i < nearest.size(); ++i)
      track.stamps_ns[i] += recording.depth.stamps_ns[nearest[i]] - old_stamps[nearest[i]];
  }
  recording.is_numbered = false;
  recording.fps = sequences.fps;
  recording.rate = {false, "the stamps"};
  recording.inputs.push_back(sequences.stamps);
  return recording;
}

// Files that are not numbered alike are paired by order. Two videos of different lengths may
// differ in rate, so there the times decide.
void pair_with_depth(Track& track, bool has_times, Recording& recording) {
  const std::vector<int64_t>& depth = recording.depth.stamps_ns;
  std::vector<int64_t>& own = track.stamps_ns;
  if (own.empty() || depth.empty()) return own.clear();
  if (own.size() != depth.size())
    recording.warnings.push_back(fmt::format(
        "{}: is the first of {}, and the depth has {}, so they are paired by {} from their start",
        track.name(0), counted(own.size(), "frame"), depth.size(), has_times ? "time" : "order"));
  if (own.size() != depth.size() && has_times) {
    const int64_t shift = depth[0] - own[0];
    for (int64_t& stamp : own) stamp += shift;
    return;
  }
  own.assign(depth.begin(), depth.begin() + std::min(own.size(), depth.size()));
  for (size_t i = 0; i < depth.size(); ++i) {
    track.partners.push_back(std::min(i, own.size() - 1));
    if (i >= own.size()) track.missing.push_back(i);
  }
}

Track side_track(const std::string& stream, Files files, bool is_depth_video,
                 Recording& recording) {
  Track track;
  const bool is_video = files.size() == 1 && has_video_extension(files[0]);
  if (is_video && stream != "color" && stream != "mask") {
    track = in_file(files[0], [&] {
      const VideoFile file(files[0], recording);
      return file.measurements(file.index().videos[0], "stream");
    });
  } else if (is_video) {
    track = color_video(files[0], recording);
  } else if (is_lone_clip(files)) {
    track = stack_track(files[0], stream, recording);
  } else {
    std::vector<int64_t> numbers = number_files(std::array{&files})[0].numbers;
    track = file_track(std::move(files), std::move(numbers), recording);
  }
  pair_with_depth(track, is_video && is_depth_video, recording);
  return track;
}

Files clip_beside(const Path& depth, const Listing& neighbours,
                  std::initializer_list<std::string_view> words) {
  const std::string stem = lower_case(stem_of(depth.native()));
  const size_t at = stem.rfind("depth");
  if (at == std::string::npos) return {};
  for (const std::string_view word : words) {
    const std::string wanted = std::string(stem).replace(at, std::strlen("depth"), word);
    for (const std::string& name : neighbours.files)
      if (lower_case(stem_of(name)) == wanted && is_clip(neighbours.folder / name))
        return {neighbours.folder / name};
  }
  return {};
}

}  // namespace

bool is_clip(const std::string& file) {
  if (has_video_extension(file)) return true;
  if (!has_image_extension(file)) return false;
  try {
    const ByteSource bytes = ByteSource::of(Path(file));
    if (stack_format_of(bytes.read_up_to(0, 8).bytes).empty()) return false;
    const ImageStack stack = open_stack(bytes);
    return stack.count > 1 || (stack.count == 1 && stack.is_cut_off);
  } catch (const Error&) {
    return false;  // reading it as an image gives the reason
  }
}

Recording open_sequences(Sequences sequences) {
  const bool is_depth_clip = is_lone_clip(sequences.depth);
  const std::string first_depth = sequences.depth.empty() ? "" : sequences.depth[0];
  const bool is_timed =
      is_depth_clip && has_video_extension(first_depth) && sequences.stamps.empty();
  if (is_depth_clip && (sequences.raw_depth || sequences.raw_color))
    fail("{}: holds many frames, so it does not go with raw dumps; convert those", first_depth);
  std::map<std::string, Files> by_order;
  for (const auto& [stream, files] : side_files)
    if (is_depth_clip ? !(sequences.*files).empty() : is_lone_clip(sequences.*files))
      by_order[stream] = std::exchange(sequences.*files, {});
  Recording recording =
      is_depth_clip ? open_depth_clip(sequences) : open_image_sequences(std::move(sequences));
  for (const auto& entry : by_order)
    add_if_readable(recording, entry.first,
                    [&] { return side_track(entry.first, entry.second, is_timed, recording); });
  if (extension_of(first_depth) == ".npz")
    add_npz_streams(first_depth, is_depth_clip, recording, [&](const std::string& stream) {
      return side_track(stream, {first_depth}, false, recording);
    });
  return recording;
}

Recording open_clip(const Path& path, const SourceOptions& options) {
  const Listing neighbours(folder_of(path));
  Recording recording = open_sequences({{path.string()},
                                        clip_beside(path, neighbours, {"color", "colour", "rgb"}),
                                        clip_beside(path, neighbours, {"mask"}),
                                        clip_beside(path, neighbours, {"infrared", "ir"}),
                                        clip_beside(path, neighbours, {"confidence", "conf"})});
  // A camera's own recording has nothing to do with the files around it.
  if (recording.rules.scale) return recording;
  warn_of_streams_beside(path, neighbours, recording);
  if (!recording.depth.camera) find_intrinsics(neighbours, recording);
  if (options.poses.empty()) find_poses(neighbours, recording);
  return recording;
}

}  // namespace depthscope
