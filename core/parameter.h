#pragma once

#include <string>
#include <variant>
#include <vector>

namespace depthscope {

enum class ParameterType {
  flag,     // bool
  integer,  // int
  real,     // float
  choice,   // string, one of `choices`
  reals,    // vector<float>, as many as the default has
  color,    // vector<float>: whole R, G, B
  colors,   // vector<float>: whole R, G, B, any number of times up to max_colors
  path,     // string: a file, or empty
  clicks,   // vector<float>: see core/click.h
};

using Value = std::variant<bool, int, float, std::string, std::vector<float>>;

inline constexpr size_t max_colors = 64;

struct Range {
  float low = 0;
  float high = 0;
};

// One setting of a pass. Its control, TOML key, --set handle and reference row come from this.
struct Parameter {
  std::string key;
  ParameterType type = ParameterType::real;
  Value initial;
  Range range;   // what is accepted, for each number
  Range slider;  // what a slider covers
  std::string unit;
  std::string help;
  std::vector<std::string> choices;
  std::vector<std::string> parts;  // of reals: what each number is

  Parameter&& in(std::string unit_name) &&;
  Parameter&& slides(float low, float high) &&;
  Parameter&& of(std::vector<std::string> part_names) &&;

  // Throws Error, saying what is accepted, unless `value` is.
  void check(const Value& value) const;
  // "a whole number from 0 to 16"
  [[nodiscard]] std::string accepted() const;
  [[nodiscard]] bool names_file(const Value& value) const {
    return type == ParameterType::path && !std::get<std::string>(value).empty();
  }
  // As written in a preset.
  [[nodiscard]] std::string to_toml(const Value& value) const;
};

namespace parameter {
Parameter flag(std::string key, bool initial, std::string help);
Parameter integer(std::string key, int initial, Range range, std::string help);
Parameter real(std::string key, float initial, Range range, std::string help);
Parameter choice(std::string key, std::string initial, std::vector<std::string> choices,
                 std::string help);
Parameter reals(std::string key, std::vector<float> initial, Range range, std::string help);
Parameter color(std::string key, std::vector<float> initial, std::string help);
Parameter colors(std::string key, std::string help);
Parameter path(std::string key, std::string help);
Parameter clicks(std::string key, std::string help);
}  // namespace parameter

}  // namespace depthscope
