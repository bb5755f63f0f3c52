#include "io/ros/images.h"

#include <cfloat>

#include "core/text.h"
#include "io/image/yuv.h"
#include "io/ros/compression.h"
#include "io/ros/video_topics.h"
#include "io/support/lines.h"

namespace depthscope::ros {
namespace {

struct Encoding {
  std::string_view name;  // lower case
  Look look;
  Sample sample = Sample::u8;
  Channels channels = Channels::grey;
  int luma_at = -1;  // in each two bytes of packed 4:2:2
};

constexpr Encoding encodings[] = {
    {"16uc1", Look::depth, Sample::u16},
    {"32fc1", Look::depth, Sample::f32},
    {"64fc1", Look::depth, Sample::f64},
    {"32sc1", Look::wide_grey, Sample::i32},
    {"mono16", Look::wide_grey, Sample::u16},
    {"z16", Look::depth, Sample::u16},
    {"mono8", Look::grey},
    {"8uc1", Look::grey},
    {"rgb8", Look::color, Sample::u8, Channels::rgb},
    {"bgr8", Look::color, Sample::u8, Channels::bgr},
    {"8uc3", Look::color, Sample::u8, Channels::bgr},
    {"rgba8", Look::color, Sample::u8, Channels::rgba},
    {"bgra8", Look::color, Sample::u8, Channels::bgra},
    {"8uc4", Look::color, Sample::u8, Channels::bgra},
    {"rgb16", Look::color, Sample::u16, Channels::rgb},
    {"bgr16", Look::color, Sample::u16, Channels::bgr},
    {"rgba16", Look::color, Sample::u16, Channels::rgba},
    {"bgra16", Look::color, Sample::u16, Channels::bgra},
    {"yuyv", Look::color, Sample::u16, Channels::grey, 0},
    {"yuv422_yuy2", Look::color, Sample::u16, Channels::grey, 0},
    {"yuy2", Look::color, Sample::u16, Channels::grey, 0},
    {"uyvy", Look::color, Sample::u16, Channels::grey, 1},
    {"yuv422", Look::color, Sample::u16, Channels::grey, 1},
};

// A CompressedImage's format starts with the encoding of the original: "16UC1; png compressed".
const Encoding* find_encoding(std::string_view format) {
  const std::string name = lower_case(trim(format.substr(0, format.find(';'))));
  const auto* found = std::ranges::find(encodings, name, &Encoding::name);
  return found == std::end(encodings) ? nullptr : found;
}

Image from_yuv422(const RawView& packed, int luma_at) {
  if (packed.size.width % 2 != 0) fail_damaged("a 4:2:2 image has an odd width");
  return decode_yuv({packed.data, packed.bytes()},
                    packed_422_layout(packed.size, packed.pitch, luma_at));
}

bool is_yuv420(std::string_view name) {
  return name == "nv12" || name == "nv21" || name == "i420" || name == "yv12";
}

// Writers disagree on what `step` means here, so only rows without padding are sure.
Image from_yuv420(const ImageMessage& message, std::string_view name) {
  const Size size = checked_size(message.width, message.height);
  YuvLayout layout = name.starts_with("nv") ? nv12_layout(size) : planar_layout(size, {2, 2}, 8);
  if (name == "nv21" || name == "yv12") std::swap(layout.u, layout.v);
  if (message.pixels.bytes.size() > yuv_bytes(layout))
    fail("its {} image is padded, which is not read; record rgb8 or bgr8", name);
  return decode_yuv(message.pixels.bytes, layout);
}

bool is_jpeg(std::string_view name) { return contains(name, "jpeg") || contains(name, "jpg"); }

Image decode_plain(const ImageMessage& message, const Encoding* encoding) {
  const std::string name = lower_case(message.encoding);
  if (is_yuv420(name)) return from_yuv420(message, name);
  if (is_jpeg(name) || name == "png") return decode_image(message.pixels);
  if (encoding == nullptr)
    fail("the encoding '{}' is not one that depthscope reads; choose another topic",
         message.encoding.substr(0, 40));
  const bool is_yuv = encoding->luma_at >= 0;
  const Image image = raw_image(
      message.pixels, {checked_size(message.width, message.height), encoding->sample,
                       encoding->channels, message.step, message.is_big_endian && !is_yuv});
  return is_yuv ? from_yuv422(image.pixels, encoding->luma_at) : image;
}

// The RealSense SDK packs what PNG cannot hold, in a format such as "YUYV; zstd; 640x480
// step=1280".
constexpr std::string_view zstd_mark = "; zstd; ";

ImageMessage unpacked(ImageMessage message) {
  const std::string_view layout =
      message.encoding.substr(message.encoding.find(zstd_mark) + zstd_mark.size());
  const std::vector<std::string_view> words = split(layout, "x =");
  if (words.size() != 4) fail_damaged("a zstd image does not state its size");
  const auto number = [&](size_t at) { return to_integer(words[at]).value_or(0); };
  const Size size = checked_size(number(0), number(1));
  constexpr int64_t widest_pixel = 8;
  if (number(3) < size.width || number(3) > widest_pixel * max_image_side)
    fail_damaged("the rows of a zstd image have an impossible length");
  message.width = size.width;
  message.height = size.height;
  message.step = number(3);
  message.pixels =
      unpack(Compression::zstd, message.pixels, uint64_t{message.step} * message.height, 0);
  return message;
}

Image decode_pixels(const ImageMessage& message, const Encoding* encoding) {
  if (message.picture) return message.picture();
  if (is_video(message.encoding))
    fail("is {} video, which is lossy and so read only as colour; record the plain topic",
         message.encoding.substr(0, 40));
  if (!message.is_compressed) return decode_plain(message, encoding);
  if (contains(message.encoding, zstd_mark)) return decode_plain(unpacked(message), encoding);
  if (contains(message.encoding, "compressedDepth"))
    return decode_compressed_depth(message.pixels.bytes, message.encoding);
  return decode_image(message.pixels);
}

}  // namespace

Look look_of(std::string_view encoding) {
  if (contains(encoding, "compressedDepth")) return Look::depth;
  if (is_video(encoding)) return Look::color;
  if (const Encoding* known = find_encoding(encoding)) return known->look;
  const std::string name = lower_case(encoding);
  if (is_jpeg(name) || is_yuv420(name)) return Look::color;
  return name.empty() || contains(name, "png") ? Look::unknown : Look::unreadable;
}

ImageMessage parse_image(const Blob& message, const Topic& topic) {
  MessageReader fields(message.bytes, topic.wire);
  ImageMessage image{.header = fields.header(topic.content)};
  image.is_compressed = topic.content != Content::image;
  if (topic.content == Content::foxglove_video) {
    image.pixels = message.part(fields.bytes());
    image.encoding = fields.text();
    return image;
  }
  if (topic.content != Content::compressed_image) {
    image.height = fields.read<uint32_t>();
    image.width = fields.read<uint32_t>();
  }
  image.encoding = fields.text();
  if (topic.content == Content::image) {
    image.is_big_endian = fields.read<uint8_t>() != 0;
    image.step = fields.read<uint32_t>();
  } else if (topic.content == Content::ffmpeg_packet) {
    std::swap(image.width, image.height);
    fields.read<uint64_t>();  // the encoder's time
    fields.read<uint16_t>();  // its flags, and the byte order
  }
  image.pixels = message.part(fields.bytes());
  image.is_from_realsense = !realsense_stream_of(topic.name).empty();
  if (image.is_from_realsense && fields.remaining() == sizeof(float))
    image.realsense_unit = fields.read<float>();
  return image;
}

Image decode(const ImageMessage& message) {
  const Encoding* encoding = find_encoding(message.encoding);
  Image image = decode_pixels(message, encoding);
  const RawFormat& format = image.pixels.format;
  if (message.is_from_realsense) {
    // The SDK writes mono16 or 16UC1 whatever the unit.
    if (is_unit(message.realsense_unit)) image.depth_scale = as_typed(message.realsense_unit);
  } else if (encoding != nullptr && encoding->sample == format.sample &&
             format.channels == Channels::grey) {
    // REP 118 gives no unit to mono16.
    if (encoding->name == "16uc1") image.depth_scale = 0.001;
    if (format.sample == Sample::f32 || format.sample == Sample::f64) image.depth_scale = 1;
  }
  return image;
}

bool is_unit(std::optional<double> metres) { return metres >= FLT_MIN && metres <= FLT_MAX; }

double as_typed(float value) { return to_number(fmt::format("{}", value)).value_or(value); }

}  // namespace depthscope::ros
