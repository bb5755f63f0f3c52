#include "io/folder/stamp_table.h"

#include <algorithm>

#include "core/text.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

std::optional<int64_t> to_stamp(std::string_view text) {
  constexpr int64_t limit = int64_t{1} << 62;
  const std::optional<int64_t> value = to_integer(text);
  return value && *value > -limit && *value < limit ? value : std::nullopt;
}

using Cells = std::vector<std::string_view>;

struct Columns {
  size_t count, frame, stamp, color_stamp;
};

// A header must name the unit, since milliseconds would read just as well.
Columns columns_of(const Cells& header, const Cells& first_row) {
  if (header.empty()) {
    const size_t count = std::clamp<size_t>(first_row.size(), 2, 3);
    return {count, 0, 1, count - 1};
  }
  const auto position = [&](std::string_view name) -> size_t {
    return std::ranges::find(header, name, lower_case) - header.begin();
  };
  Columns columns{header.size(), position("frame"), position("stamp_ns"),
                  position("color_stamp_ns")};
  if (columns.frame == columns.count || columns.stamp == columns.count)
    fail("the line above the numbers does not name the columns frame and stamp_ns; correct it");
  if (columns.color_stamp == columns.count) columns.color_stamp = columns.stamp;
  return columns;
}

StampTable parse_table(std::string_view text) {
  StampTable table;
  Cells header;
  std::optional<Columns> columns;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const Cells cells = split(line, " \t,;|\"");
    if (cells.empty() || line.starts_with('#')) continue;
    if (!columns && !to_number(cells[0])) {
      header = cells;
      continue;
    }
    if (!columns) columns = columns_of(header, cells);
    const auto whole_number = [&](size_t column) {
      const auto value = cells.size() == columns->count ? to_stamp(cells[column]) : std::nullopt;
      if (!value)
        fail("line {} is not frame,stamp_ns,color_stamp_ns in whole numbers; correct it", number);
      return *value;
    };
    const FrameStamps stamps{whole_number(columns->stamp), whole_number(columns->color_stamp)};
    if (!table.emplace(whole_number(columns->frame), stamps).second)
      fail("line {} repeats frame {}; remove it", number, cells[columns->frame]);
  }
  return table;
}

}  // namespace

StampTable read_stamp_table(const Path& path) {
  const std::string text = read_text(path, size_t{256} << 20);
  return in_file(path.string(), [&] { return parse_table(text); });
}

std::string format_stamp_table(const StampTable& table) {
  std::string text = "frame,stamp_ns,color_stamp_ns\n";
  for (const auto& [frame, stamps] : table)
    text += fmt::format("{},{},{}\n", frame, stamps.depth_ns, stamps.color_ns);
  return text;
}

}  // namespace depthscope
