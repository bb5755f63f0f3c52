#include <semaphore>

#include "checks/chain_cases.h"
#include "core/network/models.h"
#include "core/step_setup.h"
#include "cpu/backend.h"
#include "engine/seeking_playhead.h"
#include "tests/engine/clip.h"
#include "tests/engine/tiny_model.h"

namespace depthscope::testing {
namespace {

TEST_F(TinyModel, EnginesShareOneLoadUntilTheFileIsWritten) {
  Models one, other;
  const std::string path = write_model("Neg");
  const auto first = one.open(path);
  EXPECT_EQ(other.open(path), first);
  EXPECT_EQ(one.open(write_model("Neg"))->digest(), first->digest());
  EXPECT_NE(one.open(write_model("Abs"))->digest(), first->digest());
}

TEST_F(TinyModel, ARewrittenModelChangesTheResultAndWhatHistoryMeans) {
  const Clip clip;
  Engine engine(cpu::make_backend);
  const auto run_with = [&](const std::string& operation) {
    Preset chain = preset(operation, ", {type = 'fit_depth'}, {type = 'temporal'}");
    for (size_t i = 0; i < chain.passes.size(); ++i) chain.passes[i].id = i + 1;
    engine.configure(chain, {{"field", "depth"}});
    engine.push(clip.read(0));
    return std::pair(OwnedPlane(engine.read("field")), engine.chain().plan()->history_key());
  };
  const auto before = run_with("Neg"), after = run_with("Abs");
  EXPECT_NE(before.first, after.first);
  EXPECT_NE(before.second, after.second);
  EXPECT_EQ(run_with("Neg"), before);
}

TEST_F(TinyModel, AnEngineThatMayLagSettlesOnWhatAPatientOneGives) {
  const Clip clip;
  const Preset chain = preset("Neg");
  Engine hasty(cpu::make_backend), patient(cpu::make_backend);
  hasty.set_pace({.may_lag = true});
  for (Engine* engine : {&hasty, &patient}) engine->configure(chain, {{"field"}});
  for (int index = 0; index < 4; ++index) {
    for (hasty.push(clip.read(index)); !hasty.finish()[0].is_exact; hasty.push_again())
      await_news(hasty);
    patient.push(clip.read(index));
    EXPECT_EQ(OwnedPlane(hasty.read("field")), OwnedPlane(patient.read("field"))) << index;
  }
}

TEST(Network, WithoutAModelItBlamesThatKeyAndNamesItsPass) {
  const Plan plan = make_plan(parse_preset("pass = [{type = 'network', name = 'people'}]", "test"),
                              Clip().info().shape, {{"mask"}});
  EXPECT_EQ(plan.passes[0].state, PassStatus::State::broken);
  EXPECT_EQ(plan.passes[0].culprit, "model");
  EXPECT_TRUE(plan.passes[0].reason.ends_with("--set people.model=FILE")) << plan.passes[0].reason;
}

bool laggard_is_slow = false;

// Hands depth on, but for its last image when it is slow and may lag.
class Laggard final : public StageObject {
 public:
  RawView run(const Call& call) override {
    lags_ = may_lag_ && laggard_is_slow;
    if (!lags_) image_.assign(call.in[0]);
    return raw_view_of(image_.view());
  }
  void set_pace(const Pace& pace) override { may_lag_ = pace.may_lag; }
  [[nodiscard]] Lag lag() const override { return lags_ ? Lag::behind : Lag::none; }

 private:
  OwnedPlane image_;
  bool may_lag_ = false, lags_ = false;
};

class Lagging : public ::testing::Test {
 protected:
  // Puts the laggard before or after a pass with a long memory.
  void start(size_t position) {
    static const Pass laggard{
        .type = "laggard",
        .signatures = {{Kind::depth, Kind::depth}},
        .prepare = [](StepSetup& step) {
          step.run_object({.make = [] { return std::make_unique<Laggard>(); }, .can_lag = true});
        }};
    preset_.passes.emplace(preset_.passes.begin() + position, laggard);
    engine_.configure(preset_, {{"depth"}});
    engine_.set_pace({.may_lag = true});
    for (int index = 0; index < 30; ++index) ASSERT_TRUE(is_exact_at(index));
  }

  bool is_exact_at(int64_t index, bool is_slow = false) {
    laggard_is_slow = is_slow;
    engine_.push(playhead_.at(index));
    return engine_.finish()[0].is_exact;
  }

  void expect_settling_on(int64_t index) {
    while (!is_exact_at(index)) caught_up_.acquire();
    Engine patient(cpu::make_backend);
    patient.configure(preset_, {{"depth"}});
    for (int64_t played = 0; played <= index; ++played) patient.push(clip_->read(played));
    EXPECT_EQ(
        first_difference(OwnedPlane(engine_.read("depth")), OwnedPlane(patient.read("depth"))), "")
        << index;
  }

  std::shared_ptr<Clip> clip_ = std::make_shared<Clip>();
  Preset preset_ =
      parse_preset("pass = [{type='temporal', hold=255, threshold=0.3, blend=0.99}]", "p");
  Engine engine_{cpu::make_backend};
  std::counting_semaphore<> caught_up_{0};
  Rig rig_{clip_};
  SeekingPlayhead playhead_{rig_, {cpu::make_backend, [this] { caught_up_.release(); }}};
};

TEST_F(Lagging, AFrameThatCatchesUpBeforeTheNextKeepsHistoryExact) {
  start(0);
  EXPECT_FALSE(is_exact_at(30, true));
  EXPECT_TRUE(is_exact_at(30));
  EXPECT_TRUE(is_exact_at(31));
  expect_settling_on(31);
}

TEST_F(Lagging, NeitherTheMarkNorACheckpointRestsOnAnOlderFramesImage) {
  start(0);
  EXPECT_FALSE(is_exact_at(30, true));
  EXPECT_FALSE(is_exact_at(31, true));
  EXPECT_FALSE(is_exact_at(32));  // where a checkpoint is due
  EXPECT_EQ(engine_.lag(), Lag::has_news)
      << "nothing else would start the replay of a paused frame";
  for (const int64_t index : {32, 34, 100, 32}) expect_settling_on(index);
}

TEST_F(Lagging, FramesSteppedOverCountToo) {
  start(0);
  EXPECT_FALSE(is_exact_at(33, true));
  expect_settling_on(33);
}

TEST_F(Lagging, HistoryUpstreamOfItStaysExact) {
  start(1);
  EXPECT_FALSE(is_exact_at(30, true));
  EXPECT_TRUE(is_exact_at(31));
}

}  // namespace
}  // namespace depthscope::testing
