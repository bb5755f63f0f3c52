#include "app/commands/options.h"

#include <charconv>
#include <cmath>
#include <cstdio>

#include "core/error.h"
#include "core/parallel.h"
#include "core/text.h"

namespace depthscope {
namespace {

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [stop, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && stop == text.end() ? std::optional(number) : std::nullopt;
}

std::array<double, 4> parse_intrinsics(const std::string& text) {
  const std::string advice = "give FX,FY,CX,CY in pixels, such as 525,525,319.5,239.5";
  const std::vector<double> numbers = parse_numbers(text, ',', 4, advice);
  if (std::min(numbers[0], std::abs(numbers[1])) <= 1e-3) throw UsageError(advice);
  return {numbers[0], numbers[1], numbers[2], numbers[3]};
}

// VALUE is for every camera, and NAME=VALUE for one. A name may itself hold an equals sign.
template <class Value>
Command::Take take_correction(SourceOptions& options, std::optional<Value> SourceOptions::* of_all,
                              std::optional<Value> Correction::* of_one,
                              Value (*parse)(const std::string&)) {
  return [=, &options](const std::string& text) {
    const size_t sign = text.rfind('=');
    if (sign == 0) throw UsageError("put a camera's name before the =, or leave both out");
    const bool is_named = sign != std::string::npos;
    std::optional<Value>& value =
        is_named ? options.corrections[text.substr(0, sign)].*of_one : options.*of_all;
    if (value)
      throw UsageError(is_named ? "that camera already has one; give one for each"
                                : "it is given twice; for one camera, put NAME= before the value");
    value = parse(text.substr(sign + 1));
  };
}

}  // namespace

std::vector<std::string> split_list(const std::string& text, char separator) {
  std::vector<std::string> parts;
  for (size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
    end = text.find(separator, start);
    std::string part = text.substr(start, end - start);
    part.erase(part.find_last_not_of(' ') + 1);
    parts.push_back(part.erase(0, part.find_first_not_of(' ')));
  }
  return parts;
}

int64_t parse_integer(const std::string& text, int64_t low, int64_t high) {
  const std::optional<int64_t> number = parse_number<int64_t>(text);
  if (!number || *number < low || *number > high)
    throw UsageError(high == INT64_MAX
                         ? fmt::format("give a whole number from {} up", low)
                         : fmt::format("give a whole number from {} to {}", low, high));
  return *number;
}

double parse_positive(const std::string& text) {
  const double number = parse_number<double>(text).value_or(0);
  if (!(number > 1e-12 && number < 1e12))
    throw UsageError("give a number above 0, with a point for decimals, such as 0.001");
  return number;
}

Size parse_size(const std::string& text) {
  const std::vector<std::string> sides = split_list(lower_case(text), 'x');
  if (sides.size() != 2) throw UsageError("give WIDTHxHEIGHT, such as 1280x720");
  return {static_cast<int>(parse_integer(sides[0], 1, max_image_side)),
          static_cast<int>(parse_integer(sides[1], 1, max_image_side))};
}

std::vector<double> parse_numbers(const std::string& text, char separator, size_t count,
                                  const std::string& advice) {
  std::vector<double> numbers;
  for (const std::string& part : split_list(text, separator)) {
    numbers.push_back(parse_number<double>(part).value_or(NAN));
    if (!(std::abs(numbers.back()) < 1e9)) throw UsageError(advice);
  }
  if (numbers.size() != count) throw UsageError(advice);
  return numbers;
}

void add_source_options(Command& command, SourceOptions& options) {
  command.repeated(
      "--depth-scale", "[NAME=]M",
      "Metres per stored unit, of every camera or of one; wins over what the source says",
      take_correction(options, &SourceOptions::depth_scale, &Correction::depth_scale,
                      parse_positive));
  command.repeated("--intrinsics", "[NAME=]FX,FY,CX,CY", "Pinhole camera, in depth pixels",
                   take_correction(options, &SourceOptions::intrinsics, &Correction::intrinsics,
                                   parse_intrinsics));
  command.flag("--skip-unpaired", "Leave out depth frames that have no colour near them in time",
               options.skip_unpaired);
  command.flag("--swap-bytes", "The depth's bytes were saved in the wrong order",
               options.swap_bytes);
  command.choice("--depth-encoding", {"z", "ray", "inverse", "sunrgbd"},
                 "What the stored depth is; default z", options.depth_encoding);
  command.option("--depth-topic", "TOPIC", "The depth of a ROS source", options.depth_topic);
  command.option("--color-topic", "TOPIC", "The colour of a ROS source", options.color_topic);
  command.option("--infrared-topic", "TOPIC", "Its infrared, or none", options.infrared_topic);
  command.option("--confidence-topic", "TOPIC", "Its confidence, or none",
                 options.confidence_topic);
  command.option("--poses", "FILE|none",
                 "The camera's path: a TUM trajectory, track to estimate it, or none; default the "
                 "source's own",
                 options.poses);
  command.option("--camera", "NAME", "One camera of a source that has several", options.camera);
}

void add_skip_damaged_option(Command& command, bool& skips) {
  command.flag("--skip-damaged", "Leave out frames that cannot be read, and list them", skips);
}

void add_vulkan_device_option(Command& command, std::string& choice) {
  command.option(
      "--vulkan-device", "NAME|UUID",
      "What draws, by part of the name that doctor lists; default the first that can",
      [&choice](const std::string& text) {
        // It would match a version in some device's name.
        if (text.size() < 3 && parse_number<int>(text))
          throw UsageError("devices have no numbers here; give part of a name, such as nvidia");
        choice = text;
      });
}

std::shared_ptr<const Source> open_and_warn(const std::string& address,
                                            const SourceOptions& options) {
  auto source = open_source(address, options);
  for (const std::string& warning : source->info().warnings) warn(warning);
  return source;
}

Rig open_rig_and_warn(std::span<const std::string> addresses, const SourceOptions& options) {
  Rig rig = open_rig(addresses, options);
  for (const std::string& warning : rig.warnings()) warn(warning);
  return rig;
}

void ChainOptions::add_to(Command& command) {
  command.option("--preset", "FILE|NAME", "A preset file, or " + list_choices(built_in_presets()),
                 preset);
  command.repeated("--set", "PASS.KEY=VALUE", "Override one setting of the preset", settings);
  command.choice("--backend", {"auto", "cuda", "cpu"}, "Where the passes run", backend);
  command.option("--threads", "N", "CPU threads; default every core", [](const std::string& text) {
    set_thread_count(static_cast<int>(parse_integer(text, 1, 1024)));
  });
}

Preset ChainOptions::load(const SourceInfo& source) const {
  Preset loaded = preset.empty() ? Preset{} : load_preset(preset);
  for (const std::string& setting : settings) override_setting(loaded, setting);
  if (const auto warning = rate_warning(loaded, source.fps)) warn(*warning);
  return loaded;
}

BackendRequest ChainOptions::backend_request() const {
  if (backend == "auto") return BackendRequest::automatic;
  return backend == "cuda" ? BackendRequest::cuda : BackendRequest::cpu;
}

BackendMaker ChainOptions::backend_maker() const {
  const BackendChoice choice = choose_backend(backend_request());
  if (backend_request() == BackendRequest::automatic)
    fmt::print(stderr, "depthscope: using the {} backend: {}\n", choice.name, choice.reason);
  return choice.make_backend;
}

void FrameRange::add_to(Command& command) {
  command.option("--frames", "A:B", "Frames A up to but not including B, counted from 0",
                 [this](const std::string& text) {
                   const std::vector<std::string> ends = split_list(text, ':');
                   if (ends.size() != 2) throw UsageError("give A:B, such as 0:100 or 100:");
                   is_given = true;
                   if (!ends[0].empty()) first = parse_integer(ends[0], 0, INT64_MAX);
                   if (!ends[1].empty()) end = parse_integer(ends[1], 0, INT64_MAX);
                   if (end && *end <= first)
                     throw UsageError("B must be above A, as it is left out");
                 });
}

int64_t FrameRange::end_in(const SourceInfo& source) const {
  if (first >= source.frames)
    fail("{}: there is no frame {}; its frames are 0 to {}", source.address, first,
         source.frames - 1);
  return std::min(end.value_or(source.frames), source.frames);
}

}  // namespace depthscope
