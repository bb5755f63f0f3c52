#pragma once

// What nvcc gives a .cu file, for g++. It is included ahead of each one. Only what is correctly
// rounded on a GPU belongs here, so a kernel that compiles can also match the CPU.

#include <surface_types.h>
#include <vector_functions.h>

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <utility>

#include "tests/cuda_shim/block.h"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

#define __launch_bounds__(...)
#undef __shared__
#define __shared__ static_assert(false, "use shared<T>() or dynamic_shared<T>()");
#define threadIdx (std::as_const(depthscope::shim::position).thread)
#define blockIdx (std::as_const(depthscope::shim::position).block)
#define blockDim (std::as_const(depthscope::shim::position).block_size)
#define gridDim (std::as_const(depthscope::shim::position).grid_size)
inline constexpr int warpSize = 32;

namespace depthscope::shim {

template <class To, class From>
To copy_bits(From from) {
  To to{};
  std::memcpy(&to, &from, sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

// `source` turns a lane's place among `width` lanes into the place that it reads.
template <class T, class Source>
T shuffle(unsigned mask, T value, int width, Source source) {
  static_assert(std::is_arithmetic_v<T> && sizeof(T) >= 4);
  const Exchange exchange = warp_exchange(mask, copy_bits<uint64_t>(value));
  const int place = exchange.own_lane % width, wanted = source(place);
  if (wanted < 0 || wanted >= width) return value;
  const int lane = exchange.own_lane - place + wanted;
  const bool took_part = (exchange.lanes >> lane & 1) != 0;
  return copy_bits<T>(took_part ? exchange.values[lane] : 0x4c4c4c4c4c4c4c4c);
}

template <class Pick>
unsigned each_byte(unsigned a, unsigned b, Pick pick) {
  unsigned result = 0;
  for (int shift = 0; shift < 32; shift += 8) {
    result |= static_cast<unsigned>(pick(int(a >> shift & 255), int(b >> shift & 255))) << shift;
  }
  return result;
}

template <class T>
constexpr bool is_atomic =
    std::is_same_v<T, int> || std::is_same_v<T, unsigned> || std::is_same_v<T, unsigned long long>;

// Arguments lie one after another, each rounded up to 16 bytes.
template <class... Parameters>
struct Packing {
  static constexpr size_t sizes[] = {sizeof(Parameters)...};

  static constexpr size_t offset(size_t index) {
    return index == 0 ? 0 : offset(index - 1) + (sizes[index - 1] + 15) / 16 * 16;
  }
  static size_t pack(void** arguments, std::byte* packed) {
    for (size_t index = 0; index < sizeof...(Parameters); ++index) {
      std::memcpy(packed + offset(index), arguments[index], sizes[index]);
    }
    return offset(sizeof...(Parameters));
  }
  static void call(void (*kernel)(), const std::byte* packed) {
    [&]<size_t... Index>(std::index_sequence<Index...>) {
      reinterpret_cast<void (*)(Parameters...)>(kernel)(*reinterpret_cast<const Parameters*>(
          packed + std::integral_constant<size_t, offset(Index)>())...);
    }(std::index_sequence_for<Parameters...>());
  }
};

}  // namespace depthscope::shim

namespace depthscope::cuda {

template <class T>
T& shared() {
  static char type;
  return *static_cast<T*>(shim::static_shared_memory(&type, sizeof(T)));
}

template <class T>
T* dynamic_shared() {
  return static_cast<T*>(shim::dynamic_shared_memory());
}

// The stand-in copies the entry before another is asked for.
template <class... Parameters>
const void* entry_point(void (*kernel)(Parameters...)) {
  using Packing = shim::Packing<Parameters...>;
  static thread_local shim::Entry entry;
  entry = {Packing::pack, Packing::call, reinterpret_cast<void (*)()>(kernel)};
  return &entry;
}

}  // namespace depthscope::cuda

inline void __syncthreads(int line = __builtin_LINE()) {
  depthscope::shim::block_barrier(line, false);
}
inline int __syncthreads_count(int vote, int line = __builtin_LINE()) {
  return depthscope::shim::block_barrier(line, vote != 0).yes;
}
inline int __syncthreads_or(int vote, int line = __builtin_LINE()) {
  return __syncthreads_count(vote, line) != 0 ? 1 : 0;
}
inline int __syncthreads_and(int vote, int line = __builtin_LINE()) {
  return __syncthreads_count(vote == 0 ? 1 : 0, line) == 0 ? 1 : 0;
}
inline void __syncwarp(unsigned mask = ~0U) { depthscope::shim::warp_exchange(mask, 0); }
inline void __threadfence() {}

inline unsigned __ballot_sync(unsigned mask, int vote) {
  const auto exchange = depthscope::shim::warp_exchange(mask, vote != 0 ? 1 : 0);
  unsigned votes = 0;
  for (int lane = 0; lane < warpSize; ++lane) votes |= unsigned(exchange.values[lane] & 1) << lane;
  return votes & exchange.lanes;
}
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0 ? 1 : 0; }
inline int __all_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote == 0) == 0; }

