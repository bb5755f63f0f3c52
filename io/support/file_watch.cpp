#include "io/support/file_watch.h"

#include <sys/inotify.h>
#include <unistd.h>

#include <array>
#include <cerrno>

namespace depthscope {

// Editors save by renaming a new file over the old, so it is the folder that is watched.
FileWatch::FileWatch(Path file, std::function<void()> wake)
    : file_(std::move(file)), events_(inotify_init1(IN_CLOEXEC)) {
  constexpr uint32_t writes = IN_CLOSE_WRITE | IN_MOVED_TO;
  std::error_code absent;
  const Path target = std::filesystem::weakly_canonical(file_, absent);
  watch_ = inotify_add_watch(events_, target.parent_path().c_str(), writes | IN_CREATE);
  if (watch_ < 0) return;
  if (is_directory(target, absent)) {
    inotify_add_watch(events_, target.c_str(), writes | IN_CREATE | IN_DELETE);
    for (const auto& entry : std::filesystem::directory_iterator(target, absent))
      if (entry.is_directory(absent))
        inotify_add_watch(events_, entry.path().c_str(), writes | IN_DELETE);
  }
  thread_ = std::thread([this, name = target.filename().string(), wake = std::move(wake)] {
    alignas(inotify_event) std::array<char, 4096> buffer{};
    while (true) {
      const ssize_t length = read(events_, buffer.data(), buffer.size());
      if (length < 0 && errno != EINTR) return;
      for (ssize_t at = 0; at < length;) {
        const auto* event = reinterpret_cast<const inotify_event*>(&buffer[at]);
        const bool is_inside = event->wd != watch_;
        if (!is_inside && (event->mask & IN_IGNORED) != 0) return;  // the watch was removed
        // A new file is empty until it is closed.
        if (event->mask != IN_CREATE && (is_inside || event->len == 0 || name == event->name)) {
          was_written_ = true;
          wake();
        }
        at += sizeof(inotify_event) + event->len;
      }
    }
  });
}

FileWatch::~FileWatch() {
  inotify_rm_watch(events_, watch_);
  if (thread_.joinable()) thread_.join();
  close(events_);
}

}  // namespace depthscope
