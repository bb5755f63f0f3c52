#include "core/passes/blur.h"
#include "cpu/color_blur-inl.h"
#include "cpu/kernel.h"
#include "cpu/masks-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

// For all but colour, the image is cut into columns of tiles. Each row of a tile is blurred across
// into a ring of rows, which is small enough to stay in the first cache while it is blurred down.
constexpr int ring_row_bytes = 1024;
constexpr int vectors_at_once = 8;

HWY_INLINE Shorts weigh(Shorts values, Shorts weights) { return MulFixedPoint15(values, weights); }
HWY_INLINE Floats weigh(Floats values, Floats weights) { return Mul(values, weights); }

template <class T, class Vector>
HWY_INLINE void add_pair(Vector& sum, const T* before, const T* after, Vector weight) {
  constexpr ScalableTag<T> tag;
  sum = Add(sum, weigh(Add(LoadU(tag, before), LoadU(tag, after)), weight));
#if HWY_ARCH_X86
  // Otherwise GCC puts off every addition until all the products are made, and runs out of
  // registers.
  asm volatile("" : "+v"(sum.raw));
#endif
}

// A row moved by so many pixels, which makes blurring across the same as blurring down.
template <class T>
struct Shifted {
  const T* line;
  HWY_INLINE const T* operator[](ptrdiff_t pixels) const { return line + pixels; }
};

// Weighs rows[-radius] to rows[radius], a vector for each of `sums`.
template <class Rows, class T, class Emit, size_t... Index, class... Sums>
HWY_INLINE void convolve_block(Rows rows, const T* weights, ptrdiff_t radius, int first,
                               const Emit& emit, std::index_sequence<Index...> /*indices*/,
                               Sums... sums) {
  constexpr ScalableTag<T> tag;
  constexpr int count = MaxLanes(tag);
  for (ptrdiff_t k = 1; k <= radius; ++k) {
    const T *before = rows[-k] + first, *after = rows[k] + first;
    // Stops GCC from spending a register on each vector's offset.
    asm("" : "+r"(before), "+r"(after));
    const auto weight = Set(tag, weights[k]);
    (add_pair(sums, before + Index * count, after + Index * count, weight), ...);
  }
  (emit(sums, first + static_cast<int>(Index) * count), ...);
}

// Calls emit(sum, i) for each vector from `first` to `end`, and on to the end of a block.
template <class Rows, class T, class Emit>
HWY_INLINE void convolve(Rows rows, const T* weights, int radius, int first, int end,
                         const Emit& emit) {
  constexpr ScalableTag<T> tag;
  constexpr int count = MaxLanes(tag);
  const auto block = [&]<size_t... Index>(int i, std::index_sequence<Index...> indices) HWY_ATTR {
    convolve_block(rows, weights, radius, i, emit, indices,
                   weigh(LoadU(tag, rows[0] + i + Index * count), Set(tag, weights[0]))...);
  };
  for (int i = first; i < end; i += vectors_at_once * count)
    block(i, std::make_index_sequence<vectors_at_once>());
}

// One row of a tile.
struct Piece {
  int left, y, width;
  const uint8_t* mask;  // from `left`; null without one
};

// A mask, in fixed point.
struct FixedPoint {
  using Element = int16_t;
  static constexpr int parts = 1;
  static constexpr Rebind<uint8_t, decltype(i16)> u8_per_short{};

  const Call& call;

  static HWY_INLINE Shorts load_fixed(const uint8_t* at) {
    return ShiftLeft<Blur::fraction_bits>(PromoteTo(i16, LoadU(u8_per_short, at)));
  }
  static HWY_INLINE Shorts boosted(Shorts sums, Shorts boosts) {
    return Min(Add(sums, weigh(sums, boosts)), Set(i16, Blur::full));
  }
  static const uint8_t* bytes(const PlaneView& plane, int x, int y) {
    return &plane.as<uint8_t>().at(x, y);
  }

  void expand(int x, int y, int count, int16_t* line, int /*part_stride*/) const {
    const uint8_t* in = bytes(call.in[0], x, y);
    for (int i = 0; i < count; i += short_lanes) StoreU(load_fixed(in + i), i16, line + i);
  }

  void blur_across(Shifted<int16_t> taps, Piece piece, int /*part_stride*/, int16_t* out) const {
    const Blur::Axis& axis = call.parameters<Blur>().across;
    const int16_t* boosts = call.table<int16_t>(0) + piece.left;
    convolve(taps, axis.fixed_weights, axis.radius, 0, piece.width,
             [&](Shorts sums, int i)
                 HWY_ATTR { Store(boosted(sums, Load(i16, boosts + i)), i16, out + i); });
  }

