#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "io/support/file.h"

namespace depthscope {

// Notices when a file is written or replaced, using no CPU in between. Of a folder, it notices the
// same two levels down, in the folders that were there at its start.
class FileWatch {
 public:
  // `wake` is called from another thread.
  FileWatch(Path file, std::function<void()> wake);
  ~FileWatch();
  FileWatch(const FileWatch&) = delete;
  FileWatch& operator=(const FileWatch&) = delete;

  [[nodiscard]] const Path& file() const { return file_; }
  // Whether it has been since the last call.
  bool was_written() { return was_written_.exchange(false); }

 private:
  Path file_;
  int events_, watch_;
  std::atomic<bool> was_written_ = false;
  std::thread thread_;
};

}  // namespace depthscope
