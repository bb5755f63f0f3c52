#include "fusion/mesher.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "core/parallel.h"
#include "fusion/cube_cases.h"

namespace depthscope::fusion {
namespace {

// A vertex lies on an edge from a voxel to the next along an axis, and belongs to the first one's
// block. Its number follows from which of that block's edges have one.
constexpr int block_edges = 3 * block_voxels;

// From one voxel to the next, a larger step than this is from behind one surface to the empty space
// beside it.
constexpr int steepest_step = 8 * Block::steps_per_voxel;

constexpr Rgba unseen_color{107, 107, 107, 255};

constexpr Index3 corner_place(int corner) { return {corner & 1, corner >> 1 & 1, corner >> 2}; }

// A place up to one voxel past a block's far sides: the neighbour that it is in, and its voxel.
constexpr int neighbour_at(Index3 at) { return at.x >> 3 | at.y >> 3 << 1 | at.z >> 3 << 2; }
constexpr int wrapped_voxel_at(Index3 at) { return voxel_at({at.x & 7, at.y & 7, at.z & 7}); }

struct Patch {
  std::array<int, 8> neighbours{};  // positions among the blocks, by corner; -1 where there is none
  std::array<uint64_t, block_edges / 64> has_vertex{};
  std::array<uint32_t, block_edges / 64> first_vertex{};
  std::vector<std::array<uint16_t, 3>> triangles;  // of neighbour * block_edges + edge
  size_t first_triangle = 0;
};

// A block's distances and those just past its far sides.
class Samples {
 public:
  static constexpr int side = block_side + 1;

  void set(Index3 at, int distance) {
    distances_[at.z][at.y][at.x] = static_cast<int16_t>(distance);
    known_[at.z][at.y] |= 1 << at.x;
    behind_[at.z][at.y] |= (distance < 0 ? 1 : 0) << at.x;
  }

  // A bit for each cube along x whose corners are all known, and on both sides of the surface.
  [[nodiscard]] unsigned cut_cubes(int y, int z) const {
    unsigned known = ~0U, all_behind = ~0U, any_behind = 0;
    for (int row = 0; row < 4; ++row) {
      known &= known_[z + row / 2][y + row % 2];
      all_behind &= behind_[z + row / 2][y + row % 2];
      any_behind |= behind_[z + row / 2][y + row % 2];
    }
    return known & known >> 1 & ~(all_behind & all_behind >> 1) & (any_behind | any_behind >> 1);
  }

  [[nodiscard]] int case_at(Index3 cube) const {
    int bits = 0;
    for (int row = 0; row < 4; ++row)
      bits |= (behind_[cube.z + row / 2][cube.y + row % 2] >> cube.x & 3) << 2 * row;
    return bits;
  }

  [[nodiscard]] bool is_steep(Index3 cube, CubeEdge edge) const {
    const Index3 a = cube + corner_place(edge.corner), b = a + corner_place(1 << edge.axis);
    return std::abs(distances_[a.z][a.y][a.x] - distances_[b.z][b.y][b.x]) > steepest_step;
  }

 private:
  int16_t distances_[side][side][side]{};
  uint16_t known_[side][side]{}, behind_[side][side]{};
};

class Mesher {
 public:
  Mesher(std::span<const PlacedBlock> blocks, const Settings& settings, int least_sightings)
      : blocks_(blocks),
        settings_(settings),
        least_sightings_(least_sightings),
        patches_(blocks.size()) {}

  Mesh run() {
    const auto count = static_cast<int>(blocks_.size());
    parallel_for(count, [&](int block, int /*worker*/) { find_triangles(block); });
    size_t vertices = 0, triangles = 0;
    for (Patch& patch : patches_) {
      for (size_t word = 0; word < patch.has_vertex.size(); ++word) {
        patch.first_vertex[word] = static_cast<uint32_t>(vertices);
        vertices += std::popcount(patch.has_vertex[word]);
      }
      patch.first_triangle = triangles;
      triangles += patch.triangles.size();
    }
    if (vertices > INT32_MAX) fail("the mesh has too many vertices; use larger voxels");
    mesh_.positions.resize(vertices);
    mesh_.colors.resize(vertices);
    mesh_.triangles.resize(triangles);
    parallel_for(count, [&](int block, int /*worker*/) {
      write_vertices(block);
      write_triangles(patches_[block]);
    });
    if (!has_color_) mesh_.colors.clear();
    return std::move(mesh_);
  }

 private:
  [[nodiscard]] int position_of(Index3 place) const {
    const auto found = std::ranges::lower_bound(blocks_, key_of(place), {}, &PlacedBlock::key);
    return found != blocks_.end() && found->key == key_of(place)
               ? static_cast<int>(found - blocks_.begin())
               : -1;
  }

  [[nodiscard]] Index3 first_voxel_of(int block) const {
    const Index3 place = place_of(blocks_[block].key);
    return {block_side * place.x, block_side * place.y, block_side * place.z};
  }