  void blur_down(const int16_t* const* rows, Piece piece) const {
    const auto& blur = call.parameters<Blur>();
    const int count = piece.width;
    HWY_ALIGN int16_t blurred[ring_row_bytes / sizeof(int16_t)];
    const Shorts boost = Set(i16, call.table<int16_t>(1)[piece.y]);
    convolve(rows, blur.down.fixed_weights, blur.down.radius, 0, count,
             [&](Shorts sums, int i) HWY_ATTR { Store(boosted(sums, boost), i16, blurred + i); });
    if (piece.mask != nullptr) mix_in(piece, blur.mixing, blurred);
    uint8_t* out = &call.out.as<uint8_t>().at(piece.left, piece.y);
    for (int i = 0; i < count; i += short_lanes) {
      const Shorts levels =
          weigh(Load(i16, blurred + i), Set(i16, 1 << (15 - Blur::fraction_bits)));
      StoreU(DemoteTo(u8_per_short, levels), u8_per_short, out + i);
    }
  }

  void mix_in(Piece piece, Mixing mixing, int16_t* blurred) const {
    const uint8_t* in = bytes(call.in[0], piece.left, piece.y);
    const Shorts flip = Set(i16, mixing.flip);
    for (int x = 0; x < piece.width; x += short_lanes) {
      const Shorts levels = Xor(PromoteTo(i16, LoadU(u8_per_short, piece.mask + x)), flip);
      const Shorts shares = Add(ShiftLeft<7>(levels), ShiftRight<1>(levels));
      const Shorts own = load_fixed(in + x);
      int16_t* at = blurred + x;
      Store(Add(own, weigh(Sub(Load(i16, at), own), shares)), i16, at);
    }
  }
};

// Depth or a field: the values, then 1 for each pixel that is present.
struct FloatingPoint {
  using Element = float;
  static constexpr int parts = 2;
  static constexpr int part_width = ring_row_bytes / sizeof(float) / parts;

  const Call& call;

  [[nodiscard]] HWY_INLINE FloatMask present(Floats values) const {
    return call.out.kind == Kind::depth ? is_reading(values) : FirstN(f32, lanes);
  }

  void expand(int x, int y, int count, float* line, int part_stride) const {
    const float* in = &call.in[0].as<float>().at(x, y);
    for (int i = 0; i < count; i += lanes) {
      const Floats values = load(in + i);
      store(values, line + i);
      store(IfThenElseZero(present(values), splat(1)), line + part_stride + i);
    }
  }

  void blur_across(Shifted<float> taps, Piece piece, int part_stride, float* out) const {
    const Blur::Axis& axis = call.parameters<Blur>().across;
    for (int part = 0; part < parts; ++part) {
      const int first = part * part_stride, shift = part * part_width - first;
      convolve(taps, axis.weights, axis.radius, first, first + piece.width,
               [&](Floats sums, int i) HWY_ATTR { store(sums, out + (i + shift)); });
    }
  }

  void blur_down(const float* const* rows, Piece piece) const {
    const auto& blur = call.parameters<Blur>();
    HWY_ALIGN float sums[parts * part_width];
    for (const int first : {0, part_width})
      convolve(rows, blur.down.weights, blur.down.radius, first, first + piece.width,
               [&](Floats sum, int i) HWY_ATTR { store(sum, sums + i); });
    const float* in = &call.in[0].as<float>().at(piece.left, piece.y);
    float* out = &call.out.as<float>().at(piece.left, piece.y);
    for (int x = 0; x < piece.width; x += lanes) {
      const Floats own = load(in + x), blurred = Div(load(sums + x), load(sums + part_width + x));
      const Floats mixed = mix(own, blurred, mixing_levels(blur.mixing, piece.mask, x));
      store(IfThenElseZero(present(own), mixed), out + x);
    }
  }
};

template <class Format>
class Tile {
  using Element = typename Format::Element;
  static constexpr int ring_row = ring_row_bytes / sizeof(Element);

 public:
  static constexpr int width = ring_row / Format::parts;
  static_assert(Blur::column_padding % width == 0);

  static size_t scratch_count(const Blur& blur) {
    return Format::parts * line_length + ring_row * static_cast<size_t>(2 * blur.down.radius + 1);
  }

  Tile(const Call& call, int left, Element* scratch)
      : call_(call),
        blur_(call.parameters<Blur>()),
        left_(left),
        width_(lesser(width, call.out.size.width - left)),
        ring_size_(2 * blur_.down.radius + 1),
        line_(scratch + margin) {
    std::fill_n(scratch, Format::parts * line_length, 0);
    for (int i = 0; i < 2 * ring_size_; ++i)
      ring_[i] = scratch + Format::parts * line_length + i % ring_size_ * ring_row;
  }

  void run(int first, int end) {
    const int radius = blur_.down.radius;
    for (int y = first, next = first - radius; y < end; ++y) {
      fetch_ahead(y);
      const uint8_t* mask = call_.in[1] ? mask_row(call_.in[1], y) + left_ : nullptr;
      if (mask != nullptr && is_all(mask, blur_.mixing.flip)) {
        std::copy_n(pixels(call_.in[0], y), row_bytes(), pixels(call_.out, y));
        continue;
      }
      if (mask != nullptr && is_all(mask, blur_.mixing.flip ^ 255)) mask = nullptr;
      for (next = greater(next, y - radius); next <= y + radius; ++next) blur_across(next);
      Format{call_}.blur_down(ring_ + y % ring_size_ + radius, {left_, y, width_, mask});
    }
  }

