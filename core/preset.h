#pragma once

#include <cstdint>
#include <filesystem>
#include <map>

#include "core/pass.h"
#include "core/toml_comments.h"

namespace depthscope {

inline constexpr int preset_version = 1;
inline constexpr size_t max_passes = 256;

// By key. The empty one stands for the table itself.
using KeyComments = std::map<std::string, Comments>;

// One pass in a preset, with its wiring and settings.
struct PassEntry {
  // At the pass's defaults.
  explicit PassEntry(const Pass& declared);

  const Pass* pass;
  uint64_t id;       // survives copies, so history and panels follow an entry that is moved
  std::string name;  // optional
  bool enabled = true;
  std::vector<std::string> only, except;  // cameras, by name; with neither it is for all
  std::string in;                         // empty: the default
  std::string out;                        // empty: the default
  std::vector<std::string> inputs;        // one for each of pass->inputs; empty: the default
  std::vector<Value> values;              // one for each of pass->parameters
  // Paths in `values` are absolute. Where they were given as relative ones, they are saved so.
  bool has_relative_paths = false;
  int line = 0;                                        // where it starts in its file, or 0
  std::vector<std::pair<std::string, int>> key_lines;  // where each key was written
  KeyComments comments;

  [[nodiscard]] bool is_for(const std::string& camera) const;
  [[nodiscard]] const Value& value(std::string_view key) const;
  // Throws Error on an unknown key or a value that is not accepted.
  void set(std::string_view key, Value new_value);
};

struct Preset {
  std::string origin;                // the file or built-in name, for messages
  std::vector<std::string> outputs;  // what `process` writes by default
  std::optional<float> tuned_fps;    // the rate at which frame-counting parameters were chosen
  std::vector<PassEntry> passes;
  KeyComments comments;

  // Unique within the preset: the name, else the type, with a number after a repeated type.
  [[nodiscard]] std::string label(size_t position) const;
  // The positions of the passes that `handle` could mean in --set.
  [[nodiscard]] std::vector<size_t> answering_to(const std::string& handle) const;
  // Names passes after their labels, until each label means its own pass alone.
  void name_apart();
  // What the comment at the top of its file says.
  [[nodiscard]] std::string about() const;
  // Those that its passes name.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
};

// "raw_depth" and the like, which stand for the source's planes all along the chain.
bool is_raw_name(std::string_view name);
// Throws Error unless `name` can name a plane. It becomes a folder's name and a list item.
void check_plane_name(std::string_view name);

// These throw Error, naming the file, the line and the nearest valid choice. Relative paths in a
// preset start from `folder`.
Preset parse_preset(std::string_view toml, const std::string& origin,
                    const std::filesystem::path& folder = {});
Preset load_preset(const std::string& file_or_built_in_name);
// Applies one PASS.KEY=VALUE.
void override_setting(Preset& preset, std::string_view assignment);

// Reads back as the same preset from a file in `folder`, or without one, from anywhere.
std::string to_toml(const Preset& preset, const std::filesystem::path& folder = {});
// The same with its comments, for a file that a person keeps.
std::string to_commented_toml(const Preset& preset, const std::filesystem::path& folder);

std::vector<std::string> built_in_presets();

// A warning when the preset was tuned at a very different rate.
std::optional<std::string> rate_warning(const Preset& preset, double source_fps);

}  // namespace depthscope
