#include "app/viewer/state/recipes.h"

#include <fmt/format.h>
#include <sstream>

#include <algorithm>

#include "app/viewer/playback/stream.h"
#include "core/hash.h"
#include "core/toml_text.h"
#include "io/corrections.h"

namespace depthscope::viewer {
namespace {

using Words = std::vector<std::string>;

// The --set assignments that turn `from` into `to`, where there are such.
std::optional<Words> assignments(Preset from, Preset to) {
  if (from.passes.size() != to.passes.size()) return std::nullopt;
  Words all;
  for (size_t i = 0; i < to.passes.size(); ++i) {
    const PassEntry &old = from.passes[i], &now = to.passes[i];
    if (old.pass != now.pass) return std::nullopt;
    const auto set = [&](std::string_view key, const std::string& value) {
      all.push_back(fmt::format("{}.{}={}", from.label(i), key, value));
    };
    if (old.enabled != now.enabled) set("enabled", now.enabled ? "true" : "false");
    for (size_t j = 0; j < now.values.size(); ++j) {
      const Parameter& parameter = now.pass->parameters[j];
      if (old.values[j] == now.values[j]) continue;
      set(parameter.key, parameter.type == ParameterType::choice
                             ? std::get<std::string>(now.values[j])
                             : parameter.to_toml(now.values[j]));
    }
  }
  try {
    for (const std::string& assignment : all) override_setting(from, assignment);
  } catch (const Error&) {
    return std::nullopt;
  }
  to.tuned_fps = from.tuned_fps;
  return to_toml(from) == to_toml(to) ? std::optional(all) : std::nullopt;
}

Words preset_words(const Document& document, const Path& spare_folder) {
  if (const auto changes = assignments(document.origin().preset, document.preset())) {
    Words words{"--preset", document.origin().name};
    for (const std::string& change : *changes) words.insert(words.end(), {"--set", change});
    return words;
  }
  const Path file =
      spare_folder / fmt::format("{:016x}.toml", Hash().add_text(document.toml()).value());
  std::filesystem::create_directories(spare_folder);
  write_whole_file(file, as_bytes(to_commented_toml(document.preset(), spare_folder)), true);
  return {"--preset", file};
}

Words source_words(const SourceOptions& options) {
  Words words;
  const auto add = [&](const char* name, const std::string& value) {
    if (!value.empty()) words.insert(words.end(), {name, value});
  };
  const auto add_correction = [&](const std::string& prefix, const Correction& one) {
    if (one.depth_scale) add("--depth-scale", fmt::format("{}{}", prefix, *one.depth_scale));
    if (one.intrinsics)
      add("--intrinsics", fmt::format("{}{}", prefix, fmt::join(*one.intrinsics, ",")));
  };
  add_correction("", {options.depth_scale, options.intrinsics});
  for (const auto& [name, correction] : options.corrections) add_correction(name + "=", correction);
  if (options.skip_unpaired) words.emplace_back("--skip-unpaired");
  if (options.swap_bytes) words.emplace_back("--swap-bytes");
  add("--depth-encoding", options.depth_encoding);
  add("--depth-topic", options.depth_topic);
  add("--color-topic", options.color_topic);
  add("--infrared-topic", options.infrared_topic);
  add("--confidence-topic", options.confidence_topic);
  add("--poses", lasting_poses(options));
  add("--camera", options.camera);
  return words;
}

}  // namespace

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return c < 0x80 && (std::isalnum(c) != 0 ||
                        std::string_view("_-+=.,:/@").find(c) != std::string_view::npos);
  };
  if (!text.empty() && std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

std::string shell_line(Words words) {
  std::ranges::transform(words, words.begin(), shell_word);
  return fmt::to_string(fmt::join(words, " "));
}

Words command_start(const std::string& command, const Words& addresses,
                    const SourceOptions& options, const Document& document,
                    const Path& spare_folder) {
  Words words{"depthscope", command};
  for (const std::string& address : addresses) words.push_back(lasting_address(address));
  for (const Words& more : {source_words(options), preset_words(document, spare_folder)})
    words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::string process_command(const Words& addresses, const SourceOptions& options,
                            const Document& document, const ExportJob& job,
                            const Path& spare_folder) {
  Words words = command_start("process", addresses, options, document, spare_folder);
  const auto add = [&](const Words& more) { words.insert(words.end(), more.begin(), more.end()); };
  if (!job.planes.empty()) add({"--planes", fmt::to_string(fmt::join(job.planes, ","))});
  if (job.end != INT64_MAX) add({"--frames", fmt::format("{}:{}", job.first, job.end)});
  if (job.sink.format != SinkOptions{}.format) add({"--format", job.sink.format});
  if (job.sink.world) add({"--world"});
  if (job.sink.faces) add({"--faces"});
  if (job.skips_damaged) add({"--skip-damaged"});
  add({"-o", job.sink.path});
  return shell_line(std::move(words));
}

std::optional<std::string> updated_description(const std::string& old, const std::string& fresh) {
  constexpr std::string_view head = "version = 1\n\n[[camera]]\nsource = \".\"\n";
  if (!old.starts_with(head) || !fresh.starts_with(head)) return std::nullopt;
  std::string text = fresh;
  std::istringstream lines(old.substr(head.size()));
  for (std::string line; std::getline(lines, line);) {
    const size_t end = line.find_first_not_of("abcdefghijklmnopqrstuvwxyz_");
    if (end == 0 || end == std::string::npos || line.compare(end, 3, " = ") != 0)
      return std::nullopt;
    if (fresh.find("\n" + line.substr(0, end + 3)) == std::string::npos) text += line + "\n";
  }
  return text;
}

}  // namespace depthscope::viewer
