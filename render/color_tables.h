#pragma once

#include "render/color_map.h"
#include "render/image_cache.h"

namespace depthscope::render {

// Colour maps as images of one row. Call these outside the render pass.
class ColorTables {
 public:
  explicit ColorTables(const Device& device) : device_(device) {}

  const Image& for_depth(const Submission& submission, const Palette& palette, Range range);
  const Image& for_map(const Submission& submission, Rgba (*map)(float along));
  void drop_unused(const Submission& submission) { tables_.drop_unused(submission); }

 private:
  struct Key {
    Rgba (*map)(float) = nullptr;  // or else, for depth:
    Palette palette;
    float low = 0, high = 0;
    bool operator==(const Key&) const = default;
  };

  const Image& table(const Submission& submission, const Key& key);

  const Device& device_;
  ImageCache<Key> tables_;
};

}  // namespace depthscope::render
