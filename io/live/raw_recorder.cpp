#include "io/live/raw_recorder.h"

#include <algorithm>

#include "core/owned_plane.h"
#include "core/passes/ingest.h"
#include "core/warning.h"
#include "io/sinks/mcap_sink.h"

namespace depthscope::live {
namespace {

constexpr size_t backlog_bytes = size_t{192} << 20;

// `convert` takes a pixel's samples.
template <class Stored, class Convert>
OwnedPlane map_plane(const RawView& raw, Kind kind, const Convert& convert) {
  using Pixel = decltype(convert(nullptr));
  OwnedPlane plane(kind, raw.size);
  const View<Pixel> out = plane.as<Pixel>();
  const int channels = channel_count(raw.format.channels);
  std::vector<Stored> aligned(raw.size.width * channels);
  for (int y = 0; y < out.height; ++y) {
    std::memcpy(aligned.data(), raw.row(y), raw.row_bytes());
    for (int x = 0; x < out.width; ++x) out.at(x, y) = convert(&aligned[x * channels]);
  }
  return plane;
}

template <class Stored>
OwnedPlane values_from(const RawView& raw, Kind kind) {
  if (kind == Kind::field)
    return map_plane<Stored>(raw, kind, [](const Stored* value) { return ingest_field(*value); });
  const auto invalid = invalid_sample<Stored>(raw.format);
  return map_plane<Stored>(raw, Kind::depth, [&](const Stored* value) {
    return ingest_depth(*value, invalid, raw.format.metres_per_unit);
  });
}

template <class Stored>
OwnedPlane color_from(const RawView& raw) {
  return map_plane<Stored>(raw, Kind::color, [&](const Stored* pixel) {
    return ingest_color(pixel, raw.format.channels);
  });
}

OwnedPlane ingested(const RawView& raw, Kind kind) {
  const Sample sample = raw.format.sample;
  if (kind == Kind::mask)
    return map_plane<uint8_t>(raw, kind, [](const uint8_t* level) { return *level; });
  if (kind == Kind::color)
    return sample == Sample::u8 ? color_from<uint8_t>(raw) : color_from<uint16_t>(raw);
  switch (sample) {
    case Sample::u8: return values_from<uint8_t>(raw, kind);
    case Sample::u16: return values_from<uint16_t>(raw, kind);
    case Sample::i32: return values_from<int32_t>(raw, kind);
    case Sample::f32: return values_from<float>(raw, kind);
    case Sample::f64: break;
  }
  return values_from<double>(raw, kind);
}

std::shared_ptr<GrowingFile> claim(const SinkOptions& options) {
  if (!is_mcap_output(options))
    fail("{}: is not a recording's name; end it in .mcap", options.path.string());
  return std::make_shared<GrowingFile>(options, Inputs());
}

}  // namespace

RawRecorder::RawRecorder(const SinkOptions& sink, std::vector<RigCamera> cameras)
    : path_(sink.path),
      cameras_(std::move(cameras)),
      file_(claim(sink)),
      thread_([this] { work(); }) {}

void RawRecorder::offer(Offer frame, bool waits) {
  std::unique_lock lock(mutex_);
  const auto has_room = [&] { return waiting_bytes_ < backlog_bytes; };
  if (waits) changed_.wait(lock, has_room);
  if (is_closing_) return;
  ++offered_;
  if (has_failed_) return;
  if (!has_room()) {
    lose(fmt::format("{}: is written more slowly than frames arrive; use a faster disk",
                     path_.string()));
    return;
  }
  waiting_bytes_ += frame.bytes;
  waiting_.push_back(std::move(frame));
  changed_.notify_all();
}

RecordingStatus RawRecorder::finish() {
  std::unique_lock lock(mutex_);
  is_closing_ = true;
  changed_.notify_all();
  changed_.wait(lock, [&] { return is_done_; });
  lock.unlock();
  return status();
}

RecordingStatus RawRecorder::status() const {
  const std::scoped_lock lock(mutex_);
  const int64_t written = file_->frames();
  return {!is_done_, written, has_failed_ ? offered_ - written : lost_, problem_};
}

void RawRecorder::work() {
  // A failure to write is for good, and says more than any before it.
  const auto attempt = [&](const auto& action) {
    try {
      action();
    } catch (const std::exception& error) {
      const std::scoped_lock lock(mutex_);
      has_failed_ = true;
      problem_ = message_of(error);
    }
  };
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return is_closing_ || !waiting_.empty(); });
    if (waiting_.empty()) break;
    const Offer next = std::move(waiting_.front());
    waiting_.pop_front();
    waiting_bytes_ -= next.bytes;
    changed_.notify_all();
    if (has_failed_) continue;
    lock.unlock();
    attempt([&] { write(next); });
    lock.lock();
  }
  const bool completes = sink_ && !has_failed_;
  lock.unlock();
  if (completes) attempt([&] { std::ranges::for_each(sink_->close(), warn); });
  sink_.reset();
  file_->release();
  lock.lock();
  is_done_ = true;
  changed_.notify_all();
}

void RawRecorder::write(const Offer& offered) {
  DecodedArrival decoded;
  try {
    decoded = offered.decode();
  } catch (const Error& error) {
    const std::scoped_lock lock(mutex_);
    lose(error.what());
    return;
  }
  const Frame& frame = decoded.frame;
  if (!sink_) {
    for (size_t camera = 0; camera < cameras_.size(); ++camera)
      if (camera == offered.camera || !cameras_[camera].source)
        cameras_[camera].source = source_described_by(decoded.info);
    sink_ = open_mcap_sink(file_, {path_}, Rig(cameras_));
  }
  std::deque<OwnedPlane> pixels;
  std::vector<OutputPlane> planes;
  const auto add = [&](const StreamImage& image) {
    planes.push_back({image.name,
                      pixels.emplace_back(ingested(image.pixels, stream_kind(image.name))).view(),
                      image.camera, image.stamp_ns});
  };
  std::for_each(frame.streams.begin() + 1, frame.streams.end(), add);
  add(frame.depth());
  sink_->write({frame.index, frame.stamp_ns(), planes, {}, offered.camera, frame.pose});
}

void RawRecorder::lose(const std::string& problem) {
  ++lost_;
  if (problem_.empty()) problem_ = problem;
}

}  // namespace depthscope::live
