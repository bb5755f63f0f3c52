#include "render/cloud_splatter.h"

#include <bit>
#include <cmath>

#include "shaders/shared.h"

namespace depthscope::render {
namespace {

// As in splat.glsl.
struct SplatConstants {
  AffineRows to_screen;
  Vec2 first, last;
  Vec2 spread;
  float point_size;
  float tear;
  LayerTag tag;
};

constexpr ImageUse splatted{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                            VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};

// Pose composes any affine map, though it inverts only rigid ones.
Pose to_pixels(const Camera& pinhole, Pixel corner) {
  return {{pinhole.fx, 0, pinhole.cx + corner.x}, {0, pinhole.fy, pinhole.cy + corner.y}};
}

// A surface may slope about 86 degrees from the line of sight. The lower bound spares the steps
// of a fine sensor's noise, and the upper one parts objects in a coarse one.
float tear_for(const Camera& camera) { return std::clamp(16 / std::abs(camera.fx), 0.02F, 0.1F); }

}  // namespace

AffineRows::AffineRows(const Pose& map)
    : numbers{map.row_x.x, map.row_x.y, map.row_x.z, map.translation.x,
              map.row_y.x, map.row_y.y, map.row_y.z, map.translation.y,
              map.row_z.x, map.row_z.y, map.row_z.z, map.translation.z} {}

Pose from_pixels(const Camera& pinhole, Pixel corner) {
  return {{1 / pinhole.fx, 0, -(pinhole.cx + corner.x) / pinhole.fx},
          {0, 1 / pinhole.fy, -(pinhole.cy + corner.y) / pinhole.fy}};
}

LayerTag::LayerTag(size_t index, size_t count)
    : layer(index), layer_bits(std::bit_ceil(count) - 1) {}

CloudSplatter::CloudSplatter(const Pipelines& pipelines)
    : pipelines_(pipelines), points_(pipelines, "points.comp"), mesh_(pipelines, "mesh.comp") {}

const Image& CloudSplatter::rays_for(const Submission& submission, Camera camera) {
  camera.to_world = {};
  return rays_.prepare(submission, camera, [&] {
    const Size size = camera.size;
    std::vector<Vec2> rays(size.area());
    fill_rays(camera, {rays.data(), size.width, size.height, size.width});
    return FixedImage(pipelines_.device(), size, VK_FORMAT_R32G32_SFLOAT,
                      std::as_bytes(std::span(rays)));
  });
}

void CloudSplatter::begin(const Submission& submission, Image& keys, Size size) const {
  if (keys.size() != size) {
    keys = {pipelines_.device(),
            {size, VK_FORMAT_R32_UINT,
             VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT}};
  }
  VkCommandBuffer commands = submission.commands();
  const VkClearColorValue empty{.uint32 = {DS_EMPTY_KEY}};
  barrier(commands, keys, use::discarded, use::copied_to);
  vkCmdClearColorImage(commands, keys.handle(), use::copied_to.layout, &empty, 1, &whole_image);
  barrier(commands, keys, use::copied_to, splatted);
}

void CloudSplatter::splat(const Submission& submission, const Image& keys, const View& view,
                          const PlaneImage& depth, LayerTag tag) {
  // Points overlap a little, so that a surface shows no cracks when seen from the side.
  constexpr float half_size = 0.65F;
  const Camera &eye = view.eye, &camera = depth.camera;
  const bool has_lens = camera.is_distorted();
  const Pose to_screen = to_pixels(eye, view.corner) * (eye.to_world.inverse() * camera.to_world);
  const SplatConstants constants{
      .to_screen = AffineRows(has_lens ? to_screen : to_screen * from_pixels(camera)),
      .first = {static_cast<float>(view.part.x), static_cast<float>(view.part.y)},
      .last = {view.part.right() - 1.0F, view.part.bottom() - 1.0F},
      .spread = {half_size * std::abs(eye.fx / camera.fx),
                 half_size * std::abs(eye.fy / camera.fy)},
      .point_size = view.point_size,
      .tear = tear_for(camera),
      .tag = tag};
  const Image* rays = has_lens ? &rays_for(submission, camera) : depth.image;
  const Variants& shader = view.surface == Surface::mesh ? mesh_ : points_;
  VkCommandBuffer commands = submission.commands();
  pipelines_.bind(commands, shader[has_lens ? DS_LENS : 0], {{depth.image}, {rays}, &keys},
                  constants);
  vkCmdDispatch(commands, divide_up(camera.size.width, DS_SPLAT_GROUP_WIDTH),
                divide_up(camera.size.height, DS_SPLAT_GROUP_HEIGHT), 1);
  barrier(commands, keys, splatted, splatted);
}

void CloudSplatter::end(const Submission& submission, const Image& keys) {
  barrier(submission.commands(), keys, splatted, use::read);
}

}  // namespace depthscope::render
