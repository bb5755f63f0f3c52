#include "core/passes/letterbox.h"

#include <algorithm>
#include <cmath>

#include "core/step_setup.h"

namespace depthscope {
namespace {

void add_positions(StepSetup& step, int from_side, int to_side, double zoom) {
  const bool blends = step.in().kind == Kind::color;
  const Hash key = Hash().add_text("letterbox").add(from_side).add(to_side).add(zoom).add(blends);
  step.add_table<int32_t>(key, round_up(to_side, row_padding), [=](std::span<int32_t> positions) {
    std::ranges::fill(positions, -1);
    for (int i = 0; i < to_side; ++i) {
      const double at = (i + 0.5 - to_side / 2.0) / zoom + from_side / 2.0;
      if (at < 0 || at >= from_side) continue;
      const double position = blends ? clamped(at - 0.5, 0.0, from_side - 1.0) : std::floor(at);
      positions[i] = static_cast<int32_t>(std::lround(position * Letterbox::one));
    }
  });
}

void prepare_letterbox(StepSetup& step) {
  Camera camera = step.in().camera;
  const Size from = camera.size, to{step.integer("width"), step.integer("height")};
  const double zoom = std::min(static_cast<double>(to.width) / from.width,
                               static_cast<double>(to.height) / from.height);
  add_positions(step, from.width, to.width, zoom);
  add_positions(step, from.height, to.height, zoom);
  step.set_parameters(Letterbox{step.integer("pad") / 255.0F});
  const auto centre = [&](float old, int from_side, int to_side) {
    return static_cast<float>((old + 0.5 - from_side / 2.0) * zoom + to_side / 2.0 - 0.5);
  };
  camera.size = to;
  camera.fx = static_cast<float>(camera.fx * zoom);
  camera.fy = static_cast<float>(camera.fy * zoom);
  camera.cx = centre(camera.cx, from.width, to.width);
  camera.cy = centre(camera.cy, from.height, to.height);
  step.set_output_camera(camera);
}

}  // namespace

Pass declare_letterbox() {
  using namespace parameter;
  const auto side = [](const char* key, const char* help) {
    return integer(key, 640, {1, max_image_side}, help).in("px").slides(1, 2048);
  };
  return {
      .type = "letterbox",
      .group = group::geometry,
      .help = "Fits a plane into a network's input size, keeping its shape",
      .definition =
          R"(From `w`×`h` to `W`×`H`, with `s = min(W/w, H/h)`, column `c` shows `x = (c + 0.5 − W/2)/s + w/2`, and likewise rows.

- Colour becomes a tensor of planes R, G and B: bilinear at `x − 0.5`, clamped, divided by 255, and `pad/255` off the picture.
- Depth, masks and fields take the nearest pixel, are 0 off the picture, and keep their kind.)",
      .signatures = {{Kind::color, Kind::tensor},
                     {Kind::depth, Kind::depth},
                     {Kind::mask, Kind::mask},
                     {Kind::field, Kind::field}},
      .parameters = {side("width", "Width of the result"), side("height", "Height of the result"),
                     integer("pad", 128, {0, 255}, "Grey of the bars beside colour").in("levels")},
      .prepare = prepare_letterbox,
  };
}

}  // namespace depthscope
