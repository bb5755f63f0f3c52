#include "io/folder/stamp_table.h"

#include "io/support/lines.h"

namespace depthscope {
namespace {

std::optional<int64_t> to_stamp(std::string_view text) {
  constexpr int64_t limit = int64_t{1} << 62;
  const std::optional<int64_t> value = to_integer(text);
  return value && *value > -limit && *value < limit ? value : std::nullopt;
}

}  // namespace

StampTable read_stamp_table(const Path& path) {
  const std::string text = read_text(path, size_t{256} << 20);
  StampTable table;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    const std::vector<std::string_view> cells = split(line, " \t,;\"");
    if (cells.empty() || line.starts_with('#') || (table.empty() && !to_number(cells[0]))) continue;
    const bool has_cells = cells.size() == 2 || cells.size() == 3;
    if (!has_cells || !to_integer(cells[0]) || !to_stamp(cells[1]) || !to_stamp(cells.back()))
      fail("{}: line {} is not frame,stamp_ns,color_stamp_ns in whole numbers; correct it",
           path.string(), number);
    if (!table
             .emplace(*to_integer(cells[0]),
                      FrameStamps{*to_stamp(cells[1]), *to_stamp(cells.back())})
             .second)
      fail("{}: line {} repeats frame {}; remove it", path.string(), number, cells[0]);
  }
  return table;
}

std::string format_stamp_table(const StampTable& table) {
  std::string text = "frame,stamp_ns,color_stamp_ns\n";
  for (const auto& [frame, stamps] : table)
    text += fmt::format("{},{},{}\n", frame, stamps.depth_ns, stamps.color_ns);
  return text;
}

}  // namespace depthscope
