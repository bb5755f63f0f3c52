#include "io/ros/video_topics.h"

#include "io/video/nal_units.h"

namespace depthscope::ros {

bool is_video(std::string_view encoding) { return !nal_codec_named(encoding).empty(); }

std::function<Image(size_t)> recorded_video(const std::shared_ptr<const Bag>& bag,
                                            BagTopic& topic) {
  const auto read = [bag, whole = std::make_shared<const BagTopic>(topic)](size_t index) {
    return parse_image(whole->read(index), *whole).pixels;
  };
  size_t first_key = 0;
  auto picture = picture_reader(
      camera_video(nal_codec_named(topic.encoding), topic.messages.size(), read, first_key));
  topic.messages.erase(topic.messages.begin(), topic.messages.begin() + first_key);
  return [picture = std::move(picture), first_key](size_t at) { return picture(first_key + at); };
}

std::vector<ImageMessage> ArrivingVideo::take(const ImageMessage& message) {
  const std::string_view codec = nal_codec_named(message.encoding);
  const Bytes packet = message.pixels.bytes;
  if (std::string sets = parameter_sets_in(codec, packet); !sets.empty()) setup_ = std::move(sets);
  if (!decoder_) {
    if (!is_key_packet(codec, packet)) return {};
    decoder_ = std::make_unique<VideoDecoder>(Codec{std::string(codec), setup_});
    awaited_.clear();
  }
  constexpr size_t most_awaited = 32;
  if (awaited_.size() == most_awaited) awaited_.erase(awaited_.begin());
  awaited_[++count_] = message;
  std::vector<Picture> pictures;
  bool is_whole = decoder_->decode(packet, count_, pictures);
  std::vector<ImageMessage> ready;
  for (Picture& picture : pictures) {
    auto sent = awaited_.extract(picture.packet);
    is_whole &= !picture.is_damaged;
    if (!is_whole || sent.empty()) continue;
    ready.emplace_back(std::move(sent.mapped())).picture = std::move(picture.image);
  }
  if (!is_whole) decoder_.reset();
  return ready;
}

}  // namespace depthscope::ros
