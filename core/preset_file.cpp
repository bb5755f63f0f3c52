// Presets to and from TOML.
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/click.h"
#include "core/embedded.h"
#include "core/error.h"
#include "core/preset.h"
#include "core/text.h"
#include "core/toml_text.h"

namespace depthscope {

std::span<const EmbeddedFile> embedded_presets();

namespace {

constexpr size_t max_preset_bytes = 1 << 20;
using Names = std::vector<std::string>;

std::string as_written(const toml::node& node) {
  if (node.is_table()) return "a table";
  if (node.is_string()) return toml_string(**node.as_string());
  std::ostringstream text;
  text << toml::toml_formatter(node, toml::format_flags::relaxed_float_precision);
  std::string line = text.str().substr(0, 60);
  std::erase(line, '\n');
  return line;
}

std::optional<float> as_number(const toml::node& node) {
  if (node.is_integer()) return static_cast<float>(**node.as_integer());
  if (node.is_floating_point()) return static_cast<float>(**node.as_floating_point());
  return std::nullopt;
}

bool append_numbers(const toml::node& node, std::vector<float>& numbers) {
  if (!node.is_array()) return false;
  for (const toml::node& item : *node.as_array()) {
    if (!item.is_number()) return false;
    numbers.push_back(*as_number(item));
  }
  return true;
}

std::optional<Value> as_value(ParameterType type, const toml::node& node) {
  const std::optional<float> number = as_number(node);
  std::vector<float> numbers;
  const auto append_color = [&](const toml::node& item) {
    return append_numbers(item, numbers) && item.as_array()->size() == 3;
  };
  const auto append_click = [&](const toml::node& item) {
    std::vector<float> written;
    return append_numbers(item, written) && append_written_click(written, numbers);
  };
  switch (type) {
    case ParameterType::flag: return node.value_exact<bool>();
    case ParameterType::real: return number;
    case ParameterType::path: return node.value_exact<std::string>();
    case ParameterType::choice:
      if (node.is_string()) return lower_case(**node.as_string());
      break;
    case ParameterType::integer:
      if (number && std::abs(*number) < 1e9F && *number == std::floor(*number))
        return static_cast<int>(*number);
      break;
    case ParameterType::reals:
    case ParameterType::color:
      if (append_numbers(node, numbers)) return numbers;
      break;
    case ParameterType::colors:
      if (node.is_array() && std::ranges::all_of(*node.as_array(), append_color)) return numbers;
      break;
    case ParameterType::clicks:
      if (!node.is_array()) break;
      // A lone click needs no list round it.
      if (std::ranges::all_of(*node.as_array(), append_click) || append_click(node)) return numbers;
      break;
  }
  return std::nullopt;
}

std::string as_text(std::string_view key, const toml::node& node) {
  if (!node.is_string()) fail("{} must be text in quotes, not {}", key, as_written(node));
  return **node.as_string();
}

// A list, or one text with commas between the names.
Names as_names(std::string_view key, const toml::node& node) {
  Names names;
  if (const toml::array* list = node.as_array()) {
    for (const toml::node& name : *list)
      names.push_back(as_text(fmt::format("each of {}", key), name));
    return names;
  }
  std::istringstream text(as_text(key, node));
  for (std::string name; std::getline(text >> std::ws, name, ',');) names.push_back(name);
  return names;
}

// Empty for none.
std::string names_text(const Names& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "" : ", ") + toml_string(name);
  return text.empty() ? "" : "[" + text + "]";
}

Names keys_of(const Pass& pass) {
  Names keys;
  for (const Parameter& parameter : pass.parameters) keys.push_back(parameter.key);
  for (const Input& input : pass.inputs) keys.push_back(input.key);
  keys.insert(keys.end(), {"in", "out", "name", "enabled", "only", "except"});
  return keys;
}

void set_parameter(PassEntry& entry, const Parameter& parameter, const toml::node& node,
                   const std::filesystem::path& folder) {
  std::optional<Value> value = as_value(parameter.type, node);
  if (!value) fail("{} must be {}, not {}", parameter.key, parameter.accepted(), as_written(node));
  if (parameter.names_file(*value)) {
    const std::filesystem::path given = std::get<std::string>(*value);
    entry.has_relative_paths = given.is_relative();
    value = std::filesystem::absolute(folder / given).string();
  }
  entry.set(parameter.key, std::move(*value));
}

void set_key(PassEntry& entry, const std::string& key, const toml::node& node,
             const std::filesystem::path& folder) {
  const Pass& pass = *entry.pass;
  if (const int parameter = pass.find_parameter(key); parameter >= 0) {
    set_parameter(entry, pass.parameters[parameter], node, folder);
  } else if (const int input = pass.find_input(key); input >= 0) {
    entry.inputs[input] = as_text(key, node);
  } else if (key == "in") {
    entry.in = as_text(key, node);
  } else if (key == "out") {
    entry.out = as_text(key, node);
    check_plane_name(entry.out);
  } else if (key == "name") {
    entry.name = as_text(key, node);
  } else if (key == "only" || key == "except") {
    (key == "only" ? entry.only : entry.except) = as_names(key, node);
  } else if (key == "enabled") {
    if (!node.is_boolean()) fail("enabled must be true or false, not {}", as_written(node));
    entry.enabled = **node.as_boolean();
  } else {
    fail("{} has no key '{}'; {}", pass.type, key, suggest(key, keys_of(pass)));
  }
}

// Reads one document, keeping track of the line for messages.
class PresetReader {
 public:
  explicit PresetReader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] int line() const { return line_; }

