#include "core/passes/sdf.h"

#include <bit>

#include "cpu/kernel.h"
#include "cpu/masks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// The exact transform has two parts. Sweeps down and up give each pixel's `gap`, the distance to
// the other side within its column. Along each row, the squared distance is then the least
// dx² + gap², taking a gap of 0 for pixels of the other side.

constexpr Rebind<int8_t, decltype(i16)> i8_per_short;
constexpr Half<decltype(i16)> i16_per_float;

// Up to this cap, trying every dx in 16 bits beats the linear method.
constexpr int max_scanned_cap = 127;
constexpr int row_margin = 192;

// All ones in the lanes that are inside.
HWY_INLINE Shorts sides(const uint8_t* mask) {
  return ShiftRight<15>(PromoteTo(i16, LoadU(i8_per_short, reinterpret_cast<const int8_t*>(mask))));
}

// The gaps towards one end of the columns, from those of the row before.
void step_gaps(const uint8_t* mask, const uint8_t* mask_before, const int16_t* before, int width,
               int cap, int16_t* gaps) {
  for (int x = 0; x < width; x += short_lanes) {
    const Shorts carried =
        AndNot(Xor(sides(mask + x), sides(mask_before + x)), Load(i16, before + x));
    Store(Min(Add(carried, Set(i16, 1)), Set(i16, cap)), i16, gaps + x);
  }
}

// Where a row's distances go: the field, its feathered mask, or both.
struct RowOutput {
  Sdf sdf;
  Feather feather;
  const uint8_t* mask;
  float* field;
  uint8_t* matte;

  HWY_INLINE void put(Floats distances, int x) const {
    const Floats result = IfThenElse(are_inside(load_levels(mask + x)), Neg(distances), distances);
    if (field != nullptr) store(result, field + x);
    if (matte != nullptr) store_levels(feathered(feather, result), matte + x);
  }
  HWY_INLINE void put_squared(Ints squared, int x) const {
    put(lesser(Sqrt(to_floats(squared)), splat(sdf.max_distance)), x);
  }
};

// For short caps: tries every dx on whole vectors, and skips those far from the outline.
class Scan {
 public:
  static size_t scratch_count(int stride) {
    return 3 * static_cast<size_t>(stride + 2 * row_margin);
  }

  Scan(int width, int stride, const RowOutput& output, int16_t* scratch)
      : width_(width),
        cap_(output.sdf.cap()),
        to_inside_(scratch + row_margin),
        to_outside_(to_inside_ + stride + 2 * row_margin),
        states_(to_outside_ + stride + 2 * row_margin) {
    std::fill_n(scratch, 2 * (stride + 2 * row_margin), cap_ * cap_);
    const Feather& feather = output.feather;
    far_levels_[0] = feather.apply(output.sdf.max_distance);
    far_levels_[1] = feather.apply(-output.sdf.max_distance);
  }

  void run(const int16_t* above, const int16_t* below, const RowOutput output) const {
    classify(above, below, output.mask);
    const int count = divide_up(width_, short_lanes), reach = divide_up(cap_, short_lanes);
    for (int first = 0, end = 0; first < count; first = end) {
      while (end < count && states_[end] == states_[first]) ++end;
      // The middle of a run of far vectors has nothing within reach.
      int far_first = end, far_end = end;
      if (states_[first] != mixed) {
        far_first = first == 0 ? 0 : lesser(first + reach, end);
        far_end = end == count ? end : greater(end - reach, far_first);
      }
      for (int i = first; i < far_first; ++i) search(i * short_lanes, output);
      fill(far_first * short_lanes, far_end * short_lanes, states_[first] == far_inside, output);
      for (int i = far_end; i < end; ++i) search(i * short_lanes, output);
    }
  }

 private:
  enum State : int16_t { mixed, far_outside, far_inside };

  void classify(const int16_t* above, const int16_t* below, const uint8_t* mask) const {
    const Shorts far = Set(i16, cap_ * cap_);
    int16_t *to_inside = to_inside_, *to_outside = to_outside_, *states = states_;
    for (int x = 0, width = width_; x < width; x += short_lanes) {
      const Shorts gaps = Min(Load(i16, above + x), Load(i16, below + x));
      const Shorts squares = Mul(gaps, gaps), inside = sides(mask + x);
      const Shorts inwards = AndNot(inside, squares), outwards = And(inside, squares);
      Store(inwards, i16, to_inside + x);
      Store(outwards, i16, to_outside + x);
      *states++ = static_cast<int16_t>(far_outside * AllTrue(i16, Eq(inwards, far)) +
                                       far_inside * AllTrue(i16, Eq(outwards, far)));
    }
    StoreU(far, i16, to_inside + width_);
    StoreU(far, i16, to_outside + width_);
  }

