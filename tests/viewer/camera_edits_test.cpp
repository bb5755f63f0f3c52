#include "app/viewer/state/camera_edits.h"

#include <gtest/gtest.h>

#include "app/viewer/state/recipes.h"
#include "tests/support/error_text.h"
#include "tests/support/scratch_folder.h"

namespace depthscope::viewer {
namespace {

const std::string tiny = "demo:32x24";

std::vector<double> units_of(const Stream& stream) {
  std::vector<double> units;
  units.reserve(stream.camera_count());
  for (size_t camera = 0; camera < stream.camera_count(); ++camera)
    units.push_back(stream.source(camera)->info().depth_scale);
  return units;
}

TEST(CameraEdits, ACorrectionStaysWithItsCameraWhileNamesChange) {
  auto stream = std::make_shared<Stream>(std::vector{tiny}, SourceOptions{.depth_scale = 2});
  stream = with_address(*with_address(*stream, tiny), tiny);
  EXPECT_EQ(units_of(*stream), (std::vector{2.0, 0.001, 0.001}));
  stream = with_corrections(*stream, {{2}, {}, {3}});
  stream = without_address(*stream, 0);
  EXPECT_EQ(units_of(*stream), (std::vector{0.001, 3.0}));
  stream = without_address(*stream, 0);
  EXPECT_EQ(stream->options().depth_scale, 3);
  EXPECT_TRUE(stream->options().corrections.empty());
}

TEST(CameraEdits, TheCamerasOfOneAddressGoTogether) {
  const testing::ScratchFolder folder;
  const std::string camera = "[[camera]]\nsource = '" + tiny + "'\n";
  const std::string pair = folder.write("pair.toml", camera + camera);
  const auto stream = with_corrections(Stream({pair, tiny, pair}, {}), {{1}, {2}, {3}, {4}, {5}});
  for (const auto& [index, position] : {std::pair(0, 0), {1, 0}, {2, 1}, {3, 2}, {4, 2}})
    EXPECT_EQ(address_of(*stream, index), position);
  EXPECT_EQ(units_of(*without_address(*stream, 0)), (std::vector{3.0, 4.0, 5.0}));
  const Stream chosen({pair}, {.camera = "camera1"});
  EXPECT_TRUE(testing::error_text([&] { with_address(chosen, tiny); }).starts_with("--camera"));
}

TEST(CameraEdits, ADescriptionAndACommandKeepEachCamerasCorrections) {
  const testing::ScratchFolder folder;
  const auto stream = with_corrections(Stream({tiny, tiny}, {}), {{2}, {2, {{5, 6, 7, 8}}}});
  const std::string text = rig_description(stream->rig(), stream->options(), folder / "r.toml");
  const Stream described({folder.write("r.toml", text)}, {});
  EXPECT_EQ(units_of(described), (std::vector{2.0, 2.0}));
  EXPECT_NE(described.source(0)->info().shape.depth().fx, 5);
  EXPECT_EQ(described.source(1)->info().shape.depth().fx, 5);
  const std::string command =
      process_command(stream->addresses(), stream->options(), Document("clean"), {}, folder.path());
  EXPECT_NE(command.find(" --depth-scale 2 --intrinsics demo-2=5,6,7,8 "), std::string::npos)
      << command;
}

}  // namespace
}  // namespace depthscope::viewer
