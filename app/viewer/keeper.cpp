#include "app/viewer/keeper.h"

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace depthscope::viewer {

Path preferences_file() { return state_folder() / "window.toml"; }

Keeper::Keeper(Document& document, Notices& notices, std::function<void()> wake)
    : document_(document),
      notices_(notices),
      wake_(std::move(wake)),
      first_toml_(document.toml()) {}

bool Keeper::reload_preset() {
  const Document::Origin& origin = document_.origin();
  if (!origin.is_file) {
    watch_.reset();
    return false;
  }
  const bool is_new = !watch_ || watch_->file() != origin.name;
  if (is_new) watch_.emplace(origin.name, wake_);
  if (!watch_->was_written() && !is_new) return false;
  try {
    if (!document_.reload_if_written()) return false;
    notices_.tell("Reloaded " + origin.name);
    return true;
  } catch (const Error& error) {
    notices_.tell(error.what(), true);
    return false;
  }
}

void Keeper::follow_named_files() {
  const std::vector<Path> files = document_.preset().files();
  const bool is_written = std::ranges::any_of(named_watches_, &FileWatch::was_written);
  if (!is_written && std::ranges::equal(named_watches_, files, {}, &FileWatch::file)) return;
  // Afresh, as a folder may have been made again.
  named_watches_.clear();
  for (const Path& file : files) named_watches_.emplace_back(file, wake_);
  if (is_written) document_.count_as_changed();
}

void Keeper::keep(const Preferences& preferences, Recovery& recovery) {
  try {
    const bool is_unsaved = document_.is_modified() && document_.toml() != first_toml_;
    recovery.keep(is_unsaved ? document_.toml() : "");
    if (kept_ == preferences) return;
    kept_ = preferences;
    std::filesystem::create_directories(state_folder());
    write_whole_file(preferences_file(), as_bytes(to_toml(kept_)), true);
  } catch (const std::exception& error) {
    if (!std::exchange(has_failed_, true))
      notices_.tell(fmt::format("The layout and unsaved work cannot be kept: {}", error.what()),
                    true);
  }
}

}  // namespace depthscope::viewer
