#include <tiny_gltf.h>

#include <cmath>
#include <span>
#include <sstream>

#include "core/error.h"
#include "fusion/mesh.h"

namespace depthscope::fusion {
namespace {

using LinearColor = std::array<uint16_t, 4>;

// glTF's vertex colours are linear.
std::vector<LinearColor> linear_colors(const std::vector<Rgba>& colors) {
  std::array<uint16_t, 256> linear{};
  for (size_t level = 0; level < linear.size(); ++level) {
    const double srgb = level / 255.0;
    linear[level] = static_cast<uint16_t>(std::lround(
        65535 * (srgb <= 0.04045 ? srgb / 12.92 : std::pow((srgb + 0.055) / 1.055, 2.4))));
  }
  std::vector<LinearColor> all;
  all.reserve(colors.size());
  for (const Rgba color : colors)
    all.push_back({linear[color.r], linear[color.g], linear[color.b], 65535});
  return all;
}

// A quaternion, as x, y, z and w.
std::vector<double> turn_upright(Vec3 up) {
  const double half = std::sqrt(0.5);
  const float x = std::abs(up.x), y = std::abs(up.y), z = std::abs(up.z);
  if (z > x && z > y) return {up.z > 0 ? -half : half, 0, 0, half};
  if (x > y) return {0, 0, up.x > 0 ? half : -half, half};
  return {up.y > 0 ? 0.0 : 1.0, 0, 0, up.y > 0 ? 1.0 : 0.0};
}

int add_accessor(tinygltf::Model& model, std::span<const std::byte> bytes, size_t count, int type,
                 int component_type) {
  std::vector<unsigned char>& data = model.buffers.front().data;
  tinygltf::BufferView& view = model.bufferViews.emplace_back();
  view.buffer = 0;
  view.byteOffset = data.size();
  view.byteLength = bytes.size();
  view.target = type == TINYGLTF_TYPE_SCALAR ? TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER
                                             : TINYGLTF_TARGET_ARRAY_BUFFER;
  const auto* first = reinterpret_cast<const unsigned char*>(bytes.data());
  data.insert(data.end(), first, first + bytes.size());

  tinygltf::Accessor& accessor = model.accessors.emplace_back();
  accessor.bufferView = static_cast<int>(model.bufferViews.size() - 1);
  accessor.count = count;
  accessor.type = type;
  accessor.componentType = component_type;
  return accessor.bufferView;
}

int add_positions(tinygltf::Model& model, const Mesh& mesh) {
  const int index =
      add_accessor(model, std::as_bytes(std::span(mesh.positions)), mesh.positions.size(),
                   TINYGLTF_TYPE_VEC3, TINYGLTF_COMPONENT_TYPE_FLOAT);
  const auto [low, high] = bounds_of(mesh);
  model.accessors[index].minValues = {low.x, low.y, low.z};
  model.accessors[index].maxValues = {high.x, high.y, high.z};
  return index;
}

}  // namespace

std::string encode_glb(const Mesh& mesh, Vec3 up) {
  if (mesh.triangles.empty()) fail("a GLB file cannot hold an empty mesh");
  if (mesh.positions.size() * 20 + mesh.triangles.size() * 12 > UINT32_MAX - 4096)
    fail("a GLB file holds 4 GB at most; write a .ply file, or simplify the mesh");
  tinygltf::Model model;
  model.asset.version = "2.0";
  model.asset.generator = "depthscope";
  model.buffers.resize(1);

  tinygltf::Material& material = model.materials.emplace_back();
  material.doubleSided = true;
  material.pbrMetallicRoughness.metallicFactor = 0;
  tinygltf::Primitive& surface = model.meshes.emplace_back().primitives.emplace_back();
  surface.mode = TINYGLTF_MODE_TRIANGLES;
  surface.material = 0;
  surface.attributes["POSITION"] = add_positions(model, mesh);
  surface.indices =
      add_accessor(model, std::as_bytes(std::span(mesh.triangles)), 3 * mesh.triangles.size(),
                   TINYGLTF_TYPE_SCALAR, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
  if (!mesh.colors.empty()) {
    const std::vector<LinearColor> colors = linear_colors(mesh.colors);
    surface.attributes["COLOR_0"] =
        add_accessor(model, std::as_bytes(std::span(colors)), colors.size(), TINYGLTF_TYPE_VEC4,
                     TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
    model.accessors.back().normalized = true;
  }

  tinygltf::Node& node = model.nodes.emplace_back();
  node.mesh = 0;
  node.rotation = turn_upright(up);
  model.scenes.emplace_back().nodes = {0};
  model.defaultScene = 0;

  std::ostringstream file;
  if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, file, false, true) || !file)
    fail("there is not enough memory to make the GLB file; write a .ply file");
  return std::move(file).str();
}

}  // namespace depthscope::fusion
