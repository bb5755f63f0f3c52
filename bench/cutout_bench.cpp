// Holds presets' mattes against the true mask of the demo's figure.
// usage: cutout_bench PRESET...
#include <fmt/core.h>

#include "core/passes/masks.h"
#include "cpu/backend.h"
#include "engine/engine.h"
#include "io/demo/truth.h"

namespace depthscope {
namespace {

constexpr int stretch_frames = 100;

void score(const std::string& preset, const char* name, const demo::Scene& scene) {
  Engine engine(cpu::make_backend);
  engine.configure(load_preset(preset), {{"matte"}});
  for (int first = 0; first < demo::loop_frames; first += stretch_frames) {
    double both = 0, wrong = 0;
    for (int index = first; index < first + stretch_frames; ++index) {
      engine.push(scene.frame(index));
      const Result result = engine.read("matte");
      const auto matte = result.view().as<const uint8_t>();
      const demo::Truth truth = scene.truth(index);
      for (int y = 0; y < matte.height; ++y) {
        for (int x = 0; x < matte.width; ++x) {
          const bool is_figure = truth.labels[truth.at(x, y)] == demo::Label::subject;
          (is_inside(matte.at(x, y)) == is_figure ? both : wrong) +=
              is_inside(matte.at(x, y)) || is_figure ? 1 : 0;
        }
      }
    }
    fmt::print("{}\t{} {}:{}\tintersection over union {:.4f}\twrong pixels a frame {:.0f}\n",
               preset, name, first, first + stretch_frames, both / (both + wrong),
               wrong / stretch_frames);
  }
}

}  // namespace
}  // namespace depthscope

int main(int count, char** arguments) try {
  using namespace depthscope;
  for (const char* preset : std::span(arguments, count).subspan(1)) {
    score(preset, "demo", demo::Scene());
    score(preset, "demo:walk", demo::Scene::walk());
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
