#pragma once

#include "app/viewer/workbench.h"

// A preset may leave the model of a `network` pass to the user, who is asked once. The choice is
// remembered for that pass of that preset alone, as another may want a model of another kind.
namespace depthscope::viewer {

inline constexpr std::string_view model_key = "model";

// Puts into the preset those remembered files that are still there.
void recall_models(const Preferences& preferences, Document& document);
// Notes what stands where the preset's origin has no model, however it was chosen.
void remember_models(const Document& document, Preferences& preferences);
// Opens the dialog for each pass in turn that is switched on and has none, until one is cancelled.
void ask_for_model(Workbench& bench);
// Makes it a request for a model, starting beside the file `known` if that is not empty.
void list_models(FileRequest& request, const std::string& known);

}  // namespace depthscope::viewer
