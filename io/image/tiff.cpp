#include <tiffio.h>

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "io/image/numbers.h"
#include "io/image/stack.h"

namespace depthscope {
namespace {

// One thread's view of a file, at one of its pages.
class TiffReader {
 public:
  explicit TiffReader(const ByteSource& file) : file_(file) {
    static std::once_flag silenced;
    std::call_once(silenced, [] {
      TIFFSetErrorHandler(nullptr);
      TIFFSetWarningHandler(nullptr);
    });
    tiff_ = TIFFClientOpen(
        "", "rm", this, read_part, [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; }, seek,
        [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return static_cast<TiffReader*>(self)->file_.size; },
        nullptr, nullptr);
    if (tiff_ == nullptr) fail_damaged("its TIFF header cannot be read");
  }
  ~TiffReader() { TIFFClose(tiff_); }
  TiffReader(const TiffReader&) = delete;
  TiffReader& operator=(const TiffReader&) = delete;

  // Where each whole page is, but for previews. Returns whether that was all of them.
  bool find_pages(std::vector<uint64_t>& pages) {
    for (size_t seen = 0; seen < max_stack_images; ++seen) {
      const uint32_t parts =
          TIFFIsTiled(tiff_) ? TIFFNumberOfTiles(tiff_) : TIFFNumberOfStrips(tiff_);
      const uint64_t last_at = TIFFGetStrileOffset(tiff_, parts - 1);
      if (last_at > file_.size || TIFFGetStrileByteCount(tiff_, parts - 1) > file_.size - last_at)
        return false;
      if ((field<uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0)
        pages.push_back(TIFFCurrentDirOffset(tiff_));
      if (TIFFLastDirectory(tiff_) != 0) return !has_passed_end_;
      if (TIFFReadDirectory(tiff_) == 0) return false;
    }
    fail("has more than the limit of {} frames; split it", max_stack_images);
  }

  Image read(uint64_t page) {
    if (page != TIFFCurrentDirOffset(tiff_) && TIFFSetSubDirectory(tiff_, page) == 0)
      fail_damaged("a TIFF page cannot be read");
    const Size size =
        checked_size(field<uint32_t>(TIFFTAG_IMAGEWIDTH), field<uint32_t>(TIFFTAG_IMAGELENGTH));
    if (field<uint16_t>(TIFFTAG_ORIENTATION) != ORIENTATION_TOPLEFT)
      fail("is marked as turned or mirrored, which its lens is not; save it without that mark");
    if (TIFFIsCODECConfigured(field<uint16_t>(TIFFTAG_COMPRESSION)) == 0)
      fail("is compressed in a way that libtiff cannot unpack; save it with deflate or LZW");
    const int bits = field<uint16_t>(TIFFTAG_BITSPERSAMPLE),
              model = field<uint16_t>(TIFFTAG_PHOTOMETRIC);
    if (bits < 8 || model > PHOTOMETRIC_RGB) return as_picture(size);
    const int format = field<uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const char kind = format == SAMPLEFORMAT_INT ? 'i' : format == SAMPLEFORMAT_IEEEFP ? 'f' : 'u';
    const NumberType type{kind, static_cast<size_t>(bits / 8)};
    const size_t samples = field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    if (bits % 8 != 0 || format > SAMPLEFORMAT_VOID || !type.is_read() || samples > 4)
      fail("has {} channels of a {}-bit type, which is not read; save it as uint16 or float32",
           samples, bits);
    return as_numbers(size, type, samples);
  }

 private:
  static tmsize_t read_part(thandle_t handle, void* out, tmsize_t count) try {
    auto& self = *static_cast<TiffReader*>(handle);
    const Blob part = self.file_.read_up_to(self.position_, count);
    std::ranges::copy(part.bytes, static_cast<std::byte*>(out));
    self.position_ += part.bytes.size();
    self.has_passed_end_ |= std::ssize(part.bytes) < count;
    return std::ssize(part.bytes);
  } catch (const std::exception&) {
    return -1;
  }

  static toff_t seek(thandle_t handle, toff_t offset, int from) {
    auto& self = *static_cast<TiffReader*>(handle);
    return self.position_ = offset + (from == SEEK_CUR   ? self.position_
                                      : from == SEEK_END ? self.file_.size
                                                         : 0);
  }

  template <class T>
  [[nodiscard]] T field(uint32_t tag) const {
    T value = 0;
    TIFFGetFieldDefaulted(tiff_, tag, &value);
    return value;
  }

  // Palettes, Y'CbCr and single bits.
  Image as_picture(Size size) {
    NewImage image(size, Sample::u8, Channels::rgba);
    if (TIFFReadRGBAImageOriented(tiff_, size.width, size.height, image.row<uint32_t>(0),
                                  ORIENTATION_TOPLEFT, 1) == 0)
      fail_damaged("its TIFF pixels cannot be read");
    return image;
  }

  Image as_numbers(Size size, NumberType type, size_t samples) {
    const bool is_planar = field<uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const size_t planes = is_planar ? samples : 1, pixel_bytes = samples / planes * type.bytes;
    const Buffer numbers(size.area() * samples * type.bytes);
    for (size_t plane = 0; plane < planes; ++plane)
      read_plane(size, plane, pixel_bytes, numbers.data + plane * size.area() * pixel_bytes);
    const Channels channels = samples < 3    ? Channels::grey
                              : samples == 3 ? Channels::rgb
                                             : Channels::rgba;
    const size_t step = samples / planes;
    return image_of_numbers(numbers, type, size, channels,
                            {step, step * size.width, is_planar ? size.area() : 1});
  }

  // A strip is a tile as wide as the image, whose last one has no padding.
  void read_plane(Size size, uint16_t plane, size_t pixel_bytes, std::byte* out) {
    const bool is_tiled = TIFFIsTiled(tiff_) != 0;
    const Size tile =
        is_tiled
            ? checked_size(field<uint32_t>(TIFFTAG_TILEWIDTH), field<uint32_t>(TIFFTAG_TILELENGTH))
            : checked_size(size.width,
                           std::min<uint32_t>(field<uint32_t>(TIFFTAG_ROWSPERSTRIP), size.height));
    const Buffer part(tile.area() * pixel_bytes);
    for (int y = 0; y < size.height; y += tile.height) {
      const int rows = std::min(tile.height, size.height - y);
      const auto wanted =
          static_cast<tmsize_t>(pixel_bytes * tile.width * (is_tiled ? tile.height : rows));
      for (int x = 0; x < size.width; x += tile.width) {
        const tmsize_t got =
            is_tiled
                ? TIFFReadEncodedTile(tiff_, TIFFComputeTile(tiff_, x, y, 0, plane), part.data,
                                      wanted)
                : TIFFReadEncodedStrip(tiff_, TIFFComputeStrip(tiff_, y, plane), part.data, wanted);
        if (got != wanted) fail_damaged("its TIFF pixels cannot be read");
        for (int row = 0; row < rows; ++row)
          std::memcpy(out + (static_cast<size_t>(y + row) * size.width + x) * pixel_bytes,
                      part.data + pixel_bytes * row * tile.width,
                      pixel_bytes * std::min(tile.width, size.width - x));
      }
    }
  }

  const ByteSource& file_;
  uint64_t position_ = 0;
  bool has_passed_end_ = false;
  TIFF* tiff_ = nullptr;
};

}  // namespace

ImageStack tiff_stack(const ByteSource& file) {
  std::vector<uint64_t> pages;
  const bool is_whole = TiffReader(file).find_pages(pages);
  return {pages.size(), [file, pages](size_t index) { return TiffReader(file).read(pages[index]); },
          !is_whole};
}

}  // namespace depthscope
