// Infrared and confidence in a chain.
#include <cfloat>

#include "tests/passes/trial.h"
#include "tests/support/error_text.h"

namespace depthscope::testing {
namespace {

// One row of depth at 1 m, with this infrared.
template <class T>
Frame with_infrared(Sample sample, const std::vector<T>& values) {
  const Size size{static_cast<int>(values.size()), 1};
  Frame frame = depth_frame(size, [](int, int) { return 1; });
  const auto owner = std::make_shared<const std::vector<T>>(values);
  const RawView view{
      reinterpret_cast<const std::byte*>(owner->data()), size, values.size() * sizeof(T), {sample}};
  frame.set("infrared", {view, frame.depth().camera, owner});
  return frame;
}

template <class T>
std::vector<float> ingested_values(Sample sample, const std::vector<T>& values) {
  const OwnedPlane plane = Chain("").push(with_infrared(sample, values)).plane("infrared");
  EXPECT_EQ(plane.view().kind, Kind::field);
  const float* row = plane.view().as<float>().data;
  return {row, row + values.size()};
}

TEST(Streams, AFieldHoldsItsStoredValues) {
  using Values = std::vector<float>;
  EXPECT_EQ(ingested_values<uint8_t>(Sample::u8, {0, 2, 255}), (Values{0, 2, 255}));
  EXPECT_EQ(ingested_values<uint16_t>(Sample::u16, {0, 257, 65535}), (Values{0, 257, 65535}));
  EXPECT_EQ(ingested_values<int32_t>(Sample::i32, {-7, 70000}), (Values{-7, 70000}));
  EXPECT_EQ(ingested_values<float>(Sample::f32, {-0.25F, 1e9F, NAN, -INFINITY, FLT_MAX}),
            (Values{-0.25F, 1e9F, 0, 0, 0}));
  EXPECT_EQ(ingested_values<double>(Sample::f64, {0.1, 1e300}), (Values{0.1F, 0}));
}

TEST(Streams, MaskAndAreMaskedOverTheirWholeRange) {
  Chain chain(
      "{type='self_mask', in='infrared', threshold=60000, out='glare'},"
      "{type='apply_mask', in='infrared', mask='glare', invert=true}");
  chain.push(with_infrared<uint16_t>(Sample::u16, {7, 60000, 60001}));
  const Numbers glare(chain.plane("glare")), rest(chain.plane("infrared"));
  EXPECT_EQ((std::array{glare(0, 0), glare(1, 0), glare(2, 0)}),
            (std::array<double, 3>{0, 0, 255}));
  EXPECT_EQ((std::array{rest(0, 0), rest(1, 0), rest(2, 0)}), (std::array<double, 3>{7, 60000, 0}));
}

TEST(Streams, OneThatIsMissingIsNamed) {
  const Frame frame = depth_frame({4, 4}, [](int, int) { return 1; });
  const std::string error =
      error_text([&] { Chain("{type='bilateral', guide='infrared'}").push(frame); });
  EXPECT_NE(error.find("the source has no infrared"), std::string::npos) << error;
}

TEST(Streams, InfraredStopsBilateralAtItsEdgesInAnyUnit) {
  for (const float unit : {1.0F, 256.0F}) {
    Frame frame =
        with_infrared<float>(Sample::f32, {100 * unit, 110 * unit, 200 * unit, 200 * unit});
    frame.set("depth", depth_frame({4, 1}, [](int x, int) { return 1 + 0.002F * x; }).depth());
    const Numbers smooth =
        Trial(frame, "type='bilateral', guide='infrared', sigma=1, noise_growth=0")["result"];
    // The first pixel mixes with the second alone.
    const double own = 0.02 * 0.02 * 90;
    const double next = std::exp(-0.5) * (0.02 * 0.02 - 0.002 * 0.002) * (90 - 765.0 * 10 / 210);
    EXPECT_NEAR(smooth(0, 0), 1 + 0.002 * next / (own + next), 1e-6);
  }
}

TEST(Streams, InfraredGuidesSteadyAsColourDoes) {
  Chain chain(
      "{type='steady', guide='infrared', out='a'}, {type='steady', guide='color', out='b'}");
  for (int index = 0; index < 6; ++index) {
    // The left pixel's brightness holds still, and the right one's flickers.
    const uint8_t flicker = index % 2 == 0 ? 100 : 200;
    Frame frame = with_infrared<uint8_t>(Sample::u8, {100, flicker});
    frame.set("color", *frame.find("infrared"));
    frame.set("depth",
              depth_frame({2, 1}, [&](int, int) { return 1 + 0.008F * (index % 2); }).depth());
    chain.push(frame);
    ASSERT_EQ(first_difference(chain.plane("a"), chain.plane("b")), "") << index;
  }
  const Numbers steadied(chain.plane("a"));
  EXPECT_LT(steadied(0, 0), steadied(1, 0));
}

TEST(Streams, ChangeCameraAsAMaskDoes) {
  Frame frame = awkward_frames(false).back();
  frame.set("infrared", *frame.find("mask"));
  for (const std::string pass :
       {"type='align'", "type='align', depth='moved'", "type='undistort'",
        "type='letterbox', width=50, height=40", "type='decimate', factor=4"}) {
    Chain chain(fmt::format(
        "{{type='align', out='moved'}}, {{in='mask', {0}}}, {{in='infrared', {0}}}", pass));
    const Numbers mask(chain.push(frame).plane("mask")), field(chain.plane("infrared"));
    ASSERT_EQ(field.view.kind, Kind::field);
    ASSERT_EQ(chain.camera("infrared"), chain.camera("mask"));
    ASSERT_NE(chain.camera("infrared"), frame.depth().camera);
    for_pixels(mask.view.size,
               [&](int x, int y) { ASSERT_EQ(std::round(field(x, y)), mask(x, y)) << pass; });
  }
}

}  // namespace
}  // namespace depthscope::testing
