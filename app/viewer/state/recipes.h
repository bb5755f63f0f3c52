#pragma once

#include "app/viewer/state/document.h"
#include "engine/export.h"

// What is on screen, as text that does the same outside the window.
namespace depthscope::viewer {

// As one word of a POSIX shell.
std::string shell_word(const std::string& text);

std::string shell_line(std::vector<std::string> words);

// The words of a command up to its own options: the sources and the document's preset. Changes that
// --set cannot make are saved in a preset file in `spare_folder`. Throws Error.
std::vector<std::string> command_start(const std::string& command,
                                       const std::vector<std::string>& addresses,
                                       const SourceOptions& options, const Document& document,
                                       const Path& spare_folder);
// The whole `process` line for a job.
std::string process_command(const std::vector<std::string>& addresses, const SourceOptions& options,
                            const Document& document, const ExportJob& job,
                            const Path& spare_folder);

// `fresh`, with the corrections of `old` that it does not repeat. Nothing unless both describe
// their own folder as rig_description() does, so that a file laid out by hand is never
// rewritten.
std::optional<std::string> updated_description(const std::string& old, const std::string& fresh);

}  // namespace depthscope::viewer
