#include "core/passes/background_mask.h"
#include "cuda/each_pixel.cuh"

namespace depthscope::cuda {
namespace {

struct Votes {
  View<float> depth;
  View<uint8_t> votes, frames;

  explicit Votes(const std::array<PlaneView, 4>& planes)
      : depth(planes[0].as<float>()),
        votes(planes[1].as<uint8_t>()),
        frames(planes[2].as<uint8_t>()) {}
};

struct Learning {
  BackgroundMask pass;
  Votes before, after;

  [[nodiscard]] __device__ __forceinline__ uint8_t at(int x, int y, View<const float> in) const {
    const BackgroundMask::Learned known = pass.learn(
        {before.depth.at(x, y), before.votes.at(x, y), before.frames.at(x, y)}, in.at(x, y));
    after.depth.at(x, y) = known.depth;
    after.votes.at(x, y) = known.votes;
    after.frames.at(x, y) = known.frames;
    return pass.classify(in.at(x, y), known.depth);
  }
};

struct Saved {
  BackgroundMask pass;
  const float* scene;

  [[nodiscard]] __device__ __forceinline__ uint8_t at(int x, int y, View<const float> in) const {
    return pass.classify(in.at(x, y), scene[y * in.stride + x]);
  }
};

void run_background_mask(Context& context, Calls calls) {
  const Call& call = calls[0];
  const auto& pass = call.parameters<BackgroundMask>();
  const auto in = call.in[0].as<const float>();
  const Output<uint8_t> out(call);
  if (!call.after[0]) return each_pixel(context, out, Saved{pass, call.table<float>()}, in);
  each_pixel(context, out, Learning{pass, Votes(call.before), Votes(call.after)}, in);
}

}  // namespace

void add_background_mask(Kernels& kernels) {
  kernels.add({"background_mask"}, run_background_mask);
}

}  // namespace depthscope::cuda
