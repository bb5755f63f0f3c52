#include "io/sinks/inputs.h"

#include <sys/stat.h>

#include <algorithm>

#include "core/error.h"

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
  for (const Path& input : source.info().inputs) add(input);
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
}

bool Inputs::have_changed_since(const Path& file) const {
  const auto time_of = [](const timespec& time) { return std::pair(time.tv_sec, time.tv_nsec); };
  struct stat then{};
  stat(file.c_str(), &then);
  // By the time of change, which a file that is moved into place cannot bring with it.
  const auto is_newer = [&](const Path& input) {
    struct stat now{};
    return stat(input.c_str(), &now) == 0 && S_ISREG(now.st_mode) &&
           time_of(now.st_ctim) > time_of(then.st_mtim);
  };
  return std::ranges::any_of(paths_, [&](const Path& input) {
    std::error_code no_folder;
    return is_newer(input) ||
           std::ranges::any_of(std::filesystem::directory_iterator(input, no_folder), is_newer);
  });
}

std::shared_ptr<const Source> open_named_file(const Path& file) {
  try {
    return open_source(file);
  } catch (const Error&) {
    return nullptr;
  }
}

}  // namespace depthscope
