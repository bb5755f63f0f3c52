#include "io/demo/demo.h"

#include "io/demo/truth.h"
#include "io/pairing.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

// Takes ":form" off the start of `rest`, if it is there.
bool take_form(std::string_view& rest, std::string_view form) {
  if (rest != form && !rest.starts_with(fmt::format("{}:", form))) return false;
  rest.remove_prefix(form.size());
  return true;
}

// `rest` is ":WxH", or empty.
Size size_in(std::string_view rest, const std::string& address) {
  if (rest.empty()) return {640, 480};
  const std::vector<std::string_view> sides = split(rest.substr(1), "xX");
  const auto side = [&](size_t i) {
    const int64_t value = sides.size() == 2 ? to_integer(sides[i]).value_or(0) : 0;
    if (value < 1 || value > demo::max_side)
      fail(
          "{}: is not a form or size of the demo; write it like demo:walk, demo:rig, "
          "demo:1280x720 or demo:walk:1280x720, with sides from 1 to {}",
          address, demo::max_side);
    return static_cast<int>(value);
  };
  return {side(0), side(1)};
}

Recording record_scene(const demo::Scene& scene, const std::string& address) {
  Camera unplaced = scene.camera();
  unplaced.to_rig = {};
  Recording recording{.format = "demo", .fps = demo::fps};
  recording.read_pair = [scene](size_t index) {
    const Frame frame = scene.frame(static_cast<int64_t>(index));
    return std::array{Image{frame.depth().pixels, frame.depth().owner},
                      Image{frame.find("color")->pixels, frame.find("color")->owner}};
  };
  const auto track = [&](size_t part) {
    return Track{evenly_spaced_stamps(demo::loop_frames, demo::fps),
                 [part, read = recording.read_pair](size_t index) { return read(index)[part]; },
                 [address](size_t) { return address; }, unplaced};
  };
  recording.depth = track(0);
  recording.others["color"] = track(1);
  recording.rules.scale = 0.001;
  recording.unit_origin = recording.intrinsics_origin = recording.rate.origin = "the demo";
  if (scene.pose(0)) {
    recording.world_pose = [scene](size_t index, int64_t /*stamp_ns*/) {
      return scene.pose(static_cast<int64_t>(index));
    };
    recording.poses_origin = "the demo";
  }
  return recording;
}

}  // namespace

bool is_demo_address(std::string_view address) {
  return address == "demo" || address.starts_with("demo:");
}

std::vector<Recording> open_demo(const std::string& address) {
  std::string_view rest = std::string_view(address).substr(4);
  if (take_form(rest, ":walk"))
    return {record_scene(demo::Scene::walk(size_in(rest, address)), address)};
  if (!take_form(rest, ":rig")) return {record_scene(demo::Scene(size_in(rest, address)), address)};
  std::vector<Recording> cameras;
  for (int number = 0; number < demo::rig_cameras; ++number) {
    const demo::Scene scene = demo::Scene::in_rig(number, size_in(rest, address));
    cameras.emplace_back(record_scene(scene, address)).pose = scene.camera().to_rig;
  }
  return cameras;
}

}  // namespace depthscope
