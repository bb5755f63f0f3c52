#include "core/passes/median.h"
#include "cpu/kernel.h"
#include "cpu/lower_median-inl.h"
#include "cpu/neighbours-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

constexpr int chunk = 256;

// Neighbouring windows share columns, so each column is sorted once. Sorting across those as well
// leaves the median in a band along the window's diagonal. Only windows with holes need more.
template <int Radius>
struct Windows {
  static constexpr int side = MedianWindow<Radius>::side, half = side * side / 2 + 1;
  static constexpr int band_size = Radius == 1 ? 3 : 13;

  const float* rows[side];
  HWY_ALIGN float ranked[side][chunk + 2 * lanes];

  HWY_INLINE void sort_columns(int left, int count) {
    for (int x = -lanes; x < count + Radius; x += lanes) {
      Floats column[side];
#pragma GCC unroll 5
      for (int i = 0; i < side; ++i) column[i] = load(rows[i] + left + x);
      sort_vectors(column);
#pragma GCC unroll 5
      for (int i = 0; i < side; ++i) store(column[i], ranked[i] + lanes + x);
    }
  }

  [[nodiscard]] HWY_NOINLINE Floats among_holes(int x) const {
    Floats depths[side * side];
#pragma GCC unroll 25
    for (int i = 0; i < side * side; ++i) depths[i] = load(rows[i / side] + x + i % side - Radius);
    return IfThenElseZero(is_reading(load(rows[Radius] + x)), lower_medians(depths));
  }

  [[nodiscard]] HWY_INLINE Floats medians(int left, int x) const {
    Floats band[band_size];
    int count = 0;
#pragma GCC unroll 5
    for (int i = 0; i < side; ++i) {
      Floats rank[side];
#pragma GCC unroll 5
      for (int j = 0; j < side; ++j) rank[j] = load(ranked[i] + lanes + x + j - Radius);
      sort_vectors(rank);
      if (i == 0 && !AllTrue(f32, is_reading(rank[0]))) return among_holes(left + x);
#pragma GCC unroll 5
      for (int j = 0; j < side; ++j)
        if ((i + 1) * (j + 1) <= half && (side - i) * (side - j) <= half) band[count++] = rank[j];
    }
    sort_vectors(band);
    return band[band_size / 2];
  }
};

template <int Radius>
void median_row(const float* const* rows, float* out, int width) {
  Windows<Radius> windows;
  std::copy_n(rows - Radius, windows.side, windows.rows);
  for (int left = 0; left < width; left += chunk) {
    const int count = std::min(chunk, width - left);
    windows.sort_columns(left, round_up(count, lanes));
    for (int x = 0; x < count; x += lanes) store(windows.medians(left, x), out + left + x);
  }
}

void run_median(Calls calls, Workspace& workspace) {
  const int radius = calls[0].parameters<Median>().radius;
  const View<float> out = calls[0].out.as<float>();
  for_windows(calls[0].in[0], radius, workspace, [&](int y, const float* const* rows) {
    (radius == 1 ? median_row<1> : median_row<2>)(rows, out.row(y), out.width);
  });
}

void add_median(Kernels& kernels) { kernels.add({"median"}, run_median); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(median)
#endif
