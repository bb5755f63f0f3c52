#pragma once

#include "core/call.h"

namespace depthscope {

struct CombineMasks {
  enum class Op { both, either, differ, subtract, invert };
  Op op = Op::both;
};

// One type for each operation, so that the choice is made outside the loop.
template <CombineMasks::Op Which>
struct Combined {
  [[nodiscard]] DS_PIXEL uint8_t apply(uint8_t a, uint8_t b) const {
    using Op = CombineMasks::Op;
    switch (Which) {
      case Op::both: return lesser(a, b);
      case Op::either: return greater(a, b);
      case Op::differ: return greater(a, b) - lesser(a, b);
      case Op::subtract: return greater(a, b) - b;
      default: return 255 - a;
    }
  }
};

void compute_combine_masks(const auto& loops, const Call& call) {
  using Op = CombineMasks::Op;
  const auto a = call.in[0].as<const uint8_t>(), b = call.in[1].as<const uint8_t>();
  switch (call.parameters<CombineMasks>().op) {
    case Op::both: return loops.map_pixels(Combined<Op::both>{}, a, b);
    case Op::either: return loops.map_pixels(Combined<Op::either>{}, a, b);
    case Op::differ: return loops.map_pixels(Combined<Op::differ>{}, a, b);
    case Op::subtract: return loops.map_pixels(Combined<Op::subtract>{}, a, b);
    case Op::invert: return loops.map_pixels(Combined<Op::invert>{}, a, a);
  }
}

}  // namespace depthscope
