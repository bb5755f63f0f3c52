#include "fusion/mesh.h"

#include <fmt/core.h>
#include <meshoptimizer.h>

#include <cstring>
#include <numeric>

namespace depthscope::fusion {
namespace {

void drop_unused_vertices(Mesh& mesh) {
  std::vector<uint32_t> places(mesh.positions.size());
  for (const Mesh::Triangle& triangle : mesh.triangles)
    for (const uint32_t vertex : triangle) places[vertex] = 1;
  uint32_t count = 0;
  for (size_t vertex = 0; vertex < places.size(); ++vertex) {
    if (places[vertex] == 0) continue;
    mesh.positions[count] = mesh.positions[vertex];
    if (!mesh.colors.empty()) mesh.colors[count] = mesh.colors[vertex];
    places[vertex] = count++;
  }
  mesh.positions.resize(count);
  if (!mesh.colors.empty()) mesh.colors.resize(count);
  for (Mesh::Triangle& triangle : mesh.triangles)
    for (uint32_t& vertex : triangle) vertex = places[vertex];
}

}  // namespace

Box bounds_of(const Mesh& mesh) {
  if (mesh.positions.empty()) return {};
  Vec3 low = mesh.positions.front(), high = low;
  for (const Vec3 at : mesh.positions) {
    low = {lesser(low.x, at.x), lesser(low.y, at.y), lesser(low.z, at.z)};
    high = {greater(high.x, at.x), greater(high.y, at.y), greater(high.z, at.z)};
  }
  return {low, high};
}

void drop_small_pieces(Mesh& mesh, size_t least_triangles) {
  std::vector<uint32_t> parents(mesh.positions.size()), sizes(parents.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root_of = [&](uint32_t vertex) {
    while (parents[vertex] != vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  };
  for (const auto& [a, b, c] : mesh.triangles) {
    const uint32_t roots[] = {root_of(a), root_of(b), root_of(c)};
    for (const uint32_t root : roots) parents[root] = lesser(roots[0], lesser(roots[1], roots[2]));
  }
  for (const Mesh::Triangle& triangle : mesh.triangles) ++sizes[root_of(triangle[0])];
  std::erase_if(mesh.triangles, [&](const Mesh::Triangle& triangle) {
    return sizes[root_of(triangle[0])] < least_triangles;
  });
  drop_unused_vertices(mesh);
}

void simplify(Mesh& mesh, double share) {
  if (share >= 1 || mesh.triangles.empty()) return;
  constexpr float any_error = 1;
  const size_t count = mesh.triangles.size();
  const size_t wanted = greater<size_t>(1, static_cast<size_t>(share * static_cast<double>(count)));
  uint32_t* indices = mesh.triangles.front().data();
  const size_t kept = meshopt_simplify(indices, indices, 3 * count, &mesh.positions.front().x,
                                       mesh.positions.size(), sizeof(Vec3), 3 * wanted, any_error);
  mesh.triangles.resize(kept / 3);
  drop_unused_vertices(mesh);
}

std::string encode_ply(const Mesh& mesh) {
  const size_t channels = mesh.colors.empty() ? 0 : 3;
  std::string file = fmt::format(
      "ply\nformat binary_little_endian 1.0\ncomment metres, in world coordinates\n"
      "element vertex {}\nproperty float x\nproperty float y\nproperty float z\n{}"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      mesh.positions.size(),
      channels == 0 ? "" : "property uchar red\nproperty uchar green\nproperty uchar blue\n",
      mesh.triangles.size());
  size_t end = file.size();
  file.resize(end + mesh.positions.size() * (sizeof(Vec3) + channels) +
              mesh.triangles.size() * (1 + sizeof(Mesh::Triangle)));
  const auto put = [&](const void* bytes, size_t count) {
    std::memcpy(&file[end], bytes, count);
    end += count;
  };
  for (size_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
    put(&mesh.positions[vertex], sizeof(Vec3));
    if (channels != 0) put(&mesh.colors[vertex], 3);
  }
  for (const Mesh::Triangle& triangle : mesh.triangles) {
    file[end++] = 3;
    put(&triangle, sizeof triangle);
  }
  return file;
}

}  // namespace depthscope::fusion
