#include "core/text.h"
#include "io/ros/bag_lenses.h"
#include "io/ros/bag_poses.h"
#include "io/ros/bag_stamps.h"
#include "io/ros/calibration.h"
#include "io/ros/images.h"
#include "io/ros/orbbec.h"
#include "io/ros/realsense_units.h"
#include "io/ros/video_topics.h"
#include "io/support/lines.h"

namespace depthscope::ros {
namespace {

// Calls `use` on the first message, or on a later one where that is damaged.
void use_a_message(const BagTopic& topic, const std::function<void(const Blob&)>& use) {
  const size_t last = topic.messages.size() - 1;
  for (const size_t index : {size_t{0}, std::min<size_t>(1, last), last / 2, last}) {
    try {
      use(topic.read(index));
      return;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): what stays unknown draws a warning
    }
  }
}

const BagTopic& entry_of(const Topic& topic) { return static_cast<const BagTopic&>(topic); }

class Assembly {
 public:
  Assembly(std::shared_ptr<Bag> bag, std::string address)
      : bag_(std::move(bag)), address_(std::move(address)) {
    for (auto& [name, topic] : bag_->topics) {
      if (topic.messages.empty()) continue;
      topics_.push_back(&topic);
      // Ours keep the order of writing, which holds even where time runs backwards.
      if (!topic.is_ours()) std::ranges::stable_sort(topic.messages, {}, &Message::logged_ns);
      if (topic.holds_images()) look_at(topic);
      if (topic.content == Content::static_transforms ||
          topic.content == Content::realsense_transform)
        add_transforms(topic);
    }
  }

  [[nodiscard]] std::vector<Recording> recordings(const SourceOptions& options) const {
    std::vector<Recording> all;
    for (const std::vector<const Topic*>& topics : cameras(options)) {
      const TopicChoice choice = choose_topics(topics, options);
      if (!choice.problem.empty()) fail_with(choice.problem);
      all.push_back(assemble(choice, options));
    }
    return all;
  }

 private:
  [[noreturn]] void fail_with(const std::string& problem) const {
    if (bag_->is_cut && std::ranges::none_of(topics_, [](const Topic* topic) {
          return topic->holds_images() && look_of(topic->encoding) != Look::color;
        }))
      fail("{}: is cut off or damaged before its first whole depth frame; use an intact copy",
           address_);
    fail("{}: {}", address_, problem);
  }

  void look_at(BagTopic& topic) {
    use_a_message(topic, [&](const Blob& message) {
      const ImageMessage image = parse_image(message, topic);
      topic.encoding = image.encoding;
      frame_ids_[&topic] = image.header.frame_id;
    });
  }

  void add_transforms(const BagTopic& topic) {
    // Each publisher sends its own, and some repeat them for ever.
    constexpr size_t most_messages = 64;
    for (size_t i = 0; i < std::min(topic.messages.size(), most_messages); ++i) {
      try {
        frames_.add_static(topic.read(i).bytes, topic);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a missing link draws a warning
      }
    }
  }

  // The topics of each camera of one of our rigs, in the rig's order; else all of them as one.
  [[nodiscard]] std::vector<std::vector<const Topic*>> cameras(const SourceOptions& options) const {
    std::map<std::pair<int64_t, std::string_view>, std::vector<const Topic*>> by_place;
    for (const Topic* topic : topics_)
      if (const std::string_view name = topic->note(camera_key); !name.empty())
        by_place[{to_integer(topic->note(place_key)).value_or(0), name}].push_back(topic);
    if (by_place.size() > max_cameras)
      fail("{}: is past the limit of {} cameras; split it", address_, max_cameras);
    const auto is_named = [&](const char* stream) { return !named_topic(options, stream).empty(); };
    if (by_place.empty() ||
        std::ranges::any_of(std::array{"depth", "color", "infrared", "confidence"}, is_named))
      return {topics_};
    std::vector<std::vector<const Topic*>> groups;
    for (auto& [place, topics] : by_place) {
      std::ranges::copy_if(topics_, std::back_inserter(topics), [](const Topic* topic) {
        return topic->content == Content::moving_transforms;
      });
      if (groups.empty() || choose_topics(topics, {}).depth != nullptr)
        groups.push_back(std::move(topics));
    }
    return groups;
  }

  static std::optional<CameraInfo> read_info(const Topic& topic) {
    std::optional<CameraInfo> info;
    use_a_message(entry_of(topic),
                  [&](const Blob& message) { info = parse_camera_info(message.bytes, topic); });
    return info;
  }

  [[nodiscard]] Stream stream_of(const Topic& topic) const {
    Stream stream{topic};
    if (const auto found = frame_ids_.find(&topic); found != frame_ids_.end())
      stream.frame_id = found->second;
    if (const Topic* named = camera_info_for(topic, topics_)) {
      stream.info = read_info(*named);
      return stream;
    }
    // A topic that was renamed still shares its frame of reference with its CameraInfo.
    for (const Topic* other : topics_) {
      if (other->content != Content::camera_info || stream.frame_id.empty()) continue;
      stream.info = read_info(*other);
      if (stream.info && stream.info->frame_id == stream.frame_id) break;
      stream.info.reset();
    }
    return stream;
  }

