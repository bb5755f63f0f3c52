#include "engine/timing.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>

namespace depthscope {
namespace {

constexpr int warm_up_runs = 5;

void resample(RawImage& image, Size size) {
  const RawView from = image.pixels;
  const size_t bytes = from.format.pixel_bytes();
  const auto memory = std::make_shared<std::vector<std::byte>>(size.area() * bytes);
  std::byte* out = memory->data();
  for (int y = 0; y < size.height; ++y) {
    const std::byte* row = from.row(y * from.size.height / size.height);
    for (int x = 0; x < size.width; ++x, out += bytes)
      std::memcpy(out, row + x * from.size.width / size.width * bytes, bytes);
  }
  image = {
      {memory->data(), size, size.width * bytes, from.format}, image.camera.resized(size), memory};
}

PlanRequest request_for_every_pass(Engine& engine, const Preset& preset, const FrameShape& shape) {
  PlanRequest request{default_outputs(preset, shape)};
  for (size_t i = preset.passes.size(); i-- > 0;) {
    engine.configure(preset, request);
    if (engine.chain().prepare(shape).passes[i].state == PassStatus::State::unread)
      request.wanted.push_back(preset.label(i) + ".out");
  }
  return request;
}

// Calls `measured` with the time and the result of each run after the first few.
template <class Measured>
void run_in_turn(Engine& engine, std::span<const Frame> frames, int runs, Measured measured) {
  engine.reset();
  for (int run = 0; run < warm_up_runs + runs; ++run) {
    Frame frame = frames[run % frames.size()];
    frame.depth().stamp_ns = run;  // going round again must not restart history
    const auto start = std::chrono::steady_clock::now();
    engine.push(frame);
    const CameraResult& result = engine.finish().front();
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    if (run >= warm_up_runs) measured(took.count(), result);
  }
}

std::vector<PassTiming> time_passes(Engine& engine, std::span<const Frame> frames, int runs) {
  const Preset& preset = engine.chain().preset();
  // Row 0 is ingest, and row i + 1 the preset's pass i.
  std::vector<std::vector<double>> rows(preset.passes.size() + 1);
  engine.measure_stages(true);
  run_in_turn(engine, frames, runs, [&](double /*chain_ms*/, const CameraResult& result) {
    rows[0].push_back(0);
    for (const StageTime& stage : result.times) {
      const uint64_t id = result.plan->steps[stage.first_step].entry_id;
      const auto entry = std::ranges::find(preset.passes, id, &PassEntry::id);
      if (entry == preset.passes.end()) {
        rows[0].back() += stage.ms;
      } else {
        rows[entry - preset.passes.begin() + 1].push_back(stage.ms);
      }
    }
  });
  engine.measure_stages(false);
  std::vector<PassTiming> passes{{"ingest", "ingest", summarise(rows[0]).median_ms}};
  for (size_t i = 0; i < preset.passes.size(); ++i)
    if (!rows[i + 1].empty())
      passes.push_back(
          {preset.passes[i].pass->type, preset.label(i), summarise(rows[i + 1]).median_ms});
  return passes;
}

}  // namespace

std::vector<Frame> frames_to_time(const Source& source, int64_t first, int64_t end,
                                  std::optional<Size> size) {
  std::vector<Frame> frames;
  size_t bytes = 0;
  for (int64_t index = first; index < end && frames.size() < 32 && bytes < 512U << 20; ++index) {
    Frame& frame = frames.emplace_back(source.read(index));
    if (size)
      for (StreamImage& image : frame.streams) resample(image, *size);
    bytes += frame.bytes();
  }
  return frames;
}

Durations summarise(std::vector<double> times_ms) {
  std::ranges::sort(times_ms);
  const auto rank = static_cast<size_t>(std::ceil(0.99 * times_ms.size()));
  return {times_ms[times_ms.size() / 2], times_ms[rank - 1]};
}

ChainTiming time_chain(Engine& engine, const Preset& preset, std::span<const Frame> frames,
                       int runs) {
  PlanRequest request = request_for_every_pass(engine, preset, frames.front().shape());
  engine.configure(preset, request);
  require_runnable(preset, engine.chain().prepare(frames.front().shape()));
  std::vector<double> chain_ms;
  run_in_turn(engine, frames, runs,
              [&](double ms, const CameraResult& /*result*/) { chain_ms.push_back(ms); });
  request.fuse = false;
  engine.configure(preset, request);
  return {summarise(chain_ms), time_passes(engine, frames, runs)};
}

}  // namespace depthscope
