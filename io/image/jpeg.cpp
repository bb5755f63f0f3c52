#include <turbojpeg.h>

#include "io/image/image.h"

namespace depthscope {

Image decode_jpeg(Bytes bytes) {
  const std::unique_ptr<void, int (*)(tjhandle)> decoder(tjInitDecompress(), tjDestroy);
  const auto check = [&](int status) {
    if (status == 0) return;
    // Webcams pad their frames, which draws this warning and loses nothing.
    const std::string_view cause = tjGetErrorStr2(decoder.get());
    if (tjGetErrorCode(decoder.get()) == TJERR_WARNING &&
        cause.find("extraneous bytes before marker") != std::string_view::npos)
      return;
    fail_damaged(fmt::format("JPEG: {}", cause));
  };
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  int width = 0, height = 0, subsampling = 0, space = 0;
  check(tjDecompressHeader3(decoder.get(), data, bytes.size(), &width, &height, &subsampling,
                            &space));
  const Size size = checked_size(width, height);
  constexpr size_t most_pixels_a_byte = 8 * 64;  // a block of 64 pixels takes at least one bit
  if (size.area() > bytes.size() * most_pixels_a_byte)
    fail_damaged(fmt::format("too few bytes for a {}x{} JPEG", width, height));

  const bool is_grey = space == TJCS_GRAY;
  NewImage image(size, Sample::u8, is_grey ? Channels::grey : Channels::rgb);
  check(tjDecompress2(decoder.get(), data, bytes.size(), image.row<unsigned char>(0), width, 0,
                      height, is_grey ? TJPF_GRAY : TJPF_RGB, TJFLAG_LIMITSCANS));
  return image;
}

}  // namespace depthscope
