#include "core/network/layout.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace depthscope::onnx {
namespace {

// As floats, a gibibyte.
constexpr size_t most_elements = size_t{1} << 28;

// Positions in a shape. Those before them are of the batch.
struct PictureAxes {
  int channels = -1, height = 0, width = 0;
};

PictureAxes axes_of(int rank, bool is_interleaved) {
  return is_interleaved && rank > 2 ? PictureAxes{rank - 1, rank - 3, rank - 2}
                                    : PictureAxes{rank - 3, rank - 2, rank - 1};
}

bool holds_one_picture(const Tensor& tensor) {
  const int rank = static_cast<int>(tensor.shape.size());
  const auto is_batch = [](int64_t size) { return size == 1 || size < 0; };
  const auto is_side = [](int64_t size) { return size != 0 && size <= max_image_side; };
  return rank >= 2 && std::ranges::all_of(tensor.shape, is_side) &&
         std::all_of(tensor.shape.begin(), tensor.shape.begin() + std::max(0, rank - 3), is_batch);
}

bool input_is_interleaved(const std::vector<int64_t>& shape, Axes axes) {
  if (shape.size() < 3 || axes != Axes::automatic) return axes == Axes::channels_last;
  const auto likelihood = [](int64_t size) {
    return size == 3 ? 3 : size == 1 ? 2 : size == 4 ? 1 : 0;
  };
  return likelihood(shape.back()) > likelihood(shape[shape.size() - 3]);
}

// Negative where the model takes any number.
int64_t channels_taken(const Tensor& input, Axes axes) {
  const int rank = static_cast<int>(input.shape.size());
  if (rank == 2) return 1;
  const int64_t count =
      input.shape[axes_of(rank, input_is_interleaved(input.shape, axes)).channels];
  // [?, H, W] is a batch of pictures of one channel.
  return rank == 3 && count < 0 && input.shape.back() > 0 ? 1 : count;
}

Size size_to_feed(const Model& model, Size fixed, const Offer& offer) {
  const Size asked = offer.asked, picture = offer.picture;
  if ((fixed.width > 0 && asked.width > 0 && asked.width != fixed.width) ||
      (fixed.height > 0 && asked.height > 0 && asked.height != fixed.height))
    fail("{}, so its size is fixed; leave width and height at 0", model.text());
  Size size{std::max(fixed.width, asked.width), std::max(fixed.height, asked.height)};
  const auto in_proportion = [](int side, int given, int of) {
    return static_cast<int>(
        std::clamp<long>(std::lround(1.0 * side * given / of), 1, max_image_side));
  };
  if (size == Size{}) return picture;
  if (size.width == 0) size.width = in_proportion(picture.width, size.height, picture.height);
  if (size.height == 0) size.height = in_proportion(picture.height, size.width, picture.width);
  return size;
}

Feed plan_feed(const Model& model, const Tensor& input, const Offer& offer, bool is_for_color) {
  const int rank = static_cast<int>(input.shape.size());
  const bool is_interleaved = input_is_interleaved(input.shape, offer.axes);
  const PictureAxes at = axes_of(rank, is_interleaved);
  int channels = static_cast<int>(channels_taken(input, offer.axes));
  if (channels < 0) channels = is_for_color ? 3 : 1;
  if (channels != 1 && channels != 3 && (channels != 4 || model.inputs().size() > 1))
    fail(
        "{}, and a picture has 1 or 3 channels, or 4 with depth, not {}; set layout, or name a "
        "model that takes pictures",
        model.text(), channels);
  const auto fixed = [&](int axis) {
    return static_cast<int>(std::max<int64_t>(0, input.shape[axis]));
  };
  const Size size = size_to_feed(model, {fixed(at.width), fixed(at.height)}, offer);
  Feed feed{input, {size, channels, is_interleaved}};
  feed.color_channels = is_for_color || channels == 4 ? std::min(channels, 3) : 0;
  std::ranges::fill(feed.tensor.shape, 1);
  if (at.channels >= 0) feed.tensor.shape[at.channels] = channels;
  feed.tensor.shape[at.height] = size.height;
  feed.tensor.shape[at.width] = size.width;
  if (feed.tensor.count() > most_elements)
    fail("{}, and {} is too large; set a smaller width and height", model.text(),
         feed.tensor.text());
  return feed;
}

// Of a model's two inputs: by name, else the one with one channel, else the second.
size_t depth_position(const std::vector<Tensor>& inputs, Axes axes) {
  const auto evidence = [&](const Tensor& input) {
    return std::pair(lower_case(input.name).find("depth") != std::string::npos,
                     channels_taken(input, axes) == 1);
  };
  return evidence(inputs[0]) > evidence(inputs[1]) ? 0 : 1;
}

}  // namespace

std::vector<Feed> plan_feeds(const Model& model, const Offer& offer) {
  const std::vector<Tensor>& inputs = model.inputs();
  if (inputs.empty() || inputs.size() > 2 || !std::ranges::all_of(inputs, holds_one_picture))
    fail(
        "{}, but this pass has only one picture of colour and one of depth for it; name a model "
        "that takes those, in a batch of one",
        model.text());
  std::vector<Feed> feeds;
  for (const Tensor& input : inputs) {
    if (element_bytes(input.element) == 0 || input.element == Element::boolean)
      fail("{}, but '{}' is not of a type that pictures fit; export it to take floats",
           model.text(), input.name);
    const bool is_for_color =
        inputs.size() == 1 ? offer.has_color : feeds.size() != depth_position(inputs, offer.axes);
    const Feed& feed = feeds.emplace_back(plan_feed(model, input, offer, is_for_color));
    if (feed.color_channels > 0 && !offer.has_color)
      fail("{}, so it needs colour as well as depth; set in to a colour plane", model.text());
    if (feed.takes_depth() && !offer.has_depth)
      fail("{}, so it needs depth from the camera of its colour; put an align pass before it",
           model.text());
  }
  return feeds;
}

Layout output_layout(const Model& model, const Tensor& output, const Layout& input, Axes axes) {
  const int rank = static_cast<int>(output.shape.size());
  const auto read_as = [&](bool is_interleaved) {
    const PictureAxes at = axes_of(rank, is_interleaved);
    const auto size = [&](int axis) { return axis < 0 ? 1 : static_cast<int>(output.shape[axis]); };
    return Layout{{size(at.width), size(at.height)}, size(at.channels), is_interleaved};
  };
  const auto likelihood = [&](const Layout& layout) {
    const bool is_asked = axes != Axes::automatic && layout.is_interleaved == input.is_interleaved;
    return std::tuple(layout.size == input.size, is_asked && rank > 3, -layout.channels,
                      layout.is_interleaved == input.is_interleaved);
  };
  if (holds_one_picture(output) && element_bytes(output.element) > 0 &&
      output.count() <= most_elements) {
    const Layout layout = std::ranges::max({read_as(false), read_as(true)}, {}, likelihood);
    // A classifier's scores are a single row.
    if (layout.size == input.size || std::min(layout.size.width, layout.size.height) > 1)
      return layout;
  }
  fail("{}, and {} is not a picture; set output, or name a model that gives one", model.text(),
       output.text());
}

}  // namespace depthscope::onnx
