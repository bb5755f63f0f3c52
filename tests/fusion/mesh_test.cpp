#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numbers>
#include <random>

#include "core/length.h"
#include "fusion/mesh_picture.h"
#include "fusion/mesher.h"

namespace depthscope::fusion {
namespace {

// Over the voxels from -16 to 15 each way, which are 1 m in size. It is red, and green with x.
Mesh mesh_of(const std::function<float(Vec3)>& distance) {
  std::vector<Block> blocks(64);
  std::vector<PlacedBlock> placed;
  for (int i = 0; i < 64; ++i) {
    const Index3 place{i % 4 - 2, i / 4 % 4 - 2, i / 16 - 2};
    placed.push_back({key_of(place), &blocks[i]});
    for (int voxel = 0; voxel < block_voxels; ++voxel) {
      const Vec3 at = as_point(place) * block_side + as_point(voxel_place(voxel));
      const auto steps =
          static_cast<int>(clamped(distance(at), -3.0F, 3.0F) * Block::steps_per_voxel);
      blocks[i].state[voxel] = steps * 65536 | 1 << 8 | 1;
      blocks[i].color[voxel] = 1020 | static_cast<int>(400 + 16 * at.x) << 10;
    }
  }
  return extract_mesh(placed, {.voxel_m = 1}, 1);
}

Mesh ball() {
  return mesh_of([](Vec3 at) { return length(at) - 10; });
}

// Each edge is in two triangles, which run along it opposite ways.
bool is_closed(const Mesh& mesh) {
  std::map<std::pair<uint32_t, uint32_t>, int> edges;
  for (const Mesh::Triangle& triangle : mesh.triangles)
    for (int i = 0; i < 3; ++i) ++edges[{triangle[i], triangle[(i + 1) % 3]}];
  return std::ranges::all_of(edges, [&](const auto& edge) {
    return edge.second == 1 && edges.contains({edge.first.second, edge.first.first});
  });
}

double volume_of(const Mesh& mesh) {
  double sum = 0;
  for (const auto& [a, b, c] : mesh.triangles)
    sum += dot(mesh.positions[a], cross(mesh.positions[b], mesh.positions[c])) / 6;
  return sum;
}

constexpr double ball_volume = 4000 * std::numbers::pi / 3;

TEST(Meshing, ABallIsWeldedAndFacesOutwards) {
  const Mesh mesh = ball();
  EXPECT_TRUE(is_closed(mesh));
  EXPECT_EQ(mesh.positions.size(), mesh.triangles.size() / 2 + 2);
  EXPECT_NEAR(volume_of(mesh), ball_volume, 0.01 * ball_volume);
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    ASSERT_NEAR(length(mesh.positions[i]), 10, 0.02);
    ASSERT_EQ(mesh.colors[i].r, 255);
    ASSERT_NEAR(mesh.colors[i].g, 100 + 4 * mesh.positions[i].x, 0.51);
  }
}

TEST(Meshing, EveryCaseOfACubeJoinsItsNeighbours) {
  std::mt19937 random(1);
  const Mesh mesh =
      mesh_of([&](Vec3 at) { return length(at) > 14 || random() % 2 == 0 ? 1.0F : -1.0F; });
  EXPECT_GT(mesh.triangles.size(), 30000);
  EXPECT_TRUE(is_closed(mesh));
}

TEST(Meshing, SmallPiecesAreDropped) {
  Mesh mesh = mesh_of([](Vec3 at) { return at == Vec3{14, 3, 3} ? -1 : length(at) - 10; });
  ASSERT_EQ(mesh.triangles.size(), ball().triangles.size() + 8);
  drop_small_pieces(mesh, 9);
  EXPECT_TRUE(mesh == ball());
}

TEST(Meshing, SimplifyingKeepsTheShapeAndTheColours) {
  Mesh mesh = ball();
  const double count = mesh.triangles.size();
  simplify(mesh, 0.2);
  EXPECT_NEAR(mesh.triangles.size() / count, 0.2, 0.02);
  EXPECT_NEAR(volume_of(mesh), ball_volume, 0.04 * ball_volume);
  EXPECT_EQ(mesh.positions.size(), mesh.triangles.size() / 2 + 2);
  for (size_t i = 0; i < mesh.positions.size(); ++i)
    ASSERT_NEAR(mesh.colors[i].g, 100 + 4 * mesh.positions[i].x, 0.51);
}

TEST(MeshPicture, ShowsTheNearSideWithoutCracks) {
  const Camera eye{{200, 150}, 200, 200, 99.5F, 74.5F, {}, {.translation = {2, 0, -40}}};
  const MeshPicture picture = picture_of(ball(), eye);
  for (int y = 0; y < 150; ++y) {
    for (int x = 0; x < 200; ++x) {
      const Vec2 pixel{static_cast<float>(x), static_cast<float>(y)};
      const float miss = length(cross(eye.to_rig.translation, unit(eye.unproject(pixel, 1))));
      const float z = picture.depth.as<float>().at(x, y);
      ASSERT_TRUE(miss < 10.02F || z == 0);
      if (miss > 9.8F) continue;
      const Vec3 point = eye.to_rig.apply(eye.unproject(pixel, z));
      ASSERT_NEAR(length(point), 10, 0.06);
      ASSERT_LT(point.z, 0);
      ASSERT_NEAR(picture.color.as<Rgba>().at(x, y).g, 100 + 4 * point.x, 1.5);
    }
  }
}

}  // namespace
}  // namespace depthscope::fusion
