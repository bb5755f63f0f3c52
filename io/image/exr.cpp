#include "io/image/image.h"

#ifdef DEPTHSCOPE_HAS_OPENEXR

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>

#include <algorithm>
#include <mutex>

#include "core/text.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

class MemoryStream final : public Imf::IStream {
 public:
  explicit MemoryStream(Bytes bytes) : Imf::IStream("EXR"), bytes_(bytes) {}

  bool read(char* to, int count) override {
    if (count < 0 || position_ > bytes_.size() || size_t(count) > bytes_.size() - position_)
      throw Iex::InputExc("It ends early.");
    std::copy_n(as_text(bytes_).data() + position_, count, to);
    position_ += count;
    return position_ < bytes_.size();
  }
  uint64_t tellg() override { return position_; }
  void seekg(uint64_t position) override { position_ = position; }

 private:
  Bytes bytes_;
  uint64_t position_ = 0;
};

// One channel, or R, G and B, which hold depth only if they are equal.
std::vector<std::string> depth_channels(const Imf::ChannelList& list) {
  std::vector<std::string> all, named;
  for (auto channel = list.begin(); channel != list.end(); ++channel) {
    const std::string name = lower_case(channel.name());
    if (name != "a" && !name.ends_with(".a")) all.emplace_back(channel.name());
    if (name == "z") return {channel.name()};
    if (contains(name, "depth") && !name.ends_with(".a")) named.emplace_back(channel.name());
  }
  const std::vector<std::string>& found = named.empty() ? all : named;
  const auto are_colors = [&] {  // the list is in order of name
    return found[0].ends_with('B') && found[1].ends_with('G') && found[2].ends_with('R');
  };
  if (found.size() == 1 || (found.size() == 3 && are_colors())) return found;
  fail("none of its channels ({}) is plainly the depth; name that one Z",
       list_choices(all).substr(0, 120));
}

Size size_of(const Imath::Box2i& box) {
  return checked_size(int64_t{box.max.x} - box.min.x + 1, int64_t{box.max.y} - box.min.y + 1);
}

// A render of a region stores only part of the picture, and one with overscan more than all of it.
Image in_display_window(const Image& stored, const Imath::Box2i& data,
                        const Imath::Box2i& display) {
  const RawFormat format = stored.pixels.format;
  NewImage image(size_of(display), format.sample, format.channels);
  std::memset(image.data, 0, image.pixels.bytes());
  const int left = std::max(data.min.x, display.min.x), right = std::min(data.max.x, display.max.x);
  const int bottom = std::min(data.max.y, display.max.y);
  const size_t step = format.pixel_bytes();
  for (int y = std::max(data.min.y, display.min.y); y <= bottom && left <= right; ++y)
    std::memcpy(image.row<std::byte>(y - display.min.y) + (left - display.min.x) * step,
                stored.pixels.row(y - data.min.y) + (left - data.min.x) * step,
                (right - left + 1) * step);
  return image;
}

Image read_channels(Imf::InputFile& file) {
  if (!file.isComplete()) fail_damaged("EXR: rows are missing");
  const Imath::Box2i data = file.header().dataWindow(), display = file.header().displayWindow();
  const std::vector<std::string> names = depth_channels(file.header().channels());
  NewImage image(size_of(data), Sample::f32, names.size() == 1 ? Channels::grey : Channels::bgr);
  Imf::FrameBuffer slices;
  for (size_t i = 0; i < names.size(); ++i)
    slices.insert(names[i],
                  Imf::Slice::Make(Imf::FLOAT, image.row<float>(0) + i, data,
                                   image.pixels.format.pixel_bytes(), image.pixels.pitch));
  file.setFrameBuffer(slices);
  file.readPixels(data.min.y, data.max.y);
  return data == display ? Image(image) : in_display_window(image, data, display);
}

}  // namespace

Image decode_exr(Bytes bytes) {
  static std::once_flag limits;
  std::call_once(limits, [] {
    Imf::Header::setMaxImageSize(max_image_side, max_image_side);
    Imf::Header::setMaxTileSize(max_image_side, max_image_side);
  });
  try {
    MemoryStream stream(bytes);
    Imf::InputFile file(stream, 0);
    return read_channels(file);
  } catch (const Iex::BaseExc& error) {
    const std::string_view cause = error.what();
    const size_t start = cause.rfind("\". ");  // past the library's name for the file
    fail_damaged(fmt::format(
        "EXR: {}", trim(cause.substr(start == std::string_view::npos ? 0 : start + 3), ". ")));
  }
}

}  // namespace depthscope

#else

depthscope::Image depthscope::decode_exr(Bytes /*bytes*/) {
  fail("this build does not read EXR; install libopenexr-dev and build again");
}

#endif
