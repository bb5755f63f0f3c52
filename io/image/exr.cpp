#include "io/image/image.h"

namespace depthscope {

Image decode_exr(Bytes /*bytes*/) {
  fail("this build does not read EXR; convert the image to PFM or NPY");
}

}  // namespace depthscope
