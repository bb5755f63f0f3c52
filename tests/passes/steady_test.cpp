#include <algorithm>
#include <cmath>
#include <random>
#include <utility>

#include "tests/passes/chain.h"
#include "tests/support/error_text.h"

namespace depthscope::testing {
namespace {

// One pixel of the pass, as its definition reads.
struct Pixel {
  float previous = 0, frames = 0, noise = 0.08F, drift = 0;
  int brightness = 0;
  bool rose = false;

  float see(float depth, const Rgba* color) {
    float doubt = 0.25F;
    if (color != nullptr) {
      const int now = (color->r + 2 * color->g + color->b) / 4;
      doubt = std::clamp(0.2F + (std::abs(now - std::exchange(brightness, now)) - 4) * 0.025F, 0.2F,
                         0.4F);
    }
    const float change = depth - previous, limit = 0.04F * depth * depth;
    const bool both = depth > 0 && previous > 0;
    float surprise = 0, trust = 0;
    if (both && std::abs(change) < limit) {
      surprise = std::clamp(change / (limit * noise), -7.9F, 7.9F);
      trust = std::clamp(1.4F - doubt * std::abs(surprise), 0.0F, 1.0F);
    }
    drift = trust > 0 ? drift + 0.2F * (surprise - drift) : 0;
    const float kept =
        std::min(frames * trust, 7 / (1 + 10 * std::max(std::abs(drift) - 0.6F, 0.0F)));
    const bool turned = std::exchange(rose, change > 0) != (change > 0);
    if (both) noise *= 0.96F + (turned ? 0.09F * std::min(std::abs(surprise), 2.5F) : 0);
    frames = std::round((kept + 1) * 4) / 4;
    drift = std::round(drift * 16 + 128) / 16 - 8;
    noise = std::min(std::round(std::max(noise, 0.01F) * 32768), 32767.0F) / 32768;
    return previous = depth - change * (kept / (kept + 1));
  }
};

TEST(Steady, EqualsAPlainReference) {
  constexpr Size size{70, 35};
  Chain chain(
      "{type = 'steady', frames = 8, out = 'guided'},"
      "{type = 'steady', frames = 8, out = 'plain', use_color = false}");
  std::vector<Pixel> guided(size.area()), plain(size.area());
  for (const Frame& frame : random_frames({.size = size, .count = 20})) {
    const OwnedPlane depth = chain.push(frame).plane("depth"), color = chain.plane("color");
    for (const bool is_guided : {true, false}) {
      const OwnedPlane expected = paint<float>(Kind::depth, size, [&](int x, int y) {
        return (is_guided ? guided : plain)[y * size.width + x].see(
            depth.as<float>().at(x, y), is_guided ? &color.as<Rgba>().at(x, y) : nullptr);
      });
      ASSERT_EQ(first_difference(chain.plane(is_guided ? "guided" : "plain"), expected), "")
          << frame.index;
    }
  }
}

TEST(Steady, DoesWithoutColourThatIsMissingOrUnregisteredUnlessItIsNamed) {
  for (const bool has_color : {true, false}) {
    Chain chain("{type = 'steady', out = 'a'}, {type = 'steady', out = 'b', use_color = false}");
    for (Frame frame : random_frames({.size = {40, 30}, .is_registered = false})) {
      if (!has_color) frame.remove("color");
      chain.push(frame);
      EXPECT_NE(error_text([&] {
                  Chain("{type = 'steady', guide = 'color'}").push(frame);
                }).find(has_color ? "different cameras" : "no colour"),
                std::string::npos);
    }
    EXPECT_EQ(first_difference(chain.plane("a"), chain.plane("b")), "");
    EXPECT_NE(first_difference(chain.plane("a"), chain.plane("depth")), "");
  }
}

TEST(Steady, BeatsTemporalOnTheDemoAndDoesNotBlurItsSubject) {
  Chain chain("{type = 'steady', out = 'steady'}, {type = 'temporal', out = 'temporal'}");
  for (int index = demo_index - 30; index <= demo_index; ++index)
    chain.push(demo_scene().frame(index));
  const auto error = [&](const char* name, demo::Label label) {
    const OwnedPlane depth = chain.plane(name);
    double sum = 0;
    for_pixels(demo_size, [&](int x, int y) {
      const size_t at = demo_truth().at(x, y);
      const float metres = depth.as<float>().at(x, y);
      if (metres > 0 && demo_truth().labels[at] == label && demo_truth().flying[at] == 0)
        sum += distance_to_truth(x, y, metres, 0);
    });
    return sum;
  };
  EXPECT_LT(error("steady", demo::Label::wall), 0.8 * error("temporal", demo::Label::wall));
  EXPECT_LT(error("steady", demo::Label::subject), error("temporal", demo::Label::subject));
}

// A filter that learned its noise from any change would slowly come to average the swaying away.
TEST(Steady, NeverLearnsASwayingCameraAsNoise) {
  constexpr Size size{64, 16};
  std::mt19937 random(1);
  Chain chain("{type = 'steady'}");
  double lag = 0, noise = 0;
  for (int index = 0; index < 200; ++index) {
    const auto truth = [&](int x) { return 1.5F + 0.002F * x * std::sin(index * 0.2F); };
    chain.push(depth_frame(
        size, [&](int x, int /*y*/) { return truth(x) + 1e-5F * (random() % 1001) - 0.005F; }));
    if (index < 150) continue;
    const OwnedPlane raw = chain.plane("raw_depth"), steady = chain.plane("depth");
    for_pixels(size, [&](int x, int y) {
      noise += std::abs(raw.as<float>().at(x, y) - truth(x));
      lag += std::abs(steady.as<float>().at(x, y) - truth(x));
    });
  }
  EXPECT_LT(lag, 1.25 * noise);
}

}  // namespace
}  // namespace depthscope::testing
