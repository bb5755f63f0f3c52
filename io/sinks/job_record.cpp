#include "io/sinks/job_record.h"

#include <fmt/format.h>
#include <sys/xattr.h>

#include <algorithm>
#include <array>

#include "core/toml_text.h"
#include "io/ros/compression.h"
#include "io/sinks/inputs.h"
#include "io/support/document.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

// It matches any frame, so that a job carries on once the frame is mended.
constexpr std::string_view damaged_sample = "damaged";
constexpr std::string_view live_source = "live";
constexpr const char* origin_attribute = "user.depthscope.origin";

// The same on every machine and in every release.
class Digest {
 public:
  // `T` must have no padding.
  template <class... T>
  void add(const T&... items) {
    (bytes_.append(reinterpret_cast<const char*>(&items), sizeof items), ...);
  }
  void add_block(Bytes block) { add(ros::crc32_of(block)); }
  void add_pose(const std::optional<Pose>& pose) { add(pose.has_value(), pose.value_or(Pose{})); }
  [[nodiscard]] std::string text() const {
    return fmt::format("{:08x}", ros::crc32_of(as_bytes(bytes_)));
  }

 private:
  std::string bytes_;
};

std::string frame_digest(const Source& source, int64_t index) try {
  const Frame frame = source.read(index);
  Digest digest;
  for (const StreamImage& stream : frame.streams) {
    const RawView& pixels = stream.pixels;
    const Camera& camera = stream.camera;
    digest.add_block(as_bytes(stream.name));
    digest.add(stream.stamp_ns, camera.size, camera.fx, camera.fy, camera.cx, camera.cy,
               camera.distortion, camera.to_rig, pixels.format.sample, pixels.format.channels,
               pixels.format.metres_per_unit, pixels.format.invalid);
    for (int y = 0; y < pixels.size.height; ++y)
      digest.add_block({pixels.row(y), pixels.row_bytes()});
  }
  digest.add_pose(frame.pose);
  return digest.text();
} catch (const Error&) {
  return std::string(damaged_sample);
}

// Every stamp and pose, and frames spread over the whole. Reading them all would make a short part
// of a long recording cost as much as the rest.
std::string source_digest(const Source& source) {
  constexpr size_t sampled_bytes = size_t{16} << 20;
  const SourceInfo& info = source.info();
  if (info.frames == 0) return std::string(live_source);
  Digest timeline;
  if (info.shape.tracks_pose) timeline.add_block(as_bytes(std::string_view("track")));
  for (int64_t index = 0; index < info.frames; ++index) {
    timeline.add(source.stamp_ns(index), source.color_stamp_ns(index));
    if (!info.poses_are_costly) timeline.add_pose(source.pose(index));
  }
  std::string text = fmt::format("{} {}", info.frames, timeline.text());
  const int64_t samples =
      std::min(info.frames, std::clamp<int64_t>(sampled_bytes / info.shape.bytes(), 3, 32));
  for (int64_t i = 0; i < samples; ++i)
    text += ' ' + frame_digest(source, i * (info.frames - 1) / std::max<int64_t>(samples - 1, 1));
  return text;
}

std::string named_file_digest(const Path& path) try {
  if (const auto scene = open_named_file(path)) return source_digest(*scene);
  constexpr size_t block_bytes = size_t{4} << 20;
  const File file(path);
  Digest digest;
  for (uint64_t at = 0; at < file.size(); at += block_bytes)
    digest.add_block(file.read_up_to(at, block_bytes).bytes);
  return digest.text();
} catch (const Error&) {
  return "unread";  // by any pass that runs, or the job would not have started
}

// Defaults are left out, so that a setting which a later release adds changes nothing.
std::string preset_digest(const Preset& preset) {
  std::string text;
  for (const PassEntry& entry : preset.passes) {
    text += fmt::format("\n{},{},{},{},{}", entry.pass->type, entry.name, entry.enabled, entry.in,
                        entry.out);
    for (size_t i = 0; i < entry.inputs.size(); ++i)
      if (!entry.inputs[i].empty())
        text += fmt::format(",{}={}", entry.pass->inputs[i].key, entry.inputs[i]);
    for (size_t i = 0; i < entry.values.size(); ++i) {
      const Parameter& parameter = entry.pass->parameters[i];
      const Value& value = entry.values[i];
      if (value == parameter.initial) continue;
      text +=
          fmt::format(",{}={}", parameter.key,
                      parameter.names_file(value) ? named_file_digest(std::get<std::string>(value))
                                                  : parameter.to_toml(value));
    }
  }
  Digest digest;
  digest.add_block(as_bytes(text));
  return digest.text();
}

bool is_same_source(const std::string& a, const std::string& b) {
  return std::ranges::equal(split(a, " "), split(b, " "), [](auto one, auto other) {
    return one != live_source && (one == other || one == damaged_sample || other == damaged_sample);
  });
}

}  // namespace

JobRecord record_job(const SinkOptions& options, const Rig& rig) {
  JobRecord job{.preset = preset_digest(options.preset.value_or(Preset{})),
                .warmup = options.job.warmup ? std::to_string(*options.job.warmup) : "all"};
  for (const RigCamera& camera : rig.cameras()) {
    if (rig.cameras().size() > 1) job.cameras.push_back(camera.name);
    job.source += (job.source.empty() ? "" : " / ") + source_digest(*camera.source);
  }
  return job;
}

std::string difference_between(const JobRecord& present, const JobRecord& wanted) {
  if (present.cameras != wanted.cameras) return "the cameras differ";
  if (!is_same_source(present.source, wanted.source)) return "the source or its options differ";
  if (present.preset != wanted.preset) return "the preset or a file that it names differs";
  if (present.warmup != wanted.warmup) return fmt::format("its warm-up was {}", present.warmup);
  return {};
}

int64_t frame_limit(const JobRecord& job) {
  return to_integer(job.source.substr(0, job.source.find(' '))).value_or(INT64_MAX);
}

std::string format_job(const JobRecord& job) {
  std::string text =
      "# What decided the frames here. With it, no other job is mixed in.\nversion = 1\n";
  std::vector<std::string> names(job.cameras.size());
  std::ranges::transform(job.cameras, names.begin(), toml_string);
  if (!names.empty()) text += fmt::format("cameras = [{}]\n", fmt::join(names, ", "));
  const auto add = [&](std::string_view key, const std::string& value) {
    if (!value.empty()) text += fmt::format("{} = {}\n", key, toml_string(value));
  };
  add("source", job.source);
  add("preset", job.preset);
  add("warmup", job.warmup);
  add("images", job.images);
  add("clouds", job.clouds);
  return text;
}

JobRecord read_job(const Path& file) try {
  const Node root = parse_toml(read_text(file, size_t{1} << 20));
  JobRecord job{{},
                root["source"].text,
                root["preset"].text,
                root["warmup"].text,
                root["images"].text,
                root["clouds"].text};
  for (const Node& name : root["cameras"].items) job.cameras.push_back(name.text);
  return job;
} catch (const Error&) {
  return {};
}

std::string read_origin(const Path& file) {
  std::array<char, 64> text{};
  const ssize_t length = getxattr(file.c_str(), origin_attribute, text.data(), text.size());
  return {text.data(), static_cast<size_t>(std::max<ssize_t>(length, 0))};
}

// A file system without attributes costs only time: resuming then compares every frame.
void write_origin(const Path& file, const std::string& fingerprint) {
  setxattr(file.c_str(), origin_attribute, fingerprint.data(), fingerprint.size(), 0);
}

}  // namespace depthscope
