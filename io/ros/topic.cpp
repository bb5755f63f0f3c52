#include "io/ros/topic.h"

#include <algorithm>
#include <functional>
#include <tuple>

#include "core/text.h"
#include "io/ros/images.h"
#include "io/support/lines.h"

namespace depthscope::ros {
namespace {

bool is_string(std::string_view type) { return file_name_of(type) == "String"; }

Content content_of(std::string_view name, std::string_view type) {
  const std::string_view package = type.substr(0, type.find('/')), message = file_name_of(type);
  if (package == "sensor_msgs" && message == "Image") return Content::image;
  if (package == "sensor_msgs" && message == "CompressedImage") return Content::compressed_image;
  if (package == "foxglove_msgs" && message == "CompressedVideo") return Content::foxglove_video;
  if (type == "ffmpeg_image_transport_msgs/msg/FFMPEGPacket") return Content::ffmpeg_packet;
  if (package == "custom_msg" && (name == "/cam/property" || name == "/cam/disparityParam" ||
                                  name.starts_with("/cam/streamProfileType_")))
    return Content::orbbec_facts;
  if (package == "sensor_msgs" && message == "CameraInfo") return Content::camera_info;
  if (message == "TFMessage" && name.ends_with("tf_static")) return Content::static_transforms;
  if ((message == "TFMessage" || message == "tfMessage") && file_name_of(name) == "tf")
    return Content::moving_transforms;
  const bool is_text = is_string(type), is_realsense = !realsense_stream_of(name).empty();
  if (is_realsense && is_text && name.ends_with("/camera_info")) return Content::camera_info;
  if (is_realsense && (is_text || message == "Transform") && contains(name, "/tf/"))
    return Content::realsense_transform;
  if (is_realsense && is_text && contains(name, "/Depth_") && name.ends_with("/image/metadata"))
    return Content::realsense_frame_notes;
  if ((is_text || message == "Float32") &&
      (name.ends_with("/option/Depth Units/value") || name.ends_with("/option/Depth_Units/value")))
    return Content::realsense_unit;
  return Content::unused;
}

std::string_view parent_of(std::string_view name) {
  const size_t slash = name.rfind('/');
  return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

bool is_same_name(std::string_view a, std::string_view b) { return trim(a, "/") == trim(b, "/"); }

// In lower case, and with a word for the number that Orbbec gives a sensor.
std::string name_in_words(const Topic& topic) {
  switch (orbbec_sensor_of(topic.name)) {
    case orbbec_depth: return "/cam/depth";
    case orbbec_color: return "/cam/color";
    case orbbec_infrared:
    case orbbec_left_infrared:
    case orbbec_right_infrared: return "/cam/ir";
    default: break;
  }
  // Our own namespace says nothing of what a topic holds.
  constexpr std::string_view ours = "/depthscope/";
  return lower_case(topic.name.starts_with(ours) ? topic.name.substr(ours.size() - 1) : topic.name);
}

bool mentions(const Topic& topic, std::initializer_list<std::string_view> starts_of_words) {
  const std::string name = name_in_words(topic) + "/";
  return std::ranges::any_of(starts_of_words, [&](std::string_view word) {
    return contains("/" + name, fmt::format("/{}", word)) ||
           contains(name, fmt::format("_{}", word));
  });
}

bool is_named_depth(const Topic& topic) {
  // In "/depth_camera/rgb/image", the later word counts, and "/depth_camera/image" may be either.
  const std::string name = name_in_words(topic);
  const size_t at = name.rfind("depth");
  if (at == std::string::npos) return false;
  const std::string rest = name.substr(at);
  if (rest.starts_with("depth_cam") && look_of(topic.encoding) == Look::color) return false;
  return !contains(rest, "/rgb") && !contains(rest, "/color");
}

bool is_named_color(const Topic& topic) { return mentions(topic, {"color", "colour", "rgb"}); }

bool is_other_measurement(const Topic& topic) {
  return mentions(topic, {"ir/", "ir_", "infra", "confidence", "amplitude", "intensity",
                          "disparity", "thermal"});
}

// Each likelihood is 0 for a topic that is no candidate.
int depth_likelihood(const Topic& topic) {
  if (topic.is_ours()) return topic.note(kind_key) == "depth" ? 1 : 0;
  if (is_other_measurement(topic)) return 0;
  const bool is_named = is_named_depth(topic);
  if (orbbec_sensor_of(topic.name) != 0) return is_named ? 4 : 0;
  switch (look_of(topic.encoding)) {
    case Look::depth: return is_named ? 4 : 3;
    case Look::wide_grey: return is_named ? 4 : 2;
    case Look::unknown: return is_named ? 2 : 0;
    default: return is_named ? 1 : 0;  // chosen only to be refused with the reason
  }
}

int color_likelihood(const Topic& topic) {
  if (topic.is_ours()) return topic.note(kind_key) == "color" ? 1 : 0;
  if (is_named_depth(topic) || is_other_measurement(topic)) return 0;
  const bool is_named = is_named_color(topic);
  switch (look_of(topic.encoding)) {
    case Look::color: return is_named ? 4 : 3;
    case Look::grey: return is_named ? 1 : 0;
    case Look::unknown: return is_named ? 2 : 0;
    default: return 0;
  }
}

// "infrared", "confidence" or nothing. The last word that says anything counts, and in
// "aligned_depth_to_infra1" and "ir_to_rgb" what follows "to" is only the point of view.
std::string_view field_named_by(const Topic& topic) {
  const std::string name = name_in_words(topic);
  std::string_view field;
  for (const std::string_view part : split(name, "/")) {
    for (const std::string_view word : split(part.substr(0, part.find("_to_")), "_")) {
      if (word == "ir" || word.starts_with("infra") || word == "amplitude" || word == "intensity")
        field = "infrared";
      else if (word == "confidence")
        field = "confidence";
      else if (word == "depth" || word == "disparity" || word == "thermal" || word == "color" ||
               word == "colour" || word == "rgb")
        field = {};
    }
  }
  return field;
}

int field_likelihood(const Topic& topic, std::string_view stream) {
  if (topic.is_ours()) return topic.note(kind_key) == "field" && topic.note(plane_key) == stream;
  if (field_named_by(topic) != stream || look_of(topic.encoding) == Look::unreadable) return 0;
  return look_of(topic.encoding) == Look::color ? 1 : 2;
}

// How many leading parts two names share.
ptrdiff_t kinship(const std::string& a, const std::string& b) {
  return std::count(a.begin(), std::ranges::mismatch(a, b).in1, '/');
}

bool is_main_plane(const Topic& topic) {
  return topic.is_ours() && topic.note(plane_key) == topic.note(kind_key);
}

// The candidates, best first. `rank` gives a tuple, all of it 0 or false at worst.
template <class Rank>
std::vector<const Topic*> ranked(Topics topics, const std::function<int(const Topic&)>& likelihood,
                                 const Rank& rank) {
  std::vector<const Topic*> list;
  for (const Topic* topic : topics)
    if (topic->holds_images() && likelihood(*topic) > 0) list.push_back(topic);
  std::ranges::stable_sort(list, std::greater(), [&](const Topic* topic) {
    return std::tuple(rank(*topic), is_main_plane(*topic), topic->content == Content::image);
  });
  return list;
}

std::vector<std::string> image_names(Topics topics) {
  std::vector<std::string> names;
  for (const Topic* topic : topics)
    if (topic->holds_images()) names.push_back(topic->name);
  return names;
}

const Topic* pick(Topics topics, Topics candidates, std::string_view name, std::string_view noun,
                  std::string_view flag, TopicChoice& choice) {
  if (!name.empty()) {
    for (const Topic* topic : topics)
      if (topic->holds_images() && is_same_name(topic->name, name)) return topic;
    if (choice.problem.empty())
      choice.problem =
          fmt::format("has no image topic '{}'; {}", name, suggest(name, image_names(topics)));
    return nullptr;
  }
  if (candidates.size() > 1)
    choice.warnings.push_back(fmt::format("the {} is taken from {}; {} chooses {} instead", noun,
                                          candidates[0]->name, flag,
                                          list_choices(image_names(candidates.subspan(1)))));
  return candidates.empty() ? nullptr : candidates[0];
}

// Those that the user has not called infrared or confidence.
std::vector<const Topic*> unnamed(Topics topics, const SourceOptions& options) {
  std::vector<const Topic*> rest;
  std::ranges::copy_if(topics, std::back_inserter(rest), [&](const Topic* topic) {
    return !is_same_name(topic->name, options.infrared_topic) &&
           !is_same_name(topic->name, options.confidence_topic);
  });
  return rest;
}

bool is_foreign(const Topic& topic, const Topic& depth) {
  return &topic == &depth || topic.note(camera_key) != depth.note(camera_key);
}

// Colour that was recorded should not go missing without a word.
void warn_of_unread_color(Topics topics, TopicChoice& choice) {
  for (const Topic* topic : topics)
    if (topic->holds_images() && topic != choice.depth && !topic->is_ours() &&
        is_named_color(*topic) && !is_named_depth(*topic) && !is_other_measurement(*topic) &&
        color_likelihood(*topic) == 0)
      choice.warnings.push_back(fmt::format(
          "{} is left out, as its encoding '{}' is not read as colour; record rgb8 or bgr8",
          topic->name, topic->encoding.substr(0, 40)));
}

// Unnamed, it is the best that no other camera's depth is closer to. A stereo camera has two, so
// the others draw no warning, and the order of names puts the left one first.
void choose_field(const std::string& stream, Topics topics, Topics depths,
                  const SourceOptions& options, TopicChoice& choice) {
  if ((stream == "infrared" ? options.infrared_topic : options.confidence_topic) == "none") return;
  if (const std::string_view name = named_topic(options, stream); !name.empty()) {
    if (const Topic* named = pick(topics, {}, name, {}, {}, choice)) choice.others[stream] = named;
    return;
  }
  const Topic& depth = *choice.depth;
  const auto likelihood = [&](const Topic& topic) { return field_likelihood(topic, stream); };
  std::vector<const Topic*> by_name = unnamed(topics, options);
  std::ranges::sort(by_name, {}, &Topic::name);
  for (const Topic* topic : ranked(by_name, likelihood, [&](const Topic& one) {
         return std::tuple(kinship(one.name, depth.name), likelihood(one));
       })) {
    const auto is_closer = [&](const Topic* other) {
      return kinship(topic->name, other->name) > kinship(topic->name, depth.name);
    };
    if (is_foreign(*topic, depth) || std::ranges::any_of(depths, is_closer)) continue;
    choice.others[stream] = topic;
    return;
  }
}

// Where several robots each have a /tf, with the same names in it, the camera's own is wanted.
const Topic* transforms_for(const Topic& depth, Topics topics) {
  const Topic* best = nullptr;
  const auto rank = [&](const Topic& topic) {
    return std::tuple(kinship(topic.name, depth.name), -std::ssize(topic.name));
  };
  for (const Topic* topic : topics)
    if (topic->content == Content::moving_transforms &&
        (best == nullptr || rank(*topic) > rank(*best)))
      best = topic;
  return best;
}

}  // namespace

Topic::Topic(std::string_view topic_name, std::string_view type, std::string_view serialisation)
    : name(topic_name),
      wire(serialisation == "ros1" ? Wire::ros1 : Wire::cdr),
      is_text(is_string(type)) {
  if (serialisation == "ros1" || serialisation == "cdr") content = content_of(name, type);
}

std::string_view Topic::note(const char* key) const {
  const auto found = metadata.find(key);
  return found == metadata.end() ? std::string_view() : found->second;
}

std::string_view named_topic(const SourceOptions& options, std::string_view stream) {
  if (stream == "depth") return options.depth_topic;
  if (stream == "color") return options.color_topic;
  if (stream == "infrared" && options.infrared_topic != "none") return options.infrared_topic;
  if (stream == "confidence" && options.confidence_topic != "none") return options.confidence_topic;
  return {};
}

TopicChoice choose_topics(Topics topics, const SourceOptions& options) {
  TopicChoice choice;
  if (image_names(topics).empty()) {
    choice.problem =
        "has no sensor_msgs Image or CompressedImage; record or publish the camera's depth topic";
    return choice;
  }
  const std::vector<const Topic*> others = unnamed(topics, options);
  const auto depths = ranked(others, depth_likelihood, [](const Topic& topic) {
    return std::tuple(depth_likelihood(topic), mentions(topic, {"aligned", "registered"}));
  });
  choice.depth = pick(topics, depths, options.depth_topic, "depth", "--depth-topic", choice);
  if (choice.depth == nullptr) {
    if (choice.problem.empty())
      choice.problem = fmt::format("has no topic that looks like depth; --depth-topic chooses {}",
                                   list_choices(image_names(topics)));
    return choice;
  }
  const Topic& depth = *choice.depth;
  if (options.depth_topic.empty() && !depth.is_ours() && !is_named_depth(depth) &&
      look_of(depth.encoding) == Look::wide_grey)
    choice.warnings.push_back(fmt::format(
        "{} is taken as the depth, though its name and its encoding '{}' would suit infrared too; "
        "--depth-topic confirms it",
        depth.name, depth.encoding.substr(0, 40)));
  auto colors = ranked(others, color_likelihood, [&](const Topic& topic) {
    return std::tuple(kinship(topic.name, depth.name), color_likelihood(topic));
  });
  std::erase_if(colors, [&](const Topic* topic) { return is_foreign(*topic, depth); });
  if (const Topic* color =
          pick(topics, colors, options.color_topic, "colour", "--color-topic", choice))
    choice.others["color"] = color;
  else
    warn_of_unread_color(others, choice);
  for (const Topic* topic : topics)
    if (topic->holds_images() && topic->note(kind_key) == "mask" && !is_foreign(*topic, depth) &&
        (!choice.others.contains("mask") || is_main_plane(*topic)))
      choice.others["mask"] = topic;
  for (const char* stream : {"infrared", "confidence"})
    choose_field(stream, topics, depths, options, choice);
  if (options.poses.empty()) choice.poses = transforms_for(depth, topics);
  return choice;
}

const Topic* camera_info_for(const Topic& image, Topics topics) {
  std::string_view base = image.name;
  const std::string_view transport = file_name_of(base);
  if (transport.starts_with("compressed") || transport == "ffmpeg" || transport == "foxglove")
    base = parent_of(base);
  const std::string_view realsense = realsense_stream_of(image.name);
  std::vector<std::string> names;
  // The SDK's own come first: the copy that it makes for ROS calls nearly every lens plumb_bob.
  if (!realsense.empty())
    names = {fmt::format("{}/info/camera_info", realsense),
             fmt::format("{}/camera_info", realsense)};
  names.insert(names.end(),
               {fmt::format("{}/camera_info", base), fmt::format("{}/camera_info", parent_of(base)),
                fmt::format("{}camera_info", base.substr(0, base.rfind("image")))});
  for (const std::string& name : names)
    for (const Topic* topic : topics)
      if (topic->content == Content::camera_info && is_same_name(topic->name, name)) return topic;
  return nullptr;
}

std::string_view realsense_stream_of(std::string_view topic_name) {
  const std::vector<std::string_view> parts = split(topic_name, "/");
  if (parts.size() < 4 || !parts[0].starts_with("device_") || !parts[1].starts_with("sensor_"))
    return {};
  return topic_name.substr(0, parts[3].data() - topic_name.data() - 1);
}

int orbbec_sensor_of(std::string_view topic_name) {
  if (!topic_name.starts_with("/cam/sensor_")) return 0;
  const std::vector<std::string_view> words = split(topic_name, "/_");
  if (words.size() != 5 || words[3] != "frameType") return 0;
  return static_cast<int>(std::clamp<int64_t>(to_integer(words[2]).value_or(0), 0, 255));
}

}  // namespace depthscope::ros
