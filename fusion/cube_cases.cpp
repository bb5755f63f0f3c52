#include "fusion/cube_cases.h"

#include <algorithm>
#include <bit>
#include <vector>

namespace depthscope::fusion {
namespace {

struct FaceCut {
  CubeEdge from, to;
};

CubeEdge edge_between(int a, int b) {
  return {static_cast<uint8_t>(a & b),
          static_cast<uint8_t>(std::countr_zero(static_cast<unsigned>(a ^ b)))};
}

// Going round each face, every run of corners that are behind the surface is cut off.
std::vector<FaceCut> cuts_of(int behind) {
  std::vector<FaceCut> cuts;
  for (int axis = 0; axis < 3; ++axis) {
    for (int side = 0; side < 2; ++side) {
      const int u = 1 << (axis + 1 + (1 - side)) % 3, v = 1 << (axis + 1 + side) % 3;
      const auto corner = [&](int step) {
        return side << axis | std::array{0, u, u | v, v}[step % 4];
      };
      const auto is_behind = [&](int step) { return (behind >> corner(step) & 1) != 0; };
      for (int step = 0; step < 4; ++step) {
        if (is_behind(step) || !is_behind(step + 1)) continue;
        int last = step + 1;
        while (is_behind(last + 1)) ++last;
        cuts.push_back({edge_between(corner(step), corner(step + 1)),
                        edge_between(corner(last), corner(last + 1))});
      }
    }
  }
  return cuts;
}

bool share_a_face(CubeEdge a, CubeEdge b) {
  return (~(a.corner ^ b.corner) & ~(1 << a.axis) & ~(1 << b.axis) & 7) != 0;
}

// A diagonal that lay in a face could be the neighbouring cube's too.
void add_fan(std::vector<CubeEdge> loop, CubeCase& cube) {
  const auto has_diagonal_in_face = [&] {
    return std::any_of(loop.begin() + 2, loop.end() - 1,
                       [&](CubeEdge edge) { return share_a_face(loop.front(), edge); });
  };
  for (size_t turn = 0; turn < loop.size() && has_diagonal_in_face(); ++turn)
    std::ranges::rotate(loop, loop.begin() + 1);
  for (size_t i = 2; i < loop.size(); ++i)
    cube.triangles.at(cube.count++) = {loop[0], loop[i - 1], loop[i]};
}

CubeCase case_of(int behind) {
  CubeCase cube;
  for (std::vector<FaceCut> cuts = cuts_of(behind); !cuts.empty();) {
    std::vector<CubeEdge> loop;
    for (auto cut = cuts.begin(); cut != cuts.end();) {
      const CubeEdge next = loop.emplace_back(cut->to);
      cuts.erase(cut);
      cut = std::ranges::find(cuts, next, &FaceCut::from);
    }
    add_fan(loop, cube);
  }
  return cube;
}

}  // namespace

const std::array<CubeCase, 256>& cube_cases() {
  static const std::array<CubeCase, 256> cases = [] {
    std::array<CubeCase, 256> all;
    for (int behind = 0; behind < 256; ++behind) all[behind] = case_of(behind);
    return all;
  }();
  return cases;
}

}  // namespace depthscope::fusion
