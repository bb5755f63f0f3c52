#include "core/passes/edge.h"
#include "cpu/kernel.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace depthscope::cpu::HWY_NAMESPACE {
namespace {

template <class T>
struct Rows {
  const T *above, *own, *below;
};

// Both leave the first and last columns wrong, having read past the row's ends.
void edge_row(Edge /*pass*/, Rows<uint8_t> rows, int width, uint8_t* out) {
  constexpr ScalableTag<int8_t> i8;
  for (int x = 0; x < width; x += byte_lanes) {
    fetch_ahead(rows.below + x);
    fetch_ahead(out + x);
    const Bytes around = And(And(load(rows.own + x - 1), load(rows.own + x + 1)),
                             And(load(rows.above + x), load(rows.below + x)));
    const auto top_bits = BitCast(i8, AndNot(around, load(rows.own + x)));
    store(BitCast(u8, VecFromMask(i8, Lt(top_bits, Zero(i8)))), out + x);
  }
}

void edge_row(Edge pass, Rows<float> rows, int width, uint8_t* out) {
  for (int x = 0; x < width; x += lanes) {
    const Floats own = load(rows.own + x);
    const Floats left = load(rows.own + x - 1), right = load(rows.own + x + 1);
    const Floats above = load(rows.above + x), below = load(rows.below + x);
    const Floats farthest = greater(greater(left, right), greater(above, below));
    FloatMask parts = Gt(Sub(farthest, own), Mul(splat(pass.jump), own));
    if (pass.marks_holes != 0)
      parts = Or(parts, Not(is_reading(lesser(lesser(left, right), lesser(above, below)))));
    store_mask(And(parts, is_reading(own)), out + x);
  }
}

template <class T>
void edge_on(const Call& call) {
  const Edge pass = call.parameters<Edge>();
  const auto in = call.in[0].as<const T>();
  const View<uint8_t> out = call.out.as<uint8_t>();
  const int last = out.width - 1;
  for_rows(out.height, [&](int y, int /*worker*/) {
    const Rows<T> rows{in.row(greater(y - 1, 0)), in.row(y), in.row(lesser(y + 1, in.height - 1))};
    edge_row(pass, rows, out.width, out.row(y));
    for (const int x : {0, last}) out.at(x, y) = pass.at(x, y, in);
  });
}

void run_edge(Calls calls, Workspace& /*workspace*/) {
  if (calls[0].in[0].kind == Kind::mask) return edge_on<uint8_t>(calls[0]);
  edge_on<float>(calls[0]);
}

void add_edge(Kernels& kernels) { kernels.add({"edge"}, run_edge); }

}  // namespace
}  // namespace depthscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
DS_EXPORT_KERNELS(edge)
#endif
