#pragma once

#include <deque>
#include <future>

#include "core/network/model.h"
#include "core/stage_object.h"

namespace depthscope {

// An engine's way to the models that its passes name. All engines share a file's one load, until
// the file is written again. One thread uses it at a time. Failures throw Error.
class Models {
 public:
  // A CUDA device, for the models opened from now on.
  void use_gpu(std::optional<int> gpu) { gpu_ = gpu; }
  // Where it allows a lag, what is not ready is started on another thread, and null is given.
  void set_pace(const Pace& pace) { pace_ = pace; }

  std::shared_ptr<const onnx::Model> open(const std::string& path);
  // Gives that output as it turns out to be for these inputs.
  std::shared_ptr<const onnx::Tensor> try_out(const std::shared_ptr<const onnx::Model>& model,
                                              const std::vector<onnx::Tensor>& inputs,
                                              size_t output);

  // Whether anything that null was given for is still on its way, or has come.
  [[nodiscard]] Lag lag() const;
  // Whether it is time to plan again, and so to ask again.
  bool take_news();

 private:
  using Outcome = std::shared_future<std::shared_ptr<const void>>;
  using Work = std::function<std::shared_ptr<const void>(const std::stop_token&)>;
  using Kept = std::deque<std::shared_ptr<const Outcome>>;

  // Does the work, unless some engine has done or begun the same.
  std::shared_ptr<const void> once(uint64_t key, Kept& kept, size_t spares, Work work);

  std::optional<int> gpu_;
  Pace pace_;
  Kept loads_, trials_;  // the latest first
  Kept awaited_;
};

}  // namespace depthscope
