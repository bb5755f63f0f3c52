#include "io/recording.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "io/paired_source.h"
#include "io/pairing.h"
#include "io/plausibility.h"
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

RawImage as_stream(std::string_view name, const Image& image, const Camera& camera) {
  const Kind kind = stream_kind(name);
  return (kind == Kind::color ? as_color : kind == Kind::mask ? as_mask : as_field)(image, camera);
}

std::string spoken(const std::string& stream) { return stream == "color" ? "colour" : stream; }

std::string origin_in_words(const Provenance& fact) {
  return fact.is_assumed ? fact.origin : "from " + fact.origin;
}

class RecordedSource final : public PairedSource {
 public:
  RecordedSource(const std::string& address, Recording recording, const SourceOptions& options)
      : recording_(std::move(recording)) {
    info_.address = address;
    info_.format = recording_.format;
    info_.warnings = std::move(recording_.warnings);
    info_.inputs = std::move(recording_.inputs);
    info_.frame_ids = std::move(recording_.frame_ids);
    if (recording_.depth.stamps_ns.empty())
      fail("{}: holds no whole depth frame; choose a recording that does", address);
    apply_options(options, recording_);
    settle_rate();
    pair_tracks(options.skip_unpaired);
    settle_images(options);
    settle_poses();
  }

  [[nodiscard]] const SourceInfo& info() const override { return info_; }

  [[nodiscard]] int64_t stamp_ns(int64_t index) const override {
    return recording_.depth.stamps_ns[depth_image(index)] + recording_.time_offset_ns;
  }
  [[nodiscard]] int64_t color_stamp_ns(int64_t index) const override {
    const auto color = std::ranges::find(sides_, "color", &Side::name);
    if (color == sides_.end()) return stamp_ns(index);
    return color->track->stamps_ns[color->partners[depth_image(index)]] + recording_.time_offset_ns;
  }
  [[nodiscard]] std::optional<bool> lacks_color(int64_t index) const override {
    const auto color = std::ranges::find(sides_, "color", &Side::name);
    if (color == sides_.end()) return false;
    if (has_estimates(*color->track)) return std::nullopt;
    return color->lacking[depth_image(index)];
  }
  [[nodiscard]] std::optional<Pose> pose(int64_t index) const override {
    const size_t at = depth_image(index);
    return rig_pose(at, recording_.depth.stamps_ns[at]);
  }
  [[nodiscard]] std::string file_of(int64_t index, std::string_view stream) const override {
    const size_t at = depth_image(index);
    const auto side = std::ranges::find(sides_, stream, &Side::name);
    if (side == sides_.end()) return recording_.depth.name(at);
    return side->track->name(
        exact_partner(*side->track, side->partners[at], exact_stamp(recording_.depth, at)));
  }

  [[nodiscard]] Frame read(int64_t index) const override {
    const size_t at = depth_image(index);
    const int64_t stamp = exact_stamp(recording_.depth, at);
    std::optional<std::array<Image, 2>> pair;
    if (recording_.read_pair) pair = recording_.read_pair(at);
    Frame frame{.index = index,
                .pose = rig_pose(at, stamp),
                .tracks_pose = recording_.tracks_pose,
                .camera_name = recording_.name};
    const RawImage depth = in_file(recording_.depth.name(at), [&] {
      const Image image = pair ? (*pair)[0] : recording_.depth.read(at);
      return as_depth(image, camera_at(recording_.depth, at, image).value_or(info_.shape.depth()),
                      recording_.rules);
    });
    frame.set("depth", depth, stamp + recording_.time_offset_ns);
    for (const Side& side : sides_) {
      const Track& track = *side.track;
      const size_t own = exact_partner(track, side.partners[at], stamp);
      const RawImage raw = in_file(track.name(own), [&] {
        const Image image = pair && side.name == "color" ? (*pair)[1] : track.read(own);
        // Without a camera of its own, an image follows this frame's depth camera.
        const Camera& usual = track.camera ? *info_.shape.find(side.name) : depth.camera;
        return as_stream(side.name, image, camera_at(track, own, image).value_or(usual));
      });
      frame.set(side.name, raw, exact_stamp(track, own) + recording_.time_offset_ns);
    }
    return frame;
  }

 private:
  // A stream beside the depth.
  struct Side {
    std::string name;
    const Track* track;
    std::vector<size_t> partners;  // for each depth image
    std::vector<bool> lacking;     // likewise: whether that is a neighbour's
  };

