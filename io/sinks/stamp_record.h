#pragma once

#include "io/folder/stamp_table.h"
#include "io/sinks/output_files.h"

namespace depthscope {

// The stamps.csv of one camera's output. It lists every frame of the source from the start, so
// that all parts of a split job share it. Where a source could only estimate its stamps, or did not
// know them, each part corrects the rows of the frames that it writes.
class StampRecord {
 public:
  StampRecord(const Path& folder, const Rig& rig, size_t camera);
  StampRecord(StampRecord&&) = default;
  ~StampRecord();  // updates, where it can

  // Adds the table, unless another part's is there.
  void add_to(OutputFiles::Records& records, const OutputFiles& files);
  void note(const OutputFrame& frame);
  void update();

 private:
  Path file_;
  StampTable table_, corrections_;
};

}  // namespace depthscope