 private:
  static constexpr int margin = Blur::max_radius + 32;
  static constexpr int line_length = width + 2 * margin;

  [[nodiscard]] size_t row_bytes() const { return width_ * pixel_bytes(call_.out.kind); }
  [[nodiscard]] std::byte* pixels(const PlaneView& plane, int y) const {
    return plane.row(y) + left_ * pixel_bytes(plane.kind);
  }

  // The processor does not foresee a walk down a narrow tile.
  // It must be inlined, or GCC takes it to have no effect and drops the call.
  HWY_INLINE void fetch_ahead(int y) const {
    const int last = call_.out.size.height - 1;
    const std::byte* in = pixels(call_.in[0], lesser(y + blur_.down.radius + 3, last));
    const std::byte* out = pixels(call_.out, lesser(y + 3, last));
    for (size_t at = 0; at < row_bytes() + 128; at += 64) __builtin_prefetch(in + at - 64);
    for (size_t at = 0; at < row_bytes(); at += 64) __builtin_prefetch(out + at, 1);
    if (!call_.in[1]) return;
    const std::byte* mask = pixels(call_.in[1], lesser(y + 3, last));
    for (int at = 0; at < width_; at += 64) __builtin_prefetch(mask + at);
  }

  // What lies in the row's padding can only turn a yes into a no, which is harmless.
  [[nodiscard]] bool is_all(const uint8_t* mask, int level) const {
    Bytes differences = Zero(u8);
    for (int x = 0; x < width_; x += byte_lanes)
      differences = Or(differences, Xor(load(mask + x), Set(u8, level)));
    return AllTrue(u8, Eq(differences, Zero(u8)));
  }

  void blur_across(int y) {
    Element* out = ring_[(y + blur_.down.radius) % ring_size_];
    const Size size = call_.out.size;
    if (y < 0 || y >= size.height) return void(std::fill_n(out, ring_row, 0));
    const int first = greater(left_ - round_up(blur_.across.radius, 4), 0);
    const int end = lesser(left_ + width_ + blur_.across.radius, size.width);
    const Format format{call_};
    format.expand(first, y, end - first, line_ + (first - left_), line_length);
    // Expanding runs on to the end of a vector.
    constexpr ScalableTag<Element> tag;
    if (end == size.width)
      for (int part = 0; part < Format::parts; ++part)
        StoreU(Zero(tag), tag, line_ + part * line_length + (end - left_));
    format.blur_across({line_}, {left_, y, width_}, line_length, out);
  }

  const Call& call_;
  const Blur& blur_;
  int left_, width_, ring_size_;
  Element* line_;
  Element* ring_[2 * (2 * Blur::max_radius + 1)];  // twice round, so that any window is in order
};

template <class Format>
void run_as(const Call& call, Workspace& workspace) {
  const auto& blur = call.parameters<Blur>();
  const int height = call.out.size.height;
  const int columns = divide_up(call.out.size.width, Tile<Format>::width);
  const int wanted_bands = divide_up(8 * thread_count(), columns);
  const int band_rows = greater(divide_up(height, wanted_bands), 4 * blur.down.radius);
  const auto scratch =
      workspace.take_per_worker<typename Format::Element>(Tile<Format>::scratch_count(blur));
  parallel_for(columns * divide_up(height, band_rows), [&](int index, int worker) {
    const int first = index / columns * band_rows;
    Tile<Format>(call, index % columns * Tile<Format>::width, scratch[worker])
        .run(first, lesser(first + band_rows, height));
  });
}

void run_blur(Calls calls, Workspace& workspace) {
  switch (calls[0].out.kind) {
    case Kind::color: return color_blur::run(calls[0], {}, workspace);
    case Kind::mask: return run_as<FixedPoint>(calls[0], workspace);
    default: return run_as<FloatingPoint>(calls[0], workspace);
  }
}

// A plane between the two is made only for a later reader, or from 16-bit colour.
void run_ingest_and_blur(Calls calls, Workspace& workspace) {
  const RawView& raw = calls[0].raw;
  Call blur = calls[1];
  PlaneView& between = blur.in[0];
  if (!between && raw.format.sample != Sample::u8)
    between.data = workspace.take<std::byte>(between.bytes());
  if (between)
    for_rows(raw.size.height,
             [&](int y, int /*worker*/) { ingest_color_row(raw, y, between.as<Rgba>().row(y)); });
  color_blur::run(blur, raw, workspace);
}

void add_blur(Kernels& kernels) {
  kernels.add({"blur"}, run_blur);
  kernels.add({"ingest_color", "blur"}, run_ingest_and_blur);
}

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(blur)
#endif
