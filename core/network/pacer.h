#pragma once

#include <chrono>

#include "core/network/model.h"
#include "core/stage_object.h"

namespace depthscope::onnx {

// Gets a model's answers at the pace that the caller allows: to every question, or else the latest
// that another thread has finished. Failures throw Error.
class Pacer {
 public:
  Pacer(std::shared_ptr<const Model> model, std::vector<Tensor> inputs, Tensor output);
  ~Pacer();
  Pacer(const Pacer&) = delete;
  Pacer& operator=(const Pacer&) = delete;

  // Where the inputs go, one after another, before each ask().
  [[nodiscard]] std::span<float> question() { return question_; }
  // Null while no answer has come yet. It lasts until the next call.
  const float* ask(const Pace& pace);
  [[nodiscard]] Lag lag() const;

 private:
  using Clock = std::chrono::steady_clock;
  struct Worker;

  void ask_in_haste();
  [[nodiscard]] bool is_answered() const;
  void hand_over();
  void collect(Clock::time_point deadline);

  std::shared_ptr<const Model> model_;
  std::vector<Tensor> inputs_;
  Tensor output_;
  std::vector<float> question_, answer_;
  std::optional<Inference> direct_;
  std::shared_ptr<Worker> worker_;
  std::stop_source stop_worker_{std::nostopstate};
  std::vector<float> answered_;  // the question that `answer_` is to, if the worker gave it
  bool has_answer_ = false, is_handed_over_ = false, lags_ = false;
  int slow_runs_ = 0;  // in a row
};

}  // namespace depthscope::onnx
