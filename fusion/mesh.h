#pragma once

#include <string>
#include <vector>

#include "fusion/block.h"

namespace depthscope::fusion {

// Welded: triangles share their vertices, and every vertex is in one.
struct Mesh {
  using Triangle = std::array<uint32_t, 3>;  // anticlockwise, from the side that was seen

  std::vector<Vec3> positions;
  std::vector<Rgba> colors;  // for each vertex, or none
  std::vector<Triangle> triangles;

  bool operator==(const Mesh&) const = default;
};

// All of space, for a mesh with no vertex.
Box bounds_of(const Mesh& mesh);
// Leaves out the pieces that have fewer triangles than this.
void drop_small_pieces(Mesh& mesh, size_t least_triangles);
// Keeps about this share of the triangles, on some of the same vertices.
void simplify(Mesh& mesh, double share);

std::string encode_ply(const Mesh& mesh);
// Its node turns the axis nearest to `up` to +y, which is up in glTF.
std::string encode_glb(const Mesh& mesh, Vec3 up);

}  // namespace depthscope::fusion
