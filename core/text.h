#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace depthscope {

std::string lower_case(std::string_view text);

std::vector<std::string> without_repeats(std::span<const std::string> words);

// "a, b or c"
std::string list_choices(std::span<const std::string> choices);

// The remedy for a mistyped word: "did you mean 'x'?" when a choice is close, else the choices.
std::string suggest(std::string_view typed, std::span<const std::string> choices);

// A whole small file. Throws Error when it cannot be read or is longer than `max_bytes`.
std::string read_text_file(const std::filesystem::path& path, size_t max_bytes);

}  // namespace depthscope
