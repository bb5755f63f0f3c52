#include "io/demo/demo.h"

#include "io/demo/truth.h"
#include "io/pairing.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

Size size_in(const std::string& address) {
  if (address == "demo") return {640, 480};
  const std::vector<std::string_view> sides = split(std::string_view(address).substr(5), "xX");
  const auto side = [&](size_t i) {
    const int64_t value = sides.size() == 2 ? to_integer(sides[i]).value_or(0) : 0;
    if (value < 1 || value > demo::max_side)
      fail("{}: is not a size for the demo; write it like demo:1280x720, with sides from 1 to {}",
           address, demo::max_side);
    return static_cast<int>(value);
  };
  return {side(0), side(1)};
}

}  // namespace

bool is_demo_address(std::string_view address) {
  return address == "demo" || address.starts_with("demo:");
}

Recording open_demo(const std::string& address) {
  const demo::Scene scene(size_in(address));
  Recording recording{.format = "demo", .fps = demo::fps};
  recording.read_pair = [scene](size_t index) {
    const Frame frame = scene.frame(static_cast<int64_t>(index));
    return std::array{Image{frame.depth().pixels, frame.depth().owner},
                      Image{frame.find("color")->pixels, frame.find("color")->owner}};
  };
  const auto track = [&](size_t part) {
    return Track{evenly_spaced_stamps(demo::loop_frames, demo::fps),
                 [part, read = recording.read_pair](size_t index) { return read(index)[part]; },
                 [address](size_t) { return address; }, scene.camera()};
  };
  recording.depth = track(0);
  recording.others["color"] = track(1);
  recording.rules.scale = 0.001;
  recording.unit_origin = recording.intrinsics_origin = recording.rate.origin = "the demo";
  return recording;
}

}  // namespace depthscope
