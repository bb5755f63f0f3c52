#include "app/viewer/views/dropper_tool.h"

#include <algorithm>
#include <cmath>

#include "app/viewer/fitting.h"
#include "app/viewer/state/clicks.h"

namespace depthscope::viewer {
namespace {

void set_range_around(PassEntry& entry, float metres) {
  const float width = std::get<float>(entry.value("far")) - std::get<float>(entry.value("near"));
  const float reach = std::clamp(width / 2, metres * 0.05F, metres * 0.2F);
  entry.set("near", std::floor((metres - reach) * 100) / 100);
  entry.set("far", std::ceil((metres + reach) * 100) / 100);
}

void take_color(PassEntry& entry, const std::string& key, Rgba color) {
  const Parameter& declared = entry.pass->parameters[entry.pass->find_parameter(key)];
  auto levels = std::get<std::vector<float>>(entry.value(key));
  if (declared.type == ParameterType::color) levels.clear();
  for (const uint8_t level : {color.r, color.g, color.b}) levels.push_back(level);
  entry.set(key, levels);
}

void drop_at(Workbench& bench, const Spot& spot) {
  const Dropper dropper = *bench.selection.dropper();
  const HostPlane plane = bench.opened.inspect(bench.pointed_plane(), spot.lane);
  const Pixel pixel = spot.in(plane.camera);
  if (!plane || !plane.pixels.as<Rgba>().contains(pixel.x, pixel.y))
    return bench.notices.tell("The pass cannot see that place; pick another");
  if (dropper.sets == Dropper::Sets::color) {
    const Rgba color = plane.pixels.as<Rgba>().at(pixel.x, pixel.y);
    return bench.edit_pass(dropper.pass,
                           [&](PassEntry& entry) { take_color(entry, dropper.key, color); });
  }
  const std::optional<Spot> reading = reading_near(spot, plane);
  if (!reading) return bench.notices.tell("There is no reading there; pick another place");
  if (dropper.sets == Dropper::Sets::box) {
    fit_box(bench, dropper.pass, reading);
  } else {
    bench.edit_pass(dropper.pass,
                    [&](PassEntry& entry) { set_range_around(entry, reading->depth_m); });
  }
  bench.selection.put_down_dropper();
}

}  // namespace

void use_dropper(const View& view, const FindSpot& spot) {
  Workbench& bench = view.bench;
  bench.opened.want(bench.pointed_plane(), true);  // ready for a click
  if (!ImGui::IsItemHovered()) return;
  constexpr std::array prompts{"Click a depth", "Click colours. Esc when done",
                               "Click the thing to put the box round"};
  view.prompt(prompts[static_cast<size_t>(bench.selection.dropper()->sets)]);
  if (const auto here = ImGui::IsItemClicked() ? spot() : std::nullopt) drop_at(bench, *here);
}

}  // namespace depthscope::viewer
