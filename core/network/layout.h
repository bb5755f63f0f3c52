#pragma once

#include "core/network/model.h"
#include "core/plane.h"

namespace depthscope::onnx {

// In the order of the setting `layout`.
enum class Axes { automatic, channels_first, channels_last };

// How a picture lies in a tensor.
struct Layout {
  Size size;
  int channels = 1;
  bool is_interleaved = false;

  [[nodiscard]] size_t pixel_step() const { return is_interleaved ? channels : 1; }
  [[nodiscard]] size_t channel_step() const { return is_interleaved ? 1 : size.area(); }
};

// One input of a model, and what goes into it.
struct Feed {
  Tensor tensor;  // with every size known
  Layout layout;
  int color_channels = 0;  // 3, 1 for grey, or 0; any others hold depth

  [[nodiscard]] bool takes_depth() const { return layout.channels > color_channels; }
};

// What a pass has to give a model.
struct Offer {
  bool has_color = false, has_depth = false;
  Size picture;
  Size asked;  // by the settings; 0 where they leave it open
  Axes axes = Axes::automatic;
};

// These throw Error, with the model's shapes, where it does not fit.
std::vector<Feed> plan_feeds(const Model& model, const Offer& offer);
// `output` has every size known.
Layout output_layout(const Model& model, const Tensor& output, const Layout& input, Axes axes);

}  // namespace depthscope::onnx
