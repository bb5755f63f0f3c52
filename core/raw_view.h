#pragma once

#include <bit>

#include "core/plane.h"

namespace depthscope {

enum class Sample { u8, u16, i32, f32, f64 };
enum class Channels { grey, rgb, bgr, rgba, bgra };

DS_PIXEL constexpr size_t sample_bytes(Sample sample) {
  return sample == Sample::u8 ? 1 : sample == Sample::u16 ? 2 : sample == Sample::f64 ? 8 : 4;
}

DS_PIXEL constexpr int channel_count(Channels channels) {
  if (channels == Channels::grey) return 1;
  return channels == Channels::rgb || channels == Channels::bgr ? 3 : 4;
}

// How stored values are to be read. Depth is grey, of any sample type; colour is u8 or u16.
// Samples are in the host's byte order, and depth is linear Z: sources resolve other encodings.
struct RawFormat {
  Sample sample = Sample::u8;
  Channels channels = Channels::grey;
  float metres_per_unit = 1;  // depth only
  double invalid = 0;         // depth only: a stored value that means no reading, as 0 always does

  [[nodiscard]] DS_PIXEL size_t pixel_bytes() const {
    return sample_bytes(sample) * channel_count(channels);
  }
  // `invalid` may be NaN, so it is compared by its bits.
  bool operator==(const RawFormat& other) const {
    return sample == other.sample && channels == other.channels &&
           metres_per_unit == other.metres_per_unit &&
           std::bit_cast<uint64_t>(invalid) == std::bit_cast<uint64_t>(other.invalid);
  }
};

// Pixels before ingest. The address and the pitch need no alignment, and the last row no padding.
struct RawView {
  const std::byte* data = nullptr;
  Size size;
  size_t pitch = 0;  // in bytes
  RawFormat format;
  // A program's own CUDA memory, which only the CUDA backend takes, and the stream that fills it.
  bool is_on_device = false;
  void* stream = nullptr;

  [[nodiscard]] DS_PIXEL const std::byte* row(int y) const { return data + y * pitch; }
  [[nodiscard]] DS_PIXEL size_t row_bytes() const { return size.width * format.pixel_bytes(); }
  [[nodiscard]] DS_PIXEL size_t bytes() const { return pitch * (size.height - 1) + row_bytes(); }
};

}  // namespace depthscope
