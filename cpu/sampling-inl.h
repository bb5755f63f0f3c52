// Reads pixels from anywhere in a plane, as floats for each channel.
#if defined(DEPTHSCOPE_CPU_SAMPLING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef DEPTHSCOPE_CPU_SAMPLING_INL_H
#undef DEPTHSCOPE_CPU_SAMPLING_INL_H
#else
#define DEPTHSCOPE_CPU_SAMPLING_INL_H
#endif

#include "cpu/masks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {

template <class Pixel>
constexpr int channel_count_of = std::is_same_v<Pixel, Rgba> ? 3 : 1;

template <class Pixel>
struct ChannelVectors {
  Floats of[channel_count_of<Pixel>];
};

HWY_INLINE ChannelVectors<Rgba> split(Words colors) {
  return {{to_floats(channel<0>(colors)), to_floats(channel<1>(colors)),
           to_floats(channel<2>(colors))}};
}

HWY_INLINE ChannelVectors<float> pixels_at(const float* plane, Ints at) {
  return {{GatherIndex(f32, plane, at)}};
}
HWY_INLINE ChannelVectors<Rgba> pixels_at(const Rgba* plane, Ints at) {
  return split(GatherIndex(u32, reinterpret_cast<const uint32_t*>(plane), at));
}
// Reads three bytes past each pixel, which a plane's margin allows.
HWY_INLINE ChannelVectors<uint8_t> pixels_at(const uint8_t* plane, Ints at) {
  const Ints words = GatherOffset(i32, reinterpret_cast<const int32_t*>(plane), at);
  return {{to_floats(And(words, Set(i32, 255)))}};
}

// Two neighbouring columns or rows, as offsets into a plane, and the second one's share.
struct Straddle {
  Ints first, second;
  Floats share;
};

template <class Pixel>
HWY_INLINE ChannelVectors<Pixel> bilinear(const Pixel* plane, const Straddle& x,
                                          const Straddle& y) {
  const auto a = pixels_at(plane, Add(y.first, x.first));
  const auto b = pixels_at(plane, Add(y.first, x.second));
  const auto c = pixels_at(plane, Add(y.second, x.first));
  const auto d = pixels_at(plane, Add(y.second, x.second));
  ChannelVectors<Pixel> result;
#pragma GCC unroll 3
  for (int i = 0; i < channel_count_of<Pixel>; ++i)
    result.of[i] =
        blend(blend(a.of[i], b.of[i], x.share), blend(c.of[i], d.of[i], x.share), y.share);
  return result;
}

}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
