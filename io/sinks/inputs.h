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
  // The same, and for any file that is already in a folder which is read, or that would be taken
  // for one of the frames there.
  void refuse_with_folder(const Path& file) const;
  // Of the files and those directly in the folders, without reading them. It changes when any is
  // edited, replaced or copied.
  [[nodiscard]] std::string fingerprint() const;

 private:
  void add(const Source& source);

  std::vector<Path> paths_;
  std::vector<Path> frame_folders_;  // with an image file for each frame
  std::vector<Path> addresses_;
};

// The recording in a file that a pass names; null for any other kind of file.
std::shared_ptr<const Source> open_named_file(const Path& file);

}  // namespace depthscope
