#include "io/recording.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "io/pairing.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

struct FirstImage {
  Image image;
  std::string name;
};

// A damaged image at the start does not keep the rest from opening.
FirstImage first_image(const Track& track, size_t start) {
  const size_t end = std::min(track.stamps_ns.size(), start + 8);
  std::exception_ptr first_error;
  for (size_t i = start; i < end; ++i) {
    try {
      return {in_file(track.name(i), [&] { return track.read(i); }), track.name(i)};
    } catch (const Error&) {
      if (!first_error) first_error = std::current_exception();
    }
  }
  std::rethrow_exception(first_error);
}

void apply_options(const SourceOptions& options, Recording& recording) {
  if (options.depth_scale) {
    recording.rules.scale = options.depth_scale;
    recording.unit_origin = "--depth-scale";
  }
  recording.rules.swap_bytes |= options.swap_bytes;
  if (!options.depth_encoding.empty()) {
    const std::span<const std::string> names = depth_encoding_names();
    const auto found = std::ranges::find(names, options.depth_encoding);
    if (found == names.end())
      fail("'{}' is not a depth encoding; {}", options.depth_encoding,
           suggest(options.depth_encoding, names));
    recording.rules.encoding = static_cast<DepthEncoding>(found - names.begin());
  }
}

bool has_same_shape(Size a, Size b) {
  const double ratio =
      static_cast<double>(a.width) * b.height / (static_cast<double>(a.height) * b.width);
  return std::abs(ratio - 1) < 0.02;
}

int64_t exact_stamp(const Track& track, size_t index) {
  const std::optional<int64_t> exact =
      track.exact_stamp_ns ? track.exact_stamp_ns(index) : std::nullopt;
  return exact.value_or(track.stamps_ns[index]);
}

// Walks from the image that the estimates chose to the one that is truly nearest.
size_t exact_partner(const Track& track, size_t index, int64_t stamp_ns) {
  if (!track.exact_stamp_ns || !track.partners.empty()) return index;
  int64_t gap = exact_stamp(track, index) - stamp_ns;
  const bool goes_back = gap > 0;
  while (goes_back ? gap > 0 && index > 0 : gap < 0 && index + 1 < track.stamps_ns.size()) {
    const size_t next = goes_back ? index - 1 : index + 1;
    const int64_t next_gap = exact_stamp(track, next) - stamp_ns;
    if (goes_back ? -next_gap > gap : next_gap >= -gap) break;
    index = next;
    gap = next_gap;
  }
  return index;
}

class RecordedSource final : public Source {
 public:
  RecordedSource(const std::string& address, Recording recording, const SourceOptions& options)
      : recording_(std::move(recording)) {
    info_.address = address;
    info_.format = recording_.format;
    info_.warnings = std::move(recording_.warnings);
    info_.inputs = std::move(recording_.inputs);
    if (recording_.depth.stamps_ns.empty())
      fail("{}: holds no whole depth frame; choose a recording that does", address);
    apply_options(options, recording_);
    settle_rate();
    pair_tracks(options.skip_unpaired);
    settle_images(options);
  }

  [[nodiscard]] const SourceInfo& info() const override { return info_; }

  [[nodiscard]] int64_t stamp_ns(int64_t index) const override {
    return recording_.depth.stamps_ns[parts(index).depth] + recording_.time_offset_ns;
  }

  [[nodiscard]] int64_t color_stamp_ns(int64_t index) const override {
    if (!recording_.color) return stamp_ns(index);
    return recording_.color->stamps_ns[parts(index).color] + recording_.time_offset_ns;
  }

