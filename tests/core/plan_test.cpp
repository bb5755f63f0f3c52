#include "core/plan.h"

#include <gmock/gmock.h>

#include "checks/chain_cases.h"
#include "core/schedule.h"
#include "tests/support/error_text.h"

namespace depthscope::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using State = PassStatus::State;

FrameShape shape_of(bool is_registered) {
  return random_frames({.size = {40, 30}, .count = 1, .is_registered = is_registered})[0].shape();
}

Preset chain_of(const std::string& passes) { return parse_preset("pass = [" + passes + "]", "p"); }

Plan plan_of(const std::string& passes, std::vector<std::string> wanted) {
  return make_plan(chain_of(passes), shape_of(true), {std::move(wanted)});
}

std::vector<std::string> step_types(const Plan& plan) {
  std::vector<std::string> types(plan.steps.size());
  std::ranges::transform(plan.steps, types.begin(), &Step::type);
  return types;
}

TEST(Planning, WhatNobodyReadsIsDropped) {
  const std::string passes = "{type='temporal'}, {type='range_mask'}, {type='sdf'}, {type='blur'}";
  EXPECT_THAT(step_types(plan_of(passes, {"color"})), ElementsAre("ingest_color", "blur"));
  EXPECT_THAT(step_types(plan_of(passes, {"raw_depth"})), ElementsAre("ingest_depth"));
  EXPECT_THAT(step_types(plan_of(passes, {"sdf.in"})),
              ElementsAre("ingest_depth", "temporal", "range_mask"));
}

TEST(Planning, ADisabledPassHandsOnOrBypassesThoseThatNeedIt) {
  const Plan plan = plan_of(
      "{type='temporal', enabled=false}, {type='range_mask', out='near', enabled=false}, "
      "{type='sdf', in='near'}, {type='feather', out='matte'}, {type='blur', mask='matte'}",
      {"color", "depth"});
  EXPECT_EQ(plan.find("depth"), plan.find("raw_depth"));
  EXPECT_EQ(plan.find("color"), plan.find("raw_color"));
  EXPECT_EQ(plan.find("matte"), no_plane);
  EXPECT_EQ(plan.passes[4].state, State::bypassed);
  EXPECT_THAT(plan.passes[4].reason, HasSubstr("range_mask is switched off"));
}

TEST(Planning, ABrokenPassSaysWhyAndTheRestRuns) {
  const Preset preset =
      parse_preset("[[pass]]\ntype='sdf'\nin='depth'\n[[pass]]\ntype='temporal'", "p.toml");
  const Plan plan = make_plan(preset, shape_of(true), {{"depth"}});
  EXPECT_EQ(plan.passes[0].state, State::broken);
  EXPECT_EQ(plan.passes[1].state, State::running);
  EXPECT_THAT(error_text([&] { require_runnable(preset, plan); }),
              ::testing::AllOf(HasSubstr("p.toml:3"), HasSubstr("must be a mask plane")));
}

TEST(Planning, PlanesOfDifferentCamerasDoNotMix) {
  const Plan plan =
      make_plan(chain_of("{type='range_mask'}, {type='apply_mask'}"), shape_of(false), {{"color"}});
  EXPECT_THAT(plan.passes[1].reason, HasSubstr("put an align pass before it"));
}

TEST(Planning, OnlySettingsUpstreamOfHistoryChangeItsKey) {
  const Preset preset = chain_of("{type='scale_offset'}, {type='temporal'}, {type='range_mask'}");
  const auto key_after = [&](const char* setting) {
    Preset edited = preset;
    override_setting(edited, setting);
    return make_plan(edited, shape_of(true), {{"mask"}}).history_key();
  };
  EXPECT_EQ(key_after("range_mask.far=2"), key_after("range_mask.far=3"));
  EXPECT_NE(key_after("scale_offset.scale=1"), key_after("scale_offset.scale=2"));
  EXPECT_EQ(plan_of("{type='range_mask'}", {"mask"}).history_key(), 0U);
}

TEST(Planning, BuiltInPresetsRunWhetherOrNotColourIsRegistered) {
  EXPECT_THAT(built_in_presets(), ::testing::IsSupersetOf({"default", "portrait", "green-screen",
                                                           "outline", "tensor"}));
  for (const std::string& name : built_in_presets()) {
    Preset preset = load_preset(name);
    // No weights are shipped, and planning without loaders opens no file.
    for (PassEntry& entry : preset.passes)
      if (entry.pass->type == "network") entry.set("model", std::string("/any.onnx"));
    for (const bool is_registered : {true, false}) {
      const FrameShape shape = shape_of(is_registered);
      const Plan plan = make_plan(preset, shape, {default_outputs(preset, shape)});
      EXPECT_EQ(error_text([&] { require_runnable(preset, plan); }), "no error");
    }
  }
}

TEST(Planning, TheDefaultPresetNeedsNoColour) {
  const Preset preset = load_preset("default");
  const Plan plan = make_plan(preset, {{{"depth", shape_of(true).depth()}}}, {{"depth", "matte"}});
  EXPECT_EQ(error_text([&] { require_runnable(preset, plan); }), "no error");
}

TEST(Scheduling, ALongChainTakesTurnsWithTwoBuffers) {
  std::string passes = "{type='scale_offset'}";
  for (int i = 0; i < 20; ++i) passes += ", {type='scale_offset'}";
  const std::vector<StepTypes> kernels{{"ingest_depth"}, {"scale_offset"}};
  EXPECT_EQ(make_schedule(plan_of(passes, {"depth"}), kernels).buffer_bytes.size(), 2U);
}

TEST(Scheduling, AFusionStoresOnlyWhatIsReadOutsideIt) {
  const std::vector<StepTypes> kernels{
      {"ingest_depth"}, {"scale_offset"}, {"ingest_depth", "scale_offset"}};
  const Schedule hidden = make_schedule(plan_of("{type='scale_offset'}", {"depth"}), kernels);
  const Schedule shown =
      make_schedule(plan_of("{type='scale_offset'}", {"depth", "raw_depth"}), kernels);
  EXPECT_EQ(hidden.stages.size(), 1U);
  EXPECT_EQ(hidden.buffer_bytes.size(), 1U);
  EXPECT_EQ(shown.stages.size(), 1U);
  EXPECT_EQ(shown.buffer_bytes.size(), 2U);
}

}  // namespace
}  // namespace depthscope::testing
