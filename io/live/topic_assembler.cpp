#include "io/live/topic_assembler.h"

#include <utility>

#include "io/pairing.h"
#include "io/support/lines.h"

namespace depthscope::live {
namespace {

using namespace ros;

constexpr size_t max_topics = 1024, recent_images = 8;

// Of two as near, the later.
const ImageMessage& nearest(const std::deque<ImageMessage>& images, int64_t stamp_ns) {
  return *std::ranges::min_element(
      images.rbegin(), images.rend(), {},
      [&](const ImageMessage& one) { return std::abs(one.header.stamp_ns - stamp_ns); });
}

// 0 until there are two.
int64_t period_of(const std::deque<ImageMessage>& images) {
  std::vector<int64_t> stamps_ns;
  stamps_ns.reserve(images.size());
  for (const ImageMessage& image : images) stamps_ns.push_back(image.header.stamp_ns);
  return typical_period_ns(stamps_ns);
}

// Whether an image still to come could be nearer in time.
bool may_improve(const std::deque<ImageMessage>& images, int64_t stamp_ns) {
  return stamp_ns - images.back().header.stamp_ns > period_of(images) / 2;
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
  if (choice_.depth == before) return;
  const auto* depth = static_cast<const Entry*>(choice_.depth);
  held_ = is_settled || depth == nullptr ? 0 : std::min(depth->recent.size(), most_held());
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
    if (&*entry == choice_.depth) {
      if (!is_warming_up()) flush();
      inbox_.deliver(damaged_arrival(error));
    }
  }
  while (held_ > 0 && is_ready()) deliver_oldest();
}

void TopicAssembler::receive_image(Entry& entry, const Blob& message) {
  if (&entry == choice_.depth && held_ == most_held() && !is_warming_up()) deliver_oldest();
  const ImageMessage image = parse_image(message, entry);
  if (entry.recent.size() == recent_images) {
    while (&entry == choice_.color && held_ > 0 &&
           &nearest(entry.recent, oldest_held().header.stamp_ns) == &entry.recent.front())
      deliver_oldest();
    entry.recent.pop_front();
  }
  entry.recent.push_back(image);
  if (entry.encoding.empty()) {
    entry.encoding = image.encoding;
    choose();
  }
  if (&entry == choice_.depth) {
    held_ = std::min({held_ + 1, most_held(), entry.recent.size()});
    if (!first_depth_at_) first_depth_at_ = Clock::now();
  }
  constexpr int64_t patience = 100;
  if (!problem().empty() && ++images_without_depth_ == patience) inbox_.wait_for(problem());
}

const TopicAssembler::Entry* TopicAssembler::info_for(const Topic& image) const {
  if (const Topic* named = camera_info_for(image, topics_)) return static_cast<const Entry*>(named);
  // A topic that was renamed still shares its frame of reference with its CameraInfo.
  const std::deque<ImageMessage>& recent = static_cast<const Entry&>(image).recent;
  const std::string_view frame = recent.empty() ? "" : recent.back().header.frame_id;
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.info && !frame.empty() && entry.info->frame_id == frame;
  });
  return found == entries_.end() ? nullptr : &*found;
}

bool TopicAssembler::has_every_part() const {
  const bool has_heard_every_info = std::ranges::none_of(entries_, [](const Entry& entry) {
    return entry.content == Content::camera_info && !entry.info;
  });
  return std::ranges::all_of(std::array{choice_.depth, choice_.color}, [&](const Topic* image) {
    if (image == nullptr) return true;
    const Entry* info = info_for(*image);
    return !static_cast<const Entry*>(image)->recent.empty() &&
           (info == nullptr ? has_heard_every_info : info->info.has_value());
  });
}

// A bridge's topics start one by one, and frames from before then would lack their colour or
// camera.
bool TopicAssembler::is_warming_up() const {
  constexpr std::chrono::seconds longest{2};
  return origin_ == Origin::bridge && settled_depth_.empty() && !has_every_part() &&
         (!first_depth_at_ || Clock::now() - *first_depth_at_ < longest);
}

size_t TopicAssembler::most_held() const { return origin_ == Origin::stream ? recent_images : 1; }

const ImageMessage& TopicAssembler::oldest_held() const {
  const std::deque<ImageMessage>& recent = static_cast<const Entry*>(choice_.depth)->recent;
  return recent[recent.size() - held_];
}