  Preset read(const toml::table& document) {
    // A newer version may have keys that are unknown here, so it is reported first.
    if (const toml::node* version = document.get("version")) read_version(*version);
    Preset preset;
    for_each_key(document, [&](const std::string& key, const toml::node& node) {
      if (key == "pass") {
        read_passes(node, preset);
      } else if (key == "outputs") {
        if (!node.is_array()) fail("outputs must be a list of plane names, such as [\"depth\"]");
        for (const toml::node& name : *node.as_array())
          preset.outputs.push_back(as_text("each of outputs", name));
      } else if (key == "tuned_fps") {
        preset.tuned_fps = as_number(node);
        if (!(preset.tuned_fps > 0.0F && preset.tuned_fps < 1e6F))
          fail("tuned_fps must be a positive number, not {}", as_written(node));
      } else if (key == "version") {
        read_version(node);
      } else {
        fail("a preset has no key '{}'; {}", key,
             suggest(key, Names{"version", "outputs", "tuned_fps", "pass"}));
      }
    });
    return preset;
  }

 private:
  template <class Visit>
  void for_each_key(const toml::table& table, const Visit& visit) {
    Names seen;
    for (const auto& [written, node] : table) {
      move_to(node);
      const std::string key = lower_case(written.str());
      if (std::ranges::count(seen, key) > 0) fail("{} is given twice; remove one", key);
      seen.push_back(key);
      visit(key, node);
    }
  }

  void move_to(const toml::node& node) { line_ = static_cast<int>(node.source().begin.line); }

  void read_version(const toml::node& node) {
    move_to(node);
    if (!node.is_number())
      fail("version must be a number, with no quotes, not {}", as_written(node));
    if (as_number(node) != static_cast<float>(preset_version))
      fail("this depthscope reads presets of version {}, not {}; use a newer depthscope",
           preset_version, as_written(node));
  }

  void read_passes(const toml::node& node, Preset& preset) {
    const toml::array* list = node.as_array();
    if (list == nullptr || !(list->empty() || list->is_array_of_tables()))
      fail("each pass must start with [[pass]], in double brackets");
    if (list->size() > max_passes)
      fail("{} passes are more than the limit of {}", list->size(), max_passes);
    for (const toml::node& table : *list) preset.passes.push_back(read_pass(*table.as_table()));
  }

  const Pass& read_type(const toml::table& table) {
    for (const auto& [key, node] : table) {
      if (lower_case(key.str()) != "type") continue;
      move_to(node);
      const std::string type = as_text("type", node);
      if (const Pass* pass = find_pass(lower_case(type))) return *pass;
      Names types;
      for (const Pass& pass : all_passes()) types.push_back(pass.type);
      fail("there is no pass of type '{}'; {}", type, suggest(type, types));
    }
    fail("this pass has no type; add a line such as type = \"temporal\"");
  }

