#include "io/live/topic_assembler.h"

#include <utility>

namespace depthscope::live {
namespace {

using namespace ros;

constexpr size_t max_topics = 1024, recent_images = 4;

// Of two as near, the later.
const ImageMessage& nearest(const std::deque<ImageMessage>& images, int64_t stamp_ns) {
  return *std::ranges::min_element(
      images.rbegin(), images.rend(), {},
      [&](const ImageMessage& one) { return std::abs(one.header.stamp_ns - stamp_ns); });
}

// Whether an image still to come could be nearer in time.
bool may_improve(const std::deque<ImageMessage>& images, int64_t stamp_ns) {
  const int64_t last = images.back().header.stamp_ns;
  const int64_t period =
      (last - images.front().header.stamp_ns) / std::max<int64_t>(std::ssize(images) - 1, 1);
  return stamp_ns - last > period / 2;
}

}  // namespace

TopicAssembler::TopicAssembler(Inbox& inbox, const SourceOptions& options, Origin origin)
    : inbox_(inbox), options_(options), origin_(origin) {
  choose();
}

void TopicAssembler::declare(const Topic& topic) {
  const std::string_view camera = topic.note(camera_key);
  const bool is_other_camera =
      !camera.empty() && !options_.camera.empty() && camera != options_.camera;
  if (topic.content == Content::unused || is_other_camera || entries_.size() == max_topics ||
      std::ranges::count(entries_, topic.name, &Topic::name) > 0)
    return;
  topics_.push_back(&entries_.emplace_back(Entry{topic}));
  choose();
}

void TopicAssembler::withdraw(const std::string& name) {
  if (choice_.depth != nullptr && choice_.depth->name == name) {
    flush();
    choice_.depth = nullptr;
  }
  std::erase_if(topics_, [&](const Topic* topic) { return topic->name == name; });
  std::erase_if(entries_, [&](const Entry& entry) { return entry.name == name; });
  choose();
}

void TopicAssembler::choose() {
  const Topic* before = choice_.depth;
  std::vector<std::string> warnings = std::move(choice_.warnings);
  const bool is_settled = !settled_depth_.empty();
  choice_ = choose_topics(topics_, is_settled ? settled_depth_ : options_.depth_topic,
                          options_.color_topic);
  if (is_settled) choice_.warnings = std::move(warnings);
  if (choice_.depth != before)
    holds_depth_ = !is_settled && choice_.depth != nullptr &&
                   !static_cast<const Entry*>(choice_.depth)->recent.empty();
}

void TopicAssembler::receive(const std::string& name, const Blob& message) {
  const auto entry = std::ranges::find(entries_, name, &Topic::name);
  if (entry == entries_.end()) return;
  try {
    if (entry->holds_images()) receive_image(*entry, message);
    if (entry->content == Content::camera_info)
      entry->info = parse_camera_info(message.bytes, *entry);
    if (entry->content == Content::static_transforms) frames_.add(message.bytes, *entry);
  } catch (const Error& error) {
    // Without any other message, frames go on, with a warning where that matters.
    if (&*entry == choice_.depth) inbox_.deliver(damaged_arrival(error));
  }
  if (holds_depth_ && is_ready()) flush();
}

void TopicAssembler::receive_image(Entry& entry, const Blob& message) {
  if (&entry == choice_.depth && !is_warming_up()) flush();
  const ImageMessage image = parse_image(message, entry);
  if (entry.recent.size() == recent_images) entry.recent.pop_front();
  entry.recent.push_back(image);
  if (entry.encoding.empty()) {
    entry.encoding = image.encoding;
    choose();
  }
  if (&entry == choice_.depth) {
    holds_depth_ = true;
    if (!first_depth_at_) first_depth_at_ = Clock::now();
  }
  constexpr int64_t patience = 100;
  if (!problem().empty() && ++images_without_depth_ == patience) inbox_.wait_for(problem());
}

const TopicAssembler::Entry* TopicAssembler::info_for(const Topic& image) const {
  return static_cast<const Entry*>(camera_info_for(image, topics_));
}

bool TopicAssembler::has_every_part() const {
  return std::ranges::all_of(std::array{choice_.depth, choice_.color}, [&](const Topic* image) {
    if (image == nullptr) return true;
    const Entry* info = info_for(*image);
    return !static_cast<const Entry*>(image)->recent.empty() && (info == nullptr || info->info);
  });
}

// A bridge's topics start one by one, and frames from before then would lack their colour or
// camera.
bool TopicAssembler::is_warming_up() const {
  constexpr std::chrono::seconds longest{2};
  return origin_ == Origin::bridge && settled_depth_.empty() && !has_every_part() &&
         (!first_depth_at_ || Clock::now() - *first_depth_at_ < longest);
}

bool TopicAssembler::is_ready() const {
  if (choice_.depth->is_ours()) return true;  // we write depth last
  if (settled_depth_.empty() && (origin_ == Origin::stream || !has_every_part())) return false;
  const auto* color = static_cast<const Entry*>(choice_.color);
  return color == nullptr || color->recent.empty() ||
         !may_improve(color->recent,
                      static_cast<const Entry*>(choice_.depth)->recent.back().header.stamp_ns);
}

void TopicAssembler::flush() {
  if (!std::exchange(holds_depth_, false) || !problem().empty()) return;
  const auto& depth = static_cast<const Entry&>(*choice_.depth);
  settled_depth_ = depth.name;
  Arrival arrival{{.format = origin_ == Origin::bridge ? "foxglove" : "mcap",
                   .unit_origin = "the encoding",
                   .warnings = choice_.warnings},
                  depth.recent.back().header.stamp_ns};
  Recording& recording = arrival.recording;

  const auto add = [&](const Entry& entry, const ImageMessage& image, Track& track) {
    track.read = [image](size_t) { return decode(image); };
    arrival.bytes += image.pixels.bytes.size();
    const Entry* info = info_for(entry);
    return Stream{entry, std::string(image.header.frame_id),
                  info == nullptr ? std::nullopt : info->info};
  };
  Streams streams{add(depth, depth.recent.back(), recording.depth)};
  if (const auto* color = static_cast<const Entry*>(choice_.color);
      color && !color->recent.empty()) {
    const ImageMessage& near = nearest(color->recent, arrival.stamp_ns);
    const bool is_far = std::abs(near.header.stamp_ns - arrival.stamp_ns) > ns_per_second;
    const ImageMessage& image = is_far || color->is_ours() ? color->recent.back() : near;
    if (is_far)
      recording.warnings.push_back(fmt::format(
          "{} has stalled or has another clock, so its newest image is taken", color->name));
    streams.color = add(*color, image, recording.color.emplace());
    arrival.color_stamp_ns = image.header.stamp_ns;
  }
  if (const auto* mask = static_cast<const Entry*>(choice_.mask); mask && !mask->recent.empty())
    streams.mask = add(*mask, mask->recent.back(), recording.mask.emplace());
  std::ranges::copy(calibrate(recording, streams, frames_), std::back_inserter(recording.warnings));
  inbox_.deliver(std::move(arrival));
}

std::set<std::string> TopicAssembler::wanted() const {
  std::set<std::string> names;
  if (!problem().empty()) return names;
  for (const Topic* image : {choice_.depth, choice_.color, choice_.mask}) {
    if (image == nullptr) continue;
    names.insert(image->name);
    if (const Entry* info = info_for(*image)) names.insert(info->name);
  }
  for (const Entry& entry : entries_)
    if (entry.content == Content::static_transforms) names.insert(entry.name);
  return names;
}

}  // namespace depthscope::live
