#include <gtest/gtest.h>

#include <librealsense2/hpp/rs_internal.hpp>
#include <librealsense2/rs.hpp>
#include <thread>

#include "io/live.h"
#include "io/support/bytes.h"
#include "tests/support/error_text.h"
#include "tests/support/scratch_folder.h"

namespace depthscope {
namespace {

constexpr int width = 16, height = 12, frame_count = 30;
constexpr float unit = 0.00025F;

// The SDK's own recorder writes the bag, from a camera made in software. Every depth pixel of frame
// N is 1000 + N, every colour byte N, every infrared one 100 + N and every confidence 200 + N.
void record(const std::string& file, int color_fps = 30) {
  rs2::software_device device;
  rs2::software_sensor depth = device.add_sensor("Stereo Module"), color = device.add_sensor("RGB");
  const rs2_intrinsics depth_lens{width, height, 7.25, 5.75, 20.5, 21.5, RS2_DISTORTION_NONE, {}};
  const rs2_intrinsics color_lens{
      width, height, 8, 6, 30, 31, RS2_DISTORTION_BROWN_CONRADY, {0.125, 0, 0, 0, 0}};
  rs2::stream_profile depth_stream = depth.add_video_stream(
      {RS2_STREAM_DEPTH, 0, 0, width, height, 30, 2, RS2_FORMAT_Z16, depth_lens}, true);
  const rs2::stream_profile color_stream = color.add_video_stream(
      {RS2_STREAM_COLOR, 0, 1, width, height, color_fps, 3, RS2_FORMAT_RGB8, color_lens}, true);
  const rs2::stream_profile infrared_stream = depth.add_video_stream(
      {RS2_STREAM_INFRARED, 1, 2, width, height, 30, 1, RS2_FORMAT_Y8, depth_lens}, true);
  const rs2::stream_profile confidence_stream = depth.add_video_stream(
      {RS2_STREAM_CONFIDENCE, 0, 3, width, height, 30, 1, RS2_FORMAT_RAW8, depth_lens}, true);
  for (const rs2::stream_profile& stream : {infrared_stream, confidence_stream})
    depth_stream.register_extrinsics_to(stream, {{1, 0, 0, 0, 1, 0, 0, 0, 1}, {}});
  depth.add_read_only_option(RS2_OPTION_DEPTH_UNITS, unit);
  depth_stream.register_extrinsics_to(color_stream,
                                      {{0.6F, 0.8F, 0, -0.8F, 0.6F, 0, 0, 0, 1}, {0.05F, 0, 0}});

  std::vector<std::vector<uint16_t>> depths;
  std::vector<std::vector<uint8_t>> bytes;
  const rs2::recorder recorder(file, device);
  depth.open({depth_stream, infrared_stream, confidence_stream});
  color.open(color_stream);
  depth.start([](const rs2::frame&) {});
  color.start([](const rs2::frame&) {});
  for (int n = 0; n < frame_count; ++n) {
    const double time_ms = 1000 + n * 33.0;
    const auto domain = RS2_TIMESTAMP_DOMAIN_HARDWARE_CLOCK;
    if (n % (30 / color_fps) == 0)
      color.on_video_frame({bytes.emplace_back(width * height * 3, n).data(), [](void*) {},
                            width * 3, 3, time_ms, domain, n, color_stream.get()});
    for (const auto& [stream, level] :
         {std::pair(&infrared_stream, 100), std::pair(&confidence_stream, 200)})
      depth.on_video_frame({bytes.emplace_back(width * height, level + n).data(), [](void*) {},
                            width, 1, time_ms, domain, n, stream->get()});
    depth.on_video_frame({depths.emplace_back(width * height, 1000 + n).data(), [](void*) {},
                          width * 2, 2, time_ms, domain, n, depth_stream.get(), unit});
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  for (rs2::software_sensor* sensor : {&depth, &color}) {
    sensor->stop();
    sensor->close();
  }
}

void expect_near(const Pose& a, const Pose& b) {
  for (const Vec3 point : {Vec3{0, 0, 0}, Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    const Vec3 gap = a.apply(point) - b.apply(point);
    EXPECT_LT(dot(gap, gap), 1e-10);
  }
}

bool has_same_pixels(const RawImage& a, const RawImage& b) {
  return a.pixels.format == b.pixels.format && a.pixels.bytes() == b.pixels.bytes() &&
         std::memcmp(a.pixels.data, b.pixels.data, a.pixels.bytes()) == 0;
}

// What the SDK plays must be what our own reader finds in the file. Returns the last frame.
Frame expect_playback_equals_file(const std::string& file) {
  const auto recording = open_source(file);
  const auto live = open_live({"realsense:" + file});
  Frame played;
  for (int taken = 0; taken < 3 || played.streams.size() < recording->info().shape.streams.size();
       ++taken) {
    played = live->next().value().frames.at(0).value();
    int64_t index = 0;
    while (std::abs(recording->stamp_ns(index) - played.stamp_ns()) > 1000) ++index;
    const Frame read = recording->read(index);
    EXPECT_TRUE(has_same_pixels(played.depth(), read.depth()));
    EXPECT_EQ(played.depth().camera, read.depth().camera);
    for (const StreamImage& image : std::span(played.streams).subspan(1)) {
      const StreamImage& stored = *read.find(image.name);
      if (std::abs(image.stamp_ns - stored.stamp_ns) <= 1000) {
        EXPECT_TRUE(has_same_pixels(image, stored)) << image.name;
      }
      Camera camera = image.camera;
      expect_near(camera.to_rig, stored.camera.to_rig);
      camera.to_rig = stored.camera.to_rig;
      EXPECT_EQ(camera, stored.camera) << image.name;
    }
  }
  EXPECT_FALSE(live->description(0)->info().unit.is_assumed);
  return played;
}

TEST(RealSense, PlaysWhatTheSdkRecorded) {
  const testing::ScratchFolder folder;
  record(folder / "made.bag");
  const Frame frame = expect_playback_equals_file(folder / "made.bag");
  EXPECT_EQ(frame.depth().pixels.format.metres_per_unit, unit);
  EXPECT_EQ(frame.depth().camera, (Camera{{width, height}, 20.5, 21.5, 7.25, 5.75}));
  EXPECT_NEAR(frame.stamp_ns(),
              (1000 + 33 * (load<uint16_t>(frame.depth().pixels.data) - 1000)) * 1e6, 1000);
  EXPECT_EQ(frame.find("color")->camera.distortion.k1, 0.125F);
  const Pose depth_to_color{{0.6F, -0.8F, 0}, {0.8F, 0.6F, 0}, {0, 0, 1}, {0.05F, 0, 0}};
  expect_near(frame.find("color")->camera.to_rig, depth_to_color.inverse());
}

TEST(RealSense, InfraredAndConfidenceAreRegisteredAndCanBeDeclined) {
  const testing::ScratchFolder folder;
  const std::string file = folder / "made.bag";
  record(file);
  const Frame frame = open_source(file)->read(4);
  const int number = load<uint16_t>(frame.depth().pixels.data) - 1000;
  for (const auto& [name, level] : {std::pair("infrared", 100), std::pair("confidence", 200)}) {
    ASSERT_TRUE(frame.find(name));
    EXPECT_EQ(load<uint8_t>(frame.find(name)->pixels.data), level + number);
    EXPECT_EQ(frame.find(name)->camera, frame.depth().camera);
  }
  const auto live = open_live({"realsense:" + file}, {.infrared_topic = "none"});
  Frame played;
  while (!played.find("confidence")) played = live->next().value().frames.at(0).value();
  EXPECT_FALSE(played.find("infrared"));
}

TEST(RealSense, ColourThatLacksTheDepthsRateComesAtTheNearest) {
  const testing::ScratchFolder folder;
  const std::string file = folder / "made.bag";
  record(file, 15);
  const auto live = open_live({"realsense:" + file + ",@30"});
  bool has_color = false;
  for (int taken = 0; taken < frame_count && !has_color; ++taken)
    has_color = live->next().value().frames.at(0).value().find("color") != nullptr;
  EXPECT_TRUE(has_color);
  ASSERT_EQ(live->warnings().size(), 1);
  EXPECT_TRUE(live->warnings()[0].ends_with("colour comes at 15 frames a second"));
}

TEST(RealSense, PlaysARealRecording) {
  const char* data = std::getenv("DEPTHSCOPE_DATA");
  if (data == nullptr) GTEST_SKIP() << "DEPTHSCOPE_DATA is not set";
  expect_playback_equals_file(std::string(data) + "/realsense.bag");
}

TEST(RealSense, RefusesAddressesThatCanNeverWork) {
  for (const char* address : {"realsense:640x", "realsense:@0", "realsense:/absent.bag"})
    EXPECT_TRUE(testing::error_text([&] { open_live({address}); }).starts_with(address)) << address;
}

TEST(RealSense, KeepsTryingAfterAFailure) {
  const testing::ScratchFolder folder;
  record(folder / "made.bag");
  const std::string file = folder.write("later.bag", "not yet a recording");
  const auto live = open_live({"realsense:" + file});
  while (live->status(0).state != LiveStatus::State::retrying) std::this_thread::yield();
  std::filesystem::rename(folder / "made.bag", file);
  EXPECT_TRUE(live->next());
}

}  // namespace
}  // namespace depthscope
