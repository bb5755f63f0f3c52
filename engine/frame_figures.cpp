#include "engine/frame_figures.h"

#include <algorithm>
#include <span>
#include <utility>

#include "core/hash.h"
#include "core/passes/ingest.h"
#include "io/support/bytes.h"

namespace depthscope {
namespace {

// Change and blackness are judged at these places, whatever the image's size.
constexpr Size probe_grid{64, 48};
constexpr int fewest_probes = 32;
constexpr float same_depth_ratio = 1.1F;
constexpr int black_level = 16;  // that of video
constexpr int hot_probes = 3;

template <class Visit>
void for_each_probe(const RawView& image, const Visit& visit) {
  const auto middle = [](int cell, int cells, int pixels) {
    return (2 * cell + 1) * pixels / (2 * cells);
  };
  for (int y = 0; y < probe_grid.height; ++y)
    for (int x = 0; x < probe_grid.width; ++x)
      visit(image.row(middle(y, probe_grid.height, image.size.height)) +
            middle(x, probe_grid.width, image.size.width) * image.format.pixel_bytes());
}

struct DepthSummary {
  size_t readings = 0;
  Hash digest;
  std::vector<float> coarse;
};

template <class T>
DepthSummary summarise_samples(const RawView& depth) {
  const auto metres = [invalid = invalid_sample<T>(depth.format),
                       unit = depth.format.metres_per_unit](const std::byte* pixel) {
    return ingest_depth(load<T>(pixel), invalid, unit);
  };
  DepthSummary summary;
  for (int y = 0; y < depth.size.height; ++y) {
    const std::byte* row = depth.row(y);
    int readings = 0;
    for (int x = 0; x < depth.size.width; ++x) readings += metres(row + x * sizeof(T)) > 0 ? 1 : 0;
    summary.readings += readings;
    summary.digest.add_text({reinterpret_cast<const char*>(row), depth.row_bytes()});
  }
  summary.coarse.reserve(probe_grid.area());
  for_each_probe(depth, [&](const std::byte* pixel) { summary.coarse.push_back(metres(pixel)); });
  return summary;
}

DepthSummary summarise_depth(const RawView& depth) {
  switch (depth.format.sample) {
    case Sample::u8: return summarise_samples<uint8_t>(depth);
    case Sample::u16: return summarise_samples<uint16_t>(depth);
    case Sample::i32: return summarise_samples<int32_t>(depth);
    case Sample::f32: return summarise_samples<float>(depth);
    case Sample::f64: break;
  }
  return summarise_samples<double>(depth);
}

// A reading that comes or goes counts as a change.
std::optional<float> changed_share(std::span<const float> before, std::span<const float> now) {
  int seen = 0, changed = 0;
  for (size_t i = 0; i < before.size(); ++i) {
    const auto [near, far] = std::minmax(before[i], now[i]);
    seen += far > 0 ? 1 : 0;
    changed += far > near * same_depth_ratio ? 1 : 0;
  }
  if (seen < fewest_probes) return std::nullopt;
  return static_cast<float>(changed) / seen;
}

bool looks_black(const RawView& color) {
  const int channels = std::min(3, channel_count(color.format.channels));
  int lit = 0;
  for_each_probe(color, [&](const std::byte* pixel) {
    uint8_t level = 0;
    for (ptrdiff_t i = 0; i < channels; ++i)
      level = std::max(level, color.format.sample == Sample::u8
                                  ? load<uint8_t>(pixel + i)
                                  : ingest_level(load<uint16_t>(pixel + 2 * i)));
    lit += level > black_level ? 1 : 0;
  });
  return lit <= hot_probes;
}

}  // namespace

FrameScan::FrameScan(std::shared_ptr<const Source> source, int64_t first, int64_t end, int threads)
    : cache_(std::move(source), {.budget_bytes = threads > 0 ? size_t{256} << 20 : 0,
                                 .frames_ahead = 4 * threads,
                                 .threads = threads,
                                 .end = end}),
      figures_{.first = first} {}

void FrameScan::step() {
  try {
    figures_.frames.push_back(measure(cache_.get(figures_.end())));
  } catch (const Error& error) {
    figures_.damage[figures_.end()] = error.what();
    figures_.frames.push_back({.is_damaged = true});
  }
}

FrameFigures FrameScan::measure(const Frame& frame) {
  const RawView& depth = frame.depth().pixels;
  DepthSummary summary = summarise_depth(depth);
  FrameFigures figures{.stamp_ns = frame.stamp_ns(),
                       .size = depth.size,
                       .fill_rate = static_cast<float>(summary.readings) / depth.size.area(),
                       .earlier = earlier_};
  if (const StreamImage* color = frame.find("color")) {
    figures.color_stamp_ns = color->stamp_ns;
    figures.is_black = looks_black(color->pixels);
  }
  const uint64_t digest = summary.digest.value();
  const bool is_same = std::exchange(last_digest_, digest) == digest;
  figures.is_repeat = is_same && summary.readings > 0;
  if (is_same || summary.readings == 0) return figures;
  figures.change = changed_share(earlier_depths_[0], summary.coarse);
  figures.change_over_two = changed_share(earlier_depths_[1], summary.coarse);
  earlier_depths_[1] = std::exchange(earlier_depths_[0], std::move(summary.coarse));
  earlier_ = figures_.end();
  return figures;
}

}  // namespace depthscope
