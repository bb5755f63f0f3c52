#pragma once

#include "app/commands/command_line.h"
#include "core/warning.h"
#include "engine/backend_choice.h"
#include "io/rig.h"

// Options that several commands share. The structs must outlive the parsing.
namespace depthscope {

void add_source_options(Command& command, SourceOptions& options);

void add_skip_damaged_option(Command& command, bool& skips);

void add_vulkan_device_option(Command& command, std::string& choice);

// Opens a source and prints its warnings on standard error.
std::shared_ptr<const Source> open_and_warn(const std::string& address,
                                            const SourceOptions& options);
Rig open_rig_and_warn(std::span<const std::string> addresses, const SourceOptions& options);

// --preset, --set, --backend and --threads. The last takes effect as it is read.
struct ChainOptions {
  std::string preset;
  std::vector<std::string> settings;
  std::string backend = "auto";

  void add_to(Command& command);
  // The preset with its overrides; no passes when none is named. Warns about a different rate.
  [[nodiscard]] Preset load(const SourceInfo& source) const;
  [[nodiscard]] BackendRequest backend_request() const;
  // For work with no display. With `auto`, prints which it chose.
  [[nodiscard]] BackendMaker backend_maker() const;
};

// --frames A:B, where either end may be left out.
struct FrameRange {
  int64_t first = 0;
  std::optional<int64_t> end;
  bool is_given = false;

  void add_to(Command& command);
  // One past the last frame. Throws Error when the range holds none of the source's frames.
  [[nodiscard]] int64_t end_in(const SourceInfo& source) const;
};

// The parts between separators, without the spaces around them.
std::vector<std::string> split_list(const std::string& text, char separator);

// These throw UsageError.
int64_t parse_integer(const std::string& text, int64_t low, int64_t high);
double parse_positive(const std::string& text);
Size parse_size(const std::string& text);
// Exactly `count` finite numbers. `advice` is the message for anything else.
std::vector<double> parse_numbers(const std::string& text, char separator, size_t count,
                                  const std::string& advice);

}  // namespace depthscope
