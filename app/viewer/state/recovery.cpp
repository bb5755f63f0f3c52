#include "app/viewer/state/recovery.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <chrono>
#include <cstdlib>

#include "core/error.h"

namespace depthscope::viewer {
namespace {

namespace fs = std::filesystem;

Path lock_of(Path file) { return file.replace_extension(".lock"); }

bool is_abandoned(const Path& file) {
  const int lock = open(lock_of(file).c_str(), O_RDONLY | O_CLOEXEC);
  if (lock < 0) return true;
  const bool is_free = flock(lock, LOCK_SH | LOCK_NB) == 0;
  close(lock);
  return is_free;
}

}  // namespace

Path state_folder() {
  const char *state = std::getenv("XDG_STATE_HOME"), *home = std::getenv("HOME");
  if (state != nullptr && *state == '/') return Path(state) / "depthscope";
  return Path(home != nullptr ? home : ".") / ".local/state/depthscope";
}

Recovery::Recovery(Path folder)
    : folder_(std::move(folder)),
      file_(folder_ / fmt::format("unsaved-{:020}-{}.toml",
                                  std::chrono::system_clock::now().time_since_epoch().count(),
                                  getpid())) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder_, absent))
    if (const Path& file = entry.path(); file.filename().string().starts_with("unsaved-") &&
                                         file.extension() == ".toml" &&
                                         (!offer_ || file > *offer_) && is_abandoned(file))
      offer_ = file;
}

Recovery::~Recovery() {
  if (lock_ < 0) return;
  unlink(lock_of(file_).c_str());
  close(lock_);
}

void Recovery::keep(const std::string& toml) {
  if (toml == kept_) return;
  kept_ = toml;
  std::error_code reported_by_the_write;
  fs::create_directories(folder_, reported_by_the_write);
  if (lock_ < 0) {
    lock_ = open(lock_of(file_).c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    flock(lock_, LOCK_EX);
  }
  if (toml.empty()) {
    unlink(file_.c_str());
  } else {
    write_whole_file(file_, as_bytes(toml), true);
  }
}

void Recovery::discard_offer() {
  unlink(lock_of(*offer_).c_str());
  unlink(offer_->c_str());
  offer_.reset();
}

}  // namespace depthscope::viewer
