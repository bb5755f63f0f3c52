#include "io/dds/address.h"

#include <algorithm>
#include <functional>
#include <map>

#include "core/text.h"
#include "io/support/lines.h"

namespace depthscope::dds {
namespace {

constexpr std::string_view scheme = "ros2:";

std::string full_name(std::string_view typed) {
  std::string name = fmt::format("/{}", trim(typed, "/"));
  if (!is_full_name(name))
    fail("'{}' is no ROS 2 name; use letters, digits and _, with no digit first", typed);
  return name;
}

// By key. One that takes a value ends in "=".
using Settings = std::map<std::string, std::function<void(std::string_view)>>;

void read_settings(std::string_view address, std::string& space, const Settings& settings) {
  if (!is_ros2_address(address)) fail("is not a ROS 2 address; start it with {}", scheme);
  std::vector<std::string> keys;
  for (const auto& [key, take] : settings) keys.push_back(key);
  for (const std::string_view untrimmed : split(address.substr(scheme.size()), ",")) {
    const std::string_view part = trim(untrimmed);
    if (part.starts_with('/')) {
      space = part == "/" ? "" : full_name(part);
      continue;
    }
    const size_t sign = part.find('=');
    const std::string key = lower_case(sign == std::string::npos ? part : part.substr(0, sign + 1));
    const auto found = settings.find(key);
    if (found == settings.end())
      fail("'{}' is no setting, and a namespace starts with /; {}", key, suggest(key, keys));
    found->second(part.substr(key.size()));
  }
}

Qos qos_named(std::string_view name, const std::map<std::string, Qos>& choices) {
  if (const auto found = choices.find(lower_case(name)); found != choices.end())
    return found->second;
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& [choice, qos] : choices) names.push_back(choice);
  fail("there is no qos={}; {}", name, suggest(name, names));
}

}  // namespace

bool is_ros2_address(std::string_view address) {
  return lower_case(address.substr(0, scheme.size())) == scheme;
}

std::string label_of(const std::string& address) {
  return lower_case(address) == scheme ? "ros2" : address;
}

SourceAddress parse_source_address(std::string_view address) {
  static const std::map<std::string, Qos> choices{
      {"auto", Qos::automatic}, {"reliable", Qos::reliable}, {"sensor", Qos::sensor}};
  SourceAddress source;
  read_settings(address, source.space,
                {{"depth=", [&](std::string_view name) { source.depth_topic = full_name(name); }},
                 {"color=", [&](std::string_view name) { source.color_topic = full_name(name); }},
                 {"qos=", [&](std::string_view name) { source.qos = qos_named(name, choices); }}});
  return source;
}

OutputAddress parse_output_address(std::string_view address) {
  static const std::map<std::string, Qos> choices{
      {"reliable", Qos::reliable}, {"sensor", Qos::sensor}, {"latched", Qos::latched}};
  OutputAddress output;
  read_settings(address, output.space,
                {{"cloud", [&](std::string_view) { output.has_cloud = true; }},
                 {"pose", [&](std::string_view) { output.has_pose = true; }},
                 {"qos=", [&](std::string_view name) { output.qos = qos_named(name, choices); }}});
  if (output.space.empty()) fail("the namespace is also the node's name; give one such as /clean");
  return output;
}

bool is_full_name(std::string_view name) {
  constexpr size_t longest = 247;
  const auto is_allowed = [](char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '/';
  };
  return name.starts_with('/') && !name.ends_with('/') && name.size() <= longest &&
         std::ranges::all_of(name, is_allowed) &&
         std::ranges::adjacent_find(name, [](char before, char c) {
           return before == '/' && (c == '/' || is_digit(c));
         }) == name.end();
}

bool is_within(std::string_view name, std::string_view space) {
  return name.starts_with(space) && name.substr(space.size()).starts_with('/');
}

}  // namespace depthscope::dds
