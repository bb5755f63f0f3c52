#include "io/sinks/inputs.h"

#include <sys/stat.h>

#include <algorithm>

#include "core/error.h"
#include "core/hash.h"
#include "io/image/image.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

bool is_among(const Path& target, const std::vector<Path>& inputs) {
  // Resolved first, since "new/.." names nothing until new/ is made.
  std::error_code ignored;
  const Path resolved = weakly_canonical(absolute(target, ignored), ignored);
  return std::ranges::any_of(inputs,
                             [&](const Path& input) { return is_same_file(resolved, input); });
}

}  // namespace

Inputs::Inputs() {
  const Path standard_input = "/dev/stdin";
  if (std::error_code ignored; is_regular_file(standard_input, ignored)) add(standard_input);
}

Inputs::Inputs(const Rig& rig, const std::optional<Preset>& preset) : Inputs() {
  for (const RigCamera& camera : rig.cameras()) add(*camera.source);
  if (!preset) return;
  // A built-in preset's name may also be an output folder's.
  if (std::error_code ignored; is_regular_file(Path(preset->origin), ignored)) add(preset->origin);
  for (const Path& file : preset->files()) {
    add(file);
    if (const auto scene = open_named_file(file)) add(*scene);
  }
}

Inputs& Inputs::add(const Path& input) {
  paths_.push_back(input);
  return *this;
}

void Inputs::add(const Source& source) {
  const SourceInfo& info = source.info();
  for (const Path& input : info.inputs) add(input);
  if (info.frames == 0) return;
  addresses_.emplace_back(info.address);
  for (const StreamShape& stream : info.shape.streams)
    if (const std::string file = source.file_of(0, stream.name);
        has_image_extension(file) && (info.frames > 1 || is_among(folder_of(file), paths_)))
      frame_folders_.push_back(folder_of(file));
}

void Inputs::refuse(const Path& target) const {
  if (is_among(target, paths_))
    fail("{}: is part of the input, which is never written to; choose another place",
         target.string());
}

void Inputs::refuse_with_folder(const Path& file) const {
  refuse(file);
  if (std::error_code ignored; exists(file, ignored) && is_among(folder_of(file), paths_))
    fail(
        "{}: lies in a folder that is part of the input, where nothing is replaced; choose "
        "another name",
        file.string());
  if (!has_image_extension(file.native()) || !is_among(folder_of(file), frame_folders_)) return;
  // In the source's own folder, or where a pattern picks the frames, their names set them apart.
  const bool is_read_whole =
      is_among(folder_of(file), paths_) && !is_among(folder_of(file), addresses_);
  const std::string name = file.stem();
  if (is_read_whole || std::ranges::any_of(name, is_digit))
    fail("{}: would lie among the frames that are part of the input; choose another folder",
         file.string());
}

std::string Inputs::fingerprint() const {
  uint64_t sum = 0;  // as a folder lists its files in no fixed order
  const auto take = [&](const Path& input) {
    struct stat status{};
    // The time of change is one that no copy can bring with it.
    if (stat(input.c_str(), &status) == 0 && S_ISREG(status.st_mode))
      sum += Hash().add(status.st_ino).add(status.st_size).add(status.st_ctim).value();
  };
  for (const Path& input : paths_) {
    take(input);
    std::error_code no_folder;
    for (const auto& entry : std::filesystem::directory_iterator(input, no_folder)) take(entry);
  }
  return fmt::format("{:016x}", sum);
}

std::shared_ptr<const Source> open_named_file(const Path& file) {
  try {
    return open_source(file);
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace depthscope