  [[nodiscard]] bool has_estimates(const Track& track) const {
    return track.exact_stamp_ns || recording_.depth.exact_stamp_ns;
  }

  [[nodiscard]] size_t depth_image(int64_t index) const {
    if (index < 0 || index >= info_.frames)
      fail("{}: has no frame {}; choose from 0 to {}", info_.address, index, info_.frames - 1);
    return frames_[index];
  }

  [[nodiscard]] std::optional<Pose> rig_pose(size_t image, int64_t stamp) const {
    const std::optional<Pose> own =
        recording_.world_pose ? recording_.world_pose(image, stamp) : std::nullopt;
    return own && recording_.pose ? *own * recording_.pose->inverse() : own;
  }

  // None unless the track's lens changes.
  [[nodiscard]] std::optional<Camera> camera_at(const Track& track, size_t index,
                                                const Image& image) const {
    if (!track.camera_at) return std::nullopt;
    return placed(track.camera_at(index), image.pixels.size);
  }

  void warn(const std::string& text) { info_.warnings.push_back(info_.address + ": " + text); }

  void settle_poses() {
    info_.poses_fault = recording_.poses_fault;
    if (!info_.poses_fault.empty())
      info_.warnings.push_back(info_.poses_fault + " (so it is not used as a pose)");
    info_.shape.camera_name = recording_.name;
    info_.shape.tracks_pose = recording_.tracks_pose;
    if (!recording_.world_pose && !recording_.tracks_pose) return;
    info_.poses = recording_.poses_origin;
    info_.poses_are_costly = recording_.poses_are_costly;
    int64_t missing = 0;
    float farthest = 0;
    const int64_t counted_frames = info_.poses_are_costly ? 1 : info_.frames;
    for (int64_t i = 0; i < counted_frames; ++i) {
      if (const std::optional<Pose> known = pose(i))
        farthest = std::max(farthest, dot(known->translation, known->translation));
      else
        ++missing;
    }
    // A live source is opened anew for each frame.
    if (missing > 0 && counted_frames > 1)
      warn(fmt::format("{} gives no pose for {} of {}{}", info_.poses, missing,
                       counted(info_.frames, "frame"),
                       missing == info_.frames ? "; check that both count time alike" : ""));
    if (farthest > 1e4F * 1e4F)
      warn(
          fmt::format("{} lies over 10 km from its origin, where positions are rounded to a "
                      "millimetre or worse; subtract a point near the path",
                      info_.poses));
  }

  void settle_rate() {
    info_.rate = recording_.rate;
    info_.is_numbered = recording_.is_numbered;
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
    std::vector<bool> is_unpaired(recording_.depth.stamps_ns.size());
    for (const auto& [name, track] : recording_.others)
      if (!track.stamps_ns.empty()) pair_with(name, track, is_unpaired, skip_unpaired);
    for (size_t i = 0; i < is_unpaired.size(); ++i)
      if (!skip_unpaired || !is_unpaired[i]) frames_.push_back(i);
    if (frames_.empty())
      fail("{}: no depth frame has a partner near it in time; leave out --skip-unpaired",
           info_.address);
    info_.frames = static_cast<int64_t>(frames_.size());
  }

  void pair_with(const std::string& name, const Track& track, std::vector<bool>& is_unpaired,
                 bool skips) {
    const std::vector<int64_t>& stamps = recording_.depth.stamps_ns;
    Side& side = sides_.emplace_back(
        Side{name, &track,
             track.partners.empty() ? nearest_stamps(stamps, track.stamps_ns) : track.partners});
    const int64_t period = std::llround(1e9 / info_.fps);
    side.lacking =
        lacking_partners(stamps, track.stamps_ns, side.partners, period, has_estimates(track));
    // Times that agree now and then are a slower stream, where numbers would be lost files.
    const bool is_slower = !recording_.is_numbered && track.partners.empty() &&
                           typical_period_ns(track.stamps_ns) > period + period / 4;
    const bool has_missing = !is_slower && !track.missing.empty();
    if (has_missing)
      for (const size_t image : track.missing) side.lacking[image] = true;
    const bool may_skip = stream_kind(name) != Kind::field;
    size_t unpaired = 0;
    for (size_t i = 0; i < stamps.size(); ++i) {
      if (!side.lacking[i]) continue;
      if (may_skip) is_unpaired[i] = true;
      ++unpaired;
    }
    if (unpaired == 0) return;
    const std::string share = fmt::format("{} of {}", unpaired, counted(stamps.size(), "frame"));
    const char* outcome = !may_skip ? "they take the nearest"
                          : skips   ? "they are left out"
                                    : "they take the nearest, and --skip-unpaired leaves them out";
    if (!has_missing)
      warn(fmt::format("the {} image is missing, or far off in time, for {}; {}", spoken(name),
                       share, outcome));
    else
      warn(fmt::format("the {} image is missing for {}, first for {}; {}", spoken(name), share,
                       file_name_of(recording_.depth.name(track.missing[0])), outcome));
  }

