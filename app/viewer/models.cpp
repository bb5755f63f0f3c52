#include "app/viewer/models.h"

#include <fmt/core.h>

#include "app/viewer/state/chain_edits.h"

namespace depthscope::viewer {
namespace {

// Null for a pass that takes none.
const std::string* model_of(const PassEntry& entry) {
  return entry.pass->type == "network" ? &std::get<std::string>(entry.value(model_key)) : nullptr;
}

bool lacks_model(const PassEntry& entry) {
  return model_of(entry) != nullptr && model_of(entry)->empty();
}

std::string memory_key(const Document& document, const std::string& label) {
  return fmt::format("{}: {}", document.origin().name, label);
}

std::string remembered_model(const Preferences& preferences, const Document& document,
                             size_t position) {
  const auto found =
      preferences.models.find(memory_key(document, document.preset().label(position)));
  return found != preferences.models.end() ? found->second : "";
}

void give_model(Document& document, size_t position, const std::string& file) {
  Preset filled = document.preset();
  filled.passes[position].set(model_key, file);
  document.complete(std::move(filled));
}

}  // namespace

void recall_models(const Preferences& preferences, Document& document) {
  for (size_t i = 0; i < document.preset().passes.size(); ++i) {
    if (!lacks_model(document.preset().passes[i])) continue;
    const std::string file = remembered_model(preferences, document, i);
    if (std::error_code gone; std::filesystem::is_regular_file(file, gone))
      give_model(document, i, file);
  }
}

void remember_models(const Document& document, Preferences& preferences) {
  const Preset &origin = document.origin().preset, &now = document.preset();
  for (size_t i = 0; i < origin.passes.size(); ++i) {
    if (!lacks_model(origin.passes[i])) continue;
    for (size_t j = 0; j < now.passes.size(); ++j)
      if (const std::string* file = model_of(now.passes[j]);
          file != nullptr && !file->empty() && now.label(j) == origin.label(i))
        preferences.models[memory_key(document, now.label(j))] = *file;
  }
}

void ask_for_model(Workbench& bench) {
  const Preset& preset = bench.document.preset();
  for (size_t i = 0; i < preset.passes.size(); ++i) {
    if (!preset.passes[i].enabled || !lacks_model(preset.passes[i])) continue;
    FileRequest request{
        .title = fmt::format("Choose an ONNX model for '{}' in the preset {}", preset.label(i),
                             file_name_of(bench.document.origin().name)),
        .take =
            [&bench, id = preset.passes[i].id](const std::string& file) {
              if (const auto position = position_of(bench.document.preset(), id))
                give_model(bench.document, *position, file);
              ask_for_model(bench);
            },
        .note = preset.about()};
    list_models(request, remembered_model(bench.preferences, bench.document, i));
    bench.requests.file = std::move(request);
    return bench.selection.open_pass(preset.passes[i].id, true);
  }
}

void list_models(FileRequest& request, const std::string& known) {
  request.mode = FileRequest::Mode::file;
  request.extension = ".onnx";
  request.start = known.empty() ? "." : folder_of(known);
}

}  // namespace depthscope::viewer
