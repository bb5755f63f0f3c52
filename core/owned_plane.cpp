#include "core/owned_plane.h"

#include <cstring>

namespace depthscope {

OwnedPlane::OwnedPlane(Kind kind, Size size)
    : kind_(kind), size_(size), bytes_(size.width * pixel_bytes(kind) * row_count(kind, size)) {}

void OwnedPlane::assign(const PlaneView& host_plane) {
  kind_ = host_plane.kind;
  size_ = host_plane.size;
  bytes_.resize(host_plane.row_bytes() * host_plane.rows());
  copy_pixels(host_plane, view());
}

PlaneView OwnedPlane::view() const {
  return {kind_, size_, const_cast<std::byte*>(bytes_.data()), size_.width * pixel_bytes(kind_)};
}

void copy_pixels(const PlaneView& from, const PlaneView& to) {
  for (int y = 0; y < from.rows(); ++y) std::memcpy(to.row(y), from.row(y), from.row_bytes());
}

}  // namespace depthscope
