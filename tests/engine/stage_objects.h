#pragma once

#include <cstring>

#include "core/step_setup.h"

namespace depthscope::testing {

// Adds to each reading a millimetre for every frame before, and the rig's x.
class Counter final : public StageObject {
 public:
  RawView run(const Call& call) override {
    image_.assign(call.in[0]);
    const View<float> depth = image_.as<float>();
    const float offset = 0.001F * frames_ + call.motion->rig_to_world.translation.x;
    for (float& metres : std::span(depth.data, call.out.size.area()))
      if (metres > 0) metres += offset;
    const PlaneView view = image_.view();
    return {view.row(0), view.size, view.pitch, {Sample::f32}};
  }
  void advance() override { ++frames_; }
  [[nodiscard]] std::vector<std::byte> save() const override {
    const auto bytes = std::as_bytes(std::span(&frames_, 1));
    return {bytes.begin(), bytes.end()};
  }
  void restore(std::span<const std::byte> saved) override {
    frames_ = 0;
    if (!saved.empty()) std::memcpy(&frames_, saved.data(), sizeof frames_);
  }

 private:
  OwnedPlane image_;
  int frames_ = 0;
};

// The counter between kernels, the later of which fuse with its image's ingest.
inline Preset counting(const char* replay = "from_checkpoint") {
  static const Pass counter{
      .type = "counter",
      .signatures = {{Kind::depth, Kind::depth}},
      .parameters = {parameter::choice("replay", "needless",
                                       {"needless", "from_checkpoint", "from_start"}, "")},
      .prepare = [](StepSetup& step) {
        step.read_motion();
        step.run_object({.make = [] { return std::make_unique<Counter>(); },
                         .replay = step.choice<Replay>("replay")});
      }};
  Preset preset =
      parse_preset("pass = [{type = 'median'}, {type = 'scale_offset', scale = 2}]", "test");
  PassEntry& entry = *preset.passes.emplace(preset.passes.begin() + 1, counter);
  entry.set("replay", std::string(replay));
  return preset;
}

}  // namespace depthscope::testing
