#include "render/cloud_splatter.h"

#include <cmath>

#include "core/tear.h"
#include "shaders/shared.h"

namespace depthscope::render {
namespace {

constexpr ImageUse splatted{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                            VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};

// Pose composes any affine map, though it inverts only rigid ones.
Pose to_pixels(const Camera& pinhole, Pixel corner) {
  return {{pinhole.fx, 0, pinhole.cx + corner.x}, {0, pinhole.fy, pinhole.cy + corner.y}};
}

// A wide lens spreads its outer pixels over more of the world. This fits that at one radius.
float stretch_for(const Distortion& lens) {
  constexpr float radius = 0.6F, step = 0.01F;
  const float squeeze = (lens.apply({radius + step, 0}).x - lens.apply({radius, 0}).x) / step;
  return (1 / std::clamp(squeeze, 0.4F, 1.0F) - 1) / (radius * radius);
}

template <class T, class Byte>
View<T> packed(Byte* pixels, Size size) {
  return {reinterpret_cast<T*>(pixels), size.width, size.height, size.width};
}

}  // namespace

Pose from_pixels(const Camera& pinhole, Pixel corner) {
  return {{1 / pinhole.fx, 0, -(pinhole.cx + corner.x) / pinhole.fx},
          {0, 1 / pinhole.fy, -(pinhole.cy + corner.y) / pinhole.fy}};
}

CloudSplatter::CloudSplatter(const Pipelines& pipelines, Splatting splatting)
    : pipelines_(pipelines),
      prefers_host_(splatting == Splatting::fastest ? pipelines.device().info().is_cpu()
                                                    : splatting == Splatting::on_host),
      points_(pipelines, "points.comp"),
      mesh_(pipelines, "mesh.comp") {}

const Image& CloudSplatter::rays_for(const Submission& submission, Camera camera) {
  camera.to_rig = {};
  return rays_.prepare(submission, camera, [&] {
    const Size size = camera.size;
    std::vector<Vec2> rays(size.area());
    fill_rays(camera, {rays.data(), size.width, size.height, size.width});
    return FixedImage(pipelines_.device(), size, VK_FORMAT_R32G32_SFLOAT,
                      std::as_bytes(std::span(rays)));
  });
}

void CloudSplatter::begin(const Submission& submission, Keys& keys, Size size) const {
  const Device& device = pipelines_.device();
  if (keys.image.size() != size) {
    keys = {{device,
             {size, VK_FORMAT_R32_UINT,
              VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                  VK_IMAGE_USAGE_TRANSFER_DST_BIT}},
            prefers_host_ ? HostBuffer(device, size.area() * sizeof(uint32_t),
                                       VK_BUFFER_USAGE_TRANSFER_SRC_BIT)
                          : HostBuffer()};
  }
  VkCommandBuffer commands = submission.commands();
  if (prefers_host_) {
    // The copy runs once this is submitted, so it takes in what is splatted after this call.
    std::memset(keys.start.data(), static_cast<uint8_t>(DS_EMPTY_KEY), keys.start.bytes());
    upload(commands, keys.start, keys.image);
    barrier(commands, keys.image, use::read, splatted);
    return;
  }
  const VkClearColorValue empty{.uint32 = {DS_EMPTY_KEY}};
  barrier(commands, keys.image, use::discarded, use::copied_to);
  vkCmdClearColorImage(commands, keys.image.handle(), use::copied_to.layout, &empty, 1,
                       &whole_image);
  barrier(commands, keys.image, use::copied_to, splatted);
}

void CloudSplatter::splat(const Submission& submission, const Keys& keys, const View& view,
                          const PlaneImage& depth, LayerTag tag) {
  // Points overlap a little, so that a surface shows no cracks when seen from the side.
  constexpr float half_size = 0.65F;
  const Camera &eye = view.eye, &camera = depth.camera;
  const bool has_lens = camera.is_distorted();
  const Pose to_screen = to_pixels(eye, view.corner) * (eye.to_rig.inverse() * camera.to_rig);
  const SplatConstants constants{
      .to_screen = AffineRows(has_lens ? to_screen : to_screen * from_pixels(camera)),
      .first = {static_cast<float>(view.part.x), static_cast<float>(view.part.y)},
      .last = {view.part.right() - 1.0F, view.part.bottom() - 1.0F},
      .spread = {half_size * std::abs(eye.fx / camera.fx),
                 half_size * std::abs(eye.fy / camera.fy)},
      .stretch = stretch_for(camera.distortion),
      .point_size = view.point_size,
      .tear = tear_for(camera) * std::sqrt(static_cast<float>(view.stride)),
      .stride = view.stride,
      .tag = tag};
  const Image* rays = has_lens ? &rays_for(submission, camera) : depth.image;
  if (prefers_host_ && view.surface == Surface::points && depth.image->host_copy() != nullptr &&
      rays->host_copy() != nullptr) {
    splat_on_host(constants, packed<const float>(depth.image->host_copy(), depth.image->size()),
                  has_lens ? packed<const Vec2>(rays->host_copy(), camera.size).data : nullptr,
                  packed<uint32_t>(keys.start.data(), keys.image.size()));
    return;
  }
  const Variants& shader = view.surface == Surface::points ? points_ : mesh_;
  VkCommandBuffer commands = submission.commands();
  pipelines_.bind(commands, shader[has_lens ? DS_LENS : 0], {{depth.image}, {rays}, &keys.image},
                  constants);
  vkCmdDispatch(commands, divide_up(camera.size.width, DS_SPLAT_GROUP_WIDTH * view.stride),
                divide_up(camera.size.height, DS_SPLAT_GROUP_HEIGHT * view.stride), 1);
  barrier(commands, keys.image, splatted, splatted);
}

void CloudSplatter::end(const Submission& submission, const Keys& keys) {
  barrier(submission.commands(), keys.image, splatted, use::read);
}

}  // namespace depthscope::render
