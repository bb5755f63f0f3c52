#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/options.h"
#include "app/commands/printing.h"
#include "core/error.h"
#include "core/reference.h"
#include "core/text.h"

namespace depthscope {
namespace {

using Json = nlohmann::ordered_json;

struct PassesOptions {
  std::string type;
  bool as_json = false;
  bool as_markdown = false;
};

Json default_json(const Parameter& parameter) {
  const Value& value = parameter.initial;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag;
  if (const auto* whole = std::get_if<int>(&value)) return *whole;
  if (const auto* real = std::get_if<float>(&value)) return shortest(*real);
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  Json list = Json::array();
  for (const float number : std::get<std::vector<float>>(value)) list.push_back(shortest(number));
  return list;
}

Json parameter_json(const Parameter& parameter) {
  constexpr const char* types[] = {"flag",  "integer", "real", "choice", "reals",
                                   "color", "colors",  "path", "clicks"};
  Json json{{"key", parameter.key},
            {"type", types[static_cast<int>(parameter.type)]},
            {"default", default_json(parameter)},
            {"unit", parameter.unit},
            {"help", parameter.help}};
  if (parameter.range.low < parameter.range.high) {
    json["min"] = shortest(parameter.range.low);
    json["max"] = shortest(parameter.range.high);
  }
  if (!parameter.choices.empty()) json["choices"] = parameter.choices;
  return json;
}

Json pass_json(const Pass& pass) {
  Json planes = Json::array(), inputs = Json::array(), parameters = Json::array();
  for (const Signature& each : pass.signatures)
    planes.push_back({{"in", kind_name(each.in)}, {"out", kind_name(each.out)}});
  for (const Input& input : pass.inputs) {
    Json kinds = Json::array();
    for (const Kind kind : input.kinds) kinds.push_back(kind_name(kind));
    inputs.push_back({{"key", input.key},
                      {"kinds", kinds},
                      {"default", input.initial.empty() ? Json() : Json(input.initial)},
                      {"help", input.help}});
  }
  for (const Parameter& parameter : pass.parameters)
    parameters.push_back(parameter_json(parameter));
  return {{"type", pass.type}, {"group", pass.group}, {"help", pass.help},
          {"planes", planes},  {"inputs", inputs},    {"parameters", parameters}};
}

void print_pass(const Pass& pass) {
  fmt::print("{}: {}\n  {}\n", pass.type, pass.help, signatures_text(pass));
  for (const Input& input : pass.inputs)
    fmt::print("  {:<28}{}\n", fmt::format("{} = \"{}\"", input.key, input.initial), input.help);
  for (const Parameter& each : pass.parameters)
    fmt::print("  {:<27} {} ({})\n",
               fmt::format("{} = {} {}", each.key, each.to_toml(each.initial), each.unit),
               each.help, each.accepted());
  fmt::print("\n");
}

std::span<const Pass> chosen_passes(const std::string& type) {
  if (type.empty()) return all_passes();
  if (const Pass* pass = find_pass(type)) return {pass, 1};
  std::vector<std::string> types;
  for (const Pass& pass : all_passes()) types.push_back(pass.type);
  fail("there is no pass '{}'; {}", type, suggest(type, types));
}

void run_passes(const PassesOptions& options) {
  if (options.as_markdown) {
    if (options.as_json || !options.type.empty()) throw UsageError("--markdown stands alone");
    return fmt::print("{}", pass_reference());
  }
  const std::span<const Pass> passes = chosen_passes(options.type);
  if (options.as_json) {
    Json list = Json::array();
    for (const Pass& pass : passes) list.push_back(pass_json(pass));
    return fmt::print("{}\n", Json{{"passes", list}}.dump(2));
  }
  for (const Pass& pass : passes) print_pass(pass);
  if (!options.type.empty()) fmt::print("{}\n", passes.front().definition);
}

}  // namespace

void add_passes_command(Command& program) {
  const auto options = std::make_shared<PassesOptions>();
  Command command = program.subcommand("passes", "List every pass, with defaults and ranges");
  command.option("type", "PASS", "Only this pass, with its definition", options->type);
  command.flag("--json", "Print JSON", options->as_json);
  command.flag("--markdown", "Print the whole reference page", options->as_markdown);
  command.on_run([options] { run_passes(*options); });
}

}  // namespace depthscope
