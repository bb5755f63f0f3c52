#include <algorithm>
#include <cmath>

#include "io/image/numbers.h"
#include "io/image/stack.h"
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

NumberType type_named(std::string_view description) {
  const std::string_view name = trim(description, "<>|=");
  NumberType type{'?', 0, description.starts_with('>')};
  if (name.size() == 2 && is_digit(name[1]))
    type = {name[0], static_cast<size_t>(name[1] - '0'), type.is_big_endian};
  if (!type.is_read())
    fail("the NumPy type '{}' is not read; save it as whole numbers, floats or booleans",
         name.substr(0, 16));
  return type;
}

struct Axis {
  int64_t length = 1;
  size_t stride = 0;
};

struct Axes {
  Axis frame, y, x, channel;
};

bool is_channels(const Axis& axis) {
  return axis.length == 1 || axis.length == 3 || axis.length == 4;
}

Axes axes_of(std::string_view shape, bool is_fortran) {
  std::vector<Axis> all;
  for (const std::string_view side : split(shape, ", L"))
    all.push_back({to_integer(side).value_or(0)});
  // It may wrap round for a shape that is then refused.
  size_t stride = 1;
  for (size_t i = 0; i < all.size(); ++i) {
    Axis& axis = all[is_fortran ? i : all.size() - 1 - i];
    axis.stride = stride;
    stride *= axis.length;
  }
  if (all.size() == 2) return {{}, all[0], all[1], {}};
  if (all.size() == 3)
    return is_channels(all[2]) ? Axes{{}, all[0], all[1], all[2]}
                               : Axes{all[0], all[1], all[2], {}};
  if (all.size() == 4 && is_channels(all[3])) return {all[0], all[1], all[2], all[3]};
  if (all.size() == 4 && is_channels(all[1])) return {all[0], all[2], all[3], all[1]};
  fail("an array of shape ({}) is not images; save [H,W] or [N,H,W], with any 3 or 4 channels last",
       shape.substr(0, 60));
}

bool is_usual_picture(const Axis& y, const Axis& x) {
  const double ratio = static_cast<double>(x.length) / static_cast<double>(y.length);
  return std::abs(ratio - 4.0 / 3) < 0.02 || std::abs(ratio - 16.0 / 9) < 0.02;
}

struct NpyHeader {
  NumberType type;
  bool is_fortran;
  std::string shape;
  size_t bytes;
};

NpyHeader npy_header(const ByteSource& file) {
  const Blob start = file.read_up_to(0, 4096);
  if (stack_format_of(start.bytes) != "npy") fail_damaged("it is not a NumPy array");
  ByteReader reader(start.bytes);
  const bool is_version_1 = reader.take(8)[6] == std::byte{1};
  const std::string_view text =
      as_text(is_version_1 ? reader.take(reader.read<uint16_t>()) : reader.sized());
  return {type_named(value_of(text, "descr", ",}")),
          value_of(text, "fortran_order", ",}") == "True",
          std::string(value_of(text, "shape", ")")), reader.position()};
}

}  // namespace

Image npy_number(const ByteSource& file) {
  const NpyHeader header = npy_header(file);
  if (std::ranges::any_of(split(header.shape, ", L"), [](auto side) { return side != "1"; }))
    fail("an array of shape ({}) is not one number", header.shape.substr(0, 60));
  return image_of_numbers(file.read(header.bytes, header.type.bytes), header.type, {1, 1},
                          Channels::grey, Strides{1, 1, 0});
}

ImageStack npy_stack(const ByteSource& file) {
  const NpyHeader header = npy_header(file);
  const NumberType type = header.type;
  const Axes axes = axes_of(header.shape, header.is_fortran);
  const Size size = checked_size(axes.x.length, axes.y.length);
  if (axes.frame.length < 1) fail("is an empty array; choose one that holds frames");
  const auto frames = static_cast<size_t>(axes.frame.length);
  if (frames > max_stack_images)
    fail("has more than the limit of {} frames; split it", max_stack_images);

  const size_t offset = header.bytes;
  const size_t frame_bytes = size.area() * axes.channel.length * type.bytes;
  ImageStack stack{std::min<size_t>(frames, (file.size - offset) / frame_bytes)};
  stack.is_cut_off = stack.count < frames;
  const Channels channels = axes.channel.length == 1   ? Channels::grey
                            : axes.channel.length == 3 ? Channels::rgb
                                                       : Channels::rgba;
  const Strides strides{axes.x.stride, axes.y.stride, axes.channel.stride};
  stack.read = [=](size_t index) {
    const Blob numbers = file.read(offset + index * frame_bytes, frame_bytes);
    return image_of_numbers(numbers, type, size, channels, strides);
  };
  if (frames == 1) return stack;
  if (is_usual_picture(axes.frame, axes.y) && !is_usual_picture(axes.y, axes.x) && frames >= 96)
    stack.warnings.push_back(fmt::format(
        "is taken as {} frames of {}x{}; if the frames are its last axis, move that to the front",
        frames, size.width, size.height));
  if (!header.is_fortran) return stack;

  // Each frame is spread over the whole array.
  constexpr size_t most_loaded = size_t{256} << 20;
  if (frames * frame_bytes > most_loaded)
    fail(
        "has its frames in Fortran order, which is read up to {} MiB; save np.ascontiguousarray() "
        "of it",
        most_loaded >> 20);
  stack.read = [=, all = file.read(offset, frames * frame_bytes)](size_t index) {
    return image_of_numbers(all.part(all.bytes.subspan(index * type.bytes)), type, size, channels,
                            strides);
  };
  return stack;
}

}  // namespace depthscope
