#include "render/cloud_painter.h"

#include "core/length.h"
#include "shaders/shared.h"

namespace depthscope::render {
namespace {

bool is_photographed(const CloudDrawing& cloud, const CloudLayer& layer) {
  return cloud.paint == Paint::color && layer.color;
}

// Then the colour camera cannot see all that the depth camera does, and what it misses would take
// the colour of the thing in front.
bool has_parallax(const CloudLayer& layer) {
  return length(layer.color.camera.to_rig.translation - layer.depth.camera.to_rig.translation) >
         1e-3F;
}

uint32_t variant_for(const CloudDrawing& cloud, const CloudLayer& layer) {
  uint32_t variant = cloud.surface == Surface::points ? DS_POINTS : DS_SHADED;
  if (layer.is_dim) variant |= DS_DROPPED;
  if (cloud.paint == Paint::clay) return variant | DS_SHADED;
  if (!is_photographed(cloud, layer)) return variant | DS_DEPTH;
  if (layer.color.camera.is_distorted()) variant |= DS_LENS;
  if (layer.color.brightness) variant |= DS_BRIGHTNESS;
  if (has_parallax(layer)) variant |= DS_HIDDEN;
  return variant | DS_COLOR;
}

}  // namespace

CloudPainter::CloudPainter(const Pipelines& pipelines, Splatting splatting)
    : pipelines_(pipelines),
      splatter_(pipelines, splatting),
      lines_(pipelines),
      colors_(pipelines, "cloud.frag") {}

CloudPainter::Constants CloudPainter::constants_for(const CloudDrawing& cloud,
                                                    const PlaneImage& plane, LayerTag tag) {
  const Camera& colouring = plane.camera;
  const Camera& eye = cloud.eye;
  const auto [width, height] = colouring.size;
  return {.to_camera = AffineRows(colouring.to_rig.inverse() * eye.to_rig *
                                  from_pixels(eye, {cloud.area.x, cloud.area.y})),
          .focal = {colouring.fx / width, colouring.fy / height},
          .centre = {(colouring.cx + 0.5F) / width, (colouring.cy + 0.5F) / height},
          .distortion = colouring.distortion,
          .eye_centre = {eye.cx + cloud.area.x, eye.cy + cloud.area.y},
          .range = plane.brightness.value_or(cloud.range),
          .eye_focal = eye.fx,
          .ray_limit_squared = colouring.ray_limit_squared(),
          .tag = tag};
}

const Image& CloudPainter::splat_for_color_camera(const Submission& submission,
                                                  const CloudLayer& layer) {
  // As fine as the depth, since more pixels would only cost time.
  const Camera& color = layer.color.camera;
  const float scale = std::min(1.0F, std::abs(layer.depth.camera.fx / color.fx));
  const auto scaled = [&](int side) { return std::max<int>(1, std::lround(side * scale)); };
  const Size size{scaled(color.size.width), scaled(color.size.height)};

  std::deque<Keys>& images = lanes_[submission.lane()].seen_keys;
  Keys& keys = seen_keys_used_ < images.size() ? images[seen_keys_used_] : images.emplace_back();
  ++seen_keys_used_;
  splatter_.begin(submission, keys, size);
  splatter_.splat(submission, keys, {.eye = color.resized(size), .part = {0, 0, size}}, layer.depth,
                  {0, 1});
  CloudSplatter::end(submission, keys);
  return keys.image;
}

void CloudPainter::add_layers(const Submission& submission, ColorTables& tables,
                              const CloudDrawing& cloud, std::span<const CloudLayer> layers,
                              const Rect& part) {
  if (part.is_empty()) return;
  const Keys& keys = lanes_[submission.lane()].keys;
  const CloudSplatter::View view{
      cloud.eye, {cloud.area.x, cloud.area.y}, part, cloud.surface, cloud.point_size};
  for (size_t index = 0; index < layers.size(); ++index) {
    const CloudLayer& layer = layers[index];
    if (!layer.depth) continue;
    const LayerTag tag(index, layers.size());
    splatter_.splat(submission, keys, view, layer.depth, tag);

    const uint32_t variant = variant_for(cloud, layer) | (layers.size() > 1 ? DS_LAYERED : 0);
    const bool has_photo = is_photographed(cloud, layer);
    const Texture colors = has_photo
                               ? Texture{layer.color.image}
                               : Texture{&tables.for_depth(submission, cloud.palette, cloud.range)};
    const Image& seen =
        variant & DS_HIDDEN ? splat_for_color_camera(submission, layer) : keys.image;
    draws_.push_back({part,
                      &colors_[variant],
                      {.first = {&keys.image}, .second = colors, .third = {&seen}},
                      constants_for(cloud, has_photo ? layer.color : layer.depth, tag)});
  }
}

void CloudPainter::prepare(const Submission& submission, ColorTables& tables, Size canvas,
                           std::span<const CloudDrawing> clouds) {
  draws_.clear();
  if (std::ranges::all_of(clouds, &CloudDrawing::is_blended)) return;
  Lane& lane = lanes_[submission.lane()];
  seen_keys_used_ = 0;
  splatter_.begin(submission, lane.keys, canvas);
  for (const CloudDrawing& cloud : clouds) {
    if (cloud.is_blended()) continue;
    const auto [left, right] = split_area(cloud.area, cloud.before.empty() ? 0 : cloud.split);
    add_layers(submission, tables, cloud, cloud.before, left);
    add_layers(submission, tables, cloud, cloud.layers, right);
  }
  CloudSplatter::end(submission, lane.keys);
  lane.seen_keys.resize(seen_keys_used_);
  splatter_.drop_unused(submission);
}

void CloudPainter::draw(const Submission& submission, std::span<const CloudDrawing> clouds) const {
  VkCommandBuffer commands = submission.commands();
  for (const Draw& draw : draws_) {
    pipelines_.bind(commands, *draw.pipeline, draw.bindings, draw.constants);
    cover(commands, draw.area);
  }
  for (const CloudDrawing& cloud : clouds)
    if (!cloud.is_blended()) lines_.draw(commands, cloud, lanes_[submission.lane()].keys.image);
}

}  // namespace depthscope::render
