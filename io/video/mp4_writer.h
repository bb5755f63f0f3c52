#pragma once

#include <memory>

#include "core/plane.h"
#include "io/support/file.h"

namespace depthscope {

// An H.264 video. Failures throw Error.
class Mp4Writer {
 public:
  // An odd side grows by one pixel, as players need.
  Mp4Writer(const Path& path, Size size, double fps);
  ~Mp4Writer();

  // A colour plane of that size.
  void add(const PlaneView& picture);
  // The file appears only now. False when it is already there and `replace` is not set.
  [[nodiscard]] bool finish(bool replace);

 private:
  class Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace depthscope
