#include "io/ros/realsense_units.h"

#include "io/ros/images.h"
#include "io/ros/realsense_text.h"
#include "io/support/lines.h"

namespace depthscope::ros {
namespace {

const BagTopic* find_under(const Bag& bag, std::string_view parent, Content content) {
  const std::string start = fmt::format("{}/", parent);
  for (const auto& [name, topic] : bag.topics)
    if (topic.content == content && name.starts_with(start)) return &topic;
  return nullptr;
}

}  // namespace

RealSenseUnits::RealSenseUnits(const Bag& bag, const Topic& depth) {
  const std::string_view stream = realsense_stream_of(depth.name);
  if (stream.empty()) return;
  frame_notes_ = find_under(bag, stream, Content::realsense_frame_notes);
  const BagTopic* option =
      find_under(bag, stream.substr(0, stream.rfind('/')), Content::realsense_unit);
  for (size_t i = 0; option != nullptr && i < option->messages.size(); ++i) {
    const Blob message = option->read(i);
    MessageReader fields(message.bytes, option->wire);
    const std::optional<double> unit =
        option->is_text ? to_number(fields.text()) : as_typed(fields.read<float>());
    if (is_unit(unit)) option_values_[option->messages[i].logged_ns] = *unit;
  }
}

std::optional<double> RealSenseUnits::at(int64_t logged_ns) const {
  if (frame_notes_ != nullptr) {
    // Notes follow their image with the same time, so a file that is cut off may lack the last.
    if (const size_t count = frame_notes_->count_until(logged_ns); count > 0) {
      const Blob message = frame_notes_->read(count - 1);
      const RealSenseText notes(message.bytes, frame_notes_->wire);
      const std::optional<double> unit = to_number(notes.find("depth_units").value_or(""));
      if (is_unit(unit)) return unit;
    }
  }
  if (option_values_.empty()) return std::nullopt;
  const auto later = option_values_.upper_bound(logged_ns);
  return (later == option_values_.begin() ? later : std::prev(later))->second;
}

}  // namespace depthscope::ros
