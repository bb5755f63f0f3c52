#include "app/commands/output_file.h"

#include "io/sinks/output_files.h"

namespace depthscope {

OutputFile::OutputFile(Path path, bool force, const Inputs& inputs)
    : path_(std::move(path)), force_(force) {
  std::error_code ignored;
  if (!is_directory(folder_of(path_), ignored))
    fail("{}: there is no folder {}; make it first", path_.string(), folder_of(path_).string());
  inputs.refuse_with_folder(path_);
  if (!is_present(path_)) return;
  if (is_directory(path_, ignored)) fail("{}: is a folder; choose another name", path_.string());
  if (!force_) fail_present();
}

void OutputFile::write(std::string_view contents) const {
  if (!write_whole_file(path_, as_bytes(contents), force_)) fail_present();
}

void OutputFile::fail_present() const {
  fail("{}: is already there; give --force to replace it, or another name", path_.string());
}

}  // namespace depthscope