  PassEntry read_pass(const toml::table& table) {
    move_to(table);
    const int first_line = line_;
    PassEntry entry(read_type(table));
    entry.line = first_line;
    for_each_key(table, [&](const std::string& key, const toml::node& node) {
      if (key != "type") set_key(entry, key, node, folder_);
      entry.key_lines.emplace_back(key, line_);
    });
    return entry;
  }

  std::filesystem::path folder_;
  int line_ = 1;
};

void keep_comments(std::string_view toml, const toml::table& document, Preset& preset) {
  std::vector<CommentedLine> lines;
  for (const auto& [written, node] : document)
    if (const std::string key = lower_case(written.str()); key != "pass")
      lines.push_back({static_cast<int>(node.source().begin.line), &preset.comments[key]});
  for (PassEntry& entry : preset.passes) {
    lines.push_back({entry.line, &entry.comments[""]});
    for (const auto& [key, line] : entry.key_lines) lines.push_back({line, &entry.comments[key]});
  }
  read_comments(toml, std::move(lines), preset.comments[""]);
  const auto says_nothing = [](const auto& pair) { return pair.second.around("").empty(); };
  std::erase_if(preset.comments, says_nothing);
  for (PassEntry& entry : preset.passes) std::erase_if(entry.comments, says_nothing);
}

PassEntry& find_entry(Preset& preset, const std::string& handle) {
  const std::vector<size_t> found = preset.answering_to(handle);
  if (found.size() > 1)
    fail("several passes answer to '{}'; give each a name of its own in the preset", handle);
  if (!found.empty()) return preset.passes[found[0]];
  Names labels;
  for (size_t i = 0; i < preset.passes.size(); ++i) labels.push_back(preset.label(i));
  if (labels.empty()) fail("there are no passes to set; name a preset with --preset");
  fail("{} has no pass '{}'; {}", preset.origin, handle, suggest(handle, labels));
}

// A value as typed in a shell, where words need no quotes and lists no brackets.
toml::table parse_typed_value(const PassEntry& entry, const std::string& key,
                              const std::string& text) {
  const int position = entry.pass->find_parameter(key);
  const Parameter* parameter = position < 0 ? nullptr : &entry.pass->parameters[position];
  const bool is_text =
      parameter ? std::holds_alternative<std::string>(parameter->initial) : key != "enabled";
  if (is_text && !text.starts_with('"')) return toml::table{{"value", text}};
  const bool is_list = parameter && std::holds_alternative<std::vector<float>>(parameter->initial);
  try {
    const std::string written = is_list && !text.starts_with('[') ? "[" + text + "]" : text;
    return toml::parse("value = " + (is_text ? written : lower_case(written)));
  } catch (const toml::parse_error&) {
    return toml::table{{"value", text}};  // refused later, with what is accepted
  }
}

// As the names read, so that a project may hold a link to its data, unless ".." would then leave
// by a link and miss.
std::string seen_from(const std::filesystem::path& folder, const std::filesystem::path& file) {
  std::error_code unknown;
  const std::filesystem::path start = absolute(folder, unknown);
  const auto by_name = file.lexically_normal().lexically_proximate(start.lexically_normal());
  const bool arrives = weakly_canonical(weakly_canonical(start, unknown) / by_name, unknown) ==
                       weakly_canonical(file, unknown);
  const std::filesystem::path way = arrives ? by_name : proximate(file, start, unknown);
  return way.empty() ? file : way;
}

Comments comments_on(const KeyComments& comments, const std::string& key) {
  const auto found = comments.find(key);
  return found == comments.end() ? Comments{} : found->second;
}

// A key with no value is left out, and its comments stay.
std::string key_line(const KeyComments& comments, const std::string& key,
                     const std::string& value) {
  return comments_on(comments, key).around(value.empty() ? "" : key + " = " + value);
}