  [[nodiscard]] Frame read(int64_t index) const override {
    Parts at = parts(index);
    const int64_t stamp = exact_stamp(recording_.depth, at.depth);
    if (recording_.color) at.color = exact_partner(*recording_.color, at.color, stamp);
    const int64_t color_stamp = recording_.color ? exact_stamp(*recording_.color, at.color) : stamp;
    Frame frame{.index = index,
                .stamp_ns = stamp + recording_.time_offset_ns,
                .color_stamp_ns = color_stamp + recording_.time_offset_ns};
    std::optional<std::array<Image, 2>> pair;
    if (recording_.read_pair) pair = recording_.read_pair(at.depth);
    frame.depth = in_file(recording_.depth.name(at.depth), [&] {
      return as_depth(pair ? (*pair)[0] : recording_.depth.read(at.depth), info_.shape.depth,
                      recording_.rules);
    });
    // Without a camera of its own, an image follows this frame's depth camera through any resize.
    const auto camera_of = [&](const Track& track, const std::optional<Camera>& settled) {
      return track.camera ? *settled : frame.depth.camera;
    };
    if (const std::optional<Track>& color = recording_.color)
      frame.color = in_file(color->name(at.color), [&] {
        return as_color(pair ? (*pair)[1] : color->read(at.color),
                        camera_of(*color, info_.shape.color));
      });
    if (const std::optional<Track>& mask = recording_.mask)
      frame.mask = in_file(mask->name(at.mask), [&] {
        return as_mask(mask->read(at.mask), camera_of(*mask, info_.shape.mask));
      });
    return frame;
  }

 private:
  struct Parts {
    size_t depth = 0, color = 0, mask = 0;
    bool is_unpaired = false;
  };

  [[nodiscard]] const Parts& parts(int64_t index) const {
    if (index < 0 || index >= info_.frames)
      fail("{}: has no frame {}; choose from 0 to {}", info_.address, index, info_.frames - 1);
    return frames_[index];
  }

  void warn(const std::string& text) { info_.warnings.push_back(info_.address + ": " + text); }

  void settle_rate() {
    info_.rate = recording_.rate;
    const int64_t period = typical_period_ns(recording_.depth.stamps_ns);
    if (recording_.fps) {
      info_.fps = *recording_.fps;
    } else if (period > 0) {
      info_.fps = std::max(0.001, std::round(1e12 / period) / 1000);
    } else {
      info_.fps = default_fps;
      info_.rate = {true, "assumed"};
    }
  }

  void pair_tracks(bool skip_unpaired) {
    frames_.resize(recording_.depth.stamps_ns.size());
    for (size_t i = 0; i < frames_.size(); ++i) frames_[i].depth = i;
    pair_with(recording_.color, &Parts::color, "colour", skip_unpaired);
    pair_with(recording_.mask, &Parts::mask, "mask", skip_unpaired);
    if (skip_unpaired) std::erase_if(frames_, [](const Parts& frame) { return frame.is_unpaired; });
    if (frames_.empty())
      fail("{}: no depth frame has a partner near it in time; leave out --skip-unpaired",
           info_.address);
    info_.frames = static_cast<int64_t>(frames_.size());
  }

  void pair_with(std::optional<Track>& track, size_t Parts::* part, const char* noun, bool skips) {
    if (track && track->stamps_ns.empty()) track.reset();
    if (!track) return;
    const std::vector<int64_t>& stamps = recording_.depth.stamps_ns;
    const std::vector<size_t> nearest =
        track->partners.empty() ? nearest_stamps(stamps, track->stamps_ns) : track->partners;
    int64_t period = typical_period_ns(track->stamps_ns);
    if (period == 0) period = std::llround(1e9 / info_.fps);
    size_t unpaired = 0;
    for (size_t i = 0; i < frames_.size(); ++i) {
      frames_[i].*part = nearest[i];
      if (std::abs(track->stamps_ns[nearest[i]] - stamps[i]) <= period + period / 1000) continue;
      frames_[i].is_unpaired = true;
      ++unpaired;
    }
    if (unpaired > 0)
      warn(fmt::format("no {0} within one {0} period for {1} of {2}; {3}", noun, unpaired,
                       counted(frames_.size(), "frame"),
                       skips ? "they are left out"
                             : "they take the nearest, and --skip-unpaired leaves them out"));
  }

  void settle_images(const SourceOptions& options) {
    const FirstImage first = first_image(recording_.depth, frames_[0].depth);
    const Camera camera = settle_depth_camera(first.image.pixels.size, options);
    const RawImage depth =
        in_file(first.name, [&] { return as_depth(first.image, camera, recording_.rules); });
    info_.shape.depth = depth.camera;
    info_.depth_sample = depth.pixels.format.sample;
    settle_unit(first.image);
    if (const auto warning = scrambling_warning(depth.pixels)) warn(*warning);
    if (recording_.color) settle_color(first_image(*recording_.color, frames_[0].color));
    if (recording_.mask) settle_mask(first_image(*recording_.mask, frames_[0].mask));
  }

