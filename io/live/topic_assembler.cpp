#include "io/live/topic_assembler.h"

#include <utility>

#include "io/pairing.h"
#include "io/support/lines.h"

namespace depthscope::live {
namespace {

using namespace ros;

constexpr size_t max_topics = 1024, recent_images = 8, recent_infos = 32;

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

const CameraInfo& TopicAssembler::Entry::info_at(int64_t stamp_ns) const {
  const auto found = std::find_if(infos.rbegin(), infos.rend(),
                                  [&](const CameraInfo& one) { return one.stamp_ns <= stamp_ns; });
  if (found != infos.rend()) return *found;
  const bool is_other_clock = infos.front().stamp_ns - stamp_ns > ns_per_second;
  return is_other_clock ? infos.back() : infos.front();
}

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
  SourceOptions options = options_;
  if (is_settled) options.depth_topic = settled_depth_;
  choice_ = choose_topics(topics_, options);
  if (is_settled) choice_.warnings = std::move(warnings);
  if (choice_.depth == before) return;
  const auto* depth = static_cast<const Entry*>(choice_.depth);
  held_ = 0;
  if (!is_settled && depth != nullptr) held_ = std::min(depth->recent.size(), most_held());
}

std::vector<const TopicAssembler::Entry*> TopicAssembler::chosen() const {
  std::vector<const Entry*> all;
  if (choice_.depth != nullptr) all.push_back(static_cast<const Entry*>(choice_.depth));
  for (const auto& [name, topic] : choice_.others) all.push_back(static_cast<const Entry*>(topic));
  return all;
}

void TopicAssembler::receive(const std::string& name, const Blob& message) {
  const auto entry = std::ranges::find(entries_, name, &Topic::name);
  if (entry == entries_.end()) return;
  try {
    if (entry->holds_images())
      for (const ImageMessage& image : images_in(*entry, message)) receive_image(*entry, image);
    if (entry->content == Content::camera_info) {
      entry->infos.push_back(parse_camera_info(message.bytes, *entry));
      if (entry->infos.size() > recent_infos) entry->infos.pop_front();
    }
    // In a stream, /tf may come before the depth that tells whose it is.
    const bool is_own_tf = entry->content == Content::moving_transforms &&
                           (&*entry == choice_.poses || choice_.depth == nullptr);
    if (entry->content == Content::static_transforms || is_own_tf)
      poses_.receive(message.bytes, *entry);
  } catch (const Error& error) {
    // Without any other message, frames go on, with a warning where that matters.
    if (&*entry == choice_.depth) {
      if (!is_warming_up()) flush();
      inbox_.deliver(damaged_arrival(error));
    }
  }
  while (held_ > 0 && is_ready()) deliver_oldest();
}

std::vector<ImageMessage> TopicAssembler::images_in(Entry& entry, const Blob& message) {
  const ImageMessage image = parse_image(message, entry);
  if (!is_video(image.encoding) || &entry == choice_.depth) return {image};
  try {
    return entry.video.take(image);
  } catch (const Error&) {
    if (entry.encoding.empty()) {
      entry.encoding = "video that FFmpeg is missing for";
      choose();
    }
    throw;
  }
}

void TopicAssembler::receive_image(Entry& entry, const ImageMessage& image) {
  const bool replaces = is_warming_up();
  while (&entry == choice_.depth && !replaces && held_ >= most_held()) deliver_oldest();
  if (entry.recent.size() == recent_images) {
    const bool is_partner = &entry != choice_.depth && std::ranges::count(chosen(), &entry) > 0;
    while (is_partner && held_ > 0 &&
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
    held_ = replaces ? 1 : std::min(held_ + 1, entry.recent.size());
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
    return !entry.infos.empty() && !frame.empty() && entry.infos.back().frame_id == frame;
  });
  return found == entries_.end() ? nullptr : &*found;
}

bool TopicAssembler::has_every_part() const {
  const bool has_heard_every_info = std::ranges::none_of(entries_, [](const Entry& entry) {
    return entry.content == Content::camera_info && entry.infos.empty();
  });
  return std::ranges::all_of(chosen(), [&](const Entry* image) {
    const Entry* info = info_for(*image);
    return !image->recent.empty() &&
           (info == nullptr ? has_heard_every_info : !info->infos.empty());
  });
}

// A bridge's topics start one by one, and frames from before then would lack their colour or
// camera.
bool TopicAssembler::is_warming_up() const {
  constexpr std::chrono::seconds longest{2};
  return origin_ != Origin::stream && settled_depth_.empty() && !has_every_part() &&
         (!first_depth_at_ || Clock::now() - *first_depth_at_ < longest);
}

size_t TopicAssembler::most_held() const {
  if (origin_ == Origin::stream || awaits_pose()) return recent_images;
  return origin_ == Origin::dds ? 3 : 1;
}

bool TopicAssembler::awaits_pose() const {
  return held_ > 0 && choice_.poses != nullptr && poses_.are_awaited(oldest_held().header);
}

// Only a CameraInfo that has been coming with each image is waited for.
bool TopicAssembler::awaits_lens(const Entry& images, int64_t stamp_ns) const {
  const Entry* info = info_for(images);
  if (info == nullptr || info->infos.empty()) return false;
  const int64_t newest_ns = info->infos.back().stamp_ns;
  return newest_ns < nearest(images.recent, stamp_ns).header.stamp_ns &&
         nearest(images.recent, newest_ns).header.stamp_ns == newest_ns;
}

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
  const bool has_every_lens = std::ranges::all_of(
      chosen(), [&](const Entry* images) { return info_for(*images) != nullptr; });
  // A stream's other topics may not have shown themselves yet.
  const bool may_lack_parts =
      origin_ == Origin::stream ? held_ == 1 || !choice_.others.contains("color") || !has_every_lens
                                : !has_every_part();
  if ((settled_depth_.empty() && may_lack_parts) || awaits_pose()) return false;
  return std::ranges::none_of(chosen(), [&](const Entry* images) {
    return !images->recent.empty() &&
           (may_improve(images->recent, stamp_ns) || awaits_lens(*images, stamp_ns));
  });
}

