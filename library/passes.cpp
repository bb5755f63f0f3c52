#include "depthscope/passes.h"

#include "core/preset.h"

// The library's enumerations are in the order of ours.
namespace depthscope::api {
namespace {

PassDeclaration declaration_of(const Pass& pass) {
  PassDeclaration declared{pass.type, pass.group, pass.help, pass.definition};
  for (const auto& [in, out] : pass.signatures)
    declared.signatures.push_back({static_cast<Kind>(in), static_cast<Kind>(out)});
  for (const Input& input : pass.inputs) {
    declared.inputs.push_back({input.key, {}, input.initial, input.help});
    for (const depthscope::Kind kind : input.kinds)
      declared.inputs.back().kinds.push_back(static_cast<Kind>(kind));
  }
  for (const Parameter& one : pass.parameters)
    declared.settings.push_back({one.key, static_cast<SettingType>(one.type),
                                 one.to_toml(one.initial), one.range.low, one.range.high,
                                 one.slider.low, one.slider.high, one.choices, one.unit, one.help});
  return declared;
}

}  // namespace

std::vector<PassDeclaration> pass_declarations() {
  std::vector<PassDeclaration> all;
  for (const Pass& pass : all_passes()) all.push_back(declaration_of(pass));
  return all;
}

std::vector<PresetPass> passes_of(const std::string& preset) {
  const Preset loaded = load_preset(preset);
  std::vector<PresetPass> passes;
  for (const PassEntry& entry : loaded.passes) {
    passes.push_back({loaded.label(passes.size()), entry.pass->type, entry.enabled});
    for (size_t i = 0; i < entry.values.size(); ++i)
      passes.back().values.push_back(entry.pass->parameters[i].to_toml(entry.values[i]));
  }
  return passes;
}

}  // namespace depthscope::api
