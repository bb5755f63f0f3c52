#include "app/viewer/state/recent.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/viewer/playback/stream.h"
#include "app/viewer/state/recipes.h"
#include "core/toml_text.h"
#include "io/support/document.h"

namespace depthscope::viewer {
namespace {

constexpr std::pair<const char*, std::string SourceOptions::*> recent_texts[] = {
    {"encoding", &SourceOptions::depth_encoding},
    {"depth_topic", &SourceOptions::depth_topic},
    {"color_topic", &SourceOptions::color_topic},
    {"infrared_topic", &SourceOptions::infrared_topic},
    {"confidence_topic", &SourceOptions::confidence_topic},
    {"camera", &SourceOptions::camera},
    {"poses", &SourceOptions::poses}};
constexpr std::pair<const char*, bool SourceOptions::*> recent_flags[] = {
    {"skip_unpaired", &SourceOptions::skip_unpaired}, {"swap_bytes", &SourceOptions::swap_bytes}};

// Each key comes after a comma.
std::string correction_keys(const Correction& correction) {
  std::string text;
  if (correction.depth_scale) text += fmt::format(", depth_scale = {}", *correction.depth_scale);
  if (correction.intrinsics)
    text += fmt::format(", intrinsics = [{}]", fmt::join(*correction.intrinsics, ", "));
  return text;
}

std::string option_keys(const SourceOptions& options) {
  std::string text = correction_keys({options.depth_scale, options.intrinsics});
  for (const auto& [key, member] : recent_texts)
    if (!(options.*member).empty())
      text += fmt::format(", {} = {}", key, toml_string(options.*member));
  for (const auto& [key, member] : recent_flags)
    if (options.*member) text += fmt::format(", {} = true", key);
  if (options.corrections.empty()) return text;
  text += ", corrections = [";
  for (const auto& [name, correction] : options.corrections)
    text += fmt::format("{{name = {}{}}}, ", toml_string(name), correction_keys(correction));
  return text + "]";
}

Correction read_correction(const Node& table) {
  Correction correction;
  if (table["depth_scale"]) correction.depth_scale = table["depth_scale"].as_positive();
  if (table["intrinsics"])
    std::ranges::copy(table["intrinsics"].as_numbers(4, 4),
                      correction.intrinsics.emplace().begin());
  return correction;
}

}  // namespace

Recent Recent::lasting(const std::vector<std::string>& addresses, SourceOptions options) {
  Recent recent{addresses, std::move(options)};
  for (std::string& address : recent.addresses) address = lasting_address(address);
  recent.options.poses = lasting_poses(recent.options);
  return recent;
}

Recent Recent::from_toml(const Node& value) {
  const bool is_table = value.type == Node::Type::table;
  Recent recent;
  for (const Node& address : (is_table ? value["addresses"] : value).items)
    recent.addresses.push_back(address.as_text());
  if (!is_table) return recent;
  SourceOptions& options = recent.options;
  const Correction all = read_correction(value);
  options.depth_scale = all.depth_scale;
  options.intrinsics = all.intrinsics;
  for (const auto& [key, member] : recent_texts)
    if (value[key]) options.*member = value[key].as_text();
  for (const auto& [key, member] : recent_flags)
    if (value[key]) options.*member = value[key].as_boolean();
  for (const Node& one : value["corrections"].items)
    options.corrections[one.require("name").as_text()] = read_correction(one);
  return recent;
}

std::string Recent::to_toml() const {
  std::string list = "[";
  for (const std::string& address : addresses) list += toml_string(address) + ", ";
  list += "]";
  return has_options() ? fmt::format("{{addresses = {}{}}}", list, option_keys(options)) : list;
}

bool Recent::has_options() const { return !option_keys(options).empty(); }

}  // namespace depthscope::viewer
