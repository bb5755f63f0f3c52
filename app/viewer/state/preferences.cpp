#include "app/viewer/state/preferences.h"

#include <algorithm>

#include "app/viewer/playback/stream.h"
#include "core/text.h"
#include "core/toml_text.h"
#include "io/support/document.h"

namespace depthscope::viewer {
namespace {

constexpr size_t max_recent = 10;

// Calls visit(key, value, range) for each setting that is stored as one number.
template <class Visit>
void for_each_number(Preferences& all, const Visit& visit) {
  visit("text_scale", all.text_scale, text_scales);
  visit("views", all.view_count, Range{1, 4});
  visit("solo", all.solo, Range{0, 3});
  visit("divide_x", all.divide.x, divides);
  visit("divide_y", all.divide.y, divides);
  visit("side", all.shows_side, Range{0, 1});
  visit("side_width", all.side_width, side_widths);
  visit("tab", all.tab, Range{0, 4});
  visit("color_map", all.color_map, Range{0, render::color_map_names.size() - 1});
  visit("paint", all.paint, Range{0, 2});
  visit("point_size", all.point_size, point_sizes);
  visit("grid", all.shows_grid, Range{0, 1});
  visit("frusta", all.shows_frusta, Range{0, 1});
  visit("world", all.stays_in_world, Range{0, 1});
}

void read_into(Preferences& all, const Node& root) {
  for_each_number(all, [&]<class T>(const char* key, T& value, Range range) {
    if (root[key]) value = static_cast<T>(clamped<float>(root[key].number, range.low, range.high));
  });
  if (root["window"]) all.window = root["window"].as_size();
  if (root["export_folder"]) all.export_folder = root["export_folder"].as_text();
  for (const Node& value : root["recent"].items)
    if (Recent source = Recent::from_toml(value); !source.addresses.empty())
      all.recent.push_back(std::move(source));
  for (const Node& model : root["model"].items)
    all.models[model.require("for").as_text()] = model.require("file").as_text();
  const std::vector<Node>& panes = root["view"].items;
  for (size_t i = 0; i < std::min(panes.size(), all.panes.size()); ++i) {
    Pane pane{static_cast<Pane::Shows>(panes[i].require("shows").as_integer(0, 4)),
              panes[i].require("plane").as_text()};
    if (const Node& comparison = panes[i]["comparison"])
      pane.comparison = static_cast<render::Comparison>(comparison.as_integer(0, 1));
    all.panes[i] = pane;
  }
}

}  // namespace

void Preferences::add_recent(const Recent& source) {
  std::erase_if(recent, [&](const Recent& old) { return old.addresses == source.addresses; });
  recent.insert(recent.begin(), source);
  recent.resize(std::min(recent.size(), max_recent));
}

Preferences read_preferences(const Path& file) {
  Preferences all;
  all.export_folder = typed_path("~/depthscope-exports");
  try {
    read_into(all, parse_toml(read_text_file(file, size_t{1} << 20)));
  } catch (const Error&) {
    return all;
  }
  return all;
}

std::string to_toml(const Preferences& preferences) {
  Preferences all = preferences;
  std::string text;
  for_each_number(all, [&](const char* key, auto value, Range /*range*/) {
    text += fmt::format("{} = {}\n", key, static_cast<float>(value));
  });
  if (all.window) text += fmt::format("window = [{}, {}]\n", all.window->width, all.window->height);
  text += fmt::format("export_folder = {}\nrecent = [\n", toml_string(all.export_folder));
  for (const Recent& source : all.recent) text += fmt::format("  {},\n", source.to_toml());
  text += "]\n";
  for (const auto& [key, file] : all.models)
    text += fmt::format("\n[[model]]\nfor = {}\nfile = {}\n", toml_string(key), toml_string(file));
  for (const Pane& pane : all.panes) {
    text += fmt::format("\n[[view]]\nshows = {}\nplane = {}\n", static_cast<int>(pane.shows),
                        toml_string(pane.plane));
    if (pane.comparison && pane.pass == 0)
      text += fmt::format("comparison = {}\n", static_cast<int>(*pane.comparison));
  }
  return text;
}

}  // namespace depthscope::viewer
