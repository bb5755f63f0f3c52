#pragma once

#include "depthscope/engine.h"

// What `depthscope passes` lists, for building controls of your own.
namespace depthscope::api {

enum class SettingType {
  flag,
  integer,
  real,
  choice,
  reals,   // as many as `initial` has
  color,   // whole R, G, B
  colors,  // any number of those
  path,
  clicks,  // places that were pointed at
};

struct SettingDeclaration {
  std::string key;
  SettingType type = SettingType::real;
  std::string initial;                    // as TOML, which Pipeline::set also takes
  float low = 0, high = 0;                // what each number may be
  float slider_low = 0, slider_high = 0;  // the part of that which is usually of use
  std::vector<std::string> choices;
  std::string unit, help;
};

// A plane that a pass reads besides `in`.
struct InputDeclaration {
  std::string key;
  std::vector<Kind> kinds;
  std::string initial;  // the plane read when none is named; empty where it is optional
  std::string help;
};

struct PassDeclaration {
  struct Signature {
    Kind in, out;
  };

  std::string type, group;
  std::string help;        // one line
  std::string definition;  // exactly what it computes, in Markdown
  std::vector<Signature> signatures;
  std::vector<InputDeclaration> inputs;
  std::vector<SettingDeclaration> settings;
};

// By group, and then by type.
std::vector<PassDeclaration> pass_declarations();

// One pass of a preset.
struct PresetPass {
  std::string label;  // the PASS of PASS.KEY=VALUE
  std::string type;
  bool enabled = true;
  std::vector<std::string> values;  // as TOML, for each of its declaration's settings
};

// `preset` is a file or a built-in name.
std::vector<PresetPass> passes_of(const std::string& preset);

}  // namespace depthscope::api
