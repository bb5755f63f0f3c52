// The CPU's kernels against the maths in core/passes, run one pixel at a time.
#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <set>

#include "checks/chain_cases.h"
#include "core/passes/background_mask.h"
#include "core/passes/bilateral.h"
#include "core/passes/decimate.h"
#include "core/passes/directional_blur.h"
#include "core/passes/edge.h"
#include "core/passes/feather.h"
#include "core/passes/fill_holes.h"
#include "core/passes/flying_pixels.h"
#include "core/passes/median.h"
#include "core/passes/normals.h"
#include "core/passes/snap_depth.h"
#include "core/passes/snap_mask.h"
#include "core/passes/steady.h"
#include "core/passes/undistort.h"
#include "cpu/backend.h"

namespace depthscope::testing {
namespace {

class PlainLoops {
 public:
  explicit PlainLoops(PlaneView out) : out_(out) {}

  void map_pixels(const auto& block, const auto&... inputs) const {
    const auto out = out_.as<decltype(block.apply(inputs.at(0, 0)...))>();
    for (int y = 0; y < out.height; ++y)
      for (int x = 0; x < out.width; ++x) out.at(x, y) = block.apply(inputs.at(x, y)...);
  }
  void each_pixel(const auto& block, const auto&... inputs) const {
    const auto out = out_.as<decltype(block.at(0, 0, inputs...))>();
    for (int y = 0; y < out.height; ++y)
      for (int x = 0; x < out.width; ++x) out.at(x, y) = block.at(x, y, inputs...);
  }
  [[nodiscard]] auto scratch_pixels(const auto& block, const auto&... inputs) const {
    const PlaneView plane = scratch_.emplace_back(Kind::field, out_.size).view();
    PlainLoops(plane).each_pixel(block, inputs...);
    return plane.as<const decltype(block.at(0, 0, inputs...))>();
  }

 private:
  PlaneView out_;
  mutable std::deque<OwnedPlane> scratch_;
};

void plain_edge(const PlainLoops& loops, const Call& call) {
  const auto& pass = call.parameters<Edge>();
  if (call.in[0].kind == Kind::mask) return loops.each_pixel(pass, call.in[0].as<const uint8_t>());
  loops.each_pixel(pass, call.in[0].as<const float>());
}

using Maths = void (*)(const PlainLoops&, const Call&);

// Each pass whose maths for one pixel has a rewrite in cpu/passes.
std::map<std::string, Maths> rewritten_maths() {
  return {{"background_mask", compute_background_mask<PlainLoops>},
          {"bilateral", compute_bilateral<PlainLoops>},
          {"decimate", compute_decimate<PlainLoops>},
          {"directional_blur", compute_directional_blur<PlainLoops>},
          {"edge", plain_edge},
          {"feather", compute_feather<PlainLoops>},
          {"fill_holes", compute_fill_holes<PlainLoops>},
          {"flying_pixels", compute_flying_pixels<PlainLoops>},
          {"median", compute_median<PlainLoops>},
          {"normals", compute_normals<PlainLoops>},
          {"snap_depth", compute_snap_depth<PlainLoops>},
          {"snap_mask", compute_snap_mask<PlainLoops>},
          {"steady", compute_steady<PlainLoops>},
          {"undistort", compute_undistort<PlainLoops>}};
}

// From the planes that `backend` gave the step, and a history of its own, which it brings up to
// date.
OwnedPlane plain_result(Maths maths, const Step& step, Backend& backend,
                        std::vector<OwnedPlane>& history) {
  const PlaneView like = backend.read(step.output);
  OwnedPlane result(like.kind, like.size);
  Call call{.out = result.view(), .parameter_block = step.parameters.data()};
  if (history.empty())
    for (const Kind kind : step.history) history.emplace_back(kind, like.size);
  const std::vector<OwnedPlane> before = history;
  for (size_t i = 0; i < history.size(); ++i) {
    call.before.at(i) = before[i].view();
    call.after.at(i) = history[i].view();
  }
  for (size_t i = 0; i < step.inputs.size(); ++i)
    if (step.inputs[i] != no_plane) call.in.at(i) = backend.read(step.inputs[i]);
  for (size_t i = 0; i < step.tables.size(); ++i) call.tables.at(i) = step.tables[i].bytes->data();
  if (step.reads_motion) call.motion = &backend.motion();
  maths(PlainLoops(call.out), call);
  if (step.output_is_history) history[0] = result;
  return result;
}

TEST(SharedMaths, GivesTheBytesOfItsRewrites) {
  const std::map<std::string, Maths> maths = rewritten_maths();
  std::vector<ChainCase> chains = chain_cases();
  for (uint32_t seed = 0; seed < 30; ++seed) chains.push_back(random_chain(seed));
  std::set<std::string> compared;
  const auto backend = cpu::make_backend();
  for (const ChainCase& chain : chains) {
    for (const Size size : awkward_sizes) {
      const std::vector<Frame> frames = chain.frames(size);
      const auto plan = std::make_shared<Plan>(chain.plan(frames[0].shape(), false));
      for (const Step& step : plan->steps) plan->planes[step.output].is_wanted = true;
      backend->load(plan);
      backend->restore_history({});
      std::map<PlaneId, std::vector<OwnedPlane>> histories;
      for (const Frame& frame : frames) {
        backend->set_motion(case_motion(frames, frame));
        backend->run(frame);
        for (const Step& step : plan->steps) {
          if (!maths.contains(step.type)) continue;
          compared.insert(step.type);
          const OwnedPlane plain =
              plain_result(maths.at(step.type), step, *backend, histories[step.output]);
          ASSERT_EQ(first_difference(OwnedPlane(backend->read(step.output)), plain), "")
              << step.type << " in " << chain.name << ", frame " << frame.index;
        }
        backend->advance();
      }
    }
  }
  EXPECT_EQ(compared.size(), maths.size());
}

}  // namespace
}  // namespace depthscope::testing
