#include "app/viewer/state/clicks.h"

#include <algorithm>
#include <cstdlib>

#include "app/viewer/state/numbers.h"
#include "core/error.h"
#include "core/length.h"
#include "core/passes/neighbours.h"
#include "render/pick.h"

namespace depthscope::viewer {
namespace {

// Long after, something else may have come to the same place.
bool is_on_same_thing(const Click& old, const Click& click, float reach_m) {
  constexpr int like_color = 40;
  const int change =
      std::max({std::abs(old.color.r - click.color.r), std::abs(old.color.g - click.color.g),
                std::abs(old.color.b - click.color.b)});
  return !old.is_pixel && length(old.place - click.place) <= reach_m &&
         (std::abs(old.frame - click.frame) <= recent_frames || change <= like_color);
}

// One pixel's noise would be taken for the colour of the thing.
Rgba color_around(depthscope::View<Rgba> colors, Pixel pixel) {
  constexpr int reach = 4, like_color = 48;
  const Rgba own = colors.at(pixel.x, pixel.y);
  int red = 0, green = 0, blue = 0, count = 0;
  for (int y = pixel.y - reach; y <= pixel.y + reach; ++y) {
    for (int x = pixel.x - reach; x <= pixel.x + reach; ++x) {
      if (!colors.contains(x, y) || color_distance(colors.at(x, y), own) > like_color) continue;
      red += colors.at(x, y).r, green += colors.at(x, y).g, blue += colors.at(x, y).b;
      ++count;
    }
  }
  const auto mean = [&](int sum) { return static_cast<uint8_t>((sum + count / 2) / count); };
  return {mean(red), mean(green), mean(blue), 255};
}

}  // namespace

const PassEntry* find_select(const Preset& preset, const std::string& camera, uint64_t open_pass) {
  const auto rank = [&](const PassEntry& entry) {
    return entry.id == open_pass ? 2 : entry.enabled ? 1 : 0;
  };
  const PassEntry* best = nullptr;
  for (const PassEntry& entry : preset.passes)
    if (entry.pass->type == "select" && entry.is_for(camera) &&
        (best == nullptr || rank(entry) > rank(*best)))
      best = &entry;
  return best;
}

std::optional<Spot> reading_near(const Spot& spot, const HostPlane& depth) {
  if (!depth) return std::nullopt;
  // Seen from the picture's own camera, so that the nearer of two surfaces is the one that is hit.
  const render::CloudDrawing picture{.area = {0, 0, spot.camera.size}, .eye = spot.camera};
  const render::HostDepth layer{depth.pixels, depth.camera};
  const auto pick = render::pick(picture, {&layer, 1}, {spot.pixel.x + 0.5F, spot.pixel.y + 0.5F},
                                 std::max(2.0F, spot.camera.size.width / 50.0F));
  if (!pick) return std::nullopt;
  return Spot{spot.lane, depth.camera, pick->pixel,
              depth.pixels.as<float>().at(pick->pixel.x, pick->pixel.y)};
}

Click click_at(const Spot& reading, const HostPlane& color, int64_t frame) {
  const auto [x, y, z] = reading.in_rig();
  Click click{{rounded_to(x, 1000), rounded_to(y, 1000), rounded_to(z, 1000)},
              {0, 0, 0, 255},
              static_cast<int>(std::clamp<int64_t>(frame, 0, Click::last_frame))};
  const Pixel pixel = reading.in(color.camera);
  if (color && color.pixels.as<Rgba>().contains(pixel.x, pixel.y)) {
    click.color = color_around(color.pixels.as<Rgba>(), pixel);
  }
  return click;
}

void add_click(PassEntry& select, const Click& click, bool keeps, float reach_m) {
  for (const std::string_view key : {"keep", "drop"}) {
    std::vector<Click> clicks = clicks_in(std::get<std::vector<float>>(select.value(key)));
    std::erase_if(clicks, [&](const Click& old) { return is_on_same_thing(old, click, reach_m); });
    if (keeps == (key == "keep")) clicks.push_back(click);
    if (clicks.size() > max_clicks)
      fail("{} holds at most {} clicks; remove some in the pass's card", key, max_clicks);
    select.set(key, numbers_of(clicks));
  }
  select.enabled = true;
}

}  // namespace depthscope::viewer
