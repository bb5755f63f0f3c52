#pragma once

#include "io/sinks/inputs.h"

namespace depthscope {

// One file that a command makes. It never replaces an input, nor anything else without --force:
//   const OutputFile file(path, force, Inputs(rig, preset));
class OutputFile {
 public:
  // Throws Error when it may not be written, so that no work is done in vain.
  OutputFile(Path path, bool force, const Inputs& inputs);

  [[nodiscard]] const Path& path() const { return path_; }
  void write(std::string_view contents) const;
  [[noreturn]] void fail_present() const;

 private:
  Path path_;
  bool force_;
};

}  // namespace depthscope
