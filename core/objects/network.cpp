#include <algorithm>

#include "core/network/feeder.h"
#include "core/network/models.h"
#include "core/network/pacer.h"
#include "core/network/reader.h"
#include "core/step_setup.h"

namespace depthscope {
namespace {

// The settings that can change while the object stays, with the answer that it has.
struct NetworkBlock {
  onnx::Scaling scaling;
  onnx::Reading reading;
};

// And all else.
struct NetworkWiring {
  std::shared_ptr<const onnx::Model> model;
  std::vector<onnx::Feed> feeds;
  std::shared_ptr<const onnx::Tensor> output;
  onnx::Layout layout;  // of the output
  Size picture;
  bool keeps_shape = false;
  Kind gives = Kind::mask;

  [[nodiscard]] std::vector<onnx::Tensor> inputs() const {
    std::vector<onnx::Tensor> tensors(feeds.size());
    std::ranges::transform(feeds, tensors.begin(), &onnx::Feed::tensor);
    return tensors;
  }
  [[nodiscard]] uint64_t key() const {
    Hash hash;
    hash.add(std::hash<const void*>()(model.get()))
        .add_text(output->text())
        .add(layout.is_interleaved);
    for (const onnx::Feed& feed : feeds)
      hash.add_text(feed.tensor.text()).add(feed.layout.is_interleaved).add(feed.color_channels);
    return hash.add(picture).add(keeps_shape).add(gives).value();
  }
};

class NetworkObject final : public StageObject {
 public:
  explicit NetworkObject(const NetworkWiring& wiring)
      : pacer_(wiring.model, wiring.inputs(), *wiring.output),
        reader_(wiring.layout, wiring.feeds[0].layout.size, wiring.picture, wiring.keeps_shape,
                wiring.gives) {
    for (const onnx::Feed& feed : wiring.feeds)
      feeders_.emplace_back(feed, wiring.picture, wiring.keeps_shape);
  }

  RawView run(const Call& call) override {
    const auto& block = call.parameters<NetworkBlock>();
    const PlaneView& depth = call.in[call.in[0].kind == Kind::depth ? 0 : 1];
    float* values = pacer_.question().data();
    for (const onnx::Feeder& feeder : feeders_) {
      feeder.fill(call.in[0], depth, block.scaling, values);
      values += feeder.count();
    }
    const float* answer = pacer_.ask(pace_);
    return answer != nullptr ? reader_.read(answer, block.reading) : reader_.blank();
  }
  void set_pace(const Pace& pace) override { pace_ = pace; }
  [[nodiscard]] Lag lag() const override { return pacer_.lag(); }

