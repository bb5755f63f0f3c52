#include "engine/saved_scene.h"

#include <algorithm>
#include <map>

#include "core/error.h"
#include "cpu/backend.h"
#include "engine/engine.h"
#include "io/source.h"

namespace depthscope {
namespace {

constexpr int64_t max_scene_frames = 15;

std::vector<OwnedPlane> sample_depth(const std::string& address) {
  const auto source = open_source(address);
  const SourceInfo& info = source->info();
  if (info.unit.is_assumed)
    fail(
        "{}: the saved scene does not state its depth unit; write it out with `depthscope process "
        "--depth-scale M` and name that output",
        address);
  Engine engine(cpu::make_backend());
  engine.configure({}, {{"depth"}});
  std::vector<OwnedPlane> frames;
  const int64_t count = std::min(info.frames, max_scene_frames);
  for (int64_t i = 0; i < count; ++i) {
    const Frame frame = source->read(i * info.frames / count);
    if (frame.depth.pixels.size != info.shape.depth.size)
      fail("{}: the saved scene changes size at frame {}", address, frame.index);
    engine.push(frame);
    frames.emplace_back(engine.read("depth"));
  }
  return frames;
}

OwnedPlane median_depth(const std::vector<OwnedPlane>& frames) {
  OwnedPlane median(Kind::depth, frames.at(0).view().size);
  std::vector<const float*> pixels;
  pixels.reserve(frames.size());
  for (const OwnedPlane& frame : frames) pixels.push_back(frame.as<float>().data);
  float* out = median.as<float>().data;
  std::vector<float> readings;
  for (size_t at = 0, area = median.view().size.area(); at < area; ++at) {
    readings.clear();
    for (const float* frame : pixels)
      if (frame[at] > 0) readings.push_back(frame[at]);
    if (readings.size() * 3 < frames.size()) continue;
    const auto middle = readings.begin() + (std::ssize(readings) - 1) / 2;
    std::ranges::nth_element(readings, middle);
    out[at] = *middle;
  }
  return median;
}

}  // namespace

SceneLoader make_scene_loader() {
  return [scenes = std::map<std::string, std::shared_ptr<const OwnedPlane>>()](
             const std::string& address) mutable {
    auto& scene = scenes[address];
    if (!scene) scene = std::make_shared<const OwnedPlane>(median_depth(sample_depth(address)));
    return scene;
  };
}

}  // namespace depthscope
