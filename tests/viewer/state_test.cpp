#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "app/viewer/state/chain_edits.h"
#include "app/viewer/state/numbers.h"
#include "app/viewer/state/preferences.h"
#include "app/viewer/state/recipes.h"
#include "app/viewer/state/recovery.h"
#include "app/viewer/state/study.h"
#include "core/text.h"
#include "core/wiring.h"
#include "tests/support/scratch_folder.h"

namespace depthscope::viewer {
namespace {

using testing::ScratchFolder;

const Camera lens{{64, 48}, 50, 50, 31.5F, 23.5F};
const FrameShape registered{{{"depth", lens}, {"color", lens}}};

TEST(Document, KeepsAPathRelativeThroughReloadsAndRecovery) {
  const testing::ScratchFolder folder;
  const auto preset_naming = [&](const std::string& scene) {
    return folder.write("p.toml", "[[pass]]\ntype = 'background_mask'\nscene = '" + scene + "'");
  };
  const Path file = preset_naming(folder / "empty");
  Document document(file);
  preset_naming("empty");
  last_write_time(file, last_write_time(file) + std::chrono::seconds(1));
  EXPECT_TRUE(document.reload_if_written());

  Document restored("default");
  restored.edit(parse_preset(document.toml(), "recovered", state_folder()));
  for (Document* each : {&document, &restored}) {
    each->save(file, {});
    EXPECT_NE(read_text_file(file, 1 << 20).find("scene = \"empty\""), std::string::npos);
  }
}

TEST(TypedNumbers, AreReadAsPeopleTypeThem) {
  for (const char* text : {"0.035", " 0,035 ", "3,5 cm", "35mm", "0.035 M", "35e-3"})
    EXPECT_DOUBLE_EQ(typed_number(text, "m"), 0.035) << text;
  for (const char* text : {"", "m", "1,000", "1,000 mm", "3 px", "1.2.3", "1 2"})
    EXPECT_TRUE(std::isnan(typed_number(text, "m"))) << text;
  EXPECT_TRUE(std::isnan(typed_number("3 mm", "px")));
}

TEST(Sliders, ReachBothEndsAndNeverGoBack) {
  for (const Range range : {Range{0, 0.99F}, Range{-255, 255}, Range{0.3F, 32}, Range{1, 16384}}) {
    float last = slider_value(range, 0);
    EXPECT_EQ(last, range.low);
    for (int step = 1; step <= 200; ++step) {
      const float value = slider_value(range, step / 200.0F);
      EXPECT_GE(value, last);
      EXPECT_NEAR(slider_place(range, value), step / 200.0F, 0.01F);
      last = value;
    }
    EXPECT_EQ(last, range.high);
  }
}

TEST(ShellWords, ComeOutOfAShellUnchanged) {
  const ScratchFolder folder;
  for (const char* text : {"", "a b", "it's", "$HOME `x` \\ \"", "*?[a]", "~", "é\n#;&|<>(){}!"}) {
    const std::string line =
        "printf %s " + shell_word(text) + " >" + shell_word(folder / "printed");
    ASSERT_EQ(std::system(line.c_str()), 0);  // NOLINT(bugprone-command-processor)
    EXPECT_EQ(read_text_file(folder / "printed", 100), text);
  }
}

TEST(CopiedCommands, SetWhatTheyCanAndSaveTheRest) {
  const ScratchFolder folder;
  Document document("default");
  const auto command = [&] {
    return process_command({"demo"}, {.depth_scale = 0.0002}, document, {.sink = {"o"}},
                           folder.path());
  };
  Preset preset = document.preset();
  preset.passes[0].set("blend", 0.75F);
  document.edit(preset);
  EXPECT_EQ(command(),
            "depthscope process demo --depth-scale 0.0002 --preset default "
            "--set temporal.blend=0.75 -o o");

  preset.passes[0].out = "steady";
  document.edit(preset);
  const std::string line = command();
  const Path saved = *std::filesystem::directory_iterator(folder.path());
  EXPECT_NE(line.find("--preset " + saved.string() + " -o"), std::string::npos) << line;
  EXPECT_EQ(to_commented_toml(load_preset(saved), {}), document.toml());
}

TEST(CopiedCommands, CarryThePosesAndTheWorld) {
  const ScratchFolder folder;
  const ExportJob job{.sink = {.path = "o", .format = "ply", .world = true}};
  EXPECT_EQ(
      process_command({"demo"}, {.poses = "/a path.txt"}, Document("default"), job, folder.path()),
      "depthscope process demo --poses '/a path.txt' --preset default --format ply --world -o o");
}

TEST(AddedPasses, AreWiredToTheNewestPlaneThatFits) {
  Preset preset = parse_preset("[[pass]]\ntype = 'range_mask'\nout = 'near'", "test");
  EXPECT_EQ(add_pass(preset, *find_pass("apply_mask"), registered), 1U);
  EXPECT_EQ(preset.passes[1].inputs[0], "near");
  EXPECT_EQ(add_pass(preset, *find_pass("temporal"), registered), 0U);
  for (const PassStatus& status : wire_chain(preset, registered, {}).passes)
    EXPECT_EQ(status.reason, "");
}

TEST(AddedPasses, NeverTakeAnotherOnesName) {
  Preset preset = parse_preset("pass = [{type = 'sdf', name = 'median'}, {type = 'edge'}]", "test");
  add_pass(preset, *find_pass("median"), registered);
  duplicate_pass(preset, 2);
  EXPECT_THROW(rename_pass(preset, 0, "edge"), Error);
  EXPECT_THROW(rename_pass(preset, 3, ""), Error);
  const std::vector<std::string> labels{"median_2", "median", "edge", "edge_2"};
  for (size_t i = 0; i < labels.size(); ++i) {
    EXPECT_EQ(preset.label(i), labels[i]);
    EXPECT_EQ(preset.answering_to(labels[i]), std::vector{i});
  }
}

TEST(SavedPresets, KeepTheNewestCommentsAndNameTheirPassesApart) {
  const ScratchFolder folder;
  const Path file = folder / "p.toml";
  const std::string passes = "[[pass]]\ntype = 'temporal'\n[[pass]]\ntype = 'temporal' # again\n";
  write_whole_file(file, as_bytes("# Old.\n" + passes), true);
  Document document(file);
  write_whole_file(file, as_bytes("# New.\n" + passes), true);
  last_write_time(file, document.origin().written + std::chrono::seconds(1));
  EXPECT_TRUE(document.reload_if_written());
  document.save(file, 30.0F);
  EXPECT_FALSE(document.is_modified());
  EXPECT_NE(read_text_file(file, 10000).find("\"temporal\"  # again\n"), std::string::npos);
  Preset saved = load_preset(file);
  EXPECT_EQ(saved.about(), "New.");
  override_setting(saved, "temporal.blend=0.25");
  override_setting(saved, "temporal_2.blend=0.75");
  EXPECT_EQ(saved.passes[0].value("blend"), Value(0.25F));
  EXPECT_EQ(saved.passes[1].value("blend"), Value(0.75F));
}

TEST(UnsavedWork, IsOfferedOnlyOnceItsWindowHasGone) {
  const ScratchFolder folder;
  {
    Recovery running(folder.path());
    running.keep("version = 1\n");
    EXPECT_FALSE(Recovery(folder.path()).offer());
  }
  Recovery next(folder.path());
  ASSERT_TRUE(next.offer());
  EXPECT_EQ(read_text_file(*next.offer(), 100), "version = 1\n");
  next.discard_offer();
  EXPECT_FALSE(Recovery(folder.path()).offer());
}

TEST(RememberedPreferences, ReadBackAndSurviveDamage) {
  const ScratchFolder folder;
  Preferences all{.window = Size{900, 500}, .view_count = 2, .export_folder = "a \"b\"\\"};
  all.panes[0] = {.plane = "mask", .comparison = render::Comparison::split};
  all.add_recent({{"left é", "right"}});
  Recent corrected{{"a", "b"}, {.depth_scale = 1e-4, .swap_bytes = true, .depth_topic = "/d\""}};
  corrected.options.corrections = {{"b }\"", {1, {{5, 6, 7.25, 8}}}}};
  all.add_recent({corrected.addresses});
  all.add_recent(corrected);
  ASSERT_EQ(all.recent.size(), 2);
  const std::string text = to_toml(all);
  EXPECT_EQ(read_preferences(folder.write("whole", text)), all);
  const SourceOptions read = read_preferences(folder / "whole").recent.at(0).options;
  EXPECT_EQ(read.corrections, corrected.options.corrections);
  EXPECT_EQ(std::tie(read.depth_scale, read.swap_bytes, read.depth_topic),
            std::tuple(1e-4, true, "/d\""));
  for (size_t length = 0; length < text.size(); length += 7) {
    const int views = read_preferences(folder.write("cut", text.substr(0, length))).view_count;
    EXPECT_TRUE(views == 2 || views == Preferences{}.view_count);
  }
  EXPECT_EQ(read_preferences(folder.write("wild", "views = 99")).view_count, 4);
}

TEST(Descriptions, KeepEarlierCorrectionsAndAreNeverRewrittenWhenMadeByHand) {
  const std::string head = "version = 1\n\n[[camera]]\nsource = \".\"\n";
  const std::string fresh = head + "depth_scale = 1\n";
  EXPECT_EQ(updated_description(head + "depth_scale = 2\nswap_bytes = true\n", fresh),
            fresh + "swap_bytes = true\n");
  EXPECT_EQ(updated_description(head + "# measured\n", fresh), std::nullopt);
  EXPECT_EQ(updated_description("depth_scale = 2\n", fresh), std::nullopt);
}

TEST(Spots, AreFoundInTheDepthFromAColourCameraBesideIt) {
  const OwnedPlane wall(Kind::depth, lens.size);
  std::fill_n(wall.as<float>().data, lens.size.area(), 0.5F);
  Camera color = lens;
  color.to_rig.translation.x = 0.1F;
  // At half a metre, 0.1 m is 10 pixels.
  const Spot spot = spot_at(0, color, {20, 10}, {wall.view(), lens}, 3);
  EXPECT_EQ(spot.in(lens), (Pixel{30, 10}));
}

}  // namespace
}  // namespace depthscope::viewer
