#include "core/text.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <numeric>
#include <vector>

#include "core/error.h"

namespace depthscope {
namespace {

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> costs(b.size() + 1);
  std::iota(costs.begin(), costs.end(), size_t{0});
  for (const char letter : a) {
    size_t diagonal = costs[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = costs[j];
      costs[j] = std::min({replace, costs[j] + 1, costs[j - 1] + 1});
    }
  }
  return costs.back();
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lowered(text);
  for (char& c : lowered)
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  return lowered;
}

std::vector<std::string> without_repeats(std::span<const std::string> words) {
  std::vector<std::string> kept;
  for (const std::string& word : words)
    if (std::ranges::find(kept, word) == kept.end()) kept.push_back(word);
  return kept;
}

std::string list_choices(std::span<const std::string> choices) {
  std::string list;
  for (size_t i = 0; i < choices.size(); ++i) {
    if (i > 0) list += i + 1 == choices.size() ? " or " : ", ";
    list += choices[i];
  }
  return list;
}

std::string suggest(std::string_view typed, std::span<const std::string> choices) {
  if (choices.empty()) return "there is none to choose from";
  const std::string word = lower_case(typed.substr(0, 64));
  const auto distance = [&](const std::string& choice) {
    return edit_distance(word, lower_case(choice));
  };
  const std::string& nearest = *std::ranges::min_element(choices, {}, distance);
  if (distance(nearest) <= std::max<size_t>(2, word.size() / 3))
    return fmt::format("did you mean '{}'?", nearest);
  return "choose " + list_choices(choices);
}

std::string read_text_file(const std::filesystem::path& path, size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string text;
  std::array<char, 16384> chunk{};
  while (file.read(chunk.data(), chunk.size()).gcount() > 0) {
    text.append(chunk.data(), file.gcount());
    if (text.size() > max_bytes)
      fail("{}: longer than the limit of {} KiB for such a file", path.string(), max_bytes / 1024);
  }
  if (!file.eof()) fail("{}: cannot be read ({})", path.string(), std::strerror(errno));
  return text;
}

}  // namespace depthscope
