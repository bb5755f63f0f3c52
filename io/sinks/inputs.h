#pragma once

#include "core/preset.h"
#include "io/rig.h"
#include "io/support/file.h"

namespace depthscope {

// All that a job reads, none of which may be written to, even with --force. A file on standard
// input is always among them.
class Inputs {
 public:
  Inputs();
  // The files of every camera, the preset's own, and those that its passes name.
  explicit Inputs(const Rig& rig, const std::optional<Preset>& preset = {});

  // A file or a folder that an option of its own names.
  Inputs& add(const Path& input);

  // Throws Error when `target` is one of them, by any name.
  void refuse(const Path& target) const;
  // The same, and for any file that is already in a folder which is read.
  void refuse_with_folder(const Path& file) const;
  // Whether one of the files, or one directly in a folder, is newer than this file.
  [[nodiscard]] bool have_changed_since(const Path& file) const;

 private:
  void add(const Source& source);

  std::vector<Path> paths_;
};

// The recording in a file that a pass names; null for any other kind of file.
std::shared_ptr<const Source> open_named_file(const Path& file);

}  // namespace depthscope
