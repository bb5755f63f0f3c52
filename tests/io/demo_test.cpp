#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "io/demo/stances.h"
#include "io/demo/views.h"
#include "io/rig.h"

namespace depthscope::demo {
namespace {

constexpr Size small{320, 240};

const Source& walk_source() {
  static const auto source = open_source("demo:walk:320x240");
  return *source;
}

const Scene& walk_scene() {
  static const Scene scene = Scene::walk(small);
  return scene;
}

float metres_at(const Frame& frame, int x, int y) {
  uint16_t millimetres = 0;
  std::memcpy(&millimetres, frame.depth().pixels.row(y) + sizeof millimetres * x, 2);
  return millimetres * 0.001F;
}

int green_at(const Frame& frame, int x, int y) {
  return static_cast<int>(frame.find("color")->pixels.row(y)[3 * x + 1]);
}

bool has_same_pixels(const Frame& a, const Frame& b) {
  return std::ranges::all_of(std::array{"depth", "color"}, [&](const char* stream) {
    const RawView &one = a.find(stream)->pixels, &other = b.find(stream)->pixels;
    return std::memcmp(one.data, other.data, one.bytes()) == 0;
  });
}

float degrees_of(const Pose& pose) {
  const Vec3 axis{pose.row_y.z - pose.row_z.y, pose.row_z.x - pose.row_x.z,
                  pose.row_x.y - pose.row_y.x};
  return std::asin(length(axis) / 2) * 180 / pi;
}

Pose to_world(const Frame& frame) {
  return frame.pose.value_or(Pose{}) * frame.depth().camera.to_rig;
}

// Of the readings of one frame that land on readings of the other, the part that agree with them in
// depth and in colour. The rest are hidden from it, or lie on an edge.
double agreement(const Frame& from, const Frame& to) {
  const Pose motion = to_world(to).inverse() * to_world(from);
  const Camera& camera = from.depth().camera;
  int landed = 0, agreed = 0;
  for (int y = 0; y < small.height; y += 3) {
    for (int x = 0; x < small.width; x += 3) {
      const float own = metres_at(from, x, y);
      const Vec3 point =
          motion.apply(camera.unproject({static_cast<float>(x), static_cast<float>(y)}, own));
      if (own == 0 || point.z <= 0) continue;
      const Vec2 at = camera.project(point);
      const int u = std::lround(at.x), v = std::lround(at.y);
      if (u < 0 || v < 0 || u >= small.width || v >= small.height || metres_at(to, u, v) == 0)
        continue;
      ++landed;
      const float allowed_m = 0.008F + 3 * noise_at_1_m * (own * own + point.z * point.z);
      if (std::abs(metres_at(to, u, v) - point.z) < allowed_m &&
          std::abs(green_at(to, u, v) - green_at(from, x, y)) < 20)
        ++agreed;
    }
  }
  EXPECT_GT(landed, 2000);
  return static_cast<double>(agreed) / landed;
}

TEST(DemoWalk, ItsPosePutsEveryTruePointOnASurfaceOfTheRoom) {
  const Room room;
  const Lens start(small);
  for (const int index : {0, 70, 160, 235}) {
    const Truth truth = walk_scene().truth(index, false);
    const Pose pose = walk_source().pose(index).value_or(Pose{});
    float worst_m = 0;
    for (int y = 0; y < small.height; y += 3) {
      for (int x = 0; x < small.width; x += 3) {
        const Vec3 seen = pose.apply(start.camera.unproject(
            {static_cast<float>(x), static_cast<float>(y)}, truth.depth[truth.at(x, y)]));
        const Vec3 point =
            start.eye + start.right * seen.x + start.down * seen.y + start.forward * seen.z;
        float nearest_m = INFINITY;
        for (const Wall& wall : walls) nearest_m = lesser(nearest_m, wall.distance(point));
        for (const Solid& solid : room.solids())
          nearest_m = lesser(nearest_m, solid.distance(point));
        worst_m = greater(worst_m, std::abs(nearest_m));
      }
    }
    EXPECT_LT(worst_m, 1e-4F) << index;
  }
}

TEST(DemoWalk, ShowsWhatRenderingTheRoomAfreshShows) {
  for (const int index : {0, 85, 210}) {
    const Lens lens(small, walk_stance(index));
    const Picture fresh = render_room(lens, true);
    const Truth truth = walk_scene().truth(index, false);
    const Frame frame = walk_scene().frame(index, false);
    double strays = 0;
    for (int y = 0; y < small.height; ++y) {
      for (int x = 0; x < small.width; ++x) {
        const size_t i = truth.at(x, y);
        if (std::abs(truth.depth[i] - fresh.depth[i]) > 0.005F ||
            truth.labels[i] != fresh.labels[i] ||
            dot(truth.normals[i], lens.to_camera(fresh.normals[i])) < 0.98F)
          ++strays;
      }
    }
    EXPECT_LT(strays / small.area(), 0.004) << index;  // marching is unsure of outlines

    const auto color_error = [&](int right, int down) {
      double sum = 0;
      for (int y = 1; y + 1 < small.height; ++y)
        for (int x = 1; x + 1 < small.width; ++x)
          sum += std::abs(green_at(frame, x + right, y + down) - fresh.color[truth.at(x, y)][1]);
      return sum / small.area();
    };
    // The sensor's grain and resampling remain, but no shift.
    EXPECT_LT(color_error(0, 0), 3) << index;
    EXPECT_NEAR(color_error(-1, 0), color_error(1, 0), 0.2) << index;
    EXPECT_NEAR(color_error(0, -1), color_error(0, 1), 0.2) << index;
  }
}

TEST(DemoWalk, FramesCoincideThroughTheirPosesAndNotWithoutThem) {
  for (const int index : {10, 140, 280}) {
    const Frame first = walk_scene().frame(index, false);
    Frame later = walk_scene().frame(index + 15, false);
    EXPECT_EQ(later.pose, walk_source().read(index + 15).pose);
    EXPECT_GT(agreement(first, later), 0.9) << index;
    later.pose = first.pose;
    EXPECT_LT(agreement(first, later), 0.4) << index;
  }
}

TEST(DemoWalk, TurnsAndTravelsWithNoJumpEvenWhereItLoops) {
  float metres = 0, degrees = 0;
  for (int index = 0; index < loop_frames; ++index) {
    const Pose step = walk_source().pose(index).value_or(Pose{}).inverse() *
                      walk_source().pose((index + 1) % loop_frames).value_or(Pose{});
    EXPECT_LT(length(step.translation), 0.02F) << index;
    EXPECT_LT(degrees_of(step), 1.2F) << index;
    metres += length(step.translation);
    degrees += degrees_of(step);
  }
  EXPECT_NEAR(metres * fps / loop_frames, 0.3, 0.03);
  EXPECT_NEAR(degrees * fps / loop_frames, 15, 1.5);
}

TEST(DemoWalk, AFrameIsTheSameWhateverWasReadBefore) {
  const Frame first = walk_source().read(200);
  EXPECT_FALSE(has_same_pixels(first, walk_source().read(20)));
  std::ignore = Scene({64, 48}).frame(3);
  EXPECT_TRUE(has_same_pixels(first, walk_source().read(200)));
  EXPECT_TRUE(has_same_pixels(first, walk_scene().frame(200 + loop_frames)));
}

TEST(DemoRig, NeighboursStand30DegreesApartAndTheirCloudsCoincide) {
  const Rig rig = open_rig(std::array{std::string("demo:rig:320x240")});
  ASSERT_EQ(rig.cameras().size(), 4U);
  EXPECT_TRUE(rig.warnings().empty());
  EXPECT_EQ(rig.cameras()[0].pose, Pose{});
  for (size_t i = 1; i < 4; ++i) {
    const Frame left = rig.cameras()[i - 1].source->read(40),
                right = rig.cameras()[i].source->read(40);
    EXPECT_FALSE(right.pose);
    EXPECT_NEAR(degrees_of(to_world(left).inverse() * to_world(right)), 30, 0.01);
    EXPECT_GT(agreement(left, right), 0.65) << i;
  }
}

TEST(DemoRig, EachCameraHasNoiseOfItsOwn) {
  const auto noise_of = [](int number) {
    const Scene scene = Scene::in_rig(number, small);
    const Truth truth = scene.truth(0);
    const Frame frame = scene.frame(0);
    std::vector<float> noise(small.area());
    for (int y = 0; y < small.height; ++y) {
      for (int x = 0; x < small.width; ++x) {
        const float z = truth.depth[truth.at(x, y)], read = metres_at(frame, x, y);
        if (read > 0 && truth.flying[truth.at(x, y)] == 0)
          noise[truth.at(x, y)] = (read - z) / (noise_at_1_m * z * z);
      }
    }
    return noise;
  };
  const auto covariance = [](const std::vector<float>& a, const std::vector<float>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / small.area();
  };
  const std::vector<float> one = noise_of(1), other = noise_of(2);
  EXPECT_NEAR(covariance(one, one), 1, 0.15);
  EXPECT_NEAR(covariance(one, other), 0, 0.05);
}

}  // namespace
}  // namespace depthscope::demo
