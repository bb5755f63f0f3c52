#include "io/image/image.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

// The header is a Python dictionary: {'descr': '<u2', 'fortran_order': False, 'shape': (3, 4), }
std::string_view value_of(std::string_view header, std::string_view key, std::string_view ends) {
  const size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) fail_damaged(fmt::format("NPY: no '{}'", key));
  const std::string_view rest = header.substr(colon + 1);
  return trim(rest.substr(0, rest.find_first_of(ends)), " '\"(");
}

Sample sample_named(std::string_view type) {
  if (type == "u1" || type == "b1") return Sample::u8;
  if (type == "u2") return Sample::u16;
  if (type == "i4") return Sample::i32;
  if (type == "f4") return Sample::f32;
  if (type == "f8") return Sample::f64;
  fail("the NumPy type '{}' is not read; save it as uint8, uint16, int32, float32 or float64",
       type.substr(0, 16));
}

void read_shape(std::string_view text, RawLayout& layout) {
  std::vector<int64_t> shape;
  for (const std::string_view side : split(text, ", L"))
    shape.push_back(to_integer(side).value_or(0));
  const auto is_channels = [](int64_t count) { return count == 1 || count == 3 || count == 4; };
  if (shape.size() == 3 && shape[0] == 1 && !is_channels(shape[2])) shape.erase(shape.begin());
  if (shape.size() == 2) shape.push_back(1);
  if (shape.size() != 3 || !is_channels(shape[2]))
    fail("an array of shape ({}) is not one image; save [H,W], [H,W,3] or [H,W,4] in each file",
         text.substr(0, 60));
  layout.size = checked_size(shape[1], shape[0]);
  layout.channels = shape[2] == 1 ? Channels::grey : shape[2] == 3 ? Channels::rgb : Channels::rgba;
}

Image from_fortran_order(const Image& stored) {
  const auto [size, format] = std::pair(stored.pixels.size, stored.pixels.format);
  const size_t bytes = sample_bytes(format.sample), channels = channel_count(format.channels);
  NewImage image(size, format.sample, format.channels);
  const std::byte* from = stored.pixels.data;
  for (size_t channel = 0; channel < channels; ++channel)
    for (int x = 0; x < size.width; ++x)
      for (int y = 0; y < size.height; ++y, from += bytes)
        std::memcpy(image.row<std::byte>(y) + (x * channels + channel) * bytes, from, bytes);
  return image;
}

Image from_booleans(const Image& stored) {
  NewImage image(stored.pixels.size, Sample::u8, stored.pixels.format.channels);
  for (size_t i = 0; i < image.pixels.bytes(); ++i)
    image.data[i] = stored.pixels.data[i] == std::byte{0} ? std::byte{0} : std::byte{255};
  return image;
}

}  // namespace

Image decode_npy(const Blob& blob) {
  ByteReader reader(blob.bytes);
  const bool is_version_1 = reader.take(8)[6] == std::byte{1};
  const std::string_view header =
      as_text(is_version_1 ? reader.take(reader.read<uint16_t>()) : reader.sized());
  const std::string_view type = value_of(header, "descr", ",}");
  RawLayout layout{.sample = sample_named(trim(type, "<>|=")),
                   .is_big_endian = type.starts_with('>')};
  read_shape(value_of(header, "shape", ")"), layout);
  Image image = raw_image(blob.part(reader.rest()), layout);
  if (value_of(header, "fortran_order", ",}") == "True") image = from_fortran_order(image);
  return type.ends_with("b1") ? from_booleans(image) : image;
}

}  // namespace depthscope