  [[nodiscard]] Track track_of(const BagTopic& topic, RealSenseUnits units = {}) const {
    Track track;
    track.read = [bag = bag_, &topic, units = std::move(units)](size_t index) {
      Image image = decode(parse_image(topic.read(index), topic));
      if (!image.depth_scale) image.depth_scale = units.at(topic.messages[index].logged_ns);
      return image;
    };
    track.name = [address = address_, name = topic.name](size_t index) {
      return fmt::format("{}: message {} of {}", address, index, name);
    };
    return track;
  }

  // A topic that nobody asked for must not keep the recording from opening.
  void add_track(Recording& recording, const std::string& name, BagTopic& topic,
                 bool is_needed) const {
    const auto make = [&] {
      Track track = track_of(topic);
      if (name == "color" && is_video(topic.encoding))
        track.read = in_file(fmt::format("{}: {}", address_, topic.name),
                             [&] { return recorded_video(bag_, topic); });
      track.stamps_ns.resize(topic.messages.size());  // until they are known
      return track;
    };
    if (is_needed)
      recording.others[name] = make();
    else
      add_if_readable(recording, name, make);
  }

  void follow_lenses(Recording& recording, const Streams& streams) const {
    const Stream& calibrated = streams.with_depth_lens();
    follow_lens(recording.depth, bag_->topics.at(streams.depth.topic.name), calibrated, *bag_);
    for (const auto& [name, stream] : streams.others) {
      Track& track = *recording.find(name);
      // With the depth's own CameraInfo it stays registered to the depth, and follows that.
      if (track.camera && track.camera == recording.depth.camera && track.camera->size != Size{} &&
          stream.info->topic == calibrated.info->topic)
        continue;
      follow_lens(track, bag_->topics.at(stream.topic.name), stream, *bag_);
    }
  }

  [[nodiscard]] Recording assemble(const TopicChoice& choice, const SourceOptions& options) const {
    const BagTopic& depth = entry_of(*choice.depth);
    const bool is_realsense = !realsense_stream_of(depth.name).empty();
    Recording recording{
        .format = is_realsense ? "realsense" : bag_->format,
        .depth = track_of(depth, in_file(address_, [&] { return RealSenseUnits(*bag_, depth); })),
        .unit_origin = is_realsense ? "the Depth Units option" : "the encoding",
        .warnings = bag_->warnings,
        .inputs = bag_->files};
    const auto warn = [&](const std::string& text) {
      recording.warnings.push_back(fmt::format("{}: {}", address_, text));
    };
    Streams streams{stream_of(depth)};
    std::vector<Track*> tracks{&recording.depth};
    std::vector<const BagTopic*> topics{&depth};
    size_t main_count = 1;
    for (const auto& [name, chosen] : choice.others) {
      BagTopic& topic = bag_->topics.at(chosen->name);
      const bool is_field = stream_kind(name) == Kind::field;
      add_track(recording, name, topic,
                (topic.is_ours() && !is_field) || !named_topic(options, name).empty());
      Track* track = recording.find(name);
      if (track == nullptr) continue;
      track->partners = topic.partners_for(depth);
      const size_t at = is_field ? topics.size() : main_count++;
      topics.insert(topics.begin() + at, &topic);
      tracks.insert(tracks.begin() + at, track);
      streams.others[name] = stream_of(topic);
    }

    std::ranges::for_each(choice.warnings, warn);
    std::ranges::for_each(in_file(address_, [&] { return calibrate(recording, streams, frames_); }),
                          warn);
    follow_lenses(recording, streams);
    if (orbbec_sensor_of(depth.name) == orbbec_depth)
      std::ranges::for_each(
          in_file(address_,
                  [&] { return describe_orbbec(recording, *bag_, depth, choice.others); }),
          warn);
    // Leaving frames out changes their numbers, which must not rest on estimates.
    std::ranges::for_each(stamp_tracks(tracks, topics, main_count, options.skip_unpaired), warn);
    if (options.poses.empty()) {
      const BagTopic* moving = choice.poses == nullptr ? nullptr : &entry_of(*choice.poses);
      if (const auto warning =
              use_transforms(recording, bag_, depth, streams.depth.frame_id, moving, frames_))
        warn(*warning);
    }
    return recording;
  }

  std::shared_ptr<Bag> bag_;
  std::string address_;
  std::vector<const Topic*> topics_;  // those with messages
  std::map<const Topic*, std::string> frame_ids_;
  FrameTree frames_;
};

}  // namespace

std::vector<Recording> recordings_in(const std::shared_ptr<Bag>& bag, const std::string& address,
                                     const SourceOptions& options) {
  return Assembly(bag, address).recordings(options);
}

}  // namespace depthscope::ros