  void settle_images(const SourceOptions& options) {
    const FirstImage first = first_image(recording_.depth, frames_[0]);
    const Camera camera = settle_depth_camera(first.image.pixels.size, options);
    if (recording_.unclear_scale && !recording_.rules.scale) settle_unclear_scale(first, camera);
    const RawImage depth =
        in_file(first.name, [&] { return as_depth(first.image, camera, recording_.rules); });
    info_.shape.streams = {{"depth", depth.camera}};
    info_.depth_sample = depth.pixels.format.sample;
    settle_unit(first.image);
    if (const auto scene = scene_depth(depth.pixels, info_.depth_scale, camera))
      if (const auto warning = unit_warning(*scene, origin_in_words(info_.unit))) warn(*warning);
    if (const auto warning = scrambling_warning(depth.pixels))
      warn(overcorrection().value_or(*warning));
    for (const Side& side : sides_) settle_side(side);
    const auto changes = [](const Track& track) {
      return track.camera_at && !track.lens_seems_steady;
    };
    info_.lens_changes =
        changes(recording_.depth) ||
        std::ranges::any_of(sides_, [&](const Side& side) { return changes(*side.track); });
  }

  // For depth that looks scrambled after it was unscrambled.
  [[nodiscard]] std::optional<std::string> overcorrection() const {
    if (recording_.rules.swap_bytes)
      return "the depth looks scrambled once its bytes are swapped; leave out --swap-bytes, or "
             "`swap_bytes` in its description";
    if (recording_.rules.encoding == DepthEncoding::sunrgbd)
      return "the depth looks scrambled once its bits are rotated; give --depth-encoding z";
    return std::nullopt;
  }

  // A camera that is starting gives empty frames, so the middle one stands in for such a first.
  [[nodiscard]] std::optional<SceneDepth> scene_depth(const RawView& first, double unit,
                                                      const Camera& camera) const {
    const DepthRules& rules = recording_.rules;
    const std::optional<SceneDepth> scene = measure_scene(first, unit, rules.encoding);
    if (scene || frames_.size() < 2) return scene;
    try {
      const Image middle = recording_.depth.read(frames_[frames_.size() / 2]);
      return measure_scene(as_depth(middle, camera, rules).pixels, rules.scale_of(middle),
                           rules.encoding);
    } catch (const Error&) {
      return std::nullopt;  // the damage is reported when that frame is read
    }
  }