const ImageMessage& TopicAssembler::partner_for(const Entry& entry, int64_t stamp_ns,
                                                std::vector<std::string>& warnings) {
  const ImageMessage& near = nearest(entry.recent, stamp_ns);
  const int64_t apart = std::abs(near.header.stamp_ns - stamp_ns), period = period_of(entry.recent);
  if (apart > ns_per_second) {
    warnings.push_back(fmt::format(
        "{} has stalled or has another clock, so its newest image is taken", entry.name));
    return entry.recent.back();
  }
  if (entry.is_ours()) return entry.recent.back();
  if (period > 0 && apart > period + period / 1000)
    warnings.push_back(fmt::format(
        "some frames have no image of {} within one period, and take the nearest that has come",
        entry.name));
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
  constexpr std::array formats{"foxglove", "ros2", "mcap"};
  Arrival arrival{{.format = formats[static_cast<size_t>(origin_)],
                   .unit_origin = "the encoding",
                   .warnings = choice_.warnings},
                  oldest.header.stamp_ns};
  Recording& recording = arrival.recording;
  if (const int64_t count = std::exchange(left_out_, 0); count > 0)
    recording.warnings.push_back(fmt::format("leaves out {} from before every named topic began",
                                             counted(count, "depth image")));

  const auto add = [&](const Entry& entry, const ImageMessage& image, Track& track) {
    track.read = [image](size_t) { return decode(image); };
    arrival.bytes += image.pixels.bytes.size();
    const Entry* info = info_for(entry);
    Stream stream{entry, std::string(image.header.frame_id)};
    if (info != nullptr && !info->infos.empty()) stream.info = info->info_at(image.header.stamp_ns);
    return stream;
  };
  Streams streams{add(depth, oldest, recording.depth)};
  for (const auto& [name, topic] : choice_.others) {
    const auto& entry = static_cast<const Entry&>(*topic);
    if (entry.recent.empty()) continue;
    const ImageMessage& image = partner_for(entry, arrival.stamp_ns, recording.warnings);
    streams.others[name] = add(entry, image, recording.others[name]);
    recording.others[name].stamps_ns = {image.header.stamp_ns};
  }
  std::ranges::copy(calibrate(recording, streams, poses_.frames()),
                    std::back_inserter(recording.warnings));
  if (options_.poses.empty()) poses_.place(recording, depth, oldest.header, choice_.poses);
  inbox_.deliver(std::move(arrival));
}

std::set<std::string> TopicAssembler::wanted() const {
  std::set<std::string> names;
  if (!problem().empty()) return names;
  bool seeks_info = false;  // one that is named otherwise is known only by its messages
  if (choice_.poses != nullptr) names.insert(choice_.poses->name);
  for (const Entry* image : chosen()) {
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
