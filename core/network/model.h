#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <stop_token>

#include "core/network/runtime.h"
#include "core/network/tensor.h"

namespace depthscope::onnx {

// A loaded ONNX file. Any number of threads may run it. Failures throw Error.
class Model {
 public:
  // On that CUDA device if the runtime can, and otherwise on the CPU.
  Model(std::string path, std::optional<int> gpu, int threads);

  [[nodiscard]] const std::string& path() const { return path_; }
  // Of its contents.
  [[nodiscard]] uint64_t digest() const { return digest_; }
  [[nodiscard]] const std::vector<Tensor>& inputs() const { return inputs_; }
  [[nodiscard]] const std::vector<Tensor>& outputs() const { return outputs_; }
  // "PATH: the model takes … and gives …", which a complaint goes on from.
  [[nodiscard]] std::string text() const;

 private:
  friend class Inference;

  [[nodiscard]] std::shared_ptr<void> open_session(std::optional<int> gpu, int threads) const;
  // Runs `attempt` on the session. Where that fails on the GPU and works on the CPU, the model
  // stays there.
  template <class Attempt>
  std::string run(const Attempt& attempt, const std::stop_token& stop) const;

  const Runtime& runtime_ = runtime();
  std::string path_;
  uint64_t digest_ = 0;
  std::vector<Tensor> inputs_, outputs_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<void> session_;
  mutable std::atomic<bool> is_on_gpu_ = false;
  std::string bytes_;  // kept only for leaving the GPU
};

// A model bound to inputs of known shapes, and to one of its outputs. One thread uses it at a time.
class Inference {
 public:
  // `output` has the shape that try_model found.
  Inference(std::shared_ptr<const Model> model, std::vector<Tensor> inputs, Tensor output);

  // `values` holds the inputs, one after another.
  void run(std::span<const float> values, std::span<float> answer, const std::stop_token& stop);

  // Runs a model on zeros. Gives the output with the shape that it turns out to have.
  static Tensor try_model(std::shared_ptr<const Model> model, std::vector<Tensor> inputs,
                          size_t output, const std::stop_token& stop);

 private:
  Inference(std::shared_ptr<const Model> model, std::vector<Tensor> inputs);
  Runtime::Handle add_buffer(const Tensor& tensor);
  // A null `answer` is allocated by the runtime.
  void run_into(const char* name, Runtime::Handle& answer, const std::stop_token& stop);

  std::shared_ptr<const Model> model_;
  std::vector<Tensor> inputs_;
  Tensor output_;
  Owned options_;
  // These three have the inputs, and then the output.
  std::vector<std::vector<std::byte>> buffers_;
  std::vector<Owned> owned_;
  std::vector<Runtime::Handle> values_;
  std::vector<const char*> input_names_;
};

}  // namespace depthscope::onnx
