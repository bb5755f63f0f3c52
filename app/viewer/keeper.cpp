#include "app/viewer/keeper.h"

#include <utility>

namespace depthscope::viewer {

Path preferences_file() { return state_folder() / "window.toml"; }

Keeper::Keeper(Workbench& bench, std::function<void()> wake)
    : bench_(bench), wake_(std::move(wake)), first_toml_(bench.document.toml()) {}

void Keeper::reload_preset() {
  const Document::Origin& origin = bench_.document.origin();
  if (!origin.is_file) return watch_.reset();
  const bool is_new = !watch_ || watch_->file() != origin.name;
  if (is_new) watch_.emplace(origin.name, wake_);
  if (!watch_->was_written() && !is_new) return;
  try {
    if (bench_.document.reload_if_written()) bench_.tell("Reloaded " + origin.name);
  } catch (const Error& error) {
    bench_.tell(error.what(), true);
  }
}

void Keeper::keep() {
  try {
    const Document& document = bench_.document;
    bench_.recovery.keep(document.is_modified() && document.toml() != first_toml_ ? document.toml()
                                                                                  : "");
    if (kept_ == bench_.preferences) return;
    kept_ = bench_.preferences;
    std::filesystem::create_directories(state_folder());
    write_whole_file(preferences_file(), as_bytes(to_toml(kept_)), true);
  } catch (const std::exception& error) {
    if (!std::exchange(has_failed_, true))
      bench_.tell(fmt::format("The layout and unsaved work cannot be kept: {}", error.what()),
                  true);
  }
}

}  // namespace depthscope::viewer
