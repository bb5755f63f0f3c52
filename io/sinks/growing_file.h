#pragma once

#include <atomic>

#include "io/sink.h"
#include "io/sinks/inputs.h"

namespace depthscope {

// An output that grows as NAME.partial.EXT and takes its name when complete; or, for "-", standard
// output. Failures throw Error. One thread uses it at a time.
class GrowingFile {
 public:
  GrowingFile(const SinkOptions& options, const Inputs& inputs);
  ~GrowingFile() { release(); }
  GrowingFile(const GrowingFile&) = delete;
  GrowingFile& operator=(const GrowingFile&) = delete;

  [[nodiscard]] bool is_pipe() const { return path_ == "-"; }
  // After one failure, every later call fails in the same way.
  void append(std::initializer_list<std::string_view> parts);
  // Says that one more frame is whole. The count may be read from any thread.
  void count_frame() { ++frames_; }
  [[nodiscard]] int64_t frames() const { return frames_; }
  void complete();
  // Closes the file, and removes it if it holds no frame.
  void release();

 private:
  [[noreturn]] void fail_to_write();

  Path path_, partial_;
  bool replaces_;
  std::atomic<int64_t> frames_ = 0;
  int descriptor_ = -1, error_ = 0;
};

}  // namespace depthscope
