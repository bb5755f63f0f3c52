#include "io/ros/bag_lenses.h"

#include "io/ros/bag_stamps.h"

namespace depthscope::ros {
namespace {

// How long, and how many messages, a CameraInfo may be recorded before or after its image.
constexpr int64_t lens_delay_ns = ns_per_second;
constexpr size_t most_lens_steps = 128;

// The last one stamped no later than the image. Where stamps do not tell, the last one recorded.
size_t info_at(const BagTopic& infos, const BagTopic& images, size_t image) {
  if (infos.follows_in_order(images)) return image;
  const size_t recorded =
      std::max<size_t>(infos.count_until(images.messages[image].logged_ns), 1) - 1;
  const std::optional<int64_t> wanted = header_stamp(images, image);
  std::optional<int64_t> stamp = header_stamp(infos, recorded);
  if (!wanted || !stamp) return recorded;
  size_t at = recorded;
  if (stamp > wanted) {
    // One that is far ahead of the image is of another clock.
    while (stamp > wanted && at > 0 && *stamp - *wanted < lens_delay_ns &&
           recorded - at < most_lens_steps)
      stamp = header_stamp(infos, --at);
    return at;
  }
  while (stamp < wanted && at + 1 < infos.messages.size() && at - recorded < most_lens_steps &&
         infos.messages[at + 1].logged_ns - images.messages[image].logged_ns < lens_delay_ns) {
    const std::optional<int64_t> next = header_stamp(infos, at + 1);
    if (next <= stamp || next > wanted || *wanted - *next > lens_delay_ns) break;
    stamp = next;
    ++at;
  }
  return at;
}

}  // namespace

void follow_lens(Track& track, const BagTopic& images, const Stream& calibrated, const Bag& bag) {
  // The RealSense SDK states a lens once, with no stamp.
  if (!track.camera || !realsense_stream_of(images.name).empty()) return;
  const BagTopic& infos = bag.topics.at(calibrated.info->topic);
  if (infos.messages.size() == 1) {
    // Said outright, or it would follow a depth camera that only starts out equal to it.
    track.camera_at = [only = *track.camera](size_t) { return only; };
    track.lens_seems_steady = true;
    return;
  }
  track.camera_at = [&infos, &images, named = calibrated.topic,
                     first = *track.camera](size_t image) {
    // One that is damaged or uncalibrated changes nothing.
    const size_t at = info_at(infos, images, image);
    for (size_t back = 0; back <= std::min(at, most_lens_steps); ++back) {
      try {
        std::optional<Camera> lens =
            lens_for(named, parse_camera_info(infos.read(at - back).bytes, infos));
        if (!lens) continue;
        lens->to_rig = first.to_rig;
        return *lens;
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the one before stands in
      }
    }
    return first;
  };
  const auto is_as_at_first = [&](size_t image) {
    const Camera later = track.camera_at(image), &first = *track.camera;
    return later ==
           (first.size == Size{} || later.size == Size{} ? first : first.resized(later.size));
  };
  // Where the stamps are sampled too, so that nothing more is unpacked.
  const size_t last = images.messages.size() - 1;
  track.lens_seems_steady = is_as_at_first(last / 2) && is_as_at_first(last - last / 16);
}

}  // namespace depthscope::ros
