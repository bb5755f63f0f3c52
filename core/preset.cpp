#include "core/preset.h"

#include <algorithm>
#include <atomic>

#include "core/error.h"
#include "core/text.h"

namespace depthscope {
namespace {

size_t parameter_position(const Pass& pass, std::string_view key) {
  const int position = pass.find_parameter(key);
  if (position < 0) fail("{} has no parameter '{}'", pass.type, key);
  return position;
}

const std::string& title(const PassEntry& entry) {
  return entry.name.empty() ? entry.pass->type : entry.name;
}

}  // namespace

PassEntry::PassEntry(const Pass& declared) : pass(&declared), inputs(declared.inputs.size()) {
  static std::atomic<uint64_t> last_id = 0;
  id = ++last_id;
  for (const Parameter& parameter : declared.parameters) values.push_back(parameter.initial);
}

const Value& PassEntry::value(std::string_view key) const {
  return values[parameter_position(*pass, key)];
}

void PassEntry::set(std::string_view key, Value new_value) {
  const size_t position = parameter_position(*pass, key);
  pass->parameters[position].check(new_value);
  values[position] = std::move(new_value);
}

bool PassEntry::is_for(const std::string& camera) const {
  return (only.empty() || std::ranges::count(only, camera) > 0) &&
         std::ranges::count(except, camera) == 0;
}

std::vector<std::filesystem::path> Preset::files() const {
  std::vector<std::filesystem::path> named;
  for (const PassEntry& entry : passes)
    for (size_t i = 0; i < entry.values.size(); ++i)
      if (entry.pass->parameters[i].names_file(entry.values[i]))
        named.emplace_back(std::get<std::string>(entry.values[i]));
  return named;
}

std::string Preset::label(size_t position) const {
  const std::string& wanted = title(passes[position]);
  auto repeats = std::count_if(passes.begin(), passes.begin() + static_cast<ptrdiff_t>(position),
                               [&](const PassEntry& other) { return title(other) == wanted; });
  std::string label = wanted;
  for (int number = 2; repeats > 0; ++number) {
    label = fmt::format("{}_{}", wanted, number);
    if (std::ranges::count(passes, label, title) == 0) --repeats;
  }
  return label;
}

std::vector<size_t> Preset::answering_to(const std::string& handle) const {
  const auto those = [&](const auto& answers) {
    std::vector<size_t> positions;
    for (size_t i = 0; i < passes.size(); ++i)
      if (answers(i)) positions.push_back(i);
    return positions;
  };
  const std::string type = lower_case(handle);
  std::vector<size_t> found = those([&](size_t i) { return passes[i].name == handle; });
  if (found.empty()) found = those([&](size_t i) { return passes[i].pass->type == type; });
  if (found.empty()) found = those([&](size_t i) { return label(i) == handle; });
  return found;
}

void Preset::name_apart() {
  // Labels wire planes, so none may change.
  std::vector<std::pair<size_t, std::string>> names;
  for (size_t i = 0; i < passes.size(); ++i)
    if (std::string own = label(i); own != title(passes[i]) || answering_to(own) != std::vector{i})
      names.emplace_back(i, std::move(own));
  for (auto& [position, name] : names) passes[position].name = std::move(name);
}

std::string Preset::about() const {
  const auto own = comments.find("");
  return own == comments.end() ? "" : comment_text(own->second.above);
}

bool is_raw_name(std::string_view name) {
  return name == "raw_color" || name == "raw_depth" || name == "raw_mask";
}

void check_plane_name(std::string_view name) {
  const auto is_allowed = [](unsigned char c) {
    return c >= 0x80 || c == '_' || c == '-' || c == ' ' || (c >= '0' && c <= '9') ||
           (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  };
  if (name.empty() || name.size() > 64 || !std::ranges::all_of(name, is_allowed) ||
      name.front() == ' ' || name.back() == ' ')
    fail("'{}' cannot name a plane; use up to 64 letters, digits, '_', '-' and inner spaces", name);
  if (is_raw_name(name))
    fail("'{}' always means the source's own plane; choose another name", name);
}

std::optional<std::string> rate_warning(const Preset& preset, double source_fps) {
  if (!preset.tuned_fps || source_fps <= 0) return std::nullopt;
  const double ratio = source_fps / *preset.tuned_fps;
  if (ratio < 1.5 && ratio > 1 / 1.5) return std::nullopt;
  return fmt::format(
      "{} was tuned at {:.3g} frames a second and this source has {:.3g}, so settings that count "
      "frames, such as blend and hold, act over a different time",
      preset.origin, *preset.tuned_fps, source_fps);
}

}  // namespace depthscope