  void settle_unit(const Image& first) {
    info_.depth_scale = recording_.rules.scale_of(first);
    info_.unit = {false, recording_.unit_origin};
    if (recording_.rules.scale || first.depth_scale) return;
    info_.unit = {true, "assumed"};
    const double scale = info_.depth_scale;
    warn(fmt::format("the depth unit is not stated, so it is taken as {}; --depth-scale sets it",
                     scale == 1       ? "metres (1)"
                     : scale == 0.001 ? "millimetres (0.001)"
                                      : fmt::format("1/{:g} m ({})", 1 / scale, scale)));
  }

  // The track's camera, for images of this size and in the world.
  [[nodiscard]] Camera placed(Camera camera, Size size) const {
    if (camera.size == Size{}) camera.size = size;
    if (recording_.pose) camera.to_world = *recording_.pose * camera.to_world;
    return camera.resized(size);
  }

  Camera settle_depth_camera(Size size, const SourceOptions& options) {
    const std::optional<Camera> stated = recording_.depth.camera;
    // Registered images stay registered when the user corrects the camera.
    for (std::optional<Track>* track : {&recording_.color, &recording_.mask})
      if (*track && (*track)->camera == stated && stated && stated->size != Size{})
        (*track)->camera.reset();

    if (const auto& given = options.intrinsics) {
      info_.intrinsics = {false, "--intrinsics"};
      return placed(pinhole_camera(size, (*given)[0], (*given)[1], (*given)[2], (*given)[3]), size);
    }
    if (stated) {
      info_.intrinsics = {false, recording_.intrinsics_origin};
      if (stated->size != Size{} && !has_same_shape(stated->size, size))
        warn(
            fmt::format("the intrinsics in {} are for {}x{}, and are stretched to the {}x{} depth; "
                        "--intrinsics sets them",
                        recording_.intrinsics_origin, stated->size.width, stated->size.height,
                        size.width, size.height));
      return placed(*stated, size);
    }
    const Camera assumed = assumed_camera(size);
    info_.intrinsics = {true, "assumed"};
    warn(
        fmt::format("the intrinsics are not stated, so they are taken as {:g},{:g},{:g},{:g}; "
                    "--intrinsics FX,FY,CX,CY sets them",
                    assumed.fx, assumed.fy, assumed.cx, assumed.cy));
    return placed(assumed, size);
  }

  [[nodiscard]] Camera camera_for(const Track& track, Size size) const {
    return track.camera ? placed(*track.camera, size) : info_.shape.depth;
  }

  void settle_color(const FirstImage& first) {
    const Size size = first.image.pixels.size, depth_size = info_.shape.depth.size;
    const Camera camera = camera_for(*recording_.color, size);
    info_.shape.color = in_file(first.name, [&] { return as_color(first.image, camera); }).camera;
    if (!recording_.color->camera && !has_same_shape(size, depth_size))
      warn(
          fmt::format("the {}x{} colour has no camera of its own, so it is stretched over the "
                      "{}x{} depth; give `color_camera` in a source description",
                      size.width, size.height, depth_size.width, depth_size.height));
  }

  void settle_mask(const FirstImage& first) {
    const Camera camera = camera_for(*recording_.mask, first.image.pixels.size);
    const RawImage mask = in_file(first.name, [&] { return as_mask(first.image, camera); });
    info_.shape.mask = mask.camera;
    std::byte brightest{};
    for (int y = 0; y < mask.pixels.size.height; ++y)
      brightest = std::max(
          brightest,
          *std::max_element(mask.pixels.row(y), mask.pixels.row(y) + mask.pixels.size.width));
    if (brightest > std::byte{0} && brightest < std::byte{128})
      warn(
          fmt::format("the first mask reaches only {}, and inside means 128 or more; use 0 and "
                      "255, or add a self_mask pass",
                      static_cast<int>(brightest)));
  }

  Recording recording_;
  SourceInfo info_;
  std::vector<Parts> frames_;
};

}  // namespace

std::shared_ptr<const Source> make_source(const std::string& address, Recording recording,
                                          const SourceOptions& options) {
  return std::make_shared<RecordedSource>(address, std::move(recording), options);
}

}  // namespace depthscope
