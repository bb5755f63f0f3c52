#include "io/image/field_file.h"

#include <cmath>

#include "io/support/lines.h"

namespace depthscope {
namespace {

constexpr std::string_view range_key = "range = ";

std::optional<FieldRange> range_in(std::string_view comment) {
  if (!comment.starts_with(range_key)) return std::nullopt;
  const std::vector<std::string_view> ends = split(comment.substr(range_key.size()), "[], ");
  if (ends.size() != 2) return std::nullopt;
  const double low = to_number(ends[0]).value_or(NAN), high = to_number(ends[1]).value_or(NAN);
  if (!(std::abs(low) < 3e38 && std::abs(high) < 3e38)) return std::nullopt;
  return FieldRange{static_cast<float>(low), static_cast<float>(high)};
}

}  // namespace

std::string range_comment(FieldRange range) {
  return fmt::format("{}[{}, {}]", range_key, range[0], range[1]);
}

Image read_field_image(const Path& path) {
  const Blob file = File(path).read_all();
  Image levels = decode_image(file);
  const RawView& from = levels.pixels;
  if (from.format.sample != Sample::u16 || from.format.channels != Channels::grey) return levels;
  const auto [low, high] = range_in(png_comment(file.bytes)).value_or(whole_number_range);
  if (FieldRange{low, high} == whole_number_range) return levels;
  NewImage values(from.size, Sample::f32, Channels::grey);
  for (int y = 0; y < from.size.height; ++y)
    for (int x = 0; x < from.size.width; ++x)
      values.row<float>(y)[x] =
          static_cast<float>(std::lerp(double{low}, double{high}, sample_at(from, x, y) / 65535));
  return values;
}

}  // namespace depthscope