  [[nodiscard]] Samples samples_of(int block) const {
    const Index3 first = first_voxel_of(block);
    const auto is_kept = [&](Index3 at) {
      return settings_.crop.holds(as_point(first + at) * settings_.voxel_m);
    };
    const bool is_all_kept = is_kept({}) && is_kept({block_side, block_side, block_side});
    Samples samples;
    for (int z = 0; z < Samples::side; ++z) {
      for (int y = 0; y < Samples::side; ++y) {
        for (int x = 0; x < Samples::side; ++x) {
          const Index3 at{x, y, z};
          const int neighbour = patches_[block].neighbours[neighbour_at(at)];
          if (neighbour < 0) continue;
          const int32_t state = blocks_[neighbour].block->state[wrapped_voxel_at(at)];
          if (sightings_of(state) >= least_sightings_ && (is_all_kept || is_kept(at)))
            samples.set(at, distance_of(state));
        }
      }
    }
    return samples;
  }

  void find_triangles(int block) {
    Patch& patch = patches_[block];
    for (int corner = 0; corner < 8; ++corner)
      patch.neighbours[corner] = position_of(place_of(blocks_[block].key) + corner_place(corner));
    const Samples samples = samples_of(block);
    for (int z = 0; z < block_side; ++z) {
      for (int y = 0; y < block_side; ++y) {
        for (unsigned cubes = samples.cut_cubes(y, z); cubes != 0; cubes &= cubes - 1)
          add_cube(patch, samples, {std::countr_zero(cubes), y, z});
      }
    }
  }

  void add_cube(Patch& patch, const Samples& samples, Index3 cube) {
    const CubeCase& cuts = cases_[samples.case_at(cube)];
    for (const auto& edges : std::span(cuts.triangles).first(cuts.count)) {
      if (std::ranges::any_of(edges, [&](CubeEdge edge) { return samples.is_steep(cube, edge); }))
        continue;
      patch.triangles.push_back(
          {mark(patch, cube, edges[0]), mark(patch, cube, edges[1]), mark(patch, cube, edges[2])});
    }
  }

  uint16_t mark(const Patch& patch, Index3 cube, CubeEdge cube_edge) {
    const Index3 at = cube + corner_place(cube_edge.corner);
    const int edge = 3 * wrapped_voxel_at(at) + cube_edge.axis;
    const std::atomic_ref word(patches_[patch.neighbours[neighbour_at(at)]].has_vertex[edge / 64]);
    if (const uint64_t bit = uint64_t{1} << edge % 64; (word & bit) == 0) word |= bit;
    return static_cast<uint16_t>(neighbour_at(at) * block_edges + edge);
  }

  void write_vertices(int block) {
    const Patch& patch = patches_[block];
    uint32_t vertex = patch.first_vertex[0];
    for (int word = 0; word < block_edges / 64; ++word) {
      for (uint64_t bits = patch.has_vertex[word]; bits != 0; bits &= bits - 1)
        write_vertex(block, 64 * word + std::countr_zero(bits), vertex++);
    }
  }

  void write_vertex(int block, int edge, uint32_t vertex) {
    const Index3 from = voxel_place(edge / 3), step = corner_place(1 << edge % 3), to = from + step;
    const Block &first = *blocks_[block].block,
                &second = *blocks_[patches_[block].neighbours[neighbour_at(to)]].block;
    const int a = voxel_at(from), b = wrapped_voxel_at(to);
    const int here = distance_of(first.state[a]), there = distance_of(second.state[b]);
    // Never on a voxel, where the vertices of several edges would fall together.
    float share = clamped(static_cast<float>(here) / (here - there), 0.01F, 0.99F);
    mesh_.positions[vertex] =
        (as_point(first_voxel_of(block) + from) + as_point(step) * share) * settings_.voxel_m;

    const bool has_first = paintings_of(first.state[a]) > 0;
    const bool has_second = paintings_of(second.state[b]) > 0;
    if (has_first != has_second) share = has_first ? 0 : 1;
    const auto level = [&](int channel) {
      const int near = channel_of(first.color[a], channel),
                far = channel_of(second.color[b], channel);
      return static_cast<uint8_t>(
          std::lround((near + (far - near) * share) / Block::steps_per_level));
    };
    const bool is_painted = has_first || has_second;
    mesh_.colors[vertex] = is_painted ? Rgba{level(0), level(1), level(2), 255} : unseen_color;
    if (is_painted && !has_color_) has_color_ = true;
  }

  void write_triangles(const Patch& patch) {
    const auto vertex_on = [&](int marked) {
      const Patch& owner = patches_[patch.neighbours[marked / block_edges]];
      const int edge = marked % block_edges;
      const uint64_t before = owner.has_vertex[edge / 64] & ((uint64_t{1} << edge % 64) - 1);
      return owner.first_vertex[edge / 64] + std::popcount(before);
    };
    size_t triangle = patch.first_triangle;
    for (const auto& [a, b, c] : patch.triangles)
      mesh_.triangles[triangle++] = {vertex_on(a), vertex_on(b), vertex_on(c)};
  }

  const std::array<CubeCase, 256>& cases_ = cube_cases();
  std::span<const PlacedBlock> blocks_;
  Settings settings_;
  int least_sightings_;
  std::vector<Patch> patches_;
  Mesh mesh_;
  std::atomic<bool> has_color_ = false;
};

}  // namespace

Mesh extract_mesh(std::span<const PlacedBlock> blocks, const Settings& settings,
                  int least_sightings) {
  return Mesher(blocks, settings, least_sightings).run();
}

}  // namespace depthscope::fusion