 private:
  std::vector<onnx::Feeder> feeders_;
  onnx::Pacer pacer_;
  onnx::Reader reader_;
  Pace pace_;
};

onnx::Scaling network_scaling(const StepSetup& step) {
  onnx::Scaling scaling{.white = step.real("scale"),
                        .is_bgr = step.text("order") == "bgr",
                        .pad = step.integer("pad") / 255.0F,
                        .depth_scale = step.real("depth_scale"),
                        .depth_mean = step.real("depth_mean")};
  std::ranges::copy(step.reals("mean"), scaling.mean.begin());
  std::ranges::copy(step.reals("deviation"), scaling.deviation.begin());
  return scaling;
}

onnx::Reading network_reading(StepSetup& step, const NetworkWiring& wiring) {
  using onnx::Activation;
  const std::vector<float>& range = step.reals("output_range");
  onnx::Reading reading{step.integer("channel"), step.choice<Activation>("activation"), range[0],
                        range[1], step.text("order") == "bgr"};
  step.blame("output_range");
  if (reading.low == reading.high)
    fail("output_range starts and ends at {}; give two different numbers", reading.low);
  const int channels = wiring.layout.channels;
  const int needed = wiring.gives == Kind::color && channels > 1 ? 3 : 1;
  const bool holds_classes = channels == 1 && reading.activation == Activation::best_class;
  step.blame("channel");
  if (!holds_classes && reading.channel + needed > channels)
    fail("{}, and the channels of {} end at {}, not {}; set a lower channel, or another output",
         wiring.model->text(), wiring.output->text(), channels - 1, reading.channel + needed - 1);
  step.blame("activation");
  if (channels == 1 && reading.activation == Activation::softmax)
    fail("{}, and softmax needs more than the one channel of {}; use sigmoid", wiring.model->text(),
         wiring.output->text());
  const bool gives_levels = wiring.gives == Kind::mask || wiring.gives == Kind::color;
  if (gives_levels && wiring.output->element == onnx::Element::u8 &&
      reading.activation == Activation::none && reading.low == 0 && reading.high == 1)
    reading.high = 255;
  return reading;
}

// Nothing while the model is on its way.
std::optional<NetworkWiring> wire_network(StepSetup& step, Models& models) {
  onnx::runtime();  // its absence is no fault of the model's
  step.blame("model");
  NetworkWiring wiring{.model = models.open(step.text("model")),
                       .picture = step.in().camera.size,
                       .keeps_shape = step.text("fit") == "letterbox",
                       .gives = std::array{Kind::mask, Kind::field, Kind::color, Kind::depth}.at(
                           step.choice<int>("gives"))};
  if (!wiring.model) return std::nullopt;
  const onnx::Model& model = *wiring.model;
  const bool is_depth = step.in().kind == Kind::depth;
  const auto axes = step.choice<onnx::Axes>("layout");
  wiring.feeds = plan_feeds(model, {.has_color = !is_depth,
                                    .has_depth = is_depth || step.input("depth") != nullptr,
                                    .picture = wiring.picture,
                                    .asked = {step.integer("width"), step.integer("height")},
                                    .axes = axes});
  if (is_depth || std::ranges::none_of(wiring.feeds, &onnx::Feed::takes_depth))
    step.ignore_input("depth");
  const size_t output = step.integer("output");
  if (output >= model.outputs().size()) {
    step.blame("output");
    fail("{}, so it has no output {}; they count from 0", model.text(), output);
  }
  wiring.output = models.try_out(wiring.model, wiring.inputs(), output);
  if (!wiring.output) return std::nullopt;
  wiring.layout = output_layout(model, *wiring.output, wiring.feeds[0].layout, axes);
  return wiring;
}

void prepare_network(StepSetup& step) {
  if (step.text("model").empty()) {
    step.blame("model");
    fail("it has no model; name an ONNX file, as with --set {}.model=FILE", step.label());
  }
  const std::optional<NetworkWiring> wiring =
      step.models() != nullptr ? wire_network(step, *step.models()) : std::nullopt;
  if (!wiring) return step.await_file();
  step.set_parameters(NetworkBlock{network_scaling(step), network_reading(step, *wiring)});
  step.add_to_fingerprint(wiring->model->digest());
  step.run_object({.make = [whole = *wiring] { return std::make_unique<NetworkObject>(whole); },
                   .key = wiring->key(),
                   .can_lag = true});
}

}  // namespace

Pass declare_network() {
  using namespace parameter;
  std::vector<Signature> signatures;
  for (const Kind in : {Kind::color, Kind::depth, Kind::tensor})
    for (const Kind out : {Kind::mask, Kind::field, Kind::color, Kind::depth})
      signatures.push_back({in, out});
  const auto side = [](const char* key, const char* help) {
    return integer(key, 0, {0, max_image_side}, help).in("px").slides(0, 1024);
  };
  return {
      .type = "network",
      .group = group::masks,
      .help = "Runs an ONNX model on colour, depth or both",
      .definition =
          R"(It needs [ONNX Runtime and a model](networks.md). Unlike other passes, its last digits may differ from one machine to another.

1. The picture is resized to the model's input, bilinearly with pixel centres at halves, as `cv2.resize` does on floats. Depth beside a hole takes the nearest pixel. With `letterbox` each side is scaled alike and rounded, and the bars before it are half of the rest, rounded down.
2. A level `v` becomes `(v/255*scale − mean)/deviation`, or stays as it is for a model that takes bytes. Depth `d` becomes `d*depth_scale − depth_mean`. An input of one channel gets grey or depth; of three, colour or depth thrice; of four, colour and then depth. Of two inputs, depth goes to the one named so, else to the one with one channel, else to the second.
3. `channel` of `output`, or for colour the three from there, goes through `activation`. `class` is 1 where that channel is the largest, or where a lone channel holds that number. `min_max` stretches each picture's values over 0 to 1.
4. `output_range` is mapped to 0 and 1, and the result is resized back in the same way. A mask or colour is that times 255, rounded and clamped; bytes stay as they are. Depth is in metres. What is not finite becomes 0.)",
      .signatures = signatures,
      .inputs = {{"depth",
                  {Kind::depth},
                  "depth",
                  "For a model that takes it beside colour",
                  Input::Use::guide}},
      .parameters =
          {
              path("model", "An ONNX file"),
              choice("gives", "mask", {"mask", "field", "color", "depth"},
                     "The kind of plane that the output becomes"),
              real("scale", 1, {0.001F, 65535}, "The number that white becomes: usually 1 or 255")
                  .slides(1, 255),
              reals("mean", {0, 0, 0}, {-65535, 65535}, "Taken from colour after scaling")
                  .slides(0, 1)
                  .of({"red", "green", "blue"}),
              reals("deviation", {1, 1, 1}, {0.001F, 65535}, "Divides colour after that")
                  .slides(0.1F, 1)
                  .of({"red", "green", "blue"}),
              choice("order", "rgb", {"rgb", "bgr"}, "The model's order of colours"),
              real("depth_scale", 1, {-1e6F, 1e6F}, "The number that a metre becomes")
                  .slides(0, 1000),
              real("depth_mean", 0, {-1e6F, 1e6F}, "Taken from depth after scaling").slides(0, 10),
              choice("fit", "stretch", {"stretch", "letterbox"},
                     "How the picture fills an input of another shape"),
              integer("pad", 128, {0, 255}, "Grey of the bars beside colour").in("levels"),
              side("width", "For a model that takes any; 0 follows the picture"),
              side("height", "For a model that takes any; 0 follows the picture"),
              choice("layout", "auto", {"auto", "nchw", "nhwc"},
                     "Where the channels are, if the shape leaves doubt"),
              integer("output", 0, {0, 255}, "Which of the model's outputs, from 0").slides(0, 7),
              integer("channel", 0, {0, max_image_side}, "Which of its channels or classes, from 0")
                  .slides(0, 31),
              choice("activation", "none", {"none", "sigmoid", "softmax", "class", "min_max"},
                     "Turns scores into shares"),
              reals("output_range", {0, 1}, {-1e6F, 1e6F},
                    "The outputs that become 0 and 1: black and white, or metres")
                  .slides(-1, 255)
                  .of({"from", "to"}),
          },
      .prepare = prepare_network,
      .is_object = true,
  };
}

}  // namespace depthscope