std::string pass_table(const PassEntry& entry, const std::filesystem::path& folder) {
  const Pass& pass = *entry.pass;
  std::string text = comments_on(entry.comments, "").around("[[pass]]");
  const auto add_text = [&](const std::string& key, const std::string& value) {
    text += key_line(entry.comments, key, value.empty() ? "" : toml_string(value));
  };
  add_text("type", pass.type);
  add_text("name", entry.name);
  if (!entry.enabled || entry.comments.contains("enabled"))
    text += key_line(entry.comments, "enabled", entry.enabled ? "true" : "false");
  text += key_line(entry.comments, "only", names_text(entry.only));
  text += key_line(entry.comments, "except", names_text(entry.except));
  add_text("in", entry.in);
  for (size_t i = 0; i < pass.inputs.size(); ++i) add_text(pass.inputs[i].key, entry.inputs[i]);
  add_text("out", entry.out);
  // Defaults are written too, so that the file says all that decides the pixels.
  for (size_t i = 0; i < pass.parameters.size(); ++i) {
    const Parameter& parameter = pass.parameters[i];
    Value value = entry.values[i];
    if (parameter.names_file(value) && entry.has_relative_paths && !folder.empty())
      value = seen_from(folder, std::get<std::string>(value));
    text += key_line(entry.comments, parameter.key, parameter.to_toml(value));
  }
  return text;
}

}  // namespace

Preset parse_preset(std::string_view toml, const std::string& origin,
                    const std::filesystem::path& folder) {
  PresetReader reader(folder);
  try {
    const toml::table document = toml::parse(toml);
    Preset preset = reader.read(document);
    keep_comments(toml, document, preset);
    preset.origin = origin;
    return preset;
  } catch (const toml::parse_error& error) {
    fail("{}:{}: not valid TOML in UTF-8 ({}); {}", origin, error.source().begin.line,
         error.description(), toml_remedy(toml, error.source().begin.line));
  } catch (const Error& error) {
    fail("{}:{}: {}", origin, reader.line(), error.what());
  }
}

Preset load_preset(const std::string& file_or_built_in_name) {
  const std::filesystem::path path = file_or_built_in_name;
  std::error_code unreadable;
  if (std::filesystem::exists(path, unreadable) && !std::filesystem::is_directory(path))
    return parse_preset(read_text_file(path, max_preset_bytes), path, path.parent_path());
  for (const EmbeddedFile& file : embedded_presets())
    if (file.name == lower_case(file_or_built_in_name) + ".toml")
      return parse_preset(file.bytes, lower_case(file_or_built_in_name));
  fail("{}: no such preset file or built-in preset; {}", file_or_built_in_name,
       suggest(file_or_built_in_name, built_in_presets()));
}

std::vector<std::string> built_in_presets() {
  Names names;
  for (const EmbeddedFile& file : embedded_presets())
    names.emplace_back(file.name.substr(0, file.name.rfind('.')));
  return names;
}

void override_setting(Preset& preset, std::string_view assignment) {
  try {
    const size_t equals = assignment.find('=');
    const size_t dot = assignment.substr(0, equals).rfind('.');
    if (equals == std::string_view::npos || dot == std::string_view::npos)
      fail("write PASS.KEY=VALUE, such as temporal.blend=0.8");
    PassEntry& entry = find_entry(preset, std::string(assignment.substr(0, dot)));
    const std::string key = lower_case(assignment.substr(dot + 1, equals - dot - 1));
    const std::string text(assignment.substr(equals + 1));
    set_key(entry, key, *parse_typed_value(entry, key, text).get("value"), {});
  } catch (const Error& error) {
    fail("--set {}: {}", assignment, error.what());
  }
}

std::string to_toml(const Preset& preset, const std::filesystem::path& folder) {
  Preset bare = preset;
  bare.comments.clear();
  for (PassEntry& entry : bare.passes) entry.comments.clear();
  return to_commented_toml(bare, folder);
}

std::string to_commented_toml(const Preset& preset, const std::filesystem::path& folder) {
  const Comments whole = comments_on(preset.comments, "");
  std::string text = whole.above;
  text += key_line(preset.comments, "version", std::to_string(preset_version));
  text += key_line(preset.comments, "tuned_fps",
                   preset.tuned_fps ? fmt::format("{}", *preset.tuned_fps) : "");
  text += key_line(preset.comments, "outputs", names_text(preset.outputs));
  for (const PassEntry& entry : preset.passes) text += "\n" + pass_table(entry, folder);
  return whole.below.empty() ? text : text + "\n" + whole.below;
}

}  // namespace depthscope
