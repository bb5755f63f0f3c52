#pragma once

#include "core/call.h"

namespace depthscope {

struct FillHoles {
  int max_size;

  // The farther end of the gap through a hole along (dx, dy), or 0 when it is too long or open.
  [[nodiscard]] DS_PIXEL float far_end(int x, int y, const View<const float>& in, int dx,
                                       int dy) const {
    float farthest = 0;
    int length = 1;
    for (int side = -1; side <= 1; side += 2) {
      int column = x + side * dx, row = y + side * dy;
      for (; in.contains(column, row) && in.at(column, row) == 0;
           column += side * dx, row += side * dy)
        if (++length > max_size) return 0;
      if (!in.contains(column, row)) return 0;
      farthest = greater(farthest, in.at(column, row));
    }
    return farthest;
  }

  [[nodiscard]] DS_PIXEL float at(int x, int y, const View<const float>& in) const {
    if (in.at(x, y) > 0) return in.at(x, y);
    const float along_row = far_end(x, y, in, 1, 0);
    return along_row > 0 ? along_row : far_end(x, y, in, 0, 1);
  }
};

void compute_fill_holes(const auto& loops, const Call& call) {
  loops.each_pixel(call.parameters<FillHoles>(), call.in[0].as<const float>());
}

}  // namespace depthscope
