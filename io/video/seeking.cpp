#include "io/video/seeking.h"

#include <algorithm>
#include <array>
#include <deque>
#include <mutex>
#include <set>

namespace depthscope {
namespace {

// How many packets later than its own a picture may come out, and how far threads that read one
// after another may get out of step.
constexpr size_t longest_delay = 64, nearby = 16;

// A decoder on its way through the video, with the pictures that it gave last.
class DecodingRun {
 public:
  Picture find(const CodedVideo& video, size_t packet, size_t start) {
    const std::scoped_lock lock(mutex_);
    const auto kept = [&] { return std::ranges::find(recent_, packet, &Picture::packet); };
    const bool will_come = packet >= next_ ? start <= next_ + nearby : awaited_.contains(packet);
    const bool is_known = kept() != recent_.end() || is_damaged(packet, start);
    if (start < first_ || !(is_known || (decoder_ && will_come))) restart(video, start);
    const auto reach = [&] {
      while (kept() == recent_.end() && !is_damaged(packet, start) && decoder_ &&
             next_ <= packet + longest_delay)
        advance(video, packet);
      return kept() != recent_.end() && !is_damaged(packet, start);
    };
    // Some key frames only begin to refresh the picture, and the one before has then done so.
    if (!reach() && first_ == start && start > 0) restart(video, video.start_for(start - 1));
    if (!reach()) fail_damaged("the frame, or one that it is predicted from, cannot be decoded");
    return *kept();
  }

 private:
  [[nodiscard]] bool is_damaged(size_t packet, size_t start) const {
    const auto found = damaged_.lower_bound(start);
    return found != damaged_.end() && *found <= packet;
  }

  void restart(const CodedVideo& video, size_t start) {
    decoder_.reset();
    recent_.clear();
    awaited_.clear();
    damaged_.clear();
    first_ = next_ = start;
    decoder_ = std::make_unique<VideoDecoder>(video.codec);
  }

  // Pictures shown before a key frame may follow it and need what came before it. A run that starts
  // at that key frame cannot judge them.
  void note_damage(const CodedVideo& video, size_t packet) {
    if (packet < video.packets && video.start_for(packet) >= first_) damaged_.insert(packet);
  }

  void advance(const CodedVideo& video, size_t wanted) {
    std::vector<Picture> pictures;
    if (next_ == video.packets) {
      decoder_->finish(pictures);
      decoder_.reset();
    } else {
      Blob packet;
      try {
        packet = video.read(next_);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): an empty packet is damaged
      }
      if (!decoder_->decode(packet.bytes, next_, pictures)) note_damage(video, next_);
      awaited_.insert(next_++);
    }
    for (Picture& picture : pictures) {
      if (awaited_.erase(picture.packet) == 0) continue;
      if (picture.is_damaged) note_damage(video, picture.packet);
      constexpr size_t budget_bytes = size_t{48} << 20;
      const size_t most = std::clamp<size_t>(budget_bytes / (picture.bytes + 1), 4, 2 * nearby);
      while (recent_.size() >= most && recent_.front().packet != wanted) recent_.pop_front();
      recent_.push_back(std::move(picture));
    }
  }

  std::mutex mutex_;
  std::unique_ptr<VideoDecoder> decoder_;  // none once it has reached the end
  size_t first_ = 0, next_ = 0;
  std::set<size_t> awaited_, damaged_;
  std::deque<Picture> recent_;
};

// Playback, the replay of history and a scan of the whole recording each keep a run of their own.
class PictureReader {
 public:
  explicit PictureReader(CodedVideo video) : video_(std::move(video)) {}

  Image read(size_t packet) {
    const size_t start = video_.start_for(packet);
    return choose(packet, start).find(video_, packet, start).image();
  }

 private:
  struct Slot {
    DecodingRun run;
    size_t asked = 0;
    uint64_t last_use = 0;
  };

  DecodingRun& choose(size_t packet, size_t start) {
    const std::scoped_lock lock(mutex_);
    // Best is the run that has least to decode, and failing any the one unused for longest.
    Slot& best = *std::ranges::min_element(slots_, {}, [&](const Slot& slot) {
      const bool leads_there =
          slot.last_use > 0 && start <= slot.asked + nearby && slot.asked <= packet + nearby;
      const size_t distance = std::max(slot.asked, packet) - std::min(slot.asked, packet);
      return std::pair(leads_there ? distance : SIZE_MAX, slot.last_use);
    });
    best.asked = packet;
    best.last_use = ++clock_;
    return best.run;
  }

  const CodedVideo video_;
  std::mutex mutex_;
  std::array<Slot, 3> slots_;
  uint64_t clock_ = 0;
};

}  // namespace

std::function<Image(size_t)> picture_reader(CodedVideo video) {
  return [reader = std::make_shared<PictureReader>(std::move(video))](size_t packet) {
    return reader->read(packet);
  };
}

}  // namespace depthscope
