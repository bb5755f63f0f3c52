#include "engine/saved_scene.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>

#include "core/error.h"
#include "core/hash.h"
#include "cpu/backend.h"
#include "engine/engine.h"
#include "io/source.h"

namespace depthscope {
namespace {

constexpr int64_t max_scene_frames = 15;

std::vector<OwnedPlane> sample_depth(const Source& source) {
  const SourceInfo& info = source.info();
  const std::string& address = info.address;
  if (info.unit.is_assumed)
    fail(
        "{}: the saved scene does not state its depth unit; write it out with `depthscope process "
        "--depth-scale M` and name that output",
        address);
  Engine engine(cpu::make_backend);
  engine.configure({}, {{"depth"}});
  std::vector<OwnedPlane> frames;
  const int64_t count = std::min(info.frames, max_scene_frames);
  for (int64_t i = 0; i < count; ++i) {
    const Frame frame = source.read(i * info.frames / count);
    if (frame.depth().pixels.size != info.shape.depth().size)
      fail("{}: the saved scene changes size at frame {}", address, frame.index);
    engine.push(frame);
    frames.emplace_back(engine.read("depth"));
  }
  return frames;
}

// Changes whenever one of the files, or anything directly in one of the folders, is written.
uint64_t state_of(std::span<const std::filesystem::path> inputs) {
  const auto state_of_one = [](const std::filesystem::path& path) {
    struct stat status{};
    stat(path.c_str(), &status);
    return Hash().add(status.st_ino).add(status.st_size).add(status.st_ctim).value();
  };
  uint64_t state = 0;
  for (const std::filesystem::path& input : inputs) {
    state += state_of_one(input);
    std::error_code no_folder;
    for (const auto& entry : std::filesystem::directory_iterator(input, no_folder))
      state += state_of_one(entry.path());
  }
  return state;
}

struct KnownScene {
  std::vector<std::filesystem::path> inputs;
  uint64_t state = 0;
  std::shared_ptr<const OwnedPlane> depth;
};

}  // namespace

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

SceneLoader make_scene_loader() {
  return [scenes = std::map<std::string, KnownScene>()](const std::string& address) mutable {
    KnownScene& known = scenes[address];
    if (!known.depth || known.state != state_of(known.inputs)) {
      const auto source = open_source(address);
      const std::vector<std::filesystem::path>& inputs = source->info().inputs;
      known = {inputs, state_of(inputs),
               std::make_shared<const OwnedPlane>(median_depth(sample_depth(*source)))};
    }
    return known.depth;
  };
}

}  // namespace depthscope