template <class T>
T __shfl_sync(unsigned mask, T value, int lane, int width = warpSize) {
  return depthscope::shim::shuffle(mask, value, width, [&](int) { return lane & (width - 1); });
}
template <class T>
T __shfl_up_sync(unsigned mask, T value, int step, int width = warpSize) {
  return depthscope::shim::shuffle(mask, value, width, [&](int own) { return own - step; });
}
template <class T>
T __shfl_down_sync(unsigned mask, T value, int step, int width = warpSize) {
  return depthscope::shim::shuffle(mask, value, width, [&](int own) { return own + step; });
}
template <class T>
T __shfl_xor_sync(unsigned mask, T value, int flip, int width = warpSize) {
  return depthscope::shim::shuffle(mask, value, width, [&](int own) { return own ^ flip; });
}

// Threads change over only where they wait, so plain reads and writes are atomic.
#define DS_ATOMIC(name, result)                       \
  template <class T>                                  \
    requires depthscope::shim::is_atomic<T>           \
  T name(T* address, std::type_identity_t<T> value) { \
    const T old = *address;                           \
    *address = (result);                              \
    return old;                                       \
  }
DS_ATOMIC(atomicAdd, old + value)
DS_ATOMIC(atomicMin, value < old ? value : old)
DS_ATOMIC(atomicMax, value > old ? value : old)
DS_ATOMIC(atomicOr, old | value)
DS_ATOMIC(atomicAnd, (old & value))
DS_ATOMIC(atomicExch, value)
#undef DS_ATOMIC
template <class T>
  requires depthscope::shim::is_atomic<T>
T atomicCAS(T* address, std::type_identity_t<T> expected, std::type_identity_t<T> value) {
  return std::exchange(*address, *address == expected ? value : *address);
}

inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
inline int __clz(int bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline int __clzll(long long bits) { return bits == 0 ? 64 : __builtin_clzll(bits); }
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __ffsll(long long bits) { return __builtin_ffsll(bits); }
inline unsigned __brev(unsigned bits) {
  unsigned reversed = 0;
  for (int bit = 0; bit < 32; ++bit) reversed |= (bits >> bit & 1) << (31 - bit);
  return reversed;
}
inline unsigned __umulhi(unsigned a, unsigned b) { return uint64_t{a} * b >> 32; }
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return (uint64_t{high} << 32 | low) << (shift & 31) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (uint64_t{high} << 32 | low) >> (shift & 31);
}
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte) {
    const unsigned from = selector >> 4 * byte & 7;
    result |= unsigned((uint64_t{high} << 32 | low) >> 8 * from & 255) << 8 * byte;
  }
  return result;
}
inline unsigned __vmaxu4(unsigned a, unsigned b) {
  return depthscope::shim::each_byte(a, b, [](int x, int y) { return x > y ? x : y; });
}

inline unsigned __float_as_uint(float x) { return depthscope::shim::copy_bits<unsigned>(x); }
inline int __float_as_int(float x) { return depthscope::shim::copy_bits<int>(x); }
inline float __uint_as_float(unsigned x) { return depthscope::shim::copy_bits<float>(x); }
inline float __int_as_float(int x) { return depthscope::shim::copy_bits<float>(x); }

template <class T>
T __ldg(const T* address) {
  return *address;
}

template <class T>
void surf2Dwrite(T texel, cudaSurfaceObject_t surface, int x_bytes, int y) {
  depthscope::shim::write_surface(surface, x_bytes, y, &texel, sizeof texel);
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
