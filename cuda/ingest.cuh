#pragma once

#include "core/passes/ingest.h"
#include "core/passes/scale_offset.h"
#include "cuda/kernel.cuh"

namespace depthscope::cuda {

// The samples of four raw pixels. Staging aligns raw rows and pads them to whole quads.
template <class T, int Channels = 1>
struct RawQuad {
  Quad<T> parts[Channels];

  __device__ __forceinline__ RawQuad(const RawView& raw, int x, int y) {
    const View<const T> row{reinterpret_cast<const T*>(raw.row(y))};
    for (int part = 0; part < Channels; ++part) {
      parts[part] = load_quad(row, x * Channels + 4 * part, 0);
    }
  }
  [[nodiscard]] __device__ __forceinline__ T sample(int lane, int channel = 0) const {
    const int position = lane * Channels + channel;
    return parts[position / 4][position % 4];
  }
};

// Depth that a kernel makes from the raw frame as it goes: "ingest_depth", then "scale_offset" if
// that is fused too. The sample type is a branch that all threads take alike, which costs nothing
// beside the memory traffic and saves a kernel for each type.
class IngestedDepth {
 public:
  explicit IngestedDepth(Calls calls) : raw_(calls[0].raw), ingested_(calls[0]) {
    invalid_u8_ = invalid_sample<uint8_t>(raw_.format);
    invalid_u16_ = invalid_sample<uint16_t>(raw_.format);
    invalid_i32_ = invalid_sample<int32_t>(raw_.format);
    invalid_f32_ = invalid_sample<float>(raw_.format);
    invalid_f64_ = invalid_sample<double>(raw_.format);
    is_scaled_ = calls.size() > 1;
    if (!is_scaled_) return;
    scale_offset_ = calls[1].parameters<ScaleOffset>();
    scaled_ = Output<float>(calls[1]);
  }

  [[nodiscard]] DS_PIXEL Size size() const { return raw_.size; }

  [[nodiscard]] DS_PIXEL bool has_16_bits() const { return raw_.format.sample == Sample::u16; }
  // Lets the compiler drop the branch, and so start a kernel's loads together.
  __device__ __forceinline__ void assume_16_bits() { raw_.format.sample = Sample::u16; }

  // Takes a quad from metres() through the fused steps. One thread `owns` each quad, and writes
  // their planes there.
  [[nodiscard]] __device__ __forceinline__ Quad<float> finish(Quad<float> depth, int x, int y,
                                                              bool owns) const {
    if (owns) ingested_.store(x, y, depth);
    if (!is_scaled_) return depth;
    for (float& lane : depth.lanes) lane = scale_offset_.apply(lane);
    if (owns) scaled_.store(x, y, depth);
    return depth;
  }

  [[nodiscard]] __device__ __forceinline__ Quad<float> metres(int x, int y) const {
    switch (raw_.format.sample) {
      case Sample::u8: return metres(x, y, invalid_u8_);
      case Sample::u16: return metres(x, y, invalid_u16_);
      case Sample::i32: return metres(x, y, invalid_i32_);
      case Sample::f32: return metres(x, y, invalid_f32_);
      default: return metres(x, y, invalid_f64_);
    }
  }

 private:
  template <class T>
  [[nodiscard]] __device__ __forceinline__ Quad<float> metres(int x, int y, T invalid) const {
    const RawQuad<T> stored(raw_, x, y);
    Quad<float> depth;
    for (int lane = 0; lane < 4; ++lane) {
      depth[lane] = ingest_depth(stored.sample(lane), invalid, raw_.format.metres_per_unit);
    }
    return depth;
  }

  RawView raw_;
  Output<float> ingested_, scaled_;
  ScaleOffset scale_offset_;
  bool is_scaled_;
  uint8_t invalid_u8_;
  uint16_t invalid_u16_;
  int32_t invalid_i32_;
  float invalid_f32_;
  double invalid_f64_;
};

// Depth that an earlier kernel left in a plane, read as IngestedDepth is.
struct StoredDepth {
  View<const float> plane;

  [[nodiscard]] __device__ __forceinline__ Quad<float> metres(int x, int y) const {
    return load_quad(plane, x, y);
  }
  [[nodiscard]] __device__ __forceinline__ Quad<float> finish(Quad<float> depth, int /*x*/,
                                                              int /*y*/, bool /*owns*/) const {
    return depth;
  }
};

}  // namespace depthscope::cuda
