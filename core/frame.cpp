#include "core/frame.h"

#include <algorithm>
#include <utility>

namespace depthscope {

Kind stream_kind(std::string_view name) {
  for (const Kind kind : {Kind::color, Kind::depth, Kind::mask})
    if (name == kind_name(kind)) return kind;
  return Kind::field;
}

const Camera* FrameShape::find(std::string_view name) const {
  const auto found = std::ranges::find(streams, name, &StreamShape::name);
  return found == streams.end() ? nullptr : &found->camera;
}

size_t FrameShape::bytes() const {
  size_t total = 0;
  for (const auto& [name, camera] : streams)
    total += camera.size.area() * pixel_bytes(stream_kind(name));
  return total;
}

const StreamImage* Frame::find(std::string_view name) const {
  const auto found = std::ranges::find(streams, name, &StreamImage::name);
  return found == streams.end() ? nullptr : &*found;
}

StreamImage* Frame::find(std::string_view name) {
  return const_cast<StreamImage*>(std::as_const(*this).find(name));
}

void Frame::set(std::string name, RawImage image, std::optional<int64_t> stamp) {
  StreamImage* place = find(name);
  if (!stamp) stamp = streams.empty() ? 0 : stamp_ns();
  if (place == nullptr)
    place = &*streams.emplace(name == "depth" ? streams.begin() : streams.end());
  *place = {std::move(image), std::move(name), *stamp};
}

void Frame::remove(std::string_view name) {
  std::erase_if(streams, [&](const StreamImage& stream) { return stream.name == name; });
}

FrameShape Frame::shape() const {
  FrameShape cameras{.tracks_pose = tracks_pose, .camera_name = camera_name};
  for (const StreamImage& stream : streams) cameras.streams.push_back({stream.name, stream.camera});
  return cameras;
}

bool Frame::has_shape(const FrameShape& shape) const {
  return tracks_pose == shape.tracks_pose && camera_name == shape.camera_name &&
         std::ranges::equal(streams, shape.streams, [](const StreamImage& a, const StreamShape& b) {
           return a.name == b.name && a.camera == b.camera;
         });
}

size_t Frame::bytes() const {
  size_t total = 0;
  for (const StreamImage& stream : streams) total += stream.pixels.bytes();
  return total;
}

}  // namespace depthscope
