// Times drawing into 1280x720: the upload of the planes, the views and reading the picture back.
// Its arguments are a source, and a rig to blend.
#include <fmt/core.h>

#include <chrono>

#include "cpu/backend.h"
#include "engine/exact_playhead.h"
#include "render/orbit.h"
#include "render/studio.h"

namespace {

using namespace depthscope;
using namespace depthscope::render;

constexpr Size canvas{1280, 720};

struct Shot {
  Result depth, color;
};

struct Case {
  const char* name;
  bool has_planes;
  Rect cloud;
  Surface surface = Surface::points;
};

constexpr std::array<Case, 5> cases{{{"nothing", false, {}},
                                     {"colour and depth", true, {}},
                                     {"colour, depth and cloud", true, {480, 0, {800, 720}}},
                                     {"cloud alone", false, {0, 0, canvas}},
                                     {"mesh alone", false, {0, 0, canvas}, Surface::mesh}}};

std::vector<Shot> read_shots(const std::shared_ptr<const Source>& source, int64_t most) {
  Engine engine(cpu::make_backend);
  engine.configure({}, {{"depth", "color"}});
  std::vector<Shot> shots;
  run_range(engine, source, 0, std::min<int64_t>(source->info().frames, most),
            [&](const CameraResult& frame) {
              shots.push_back({frame.plane("depth").pixels, frame.plane("color").pixels});
            });
  return shots;
}

float median_of(const std::function<void(size_t)>& draw) {
  std::vector<float> times;
  for (size_t frame = 0; frame < 60; ++frame) {
    const auto start = std::chrono::steady_clock::now();
    draw(frame);
    const std::chrono::duration<float, std::milli> took = std::chrono::steady_clock::now() - start;
    times.push_back(took.count());
  }
  return percentile(times, 0.5F);
}

float median_ms(const Case& what, const std::vector<Shot>& shots, const FrameShape& shape,
                Studio& studio) {
  const DepthSurvey survey = survey_depth(shots[0].depth.view(), shape.depth());
  Scene scene;
  if (what.has_planes) {
    for (const int top : {0, 360})
      scene.planes.push_back({.area = {0, top, {480, 360}}, .range = survey.range});
  }
  if (!what.cloud.is_empty()) {
    const Size size = what.cloud.size;
    scene.clouds = {{.area = what.cloud,
                     .eye = opening_orbit(survey, size).camera(size),
                     .surface = what.surface}};
    add_grid(scene.clouds[0].lines, floor_grid(survey));
  }
  return median_of([&](size_t frame) {
    const Shot& shot = shots[frame % shots.size()];
    const CloudLayer layer{studio.add(shot.depth.view(), shape.depth()),
                           studio.add(shot.color.view(), *shape.find("color"))};
    if (what.has_planes) {
      scene.planes[0].plane = layer.color;
      scene.planes[1].plane = layer.depth;
    }
    for (CloudDrawing& cloud : scene.clouds) cloud.layers = {layer};
    studio.paint(scene);
  });
}

// A rig's first moment, from between its first two cameras.
void time_blend(const std::string& address, Studio& fastest, Studio& in_shader) {
  const Rig rig = open_rig(std::span(&address, 1));
  std::vector<Shot> shots;
  for (const RigCamera& camera : rig.cameras()) shots.push_back(read_shots(camera.source, 1)[0]);
  const auto shape = [&](size_t camera) {
    return rig.cameras()[camera % shots.size()].source->info().shape;
  };
  const Pose first = shape(0).depth().to_rig, second = shape(1).depth().to_rig;
  const Pose place{first.row_x, first.row_y, first.row_z,
                   (first.translation * 3 + second.translation) * 0.25F};
  const float focal = shape(0).depth().fx * canvas.width / shape(0).depth().size.width;
  const Camera eye{canvas, focal, focal, canvas.width / 2.0F, canvas.height / 2.0F, {}, place};
  for (const bool is_quick : {false, true}) {
    const auto time = [&](Studio& studio) {
      return median_of([&](size_t /*frame*/) {
        CloudDrawing cloud{.area = {0, 0, canvas},
                           .eye = eye,
                           .surface = Surface::blend,
                           .blending = {.is_quick = is_quick}};
        for (size_t i = 0; i < shots.size(); ++i)
          cloud.layers.push_back({studio.add(shots[i].depth.view(), shape(i).depth()),
                                  studio.add(shots[i].color.view(), *shape(i).find("color"))});
        studio.paint({.clouds = {cloud}});
      });
    };
    fmt::print("{:<24}{:10.1f}{:12.1f}\n",
               fmt::format("{}blend of {}", is_quick ? "quick " : "", shots.size()), time(fastest),
               time(in_shader));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const auto source = open_source(argc > 1 ? argv[1] : "demo");
  const std::vector<Shot> shots = read_shots(source, 30);
  const Instance instance;
  const Device device(usable_devices(instance).at(0));
  Queue queue(device);
  Studio fastest(device, queue, canvas), in_shader(device, queue, canvas, Splatting::in_shader);
  fmt::print("{}\n{:<24}{:>10}{:>12}\n", device.info().name, "median ms", "as used", "all shader");
  const FrameShape& shape = source->info().shape;
  for (const Case& what : cases) {
    fmt::print("{:<24}{:10.1f}{:12.1f}\n", what.name, median_ms(what, shots, shape, fastest),
               median_ms(what, shots, shape, in_shader));
  }
  time_blend(argc > 2 ? argv[2] : "demo:rig", fastest, in_shader);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