  void settle_unclear_scale(const FirstImage& first, const Camera& camera) {
    const double written = *recording_.unclear_scale;
    std::optional<double>& scale = recording_.rules.scale;
    scale = usual_meaning(written);
    const RawImage depth =
        in_file(first.name, [&] { return as_depth(first.image, camera, recording_.rules); });
    const std::optional<SceneDepth> scene = scene_depth(depth.pixels, *scale, camera);
    if (!scene) return;
    const std::vector<double> units = plausible_meanings(written, *scene);
    const Sample sample = first.image.pixels.format.sample;
    if (!units.empty()) {
      scale = units[0];
    } else if (sample == Sample::f32 || sample == Sample::f64) {
      scale.reset();  // scripts save the camera's unit beside depth that they made metres
      warn(fmt::format("depth_scale {:g} in {} gives no plausible scene, so it is not used",
                       written, recording_.unit_origin));
    }
    if (units.size() > 1)
      warn(
          fmt::format("depth_scale {:g} in {} is taken as a unit of {:g} m, and may mean {:g} m; "
                      "--depth-scale sets it",
                      written, recording_.unit_origin, units[0], units[1]));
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

  // The track's camera, for images of this size and in the rig.
  [[nodiscard]] Camera placed(Camera camera, Size size) const {
    if (camera.size == Size{}) camera.size = size;
    if (recording_.pose) camera.to_rig = *recording_.pose * camera.to_rig;
    return camera.resized(size);
  }

  Camera checked_depth_camera(const Camera& stated, Size size) {
    const Camera camera = placed(stated, size);
    if (const auto complaint = lens_complaint(camera, stated.size != Size{}))
      warn(fmt::format("the intrinsics from {} {}; --intrinsics sets them, in depth pixels",
                       info_.intrinsics.origin, *complaint));
    return camera;
  }

  Camera settle_depth_camera(Size size, const SourceOptions& options) {
    const std::optional<Camera> stated = recording_.depth.camera;
    // Registered images stay registered when the user corrects the camera.
    for (auto& [name, track] : recording_.others)
      if (track.camera == stated && stated && stated->size != Size{} && !track.camera_at)
        track.camera.reset();
    if (const auto& given = options.intrinsics) {
      if (stated && stated->size != Size{}) keep_registered(recording_);
      recording_.depth.camera_at = nullptr;
      info_.intrinsics = {false, "--intrinsics"};
      const auto [fx, fy, cx, cy] = *given;
      return checked_depth_camera(pinhole_camera({}, fx, fy, cx, cy), size);
    }
    if (stated) {
      info_.intrinsics = {false, recording_.intrinsics_origin};
      if (stated->size != Size{} && !has_same_shape(stated->size, size))
        warn(
            fmt::format("the intrinsics in {} are for {}x{}, and are stretched to the {}x{} depth; "
                        "--intrinsics sets them",
                        recording_.intrinsics_origin, stated->size.width, stated->size.height,
                        size.width, size.height));
      return checked_depth_camera(*stated, size);
    }
    const Camera assumed = assumed_camera(size);
    info_.intrinsics = {true, "assumed"};
    warn(
        fmt::format("the intrinsics are not stated, so they are taken as {:g},{:g},{:g},{:g}; "
                    "--intrinsics FX,FY,CX,CY sets them",
                    assumed.fx, assumed.fy, assumed.cx, assumed.cy));
    return placed(assumed, size);
  }

  void settle_side(const Side& side) {
    const FirstImage first = first_image(*side.track, side.partners[frames_[0]]);
    const Size size = first.image.pixels.size, depth_size = info_.shape.depth().size;
    const std::optional<Camera>& own = side.track->camera;
    const RawImage image = in_file(first.name, [&] {
      return as_stream(side.name, first.image, own ? placed(*own, size) : info_.shape.depth());
    });
    info_.shape.streams.push_back({side.name, image.camera});
    if (const auto complaint =
            own ? lens_complaint(image.camera, own->size != Size{}) : std::nullopt)
      warn(fmt::format("the {}'s intrinsics {}; `{}_camera` in a source description sets them",
                       spoken(side.name), *complaint, side.name));
    if (side.name == "mask") check_mask(image);
    if (side.name != "mask" && !own && !has_same_shape(size, depth_size))
      warn(
          fmt::format("the {}x{} {} has no camera of its own, so it is stretched over the "
                      "{}x{} depth; give `{}_camera` in a source description",
                      size.width, size.height, spoken(side.name), depth_size.width,
                      depth_size.height, side.name));
  }

  void check_mask(const RawImage& mask) {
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
  std::vector<Side> sides_;
  std::vector<size_t> frames_;  // the depth image of each
};

}  // namespace

void keep_registered(Recording& recording) {
  for (auto& [name, track] : recording.others) {
    if (track.camera != recording.depth.camera) continue;
    track.camera.reset();
    track.camera_at = nullptr;
  }
}

void add_if_readable(Recording& recording, const std::string& stream,
                     const std::function<Track()>& make) {
  try {
    Track track = make();
    if (track.stamps_ns.empty()) return;
    first_image(track, 0);
    recording.others[stream] = std::move(track);
  } catch (const Error& error) {
    recording.warnings.push_back(
        fmt::format("{} (so the {} is left out)", error.what(), spoken(stream)));
  }
}

std::shared_ptr<const Source> make_source(const std::string& address, Recording recording,
                                          const SourceOptions& options) {
  return std::make_shared<RecordedSource>(address, std::move(recording), options);
}

}  // namespace depthscope
