#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/pairing.h"
#include "io/support/lines.h"
#include "io/video/video.h"

namespace depthscope {
namespace {

using SensMatrix = std::array<float, 16>;  // row by row

struct SensHeader {
  SensMatrix color_lens, color_place, depth_lens, depth_place;
  int32_t color_codec, depth_codec;
  uint32_t color_width, color_height, depth_width, depth_height;
  float units_per_metre;
};

// The colour follows it, and then the depth.
struct SensFrameHeader {
  SensMatrix pose;
  uint64_t color_us, depth_us, color_bytes, depth_bytes;
};

struct SensFrame : SensFrameHeader {
  uint64_t color_at;
};

// None for what is not a rigid motion, which is how an unknown one is written.
std::optional<Pose> sens_pose(const SensMatrix& m) {
  const Pose pose{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[3], m[7], m[11]}};
  const bool is_finite = std::ranges::all_of(m, [](float value) { return std::isfinite(value); });
  return is_finite && is_rigid(pose) ? std::optional(pose) : std::nullopt;
}

// An uncalibrated camera has the identity, or zeros.
std::optional<Camera> sens_camera(const SensMatrix& m, Size size) {
  if (m[0] == 0 || m[0] == 1) return std::nullopt;
  return pinhole_camera(size, m[0], m[5], m[2], m[6]);
}

Image inflated_depth(Bytes packed, Size size) {
  NewImage image(size, Sample::u16, Channels::grey);
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  if (libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), image.data,
                                 image.pixels.bytes(), nullptr) != LIBDEFLATE_SUCCESS)
    fail_damaged("its depth cannot be unpacked");
  return image;
}

class SensFile {
 public:
  explicit SensFile(const Path& path) : path_(path), file_(std::make_shared<File>(path)) {}

  Recording open() {
    if (take<uint32_t>() != 4) fail("is not a ScanNet .sens file of version 4; use one that is");
    const auto name_bytes = take<uint64_t>();
    if (!file_->holds(at_, name_bytes)) fail_damaged("its header ends early");
    at_ += name_bytes;
    header_ = take<SensHeader>();
    find_frames(take<uint64_t>());
    add_depth();
    if (!frames_->empty() && frames_->front().color_bytes > 0)
      add_if_readable(recording_, "color",
                      [&] { return in_file(path_.string(), [&] { return color_track(); }); });
    add_poses();
    return std::move(recording_);
  }

 private:
  template <class T>
  T take() {
    at_ += sizeof(T);
    return load<T>(file_->read(at_ - sizeof(T), sizeof(T)).data);
  }

  // A recorder that was stopped may leave the count too low. What follows the frames
  // are readings of motion, whose numbers make no sizes that fit the file.
  void find_frames(uint64_t announced) {
    while (file_->holds(at_, sizeof(SensFrameHeader))) {
      const auto frame = take<SensFrameHeader>();
      if (frame.depth_bytes == 0 || !file_->holds(at_, frame.color_bytes) ||
          !file_->holds(at_ + frame.color_bytes, frame.depth_bytes))
        break;
      frames_->push_back({frame, at_});
      at_ += frame.color_bytes + frame.depth_bytes;
    }
    if (frames_->size() < announced)
      recording_.warnings.push_back(
          fmt::format("{}: is cut off or damaged; it has {} of {}", path_.string(),
                      counted(frames_->size(), "whole frame"), announced));
    if (frames_->size() > announced)
      recording_.warnings.push_back(
          fmt::format("{}: its header counts {}, and it holds {}, which are all read",
                      path_.string(), counted(announced, "frame"), frames_->size()));
  }

  [[nodiscard]] std::function<std::string(size_t)> namer(const char* noun) const {
    return [path = path_.string(), noun](size_t index) {
      return fmt::format("{}, {} image {}", path, noun, index);
    };
  }

  // Many files have only zeros for times.
  void add_stamps() {
    constexpr uint64_t latest_us = 4'000'000'000'000'000;
    std::vector<int64_t>& stamps = recording_.depth.stamps_ns;
    for (const SensFrame& frame : *frames_)
      stamps.push_back(static_cast<int64_t>(std::min(frame.depth_us, latest_us)) * 1000);
    if (std::ranges::adjacent_find(stamps, std::greater_equal()) == stamps.end()) return;
    stamps = evenly_spaced_stamps(stamps.size(), default_fps);
    recording_.fps = default_fps;
    recording_.rate = {true, "assumed"};
    recording_.is_numbered = true;
  }

  void add_depth() {
    if (header_.depth_codec != 0 && header_.depth_codec != 1)
      fail("its depth has Occipital's or an unknown compression; convert it with ScanNet's tools");
    const Size size = checked_size(header_.depth_width, header_.depth_height);
    Track& depth = recording_.depth;
    depth.read = [file = file_, frames = frames_, size,
                  is_raw = header_.depth_codec == 0](size_t index) {
      const SensFrame& frame = (*frames)[index];
      const Blob stored = file->read(frame.color_at + frame.color_bytes, frame.depth_bytes);
      return is_raw ? raw_image(stored, {size}) : inflated_depth(stored.bytes, size);
    };
    depth.name = namer("depth");
    depth.camera = sens_camera(header_.depth_lens, size);
    if (header_.units_per_metre > 1e-6F && header_.units_per_metre < 1e9F)
      recording_.rules.scale = 1.0 / header_.units_per_metre;
    add_stamps();
  }

  [[nodiscard]] Track color_track() const {
    const Size size = checked_size(header_.color_width, header_.color_height);
    Track color{
        recording_.depth.stamps_ns, {}, namer("colour"), sens_camera(header_.color_lens, size)};
    color.read = [file = file_, frames = frames_, size,
                  is_raw = header_.color_codec == 0](size_t index) {
      const Blob stored = file->read((*frames)[index].color_at, (*frames)[index].color_bytes);
      return is_raw ? raw_image(stored, {size, Sample::u8, Channels::rgb}) : decode_image(stored);
    };
    if (color.camera)
      color.camera->to_rig =
          depth_place().inverse() * sens_pose(header_.color_place).value_or(Pose{});
    return color;
  }

  // In the frame that the poses are of, which is usually the colour camera's.
  [[nodiscard]] Pose depth_place() const { return sens_pose(header_.depth_place).value_or(Pose{}); }

  // A scan that has not been reconstructed has the identity throughout.
  void add_poses() {
    if (std::ranges::all_of(*frames_, [](const SensFrame& frame) {
          return sens_pose(frame.pose).value_or(Pose{}) == Pose{};
        }))
      return;
    recording_.poses_origin = "the recording";
    recording_.world_pose = [frames = frames_, place = depth_place()](size_t index, int64_t) {
      const std::optional<Pose> pose = sens_pose((*frames)[index].pose);
      return pose ? *pose * place : pose;
    };
  }

  Path path_;
  std::shared_ptr<const File> file_;
  uint64_t at_ = 0;
  SensHeader header_{};
  std::shared_ptr<std::vector<SensFrame>> frames_ = std::make_shared<std::vector<SensFrame>>();
  Recording recording_{.format = "sens", .inputs = {path_}};
};

}  // namespace

Recording open_scannet(const Path& path) {
  return in_file(path.string(), [&] { return SensFile(path).open(); });
}

}  // namespace depthscope
