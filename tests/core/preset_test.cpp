#include "core/preset.h"

#include <gmock/gmock.h>

#include "checks/chain_cases.h"
#include "tests/support/error_text.h"
#include "tests/support/scratch_folder.h"

namespace depthscope::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::string refusal(const std::string& toml) {
  return error_text([&] { parse_preset(toml, "p.toml"); });
}

TEST(Presets, ReadTheSameHoweverTheyAreTyped) {
  const std::string clean = to_toml(
      parse_preset("[[pass]]\ntype = \"morphology\"\nop = \"close\"\nradius = 5\n", "p.toml"));
  ASSERT_THAT(clean, AllOf(HasSubstr("op = \"close\""), HasSubstr("radius = 5")));
  for (const char* typed : {
           "[[pass]]\r\ntype = \"morphology\"\r\nop = \"close\"\r\nradius = 5\r\n",
           "\xEF\xBB\xBF# title\n\n[[pass]]\n\n  type='morphology' # why\n\top='close'\nradius=5.0",
           "Version = 1\n[[Pass]]\nRADIUS = 5\nOp = \"Close\"\nType = \"Morphology\"\n",
           "pass = [{type = 'morphology', op = 'close', radius = +5}]",
       })
    EXPECT_EQ(to_toml(parse_preset(typed, "p.toml")), clean) << typed;
}

TEST(Presets, MistakesNameTheFileTheLineAndTheRemedy) {
  const std::string start = "\n[[pass]]\ntype = 'temporal'\n";
  EXPECT_THAT(refusal("\n[[pass]]\ntype = 'temporl'"),
              AllOf(HasSubstr("p.toml:3:"), HasSubstr("did you mean 'temporal'")));
  EXPECT_THAT(refusal(start + "raduis = 2"),
              AllOf(HasSubstr("p.toml:4:"), HasSubstr("did you mean 'radius'")));
  for (const char* value : {"17", "-1", "2.5", "'2'", "nan", "[2]"})
    EXPECT_THAT(refusal(start + "radius = " + value),
                AllOf(HasSubstr("p.toml:4:"), HasSubstr("from 0 to 16")));
  EXPECT_THAT(refusal(start + "blend = nan"), HasSubstr("p.toml:4: blend must be"));
  EXPECT_THAT(refusal(start + "blend = 0,5"), HasSubstr("p.toml:4: not valid TOML"));
  EXPECT_THAT(refusal(start + "blend = 0,5"), HasSubstr("decimals with a point"));
  EXPECT_THAT(refusal(start + "blend = .5"), HasSubstr("a 0 before the point"));
  EXPECT_THAT(refusal(start + "name = calm"), HasSubstr("put text in quotes"));
  EXPECT_THAT(refusal(start + "name = “calm”"), HasSubstr("straight quotes"));
  EXPECT_THAT(refusal("My preset\n" + start), HasSubstr("start a comment with #"));
  EXPECT_THAT(refusal(start + "hold = 1\nHold = 2"), HasSubstr("given twice"));
  EXPECT_THAT(refusal(start + "out = '../up'"), HasSubstr("cannot name a plane"));
  EXPECT_THAT(refusal("[pass]\ntype = 'temporal'"), HasSubstr("double brackets"));
  EXPECT_THAT(refusal("version = '1'"), HasSubstr("no quotes"));
  EXPECT_THAT(refusal("novelty = 1\nversion = 2"), HasSubstr("use a newer depthscope"));
}

TEST(Presets, TooManyPassesAreRefused) {
  std::string toml;
  for (size_t i = 0; i < max_passes; ++i) toml += "[[pass]]\ntype = 'scale_offset'\n";
  EXPECT_EQ(refusal(toml), "no error");
  EXPECT_THAT(refusal(toml + "[[pass]]\ntype = 'temporal'"), HasSubstr("limit of 256"));
}

TEST(Presets, RandomChainsReadBackAsTheyWereWritten) {
  for (uint32_t seed = 0; seed < 40; ++seed) {
    Preset preset = random_chain(seed).preset;
    preset.passes[0].name = "a \"quoted\"\n[[pass]] \\ näme";
    const Preset back = parse_preset(to_toml(preset), "p.toml");
    EXPECT_EQ(back.outputs, preset.outputs);
    ASSERT_EQ(back.passes.size(), preset.passes.size());
    for (size_t i = 0; i < back.passes.size(); ++i) {
      const PassEntry &a = back.passes[i], &b = preset.passes[i];
      EXPECT_TRUE(std::tie(a.pass, a.name, a.in, a.out, a.inputs, a.values) ==
                  std::tie(b.pass, b.name, b.in, b.out, b.inputs, b.values))
          << "seed " << seed << ", pass " << i;
    }
  }
}

TEST(Presets, SettingsAreOverriddenByNameOrByUniqueType) {
  Preset preset = parse_preset(
      "pass = [{type = 'color_adjust'}, {type = 'morphology', name = 'v1.2'}, "
      "{type = 'morphology'}]",
      "p.toml");
  override_setting(preset, "color_adjust.scale=1,2,0.5");
  override_setting(preset, "v1.2.op=dilate");
  override_setting(preset, "v1.2.enabled=False");
  EXPECT_EQ(preset.passes[0].value("scale"), Value(std::vector{1.0F, 2.0F, 0.5F}));
  EXPECT_EQ(preset.passes[1].value("op"), Value(std::string("dilate")));
  EXPECT_FALSE(preset.passes[1].enabled);
  const auto refused = [&](const char* text) {
    return error_text([&] { override_setting(preset, text); });
  };
  EXPECT_THAT(refused("morphology.radius=2"), HasSubstr("several passes"));
  EXPECT_THAT(refused("color_adjst.scale=1"), HasSubstr("did you mean 'color_adjust'"));
  EXPECT_THAT(refused("v1.2.radius=many"), HasSubstr("from 1 to 64"));
  EXPECT_THAT(refused("radius"), HasSubstr("PASS.KEY=VALUE"));
}

