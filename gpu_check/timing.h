#pragma once

#include "cuda/device_memory.h"
#include "cuda/stream_context.h"
#include "engine/timing.h"

namespace depthscope::gpu_check {

// Untimed frames first, for graphs to be made and clocks to rise.
inline int warm_up_frames(int timed_frames) { return timed_frames / 4; }

inline std::string against(const std::string& figure, const char* target, bool is_met) {
  return fmt::format("{} (target {}: {})", figure, target, is_met ? "met" : "MISSED");
}

inline std::string ms_text(double ms) { return fmt::format("{:.4f} ms", ms); }

// The GPU's time for what `queue_work(frame)` puts in the stream.
inline double median_ms(cudaStream_t stream, int timed_frames,
                        const std::function<void(int frame)>& queue_work) {
  const cuda::Event start = cuda::make_event(cudaEventDefault);
  const cuda::Event end = cuda::make_event(cudaEventDefault);
  const int warm_up = warm_up_frames(timed_frames);
  std::vector<double> times;
  for (int frame = 0; frame < warm_up + timed_frames; ++frame) {
    cuda::record(start, stream);
    queue_work(frame);
    cuda::record(end, stream);
    cuda::synchronize(stream);
    float ms = 0;
    cuda::check(cudaEventElapsedTime(&ms, start.get(), end.get()), "time a benchmark");
    if (frame >= warm_up) times.push_back(ms);
  }
  return summarise(times).median_ms;
}

// A copy in the context's memory, with aligned rows.
inline RawView to_device(cuda::StreamContext& context, const RawView& host) {
  const Size bytes{static_cast<int>(host.row_bytes()), host.size.height};
  const View<std::byte> copy = context.scratch_plane<std::byte>(bytes);
  const auto pitch = static_cast<size_t>(copy.stride);
  cuda::DeviceMemory(context.stream())
      .upload({Kind::mask, bytes, const_cast<std::byte*>(host.data), host.pitch},
              {Kind::mask, bytes, copy.data, pitch});
  return {copy.data, host.size, pitch, host.format};
}

}  // namespace depthscope::gpu_check
