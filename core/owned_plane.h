#pragma once

#include <vector>

#include "core/plane.h"

namespace depthscope {

// A host plane with tightly packed rows.
class OwnedPlane {
 public:
  OwnedPlane() = default;
  OwnedPlane(Kind kind, Size size);  // zeroed
  explicit OwnedPlane(const PlaneView& host_plane) { assign(host_plane); }

  // Copies the pixels, reusing the memory already held.
  void assign(const PlaneView& host_plane);
  [[nodiscard]] PlaneView view() const;
  template <class T>
  [[nodiscard]] View<T> as() const {
    return view().as<T>();
  }

  bool operator==(const OwnedPlane&) const = default;

 private:
  Kind kind_ = Kind::depth;
  Size size_;
  std::vector<std::byte> bytes_;
};

// Copies between host planes of one kind and size, whatever their pitches.
void copy_pixels(const PlaneView& from, const PlaneView& to);

}  // namespace depthscope