bool TopicAssembler::is_ready() const {
  constexpr int64_t longest_wait_ns = 250'000'000;
  if (choice_.depth->is_ours()) return true;  // we write depth last
  if (!problem().empty()) return false;
  const int64_t stamp_ns = oldest_held().header.stamp_ns;
  const int64_t waited_ns =
      static_cast<const Entry*>(choice_.depth)->recent.back().header.stamp_ns - stamp_ns;
  if (waited_ns < 0 || waited_ns > longest_wait_ns) return true;
  const auto* color = static_cast<const Entry*>(choice_.color);
  // A stream's other topics may not have shown themselves yet.
  const bool may_lack_parts =
      origin_ == Origin::stream ? held_ == 1 || color == nullptr : !has_every_part();
  if (settled_depth_.empty() && may_lack_parts) return false;
  return color == nullptr || color->recent.empty() || !may_improve(color->recent, stamp_ns);
}

const ImageMessage& TopicAssembler::partner_for(int64_t stamp_ns,
                                                std::vector<std::string>& warnings) const {
  const auto& color = static_cast<const Entry&>(*choice_.color);
  const ImageMessage& near = nearest(color.recent, stamp_ns);
  const int64_t apart = std::abs(near.header.stamp_ns - stamp_ns), period = period_of(color.recent);
  if (apart > ns_per_second) {
    warnings.push_back(fmt::format(
        "{} has stalled or has another clock, so its newest image is taken", color.name));
    return color.recent.back();
  }
  if (color.is_ours()) return color.recent.back();
  if (period > 0 && apart > period + period / 1000)
    warnings.push_back(fmt::format(
        "some frames have no image of {} within one period, and take the nearest that has come",
        color.name));
  return near;
}

void TopicAssembler::flush() {
  while (held_ > 0) deliver_oldest();
}

void TopicAssembler::deliver_oldest() {
  const ImageMessage& oldest = oldest_held();
  --held_;
  if (!problem().empty()) return void(++left_out_);
  const auto& depth = static_cast<const Entry&>(*choice_.depth);
  settled_depth_ = depth.name;
  Arrival arrival{{.format = origin_ == Origin::bridge ? "foxglove" : "mcap",
                   .unit_origin = "the encoding",
                   .warnings = choice_.warnings},
                  oldest.header.stamp_ns};
  Recording& recording = arrival.recording;
  if (const int64_t count = std::exchange(left_out_, 0); count > 0)
    recording.warnings.push_back(fmt::format("leaves out {} from before the colour topic began",
                                             counted(count, "depth image")));

  const auto add = [&](const Entry& entry, const ImageMessage& image, Track& track) {
    track.read = [image](size_t) { return decode(image); };
    arrival.bytes += image.pixels.bytes.size();
    const Entry* info = info_for(entry);
    return Stream{entry, std::string(image.header.frame_id),
                  info == nullptr ? std::nullopt : info->info};
  };
  Streams streams{add(depth, oldest, recording.depth)};
  if (const auto* color = static_cast<const Entry*>(choice_.color);
      color && !color->recent.empty()) {
    const ImageMessage& image = partner_for(arrival.stamp_ns, recording.warnings);
    streams.color = add(*color, image, recording.others["color"]);
    recording.others["color"].stamps_ns = {image.header.stamp_ns};
  }
  if (const auto* mask = static_cast<const Entry*>(choice_.mask); mask && !mask->recent.empty())
    streams.mask = add(*mask, mask->recent.back(), recording.others["mask"]);
  std::ranges::copy(calibrate(recording, streams, frames_), std::back_inserter(recording.warnings));
  inbox_.deliver(std::move(arrival));
}

std::set<std::string> TopicAssembler::wanted() const {
  std::set<std::string> names;
  if (!problem().empty()) return names;
  bool seeks_info = false;  // one that is named otherwise is known only by its messages
  for (const Topic* image : {choice_.depth, choice_.color, choice_.mask}) {
    if (image == nullptr) continue;
    names.insert(image->name);
    const Entry* info = info_for(*image);
    if (info != nullptr) names.insert(info->name);
    seeks_info |= info == nullptr;
  }
  for (const Entry& entry : entries_)
    if (entry.content == Content::static_transforms ||
        (seeks_info && entry.content == Content::camera_info))
      names.insert(entry.name);
  return names;
}

}  // namespace depthscope::live
