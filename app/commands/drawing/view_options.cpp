#include "app/commands/drawing/view_options.h"

#include <fmt/format.h>

#include "app/commands/model_options.h"
#include "app/commands/options.h"
#include "core/text.h"
#include "shaders/shared.h"

namespace depthscope {
namespace {

// `names` are in the order of the enumeration.
template <class Enum, class Target>
void add_choice(Command& command, const std::string& option, std::span<const char* const> names,
                const std::string& help, Target& target) {
  const std::vector<std::string> choices(names.begin(), names.end());
  command.option(option, fmt::format("{{{}}}", fmt::join(choices, ",")), help,
                 [choices, &target](const std::string& text) {
                   const auto found = std::ranges::find(choices, lower_case(text));
                   if (found == choices.end()) throw UsageError(suggest(text, choices));
                   target = static_cast<Enum>(found - choices.begin());
                 });
}

Vec2 parse_pair(const std::string& text, char separator, const std::string& advice) {
  const std::vector<double> numbers = parse_numbers(text, separator, 2, advice);
  return {static_cast<float>(numbers[0]), static_cast<float>(numbers[1])};
}

float parse_between(const std::string& text, double low, double high) {
  const std::string advice = fmt::format("give a number from {} to {}", low, high);
  const double number = parse_numbers(text, ',', 1, advice)[0];
  if (number < low || number > high) throw UsageError(advice);
  return number;
}

Range parse_range(const std::string& text) {
  const std::string advice = "give LOW:HIGH with HIGH the greater, such as 0.5:4";
  const auto [low, high] = parse_pair(text, ':', advice);
  if (high <= low) throw UsageError(advice);
  return {low, high};
}

void check_eye_and_blend(const ViewOptions& view) {
  const bool has_eye = view.eye.pose || view.eye.lens;
  const bool steers = view.viewpoint || view.turn_degrees || view.zoom != 1;
  if (has_eye && !view.is_3d()) throw UsageError("--eye and --lens are for a view in 3D");
  if (view.eye.pose && steers)
    throw UsageError("--eye takes the place of --from, --turn and --zoom; give one or the other");
  if (view.eye.lens &&
      view.viewpoint.value_or(render::Viewpoint::opening) != render::Viewpoint::opening)
    throw UsageError("--lens is not for the flat views of --from; give --eye instead");
  if (view.blend.is_given() && !view.is_blend())
    throw UsageError("--background and --leave-out are for --view blend");
  if (view.is_blend() &&
      (view.point_size || view.paint.value_or(render::Paint::color) != render::Paint::color))
    throw UsageError("--point-size and --paint are not for --view blend");
  if (!view.blend.left_out.empty() &&
      (has_eye || steers || view.has_grid || view.has_frusta || !view.against.empty()))
    throw UsageError(
        "--leave-out draws what that camera sees, so it takes no other viewpoint, no guides and no "
        "--against");
}

}  // namespace

void ViewOptions::add_to(Command& command) {
  using Text = const std::string&;
  command.option("--view", "PLANE|cloud|mesh|blend|model", "What to draw; default cloud", view);
  command.option("--size", "WxH", "Default 1280x720, or the size of the plane",
                 [this](Text text) { size = parse_size(text); });
  add_choice<render::ColorMap>(command, "--color-map", render::color_map_names, "For depth",
                               color_map);
  command.option("--range", "LOW:HIGH", "Of the colours; default to suit the first frame",
                 [this](Text text) { range = parse_range(text); });
  command.option("--zoom", "FACTOR", "Above 1 is closer",
                 [this](Text text) { zoom = parse_between(text, 0.01, 256); });
  add_choice<render::Comparison>(command, "--compare", std::array{"split", "difference"},
                                 "Show it against the raw frame", comparison);
  command.option("--against", "PLANE", "Compare with this plane instead, such as temporal.in",
                 against);
  command.option("--split", "SHARE", "Where the split is, from 0 to 1; default 0.5",
                 [this](Text text) { split = parse_between(text, 0, 1); });
  command.option("--center", "X,Y", "The pixel of a plane to zoom in on", [this](Text text) {
    centre = parse_pair(text, ',', "give X,Y in pixels, such as 320,240");
  });
  add_choice<render::Viewpoint>(command, "--from", render::viewpoint_names, "The viewpoint in 3D",
                                viewpoint);
  command.option("--turn", "YAW,PITCH", "Degrees to circle right and up from there",
                 [this](Text text) {
                   turn_degrees = parse_pair(text, ',', "give YAW,PITCH in degrees, such as 30,10");
                 });
  add_choice<render::Paint>(command, "--paint", std::array{"color", "depth", "clay"},
                            "The colours in 3D", paint);
  command.option("--color-from", "PLANE", "What paints a cloud; default color, else infrared",
                 color_from);
  command.option(
      "--point-size", "FACTOR", "Default 1, which just closes the gaps",
      [this](Text text) { point_size = parse_between(text, 0.1, DS_LARGEST_POINT_SIZE); });
  command.flag("--grid", "Draw a metric grid on the floor", has_grid);
  command.flag("--frusta", "Draw each camera, and with --world the path", has_frusta);
  command.flag("--world", "Stay fixed to the world, by each frame's pose", is_in_world);
  eye.add_to(command);
  blend.add_to(command);
  add_model_options(command, model);
}

void ViewOptions::check() const {
  check_eye_and_blend(*this);
  if (!against.empty() && !comparison)
    throw UsageError("--against needs --compare split or --compare difference");
  if (!is_model() && model != fusion::Settings{})
    throw UsageError("--voxel, --crop and --memory are for --view model");
  if (is_model() &&
      (comparison || !color_from.empty() || point_size || paint == render::Paint::depth))
    throw UsageError(
        "--compare, --color-from, --point-size and --paint depth are not for --view model");
  if (!is_3d() && (is_in_world || !color_from.empty()))
    throw UsageError("--world and --color-from are for --view cloud or mesh");
  if (!color_from.empty() && paint.value_or(render::Paint::color) != render::Paint::color)
    throw UsageError("--color-from is for --paint color; leave one of them out");
  if (is_3d()) {
    if (centre) throw UsageError("--center is for a plane; name one with --view");
    if (comparison == render::Comparison::difference)
      throw UsageError("--compare difference is for a plane; add --view depth, or use split");
  } else if (viewpoint || turn_degrees || paint || point_size || has_grid || has_frusta) {
    throw UsageError(
        "--from, --turn, --paint, --point-size, --grid and --frusta are for --view cloud or mesh");
  } else if (zoom < 1) {
    throw UsageError("--zoom 1 already shows the whole plane; give 1 or more");
  }
}

}  // namespace depthscope
