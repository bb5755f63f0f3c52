#pragma once

#include "io/folder/stamp_table.h"
#include "io/sinks/output_files.h"

namespace depthscope {

// The stamps.csv of one camera's output. It lists every frame of a recording from the start, so
// that all parts of a split job share it. Where a source could only estimate its stamps, each part
// corrects the rows of the frames that it writes. A live source's grows by a row a frame.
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
  void append(int64_t index, const FrameStamps& stamps) const;

  Path file_;
  StampTable table_, corrections_;
};

}  // namespace depthscope
