#include <cstring>
#include "core/passes/color_adjust.h"
#include "cpu/color_rows-inl.h"
#include "cpu/depth_rows-inl.h"
#include "cpu/each_pixel-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

void run_depth(Calls calls, Workspace& workspace) {
  const Size size = calls[0].out.size;
  const auto scratch = workspace.take_per_worker<float>(size.width);
  for_rows(size.height, [&](int y, int worker) { ingested_row(calls, y, true, scratch[worker]); });
}

void run_color(Calls calls, Workspace& /*workspace*/) {
  const View<Rgba> out = calls[0].out.as<Rgba>();
  for_rows(out.height,
           [&](int y, int /*worker*/) { ingest_color_row(calls[0].raw, y, out.row(y)); });
}

void run_adjusted_color(Calls calls, Workspace& /*workspace*/) {
  const View<Rgba> out = calls[1].out.as<Rgba>();
  for_rows(out.height, [&](int y, int /*worker*/) {
    Rgba* ingested = row_or(calls[0].out, y, out.row(y));
    ingest_color_row(calls[0].raw, y, ingested);
    map_row(out.row(y), out.width, calls[1].parameters<ColorAdjust>(),
            static_cast<const Rgba*>(ingested));
  });
}

void run_mask(Calls calls, Workspace& /*workspace*/) {
  const View<uint8_t> out = calls[0].out.as<uint8_t>();
  for_rows(out.height,
           [&](int y, int /*worker*/) { std::memcpy(out.row(y), calls[0].raw.row(y), out.width); });
}

template <class T>
HWY_INLINE T unaligned_sample(const std::byte* row, int x) {
  T sample;
  std::memcpy(&sample, row + x * sizeof(T), sizeof(T));
  return sample;
}

template <class T>
void ingest_field_as(const Call& call) {
  const View<float> out = call.out.as<float>();
  for_rows(out.height, [&](int y, int /*worker*/) HWY_ATTR {
    const std::byte* stored = call.raw.row(y);
    float* values = out.row(y);
    const int width = out.width;
#pragma omp simd
    for (int x = 0; x < width; ++x) values[x] = ingest_field(unaligned_sample<T>(stored, x));
  });
}

void run_field(Calls calls, Workspace& /*workspace*/) {
  switch (calls[0].raw.format.sample) {
    case Sample::u8: return ingest_field_as<uint8_t>(calls[0]);
    case Sample::u16: return ingest_field_as<uint16_t>(calls[0]);
    case Sample::i32: return ingest_field_as<int32_t>(calls[0]);
    case Sample::f32: return ingest_field_as<float>(calls[0]);
    case Sample::f64: return ingest_field_as<double>(calls[0]);
  }
}

void add_ingest(Kernels& kernels) {
  kernels.add({"ingest_depth"}, run_depth);
  kernels.add({"ingest_depth", "scale_offset"}, run_depth);
  kernels.add({"ingest_color"}, run_color);
  kernels.add({"ingest_color", "color_adjust"}, run_adjusted_color);
  kernels.add({"ingest_mask"}, run_mask);
  kernels.add({"ingest_field"}, run_field);
}

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(ingest)
#endif
