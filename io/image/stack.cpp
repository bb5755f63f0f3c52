#include "io/image/stack.h"

#include <algorithm>

#include "io/image/npz.h"

namespace depthscope {

ByteSource ByteSource::of(const Blob& blob) {
  return {blob.bytes.size(), [blob](uint64_t offset, uint64_t count) {
            ByteReader reader(blob.bytes);
            reader.take(offset);
            return blob.part(reader.take(count));
          }};
}

ByteSource ByteSource::of(const Path& path) {
  const auto file = std::make_shared<const File>(path);
  return {file->size(),
          [file](uint64_t offset, uint64_t count) -> Blob { return file->read(offset, count); }};
}

Blob ByteSource::read_up_to(uint64_t offset, uint64_t count) const {
  return offset >= size ? Blob() : read(offset, std::min(count, size - offset));
}

Image ImageStack::only() const {
  if (count == 0) fail_damaged("it holds no whole image");
  if (count > 1)
    fail("holds {} frames, so it is not one image of a sequence; open that file by itself", count);
  return read(0);
}

std::string_view stack_format_of(Bytes start) {
  const std::string_view text = as_text(start);
  if (text.starts_with("\x93NUMPY")) return "npy";
  if (text.starts_with("PK")) return "npz";
  return text.starts_with("II") || text.starts_with("MM") ? "tiff" : "";
}

ImageStack open_stack(const ByteSource& file, std::string_view stream) {
  const std::string_view format = stack_format_of(file.read_up_to(0, 8).bytes);
  if (format == "npz") return NpzFile(file).stack(stream);
  if (format.empty()) fail_damaged("it is not NPY, NPZ or TIFF");
  return format == "npy" ? npy_stack(file) : tiff_stack(file);
}

}  // namespace depthscope
