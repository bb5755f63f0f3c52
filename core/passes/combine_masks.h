#pragma once

namespace depthscope {

struct CombineMasks {
  enum class Op { both, either, differ, subtract, invert };
  Op op = Op::both;
};

}  // namespace depthscope