  HWY_INLINE Shorts least(const int16_t* squares) const {
    Shorts best = Load(i16, squares);
    const auto offer = [&](int dx) HWY_ATTR {
      const Shorts nearer = Min(LoadU(i16, squares - dx), LoadU(i16, squares + dx));
      best = Min(best, SaturatedAdd(nearer, Set(i16, dx * dx)));
    };
    for (int dx = 1; !AllFalse(i16, Gt(best, Set(i16, dx * dx))); dx += 4) {
      offer(dx);
      offer(dx + 1);
      offer(dx + 2);
      offer(dx + 3);
    }
    return best;
  }

  HWY_INLINE void search(int x, const RowOutput& output) const {
    // For each pixel, one of the two is 0.
    const Shorts squared = Or(least(to_inside_ + x), least(to_outside_ + x));
    output.put_squared(PromoteTo(i32, LowerHalf(i16_per_float, squared)), x);
    output.put_squared(PromoteTo(i32, UpperHalf(i16_per_float, squared)), x + lanes);
  }

  void fill(int first, int end, bool inside, const RowOutput& output) const {
    if (output.matte != nullptr)
      std::fill(output.matte + first, output.matte + end, far_levels_[inside ? 1 : 0]);
    if (output.field == nullptr) return;
    const Floats far = splat(inside ? -output.sdf.max_distance : output.sdf.max_distance);
    for (int x = first; x < end; x += lanes) store(far, output.field + x);
  }

  int width_, cap_;
  int16_t *to_inside_, *to_outside_;  // squared gaps
  int16_t* states_;                   // for each vector
  uint8_t far_levels_[2] = {};
};

// For any cap, in linear time: the lower envelope of the parabolas (x − column)² + gap², found for
// each run of one side as the convex hull of the points (column, column² + gap²).
class Envelope {
 public:
  static size_t scratch_count(int stride) {
    return 5 * static_cast<size_t>(stride + row_margin) + row_margin;
  }

  Envelope(int width, int stride, int32_t* scratch)
      : width_(width),
        gaps_(scratch + row_margin),
        squared_(gaps_ + stride + row_margin),
        candidates_(squared_ + stride + row_margin),
        columns_(candidates_ + stride + row_margin),
        heights_(columns_ + stride + row_margin) {}

  void run(const int16_t* above, const int16_t* below, const RowOutput output) const {
    const int cap = output.sdf.cap();
    square_gaps(above, below, cap * cap);
    const int32_t* candidate = candidates_;
    find_candidates(cap * cap);
    for (int first = 0, end = 0; first < width_; first = end) {
      end = run_end(output.mask, first);
      measure_run(first, end, build_hull(first, end, candidate), cap * cap);
    }
    const Ints far = Set(i32, cap * cap);
    for (int x = 0; x < width_; x += lanes) {
      const Ints squared = load(squared_ + x);
      const auto is_near = Lt(squared, far);
      Floats distances = IfThenElse(as_float_mask(is_near), Sqrt(to_floats(squared)), splat(cap));
      if (!AllFalse(i32, And(is_near, Gt(squared, Set(i32, Sdf::exact_in_float - 1))))) {
        HWY_ALIGN float exact[lanes];
        for (int i = 0; i < lanes; ++i) exact[i] = output.sdf.distance(squared_[x + i]);
        distances = load(exact);
      }
      output.put(lesser(distances, splat(output.sdf.max_distance)), x);
    }
  }

 private:
  [[nodiscard]] int run_end(const uint8_t* mask, int first) const {
    const Bytes side = Set(u8, mask[first]), top_bit = Set(u8, 128);
    for (int x = first; x < width_; x += byte_lanes) {
      const auto other = FindFirstTrue(u8, TestBit(Xor(load(mask + x), side), top_bit));
      if (other >= 0) return lesser(x + static_cast<int>(other), width_);
    }
    return width_;
  }

  void square_gaps(const int16_t* above, const int16_t* below, int far) const {
    for (int x = 0, width = width_; x < width; x += lanes) {
      const Ints gaps =
          PromoteTo(i32, Min(Load(i16_per_float, above + x), Load(i16_per_float, below + x)));
      store(Mul(gaps, gaps), gaps_ + x);
    }
    std::fill_n(gaps_ - max_chord, max_chord, far);
    std::fill_n(gaps_ + width_, max_chord, far);
  }

  // A point on or above the chord between two others is not on the hull. Trying a few chords on
  // whole vectors leaves little for the scalar code, whose branches cannot be predicted.
  void find_candidates(int far) const {
    int32_t* next = candidates_;
    for (int x = 0, width = width_; x < width; x += lanes) {
      const int32_t* gaps = gaps_ + x;
      Ints lowest = Set(i32, 2 * far);
#pragma GCC unroll 8
      for (int d = 1; d <= max_chord; d *= 2)
        lowest = Min(lowest, Add(Add(load(gaps - d), load(gaps + d)), Set(i32, 2 * d * d)));
      const FloatMask may_be_on_hull = as_float_mask(Lt(ShiftLeft<1>(load(gaps)), lowest));
      for (uint64_t left = lane_bits(may_be_on_hull); left != 0; left &= left - 1)
        *next++ = x + std::countr_zero(left);
    }
    *next = width_;
  }

