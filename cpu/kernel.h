#pragma once

#include <algorithm>

#include "core/call.h"
#include "core/kernel_table.h"
#include "cpu/workspace.h"

namespace depthscope::cpu {

using Kernel = void (*)(Calls, Workspace&);
using Kernels = KernelTable<Kernel>;

// The rows in each strip of for_strips, but for a shorter last one.
inline int strip_height(int rows, int min_strip_rows) {
  return std::max(min_strip_rows, divide_up(rows, 4 * thread_count()));
}

// Calls body(first_row, end_row, worker) over strips that cover `rows`. A kernel that reads rows
// around its strip asks for strips tall enough to make up for that.
template <class Body>
void for_strips(int rows, int min_strip_rows, const Body& body) {
  const int strip_rows = strip_height(rows, min_strip_rows);
  parallel_for(divide_up(rows, strip_rows), [&](int strip, int worker) {
    body(strip * strip_rows, std::min(rows, (strip + 1) * strip_rows), worker);
  });
}

// Calls body(y, worker) for every row.
template <class Body>
void for_rows(int rows, const Body& body) {
  for_strips(rows, 8, [&](int first, int end, int worker) {
    for (int y = first; y < end; ++y) body(y, worker);
  });
}

// Where a fused step puts a row: in its plane if someone reads that, else in `scratch`.
template <class T>
T* row_or(const PlaneView& plane, int y, T* scratch) {
  return plane ? plane.as<T>().row(y) : scratch;
}

}  // namespace depthscope::cpu

// Ends a file of cpu/passes. Highway compiles the file once for each instruction set, and this
// registers the kernels of the best that the processor has.
#define DS_EXPORT_KERNELS(name)                                                         \
  namespace depthscope::cpu {                                                           \
  HWY_EXPORT(add_##name);                                                               \
  void dispatch_##name(Kernels& kernels) { HWY_DYNAMIC_DISPATCH(add_##name)(kernels); } \
  }
