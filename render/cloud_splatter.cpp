#include "render/cloud_splatter.h"

#include <algorithm>

#include "shaders/splat.h"

namespace depthscope::render {
namespace {

static_assert(max_cloud_layers == DS_LAYER_BITS + 1);

// An affine map as a shader takes it: three rows, each with its translation last.
struct Rows {
  explicit Rows(const Pose& map)
      : x(map.row_x),
        tx(map.translation.x),
        y(map.row_y),
        ty(map.translation.y),
        z(map.row_z),
        tz(map.translation.z) {}

  Vec3 x;
  float tx;
  Vec3 y;
  float ty;
  Vec3 z;
  float tz;
};

// As in splat.comp.
struct SplatConstants {
  Rows to_screen;
  Vec2 first, last;
  Vec2 spread;
  float nearest;
  uint32_t layer;
};

// As in resolve.glsl.
struct ResolveConstants {
  Rows to_camera;
  Vec2 focal, centre;
  Distortion distortion;
  Range range;
  float ray_limit_squared;
  uint32_t layer;
};

// Between the eye's frame and (x * z, y * z, z) on the canvas. Pose composes any affine map.
Pose eye_to_screen(const CloudDrawing& cloud) {
  const Camera& eye = cloud.eye;
  return {{eye.fx, 0, eye.cx + cloud.area.x}, {0, eye.fy, eye.cy + cloud.area.y}};
}

Pose screen_to_eye(const CloudDrawing& cloud) {
  const Camera& eye = cloud.eye;
  return {{1 / eye.fx, 0, -(eye.cx + cloud.area.x) / eye.fx},
          {0, 1 / eye.fy, -(eye.cy + cloud.area.y) / eye.fy}};
}

constexpr ImageUse splatted{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                            VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};

}  // namespace

CloudSplatter::CloudSplatter(const Pipelines& pipelines)
    : pipelines_(pipelines),
      splat_(pipelines.compute("splat.comp")),
      by_color_(pipelines.graphics({"cover.vert", "cloud_color.frag"})),
      by_depth_(pipelines.graphics({"cover.vert", "cloud_depth.frag"})) {}

const Image& CloudSplatter::rays_for(const Submission& submission, Camera camera) {
  camera.to_world = {};
  auto found = std::ranges::find(rays_, camera, &Rays::lens);
  if (found == rays_.end()) {
    const Size size = camera.size;
    std::vector<Vec2> rays(size.area());
    fill_rays(camera, {rays.data(), size.width, size.height, size.width});
    FixedImage image(pipelines_.device(), size, VK_FORMAT_R32G32_SFLOAT,
                     std::as_bytes(std::span(rays)));
    found = rays_.insert(found, {camera, std::move(image)});
  }
  found->last_submission = submission.serial();
  found->image.prepare(submission);
  return found->image.image();
}

void CloudSplatter::splat(const Submission& submission, Size canvas,
                          std::span<const CloudDrawing> clouds) {
  if (clouds.empty()) return;
  Image& keys = keys_[submission.lane()];
  if (keys.size() != canvas) {
    keys = {pipelines_.device(),
            {canvas, VK_FORMAT_R32_UINT,
             VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT |
                 VK_IMAGE_USAGE_TRANSFER_DST_BIT}};
  }
  VkCommandBuffer commands = submission.commands();
  const VkClearColorValue empty{.uint32 = {DS_EMPTY_KEY}};
  barrier(commands, keys, use::discarded, use::copied_to);
  vkCmdClearColorImage(commands, keys.handle(), use::copied_to.layout, &empty, 1, &whole_image);
  ImageUse last_use = use::copied_to;
  for (const CloudDrawing& cloud : clouds) {
    for (uint32_t layer = 0; layer < cloud.layers.size(); ++layer) {
      barrier(commands, keys, std::exchange(last_use, splatted), splatted);
      splat_layer(submission, cloud, layer);
    }
  }
  barrier(commands, keys, last_use, use::read);
  std::erase_if(rays_, [&](const Rays& rays) {
    return rays.last_submission + frames_in_flight <= submission.serial();
  });
}

void CloudSplatter::splat_layer(const Submission& submission, const CloudDrawing& cloud,
                                uint32_t layer) {
  // Splats overlap a little, so that a surface shows no cracks when seen from the side.
  constexpr float half_size = 0.65F;
  const PlaneImage& depth = cloud.layers[layer].depth;
  const Camera& eye = cloud.eye;
  const Vec2 corner{static_cast<float>(cloud.area.x), static_cast<float>(cloud.area.y)};
  const SplatConstants constants{
      .to_screen = Rows(eye_to_screen(cloud) * eye.to_world.inverse() * depth.camera.to_world),
      .first = corner,
      .last = {corner.x + cloud.area.size.width - 1, corner.y + cloud.area.size.height - 1},
      .spread = {half_size * eye.fx / std::abs(depth.camera.fx),
                 half_size * eye.fy / std::abs(depth.camera.fy)},
      .nearest = 1e-4F,
      .layer = layer};
  const Image& rays = rays_for(submission, depth.camera);
  pipelines_.bind(submission.commands(), splat_,
                  {{depth.image}, {&rays}, &keys_[submission.lane()]}, constants);
  const auto groups = [](int pixels, int side) { return (pixels + side - 1) / side; };
  vkCmdDispatch(submission.commands(), groups(depth.camera.size.width, DS_SPLAT_GROUP_WIDTH),
                groups(depth.camera.size.height, DS_SPLAT_GROUP_HEIGHT), 1);
}

void CloudSplatter::resolve(const Submission& submission, const CloudDrawing& cloud,
                            const Image& depth_colors) const {
  for (uint32_t layer = 0; layer < cloud.layers.size(); ++layer) {
    const auto& [depth, color] = cloud.layers[layer];
    const Camera& camera = color ? color.camera : depth.camera;
    const Size size = camera.size;
    const ResolveConstants constants{
        .to_camera = Rows(camera.to_world.inverse() * cloud.eye.to_world * screen_to_eye(cloud)),
        .focal = {camera.fx / size.width, camera.fy / size.height},
        .centre = {(camera.cx + 0.5F) / size.width, (camera.cy + 0.5F) / size.height},
        .distortion = camera.distortion,
        .range = cloud.range,
        .ray_limit_squared = camera.ray_limit_squared(),
        .layer = layer};
    const Texture colors = color ? Texture{color.image, Filter::linear} : Texture{&depth_colors};
    pipelines_.bind(submission.commands(), color ? by_color_ : by_depth_,
                    {{&keys_[submission.lane()]}, colors}, constants);
    cover(submission.commands(), cloud.area);
  }
}

}  // namespace depthscope::render