  // Takes the run's candidates, and returns the size of its hull.
  int build_hull(int first, int end, const int32_t*& candidate) const {
    int32_t *columns = columns_, *heights = heights_;
    int count = 0;
    const auto add = [&](int column, int squared_gap) HWY_ATTR {
      const int height = column * column + squared_gap;
      while (count >= 2 &&
             int64_t{height - heights[count - 1]} * (columns[count - 1] - columns[count - 2]) <=
                 int64_t{heights[count - 1] - heights[count - 2]} * (column - columns[count - 1]))
        --count;
      columns[count] = column;
      heights[count++] = height;
    };
    if (first > 0) add(first - 1, 0);
    for (; *candidate < end; ++candidate) add(*candidate, gaps_[*candidate]);
    if (end < width_) add(end, 0);
    return count;
  }

  // Works from left to right, so a vector that runs too far is written over.
  void measure_run(int first, int end, int count, int far) const {
    int32_t* squared = squared_;
    if (count == 0) std::fill(squared + first, squared + end, far);
    for (int i = 0, start = first; i < count && start < end; ++i) {
      const int column = columns_[i], height = heights_[i];
      int stop = end;
      if (i + 1 < count) {
        // The next parabola takes over after the x where they tie, which a double places exactly.
        const double tie = (heights_[i + 1] - height) / (2.0 * (columns_[i + 1] - column));
        stop = clamped(static_cast<int>(tie + 1), start, end);
      }
      int x = start;
      do {
        const Ints dx = Add(Iota(i32, 0), Set(i32, x - column));
        store(Add(Mul(dx, dx), Set(i32, height - column * column)), squared + x);
        x += lanes;
      } while (x < stop);
      start = stop;
    }
  }

  static constexpr int max_chord = 128;

  int width_;
  int32_t *gaps_, *squared_;     // both squared
  int32_t* candidates_;          // columns that may be on a hull
  int32_t *columns_, *heights_;  // the hull of one run
};

struct Job {
  View<uint8_t> mask;
  PlaneView field, matte;
  Sdf sdf;
  Feather feather;

  [[nodiscard]] RowOutput output(int y) const {
    return {sdf, feather, mask.row(y), row_or<float>(field, y, nullptr),
            row_or<uint8_t>(matte, y, nullptr)};
  }

  // The gaps of row `y` towards the top (`way` -1) or the bottom (1).
  void start_gaps(int y, int way, int16_t* gaps) const {
    std::fill_n(gaps, mask.stride, sdf.cap());
    for (int at = clamped(y + way * sdf.cap(), 0, mask.height - 1); at != y; at -= way)
      step_gaps(mask.row(at - way), mask.row(at), gaps, mask.width, sdf.cap(), gaps);
  }

  // `gaps` has a row for each of the strip's, and one more.
  template <class Method>
  void run_strip(int first, int end, View<int16_t> gaps, const Method& method) const {
    start_gaps(first, -1, gaps.row(0));
    for (int y = first + 1; y < end; ++y)
      step_gaps(mask.row(y), mask.row(y - 1), gaps.row(y - 1 - first), mask.width, sdf.cap(),
                gaps.row(y - first));
    int16_t* below = gaps.row(end - first);
    start_gaps(end - 1, 1, below);
    for (int y = end - 1; y >= first; --y) {
      if (y < end - 1) step_gaps(mask.row(y), mask.row(y + 1), below, mask.width, sdf.cap(), below);
      method.run(gaps.row(y - first), below, output(y));
    }
  }
};

void run_sdf(Calls calls, Workspace& workspace) {
  Job job{calls[0].in[0].as<uint8_t>(), calls[0].out, {}, calls[0].parameters<Sdf>()};
  if (calls.size() > 1) {
    job.matte = calls[1].out;
    job.feather = calls[1].parameters<Feather>();
    if (!job.field) job.sdf = job.sdf.cut_for(job.feather);
  }
  const int width = job.mask.width, height = job.mask.height, stride = job.mask.stride;
  const int strip_rows = strip_height(height, 16);
  const auto gaps =
      workspace.take_per_worker<int16_t>(stride * static_cast<size_t>(strip_rows + 1));
  const auto shorts = workspace.take_per_worker<int16_t>(Scan::scratch_count(stride));
  const auto ints = workspace.take_per_worker<int32_t>(Envelope::scratch_count(stride));
  for_strips(height, strip_rows, [&](int first, int end, int worker) {
    const View<int16_t> rows{gaps[worker], width, strip_rows + 1, stride};
    if (job.sdf.cap() <= max_scanned_cap) {
      job.run_strip(first, end, rows, Scan(width, stride, job.output(first), shorts[worker]));
    } else {
      job.run_strip(first, end, rows, Envelope(width, stride, ints[worker]));
    }
  });
}

void add_sdf(Kernels& kernels) {
  kernels.add({"sdf"}, run_sdf);
  kernels.add({"sdf", "feather"}, run_sdf);
}

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(sdf)
#endif
