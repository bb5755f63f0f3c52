#include "core/passes/color_adjust.h"
#include "cuda/ingest.cuh"

namespace depthscope::cuda {
namespace {

__global__ void depth_kernel(IngestedDepth depth) {
  const int x = 4 * thread_x(), y = thread_y();
  if (x >= depth.size().width || y >= depth.size().height) return;
  static_cast<void>(depth.finish(depth.metres(x, y), x, y, true));
}

template <class T, Channels Order>
__device__ __forceinline__ Quad<Rgba> read_color(const RawView& raw, int x, int y) {
  constexpr int channels = channel_count(Order);
  const RawQuad<T, channels> stored(raw, x, y);
  Quad<Rgba> colors;
  for (int lane = 0; lane < 4; ++lane) {
    T pixel[4] = {};
    for (int channel = 0; channel < channels; ++channel) {
      pixel[channel] = stored.sample(lane, channel);
    }
    colors[lane] = ingest_color(pixel, Order);
  }
  return colors;
}

template <class T>
__device__ __forceinline__ Quad<Rgba> read_color(const RawView& raw, int x, int y) {
  switch (raw.format.channels) {
    case Channels::grey: return read_color<T, Channels::grey>(raw, x, y);
    case Channels::rgb: return read_color<T, Channels::rgb>(raw, x, y);
    case Channels::bgr: return read_color<T, Channels::bgr>(raw, x, y);
    case Channels::rgba: return read_color<T, Channels::rgba>(raw, x, y);
    default: return read_color<T, Channels::bgra>(raw, x, y);
  }
}

// `adjusted` is empty unless color_adjust is fused.
__global__ void color_kernel(RawView raw, Output<Rgba> ingested, ColorAdjust adjust,
                             Output<Rgba> adjusted) {
  const int x = 4 * thread_x(), y = thread_y();
  if (x >= raw.size.width || y >= raw.size.height) return;
  Quad<Rgba> colors = raw.format.sample == Sample::u8 ? read_color<uint8_t>(raw, x, y)
                                                      : read_color<uint16_t>(raw, x, y);
  ingested.store(x, y, colors);
  if (!adjusted.contains(x, y)) return;
  for (Rgba& color : colors.lanes) color = adjust.apply(color);
  adjusted.store(x, y, colors);
}

__global__ void mask_kernel(RawView raw, Output<uint8_t> out) {
  const int x = 4 * thread_x(), y = thread_y();
  if (out.contains(x, y)) out.store(x, y, RawQuad<uint8_t>(raw, x, y).parts[0]);
}

template <class T>
__device__ __forceinline__ Quad<float> read_field(const RawView& raw, int x, int y) {
  const RawQuad<T> stored(raw, x, y);
  Quad<float> values;
  for (int lane = 0; lane < 4; ++lane) values[lane] = ingest_field(stored.sample(lane));
  return values;
}

__global__ void field_kernel(RawView raw, Output<float> out) {
  const int x = 4 * thread_x(), y = thread_y();
  if (!out.contains(x, y)) return;
  switch (raw.format.sample) {
    case Sample::u8: return out.store(x, y, read_field<uint8_t>(raw, x, y));
    case Sample::u16: return out.store(x, y, read_field<uint16_t>(raw, x, y));
    case Sample::i32: return out.store(x, y, read_field<int32_t>(raw, x, y));
    case Sample::f32: return out.store(x, y, read_field<float>(raw, x, y));
    case Sample::f64: return out.store(x, y, read_field<double>(raw, x, y));
  }
}

void run_depth(Context& context, Calls calls) {
  launch(context, depth_kernel, quad_grid(calls[0].raw.size), IngestedDepth(calls));
}

void run_color(Context& context, Calls calls) {
  const bool is_adjusted = calls.size() > 1;
  launch(context, color_kernel, quad_grid(calls[0].raw.size), calls[0].raw, Output<Rgba>(calls[0]),
         is_adjusted ? calls[1].parameters<ColorAdjust>() : ColorAdjust{},
         is_adjusted ? Output<Rgba>(calls[1]) : Output<Rgba>());
}

void run_mask(Context& context, Calls calls) {
  const Call& call = calls[0];
  launch(context, mask_kernel, quad_grid(call.raw.size), call.raw, Output<uint8_t>(call));
}

void run_field(Context& context, Calls calls) {
  const Call& call = calls[0];
  launch(context, field_kernel, quad_grid(call.raw.size), call.raw, Output<float>(call));
}

}  // namespace

void add_ingest(Kernels& kernels) {
  kernels.add({"ingest_depth"}, run_depth);
  kernels.add({"ingest_depth", "scale_offset"}, run_depth);
  kernels.add({"ingest_color"}, run_color);
  kernels.add({"ingest_color", "color_adjust"}, run_color);
  kernels.add({"ingest_mask"}, run_mask);
  kernels.add({"ingest_field"}, run_field);
}

}  // namespace depthscope::cuda
