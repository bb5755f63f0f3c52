#include "render/blend_painter.h"

#include <cmath>
#include <utility>

#include "render/blend_rig.h"

namespace depthscope::render {
namespace {

// What each pixel of a pinhole sees.
struct RayGrid {
  explicit RayGrid(const Camera& eye)
      : step{1 / eye.fx, 1 / eye.fy}, first{-eye.cx / eye.fx, -eye.cy / eye.fy} {}
  Vec2 step, first;
};

// As in blend_step.glsl.
struct StepConstants {
  RayGrid rays;
  Size size, surface_size;
  float tolerance;
  int widest_hole;
};

// As in blend.frag.
struct FinishConstants {
  Vec2 corner, pixel_step;
  RayGrid rays;
  float widest_hole;
  Rgba background;
};

// In radians. A cut-out's holes are meant, such as the one under an arm.
constexpr float widest_hole_angle = 0.12F, widest_hole_in_cut_out = 0.012F;

Camera scaled_eye(const Camera& eye, float scale) {
  const auto side = [&](int pixels) { return std::max<int>(1, std::lround(pixels * scale)); };
  return eye.resized({side(eye.size.width), side(eye.size.height)});
}

int pixels_across(float angle, const Camera& eye) {
  return static_cast<int>(std::clamp(angle * std::abs(eye.fx), 4.0F, 400.0F));
}

void make_writable(VkCommandBuffer commands, const Device& device, Image& image, Size size,
                   VkFormat format) {
  const ImageSpec spec{size, format, VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT};
  if (image.spec() != spec) image = {device, spec};
  barrier(commands, image, use::discarded,
          {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT});
}

// Runs a thread for each pixel, and readies what they write for later shaders and the host.
void run_step(VkCommandBuffer commands, Size pixels) {
  vkCmdDispatch(commands, divide_up(pixels.width, DS_BLEND_GROUP_WIDTH),
                divide_up(pixels.height, DS_BLEND_GROUP_HEIGHT), 1);
  const VkMemoryBarrier written{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                                .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                .dstAccessMask = VK_ACCESS_SHADER_READ_BIT |
                                                 VK_ACCESS_UNIFORM_READ_BIT |
                                                 VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                       VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT |
                           VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_HOST_BIT,
                       0, 1, &written, 0, nullptr, 0, nullptr);
}

}  // namespace

BlendPainter::BlendPainter(const Pipelines& pipelines, Splatting splatting)
    : pipelines_(pipelines),
      splatter_(pipelines, splatting),
      lines_(pipelines),
      exposure_(pipelines, "blend_exposure.comp"),
      surface_(pipelines, "blend_surface.comp"),
      shade_(pipelines, "blend_shade.comp"),
      score_(pipelines, "blend_score.comp"),
      finish_(pipelines, "blend.frag") {}

// Points put the outlines in the right place, and a coarse mesh closes the cracks between them.
void BlendPainter::splat(const Submission& submission, Keys& keys, const Camera& eye,
                         std::span<const CloudLayer> layers, bool is_quick) {
  constexpr float just_touching = 0.77F;
  const Rect whole{0, 0, eye.size};
  splatter_.begin(submission, keys, eye.size);
  for (const CloudLayer& layer : layers) {
    splatter_.splat(submission, keys, {.eye = eye, .part = whole, .point_size = just_touching},
                    layer.depth, {0, 1});
    splatter_.splat(
        submission, keys,
        {.eye = eye, .part = whole, .surface = Surface::mesh, .stride = is_quick ? 6 : 3},
        layer.depth, {0, 1});
  }
  CloudSplatter::end(submission, keys);
}

void BlendPainter::make(const Submission& submission, const CloudDrawing& cloud,
                        std::span<const CloudLayer> layers, Blend& blend) {
  const Device& device = pipelines_.device();
  VkCommandBuffer commands = submission.commands();
  const Blending& how = cloud.blending;
  float finest_focal = 0;
  std::vector<Texture> planes;
  for (const CloudLayer& layer : layers) {
    finest_focal = std::max(finest_focal, std::abs(layer.depth.camera.fx));
    planes.push_back({layer.depth.image});
    planes.push_back({layer.color.image});
  }
  if (blend.rig.bytes() == 0)
    blend.rig = {device, sizeof(BlendRig),
                 VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT};
  std::construct_at(reinterpret_cast<BlendRig*>(blend.rig.data()), layers, how.real, cloud.eye);
  blend.variant = blend_variant(layers, how.real);

  // The surface is as fine as the depth, since more pixels would only cost time.
  const Camera eye = scaled_eye(cloud.eye, how.is_quick ? 0.5F : 1);
  const Camera coarse =
      scaled_eye(eye, std::clamp(finest_focal / std::abs(cloud.eye.fx), 0.5F, 1.0F));
  const auto step = [&](const Variants& shader, const Camera& grid, Bindings bindings,
                        Size threads) {
    bindings.planes = planes;
    bindings.buffer = &blend.rig;
    const float hole = how.background ? widest_hole_in_cut_out : widest_hole_angle;
    pipelines_.bind(
        commands, shader[blend.variant], bindings,
        StepConstants{RayGrid(grid), grid.size, coarse.size,
                      std::clamp(12 / finest_focal, 0.03F, 0.1F), pixels_across(hole, coarse)});
    run_step(commands, threads);
  };
  if (layers.size() > 1) step(exposure_, eye, {}, {1, 1});
  splat(submission, blend.keys, coarse, layers, how.is_quick);
  make_writable(commands, device, blend.surface, {coarse.size.width, 2 * coarse.size.height},
                VK_FORMAT_R32_UINT);
  step(surface_, coarse, {.first = {&blend.keys.image}, .storage = &blend.surface}, coarse.size);
  make_writable(commands, device, blend.picture, eye.size, VK_FORMAT_R8G8B8A8_UNORM);
  step(shade_, eye, {.first = {&blend.surface}, .storage = &blend.picture}, eye.size);
  if (!how.real || !how.score) return;
  step(score_, eye, {.first = {&blend.picture}, .third = {how.real.image}},
       {DS_SCORE_PARTS * DS_BLEND_GROUP_WIDTH, 1});
  blend.score = how.score;
}

void BlendPainter::collect(const Submission& submission) {
  for (Blend& blend : lanes_[submission.lane()])
    if (const auto score = std::exchange(blend.score, nullptr))
      *score = reinterpret_cast<const BlendRig*>(blend.rig.data())->score(blend.picture.size());
}

void BlendPainter::prepare(const Submission& submission, std::span<const CloudDrawing> clouds) {
  collect(submission);
  std::deque<Blend>& blends = lanes_[submission.lane()];
  size_t used = 0;
  for (size_t index = 0; index < clouds.size(); ++index) {
    const CloudDrawing& cloud = clouds[index];
    if (!cloud.is_blended()) continue;
    const auto add = [&](std::span<const CloudLayer> all, const Rect& part) {
      const std::vector<CloudLayer> layers = layers_to_blend(all, cloud.eye);
      if (layers.empty()) return;
      Blend& blend = used < blends.size() ? blends[used] : blends.emplace_back();
      ++used;
      blend.cloud = index;
      blend.part = part;
      make(submission, cloud, layers, blend);
    };
    const auto [left, right] = split_area(cloud.area, cloud.is_split() ? cloud.split : 0);
    if (!cloud.blending.real) add(cloud.before, left);
    add(cloud.layers, right);
  }
  blends.resize(used);
  splatter_.drop_unused(submission);
}

void BlendPainter::draw(const Submission& submission, std::span<const CloudDrawing> clouds) const {
  VkCommandBuffer commands = submission.commands();
  for (const Blend& blend : lanes_[submission.lane()]) {
    const CloudDrawing& cloud = clouds[blend.cloud];
    const PlaneImage& real = cloud.blending.real;
    const Vec2 corner{static_cast<float>(cloud.area.x), static_cast<float>(cloud.area.y)};
    const Vec2 pixel_step{1.0F / cloud.area.size.width, 1.0F / cloud.area.size.height};
    const auto finish = [&](uint32_t variant, const Rect& part) {
      if (part.is_empty()) return;
      pipelines_.bind(
          commands, finish_[variant],
          {.first = {&blend.picture},
           .second = {&blend.surface},
           .third = {real ? real.image : &blend.picture},
           .buffer = &blend.rig},
          FinishConstants{corner, pixel_step, RayGrid(cloud.eye),
                          static_cast<float>(pixels_across(widest_hole_angle, cloud.eye)),
                          cloud.blending.background.value_or(view_background)});
      cover(commands, part);
    };
    finish(0, blend.part);
    if (real) finish(blend.variant | DS_COLOR, split_area(cloud.area, cloud.split)[0]);
    // The right part comes last, and its surface hides the lines of both.
    if (blend.part.right() != cloud.area.right()) continue;
    const Size keys = blend.keys.image.size();
    lines_.draw(commands, cloud, blend.surface, corner,
                {keys.width * pixel_step.x, keys.height * pixel_step.y});
  }
}

}  // namespace depthscope::render
