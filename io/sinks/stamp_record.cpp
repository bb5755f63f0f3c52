#include "io/sinks/stamp_record.h"

#include <algorithm>
#include <fstream>

#include "io/sinks/describe.h"

namespace depthscope {
namespace {

bool is_of_same_source(const StampTable& a, const StampTable& b) {
  constexpr int64_t worst_estimate_ns = 1'000'000'000;
  return std::ranges::equal(a, b, [](const auto& row, const auto& other) {
    return row.first == other.first &&
           std::abs(row.second.depth_ns - other.second.depth_ns) < worst_estimate_ns;
  });
}

}  // namespace

StampRecord::StampRecord(const Path& folder, const Rig& rig, size_t camera)
    : file_(folder / stamps_file_name) {
  const Source& source = *rig.cameras()[camera].source;
  for (int64_t i = 0; i < rig.frames(); ++i)
    if (const std::optional<int64_t> own = rig.frame_of(camera, i))
      table_.emplace_hint(table_.end(), i,
                          FrameStamps{source.stamp_ns(*own), source.color_stamp_ns(*own)});
}

StampRecord::~StampRecord() {
  try {
    update();
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): closing reports failures
  }
}

void StampRecord::add_to(OutputFiles::Records& records, const OutputFiles& files) {
  std::optional<StampTable> present;
  try {
    if (!files.replaces_a_job()) present = read_stamp_table(file_);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): absent, or in the way like any file
  }
  if (present && is_of_same_source(*present, table_))
    table_ = std::move(*present);
  else
    records.push_back({file_, format_stamp_table(table_)});
}

void StampRecord::note(const OutputFrame& frame) {
  const auto row = table_.find(frame.index);
  FrameStamps stamps{frame.stamp_ns, frame.stamp_ns};
  if (const OutputPlane* color = main_plane(frame.planes, Kind::color)) {
    stamps.color_ns = color->stamp_ns;
  } else if (row != table_.end() && row->second.depth_ns == frame.stamp_ns) {
    return;
  }
  if (row == table_.end())
    append(frame.index, stamps);
  else if (row->second != stamps)
    corrections_[frame.index] = stamps;
}

// At once, since a folder that has a frame without a row does not open.
void StampRecord::append(int64_t index, const FrameStamps& stamps) const {
  const std::string table = format_stamp_table({{index, stamps}});
  std::ofstream file(file_, std::ios::app);
  if (!(file << table.substr(table.find('\n') + 1) << std::flush))
    fail("{}: cannot be written; make room or choose another place", file_.string());
}

void StampRecord::update() {
  if (corrections_.empty()) return;
  StampTable table = std::exchange(corrections_, {});
  const File folder(folder_of(file_));
  folder.lock();
  table.merge(read_stamp_table(file_));
  write_whole_file(file_, as_bytes(format_stamp_table(table)), true);
}

}  // namespace depthscope
