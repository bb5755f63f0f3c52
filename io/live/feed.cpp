#include "io/live/feed.h"

namespace depthscope::live {
namespace {

class Description final : public Source {
 public:
  explicit Description(SourceInfo info) : info_(std::move(info)) { info_.frames = 0; }

  [[nodiscard]] const SourceInfo& info() const override { return info_; }
  [[nodiscard]] int64_t stamp_ns(int64_t /*index*/) const override { return 0; }
  [[nodiscard]] Frame read(int64_t /*index*/) const override {
    fail("{}: is live, so its frames cannot be read again; record it first", info_.address);
  }

 private:
  SourceInfo info_;
};

}  // namespace

Arrival damaged_arrival(const Error& error) {
  Arrival arrival{.is_damaged = true};
  arrival.recording.depth.read = [error](size_t) -> Image { throw error; };
  return arrival;
}

Track track_of(Image image) {
  return {.read = [image = std::move(image)](size_t) { return image; }};
}

void set_pose(Recording& recording, const std::optional<Pose>& pose, std::string origin) {
  recording.world_pose = [pose](size_t, int64_t) { return pose; };
  recording.poses_origin = std::move(origin);
}

DecodedArrival decode(Arrival arrival, int64_t index, const std::string& address,
                      const SourceOptions& options) {
  Recording& recording = arrival.recording;
  std::string name = fmt::format("{}: frame {}", address, index);
  const auto complete = [&](Track& track) {
    // Decoded here, since a source reads its first images twice.
    track.read = track_of(in_file(name, [&] { return track.read(0); })).read;
    track.name = [&name](size_t) { return name; };
    track.stamps_ns = {arrival.stamp_ns};
  };
  complete(recording.depth);
  std::map<std::string, int64_t> own_stamps;
  for (auto& [stream, track] : recording.others) {
    if (!track.stamps_ns.empty()) own_stamps[stream] = track.stamps_ns[0];
    complete(track);
  }
  for (std::string& warning : recording.warnings) warning = fmt::format("{}: {}", address, warning);
  const std::shared_ptr<const Source> source = make_source(address, std::move(recording), options);
  DecodedArrival decoded{source->info(), source->read(0)};
  decoded.frame.index = index;
  for (const auto& [stream, stamp_ns] : own_stamps) decoded.frame.find(stream)->stamp_ns = stamp_ns;
  return decoded;
}

std::shared_ptr<const Source> source_described_by(SourceInfo info) {
  return std::make_shared<Description>(std::move(info));
}

}  // namespace depthscope::live
