#pragma once

#include <array>
#include <cstdint>

namespace depthscope::fusion {

// Corner c of a cube is at (c & 1, c >> 1 & 1, c >> 2). An edge leads from one along an axis.
struct CubeEdge {
  uint8_t corner, axis;
  bool operator==(const CubeEdge&) const = default;
};

struct CubeCase {
  int count = 0;
  std::array<std::array<CubeEdge, 3>, 5> triangles{};
};

// The triangles of marching cubes (Lorensen and Cline, 1987), by a bit for each corner that is
// behind the surface. Cubes that share a face cut it alike, so the surface has no cracks.
const std::array<CubeCase, 256>& cube_cases();

}  // namespace depthscope::fusion
