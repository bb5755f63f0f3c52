#include "core/reference.h"

#include <fmt/format.h>

#include "core/text.h"

namespace depthscope {
namespace {

std::string input_row(const Input& input) {
  std::vector<std::string> kinds;
  kinds.reserve(input.kinds.size());
  for (const Kind kind : input.kinds) kinds.emplace_back(kind_name(kind));
  return fmt::format("| `{}` | {} | a {} plane | {} |\n", input.key,
                     input.initial.empty() ? "none" : fmt::format("`\"{}\"`", input.initial),
                     list_choices(kinds), input.help);
}

std::string parameter_row(const Parameter& parameter) {
  return fmt::format("| `{}` | `{}`{}{} | {} | {} |\n", parameter.key,
                     parameter.to_toml(parameter.initial), parameter.unit.empty() ? "" : " ",
                     parameter.unit, parameter.accepted(), parameter.help);
}

std::string section(const Pass& pass) {
  std::string text = fmt::format("\n### `{}`\n\n{}. Planes: {}.\n\n{}\n", pass.type, pass.help,
                                 signatures_text(pass), pass.definition);
  if (!pass.initial_out.empty())
    text += fmt::format("\nIt writes `{}` unless `out` is given.\n", pass.initial_out);
  text += "\n| Key | Default | Takes | Meaning |\n|---|---|---|---|\n";
  for (const Input& input : pass.inputs) text += input_row(input);
  for (const Parameter& parameter : pass.parameters) text += parameter_row(parameter);
  return text;
}

}  // namespace

std::string signatures_text(const Pass& pass) {
  std::vector<std::string> parts;
  parts.reserve(pass.signatures.size());
  for (const Signature& each : pass.signatures)
    parts.push_back(fmt::format("{} → {}", kind_name(each.in), kind_name(each.out)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string pass_reference() {
  std::string index, sections, group;
  for (const Pass& pass : all_passes()) {
    if (pass.group != group) {
      group = pass.group;
      index += fmt::format("\n- **{}**:", group);
      sections += fmt::format("\n## {}\n", group);
    }
    index += fmt::format(" [`{0}`](#{0})", pass.type);
    sections += section(pass);
  }
  return fmt::format(
      "# Passes\n\n<!-- Made by `depthscope passes --markdown`. Edit core/passes instead. -->\n\n"
      "[Presets](presets.md) says how passes are chained. Arithmetic is in 32-bit floats, in the "
      "order written. A window is clipped to the image. Both backends give the same bytes.\n{}\n{}",
      index, sections);
}

}  // namespace depthscope