TEST(Presets, AFileIsFoundWhateverItsPathAndAMissingOneIsNamed) {
  const ScratchFolder folder;
  const auto path = folder.write("mes réglages [1]*.toml", "[[pass]]\ntype = 'sdf'");
  EXPECT_EQ(load_preset(path).passes.at(0).pass->type, "sdf");
  EXPECT_THAT(error_text([] { load_preset("portrat"); }),
              AllOf(HasSubstr("portrat:"), HasSubstr("did you mean 'portrait'")));
}

TEST(Presets, AVeryDifferentRateDrawsAWarning) {
  const Preset preset = parse_preset("tuned_fps = 30", "p.toml");
  EXPECT_EQ(rate_warning(preset, 25), std::nullopt);
  EXPECT_THAT(rate_warning(preset, 90).value_or(""), HasSubstr("tuned at 30"));
}

TEST(Declarations, DefaultsAreAcceptedAndSlidersStayInRange) {
  for (const Pass& pass : all_passes()) {
    EXPECT_FALSE(pass.help.empty() || pass.definition.empty()) << pass.type;
    for (const Parameter& each : pass.parameters) {
      EXPECT_EQ(error_text([&] { each.check(each.initial); }), "no error") << pass.type;
      EXPECT_TRUE(each.slider.low >= each.range.low && each.slider.high <= each.range.high)
          << pass.type << '.' << each.key;
    }
  }
}

TEST(PresetComments, StayWithWhatTheySpeakOf) {
  const std::string written =
      "# For the lab.\n#   Indented.\n\n"
      "# The first.\n[[pass]] # heading\nTYPE = 'median' # type\n"
      "name = \"a # \\\" b\"\n# out = 'kept'\n\n"
      "# Loose.\n\n# The second.\n[[pass]]\ntype = 'range_mask'\nname = '''c\n# d''''\n"
      "# Past the desk.\nfar = 2 # metres\nin = '' # usual\n\n# The end.";
  std::string from_windows = "\xEF\xBB\xBF";
  for (const char c : written) from_windows += c == '\n' ? "\r\n" : std::string(1, c);
  for (const std::string& text : {written, from_windows}) {
    Preset preset = parse_preset(text, "p.toml");
    EXPECT_EQ(preset.about(), "For the lab. Indented.");
    std::swap(preset.passes[0], preset.passes[1]);
    preset.passes[0].set("far", 3.0F);
    const std::string saved = to_commented_toml(preset, {});
    size_t at = 0;
    for (const char* part : {"# For the lab.\n#   Indented.\n\nversion = 1\n",
                             "\n# Loose.\n\n# The second.\n[[pass]]\ntype = \"range_mask\"\n",
                             "\n# usual\n", "\n# Past the desk.\nfar = 3", "  # metres\n",
                             "\n# The first.\n[[pass]]  # heading\ntype = \"median\"  # type\n",
                             " b\"\n# out = 'kept'\n", "\n\n# The end.\n"}) {
      at = saved.find(part, at);
      ASSERT_NE(at, std::string::npos) << part << " in\n" << saved;
    }
    EXPECT_EQ(std::ranges::count(saved, '#'), std::ranges::count(written, '#'));
    EXPECT_EQ(to_commented_toml(parse_preset(saved, "p.toml"), {}), saved);
    EXPECT_EQ(std::ranges::count(to_toml(preset), '#'), 2) << "only those in the names";
  }
}

TEST(PresetComments, AreKeptFromInsideLists) {
  const std::string written =
      "outputs = [ # 1\n'depth', # 2\n# 3\n]\npass = [ # 4\n{type = 'median'}, # 5\n# 6\n]\n";
  const std::string saved = to_commented_toml(parse_preset(written, "p.toml"), {});
  EXPECT_EQ(std::ranges::count(saved, '#'), 6) << saved;
  EXPECT_EQ(to_toml(parse_preset(saved, "p.toml")), to_toml(parse_preset(written, "p.toml")));
}

TEST(Presets, EveryBuiltInOneSaysWhatItDoes) {
  for (const std::string& name : built_in_presets())
    EXPECT_NE(load_preset(name).about(), "") << name;
}

TEST(Presets, NamingApartKeepsEachLabelAndLeavesItOnePass) {
  Preset preset = parse_preset(
      "pass = [{type = 'median'}, {type = 'median'}, {type = 'blur'}, {type = 'sdf', name = "
      "'blur'},"
      "{type = 'edge', name = 'x'}, {type = 'edge', name = 'x'}, {type = 'edge'}, {type = "
      "'steady'}]",
      "p.toml");
  const Preset before = preset;
  preset.name_apart();
  for (size_t i = 0; i < preset.passes.size(); ++i) {
    EXPECT_EQ(preset.label(i), before.label(i));
    EXPECT_EQ(preset.answering_to(preset.label(i)), std::vector{i});
  }
  EXPECT_EQ(preset.passes.back().name, "");
}

}  // namespace
}  // namespace depthscope::testing
