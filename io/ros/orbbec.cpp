#include "io/ros/orbbec.h"

#include <cmath>

#include "io/ros/images.h"

namespace depthscope::ros {
namespace {

// The camera's settings when the recording started, by the SDK's numbers for them.
class OrbbecProperties {
 public:
  explicit OrbbecProperties(const Bag& bag) {
    const auto topic = bag.topics.find("/cam/property");
    if (topic == bag.topics.end()) return;
    constexpr size_t most_messages = 4096;
    for (size_t i = 0; i < std::min(topic->second.messages.size(), most_messages); ++i) {
      const Blob message = topic->second.read(i);
      MessageReader fields(message.bytes, topic->second.wire);
      fields.header();
      std::array<std::byte, 4>& value = values_[fields.read<uint32_t>()];
      const Bytes stored = fields.bytes();
      value = {};
      std::copy_n(stored.begin(), std::min(stored.size(), value.size()), value.begin());
    }
  }

  [[nodiscard]] bool is_aligned() const { return get<int32_t>(42).value_or(0) != 0; }
  // None for a camera that has no such switch.
  [[nodiscard]] std::optional<int32_t> converts_disparity() const { return get<int32_t>(85); }
  [[nodiscard]] std::optional<double> metres_per_unit() const {
    constexpr double levels_mm[] = {1, 0.8, 0.4, 0.1, 0.2, 0.5, 0.05};
    if (const auto mm = get<float>(176); mm && is_unit(*mm / 1000)) return as_typed(*mm) / 1000;
    const std::optional<uint32_t> level = get<uint32_t>(75);
    if (level && *level < std::size(levels_mm)) return levels_mm[*level] / 1000;
    return std::nullopt;
  }

 private:
  template <class T>
  [[nodiscard]] std::optional<T> get(uint32_t id) const {
    const auto found = values_.find(id);
    return found == values_.end() ? std::nullopt : std::optional(std::bit_cast<T>(found->second));
  }

  std::map<uint32_t, std::array<std::byte, 4>> values_;
};

struct OrbbecProfile {
  Camera lens;
  Pose to_color;  // of the depth's alone
};

OrbbecProfile parse_profile(const BagTopic& topic, std::vector<std::string>& warnings) {
  const Blob message = topic.read(0);
  MessageReader fields(message.bytes, topic.wire);
  const auto floats = [&](size_t count) {
    std::vector<double> values(count);
    for (double& value : values) value = fields.read<float>();
    return values;
  };
  fields.header();
  fields.read<uint16_t>();  // the stream's type and format
  const std::vector<double> turn = floats(9), shift_mm = floats(3);
  const int width = fields.read<uint16_t>(), height = fields.read<uint16_t>();
  fields.read<uint16_t>();  // the rate
  const std::vector<double> lens = floats(4), k = floats(8);
  OrbbecProfile profile{
      pinhole_camera(checked_size(width, height), lens[0], lens[1], lens[2], lens[3]),
      {vec3_from(turn.data()), vec3_from(&turn[3]), vec3_from(&turn[6]),
       vec3_from(shift_mm.data()) * 0.001F}};
  constexpr int last_brown_conrady = 4;
  if (const int model = fields.read<uint8_t>(); model > last_brown_conrady)
    warnings.push_back(
        fmt::format("the fisheye lens in {} is left out, so straight lines may bend", topic.name));
  else if (model > 0)
    profile.lens.distortion =
        distortion_from(std::array{k[0], k[1], k[6], k[7], k[2], k[3], k[4], k[5]});
  return profile;
}

std::optional<OrbbecProfile> profile_of(const Topic& images, const Bag& bag,
                                        std::vector<std::string>& warnings) {
  const auto found =
      bag.topics.find(fmt::format("/cam/streamProfileType_{}", orbbec_sensor_of(images.name)));
  if (found == bag.topics.end() || found->second.messages.empty()) return std::nullopt;
  try {
    return parse_profile(found->second, warnings);
  } catch (const Error& error) {
    warnings.push_back(fmt::format("{} is not used: {}", found->first, error.what()));
    return std::nullopt;
  }
}

// Frames are recorded as they leave the camera, before the SDK has worked on them.
void require_distances(const OrbbecProperties& properties, const Bag& bag, const Topic& depth) {
  if (look_of(depth.encoding) == Look::unreadable)
    fail(
        "its depth is packed as '{}', which only Orbbec's SDK unpacks; record it as Y16, or export "
        "the frames with OrbbecViewer",
        depth.encoding.substr(0, 40));
  const std::optional<int32_t> converts = properties.converts_disparity();
  if (converts ? *converts == 0 : bag.topics.contains("/cam/disparityParam"))
    fail(
        "its depth is disparity, which only Orbbec's SDK converts; record with disparity to depth "
        "set to hardware, or export the frames with OrbbecViewer");
}

}  // namespace

std::vector<std::string> describe_orbbec(Recording& recording, const Bag& bag, const Topic& depth,
                                         const std::map<std::string, const Topic*>& others) {
  const OrbbecProperties properties(bag);
  require_distances(properties, bag, depth);
  recording.format = "orbbec";
  recording.rules.scale = properties.metres_per_unit();
  recording.unit_origin = "/cam/property";
  recording.intrinsics_origin = "the stream profiles";

  std::vector<std::string> warnings;
  const std::optional<OrbbecProfile> own = profile_of(depth, bag, warnings);
  if (!own) return warnings;
  recording.depth.camera = own->lens;
  const Vec3 shift = own->to_color.translation;
  const bool has_pose = is_rigid(own->to_color) && std::isfinite(dot(shift, shift));
  const Pose to_color = has_pose ? own->to_color : Pose{};
  for (const auto& [name, topic] : others) {
    Track* track = recording.find(name);
    const std::optional<OrbbecProfile> profile =
        track == nullptr ? std::nullopt : profile_of(*topic, bag, warnings);
    if (!profile) continue;
    track->camera = profile->lens;
    const int sensor = orbbec_sensor_of(topic->name);
    const bool is_color = sensor == orbbec_color;
    // Depth is measured from the left infrared camera, and alignment moves it to the colour's.
    if (is_color && properties.is_aligned()) {
      const Size size = own->lens.size, color_size = profile->lens.size;
      if (size.width * color_size.height == size.height * color_size.width)
        recording.depth.camera = profile->lens.resized(size);
    } else if (is_color ? !has_pose : sensor != orbbec_infrared && sensor != orbbec_left_infrared) {
      warnings.push_back(fmt::format(
          "the place of {} is not recorded, so it is taken to be the depth camera's", topic->name));
    } else if (is_color || properties.is_aligned()) {
      track->camera->to_rig = is_color ? to_color.inverse() : to_color;
    }
  }
  return warnings;
}

}  // namespace depthscope::ros
