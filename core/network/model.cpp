#include "core/network/model.h"

#include <unistd.h>

#include <array>

#include "core/error.h"
#include "core/hash.h"
#include "core/network/model_file.h"
#include "core/parallel.h"
#include "core/warning.h"

namespace depthscope::onnx {
namespace {

using Handle = Runtime::Handle;

template <class... Arguments>
Owned create(void (*release)(Handle), auto make, Arguments... arguments) {
  Handle made = nullptr;
  runtime().check(make(arguments..., &made));
  return {made, release};
}

Tensor described(std::string name, const Owned& type_info) {
  const Runtime& ort = runtime();
  Tensor tensor{std::move(name)};
  Handle info = nullptr;
  ort.check(ort.cast_type_info_to_tensor_info(type_info.get(), &info));
  if (info == nullptr) return tensor;  // a sequence or a map
  int element = 0;
  size_t rank = 0;
  ort.check(ort.get_tensor_element_type(info, &element));
  ort.check(ort.get_dimensions_count(info, &rank));
  tensor.element = static_cast<Element>(element);
  tensor.shape.resize(rank);
  ort.check(ort.get_dimensions(info, tensor.shape.data(), rank));
  return tensor;
}

std::vector<Tensor> list_tensors(Handle session, auto get_count, auto get_name, auto get_type) {
  const Runtime& ort = runtime();
  size_t count = 0;
  ort.check(get_count(session, &count));
  std::vector<Tensor> tensors;
  for (size_t i = 0; i < count; ++i) {
    char* given = nullptr;
    ort.check(get_name(session, i, ort.allocator, &given));
    std::string name = given;
    ort.check(ort.allocator_free(ort.allocator, given));
    tensors.push_back(
        described(std::move(name), create(ort.release_type_info, get_type, session, i)));
  }
  return tensors;
}

void add_cuda_provider(Handle options, int gpu) {
  const Runtime& ort = runtime();
  const auto cuda_options = [&](size_t count) {
    Owned cuda = create(ort.release_cuda_provider_options, ort.create_cuda_provider_options);
    const std::string device = std::to_string(gpu);
    const std::array keys{"device_id", "use_tf32"}, values{device.c_str(), "0"};
    if (!ort.problem(
                ort.update_cuda_provider_options(cuda.get(), keys.data(), values.data(), count))
             .empty())
      cuda.reset();
    return cuda;
  };
  // TF32 keeps only three digits. Older releases have no switch for it.
  Owned cuda = cuda_options(2);
  if (!cuda) cuda = cuda_options(1);
  if (!cuda) fail("it cannot use CUDA device {}", gpu);
  ort.check(ort.session_options_append_execution_provider_cuda_v2(options, cuda.get()));
}

void warn_of_cpu(const std::string& path, const std::string& why) {
  warn(fmt::format("{}: the model runs on the CPU, as ONNX Runtime failed on the GPU ({})", path,
                   why));
}

}  // namespace

Model::Model(std::string path, std::optional<int> gpu, int threads)
    : path_(std::move(path)), bytes_(read_model_file(path_)) {
  digest_ = Hash().add_text(bytes_).value();
  std::string gpu_problem;
  try {
    if (gpu && runtime_.has_cuda) session_ = open_session(gpu, threads);
  } catch (const Error& error) {
    gpu_problem = error.what();
  }
  is_on_gpu_ = session_ != nullptr;
  try {
    if (!session_) session_ = open_session(std::nullopt, threads);
    inputs_ = list_tensors(session_.get(), runtime_.session_get_input_count,
                           runtime_.session_get_input_name, runtime_.session_get_input_type_info);
    outputs_ =
        list_tensors(session_.get(), runtime_.session_get_output_count,
                     runtime_.session_get_output_name, runtime_.session_get_output_type_info);
  } catch (const Error& error) {
    fail(
        "{}: ONNX Runtime {} cannot load it ({}); export it again, with standard operators that "
        "this release has",
        path_, runtime_.version, error.what());
  }
  if (!gpu_problem.empty()) warn_of_cpu(path_, gpu_problem);
  if (!is_on_gpu_) std::string().swap(bytes_);
}

std::shared_ptr<void> Model::open_session(std::optional<int> gpu, int threads) const {
  const Runtime& ort = runtime_;
  const Owned options = create(ort.release_session_options, ort.create_session_options);
  ort.check(ort.set_session_log_severity_level(options.get(), only_fatal));
  ort.check(ort.set_intra_op_num_threads(options.get(), threads));
  // Its threads would otherwise spin on after a run, on the cores that the next passes need.
  // Within a run they may: waking them for each operator adds a third to a small model.
  ort.check(ort.add_session_config_entry(options.get(), "session.force_spinning_stop", "1"));
  // Only that format has been vetted.
  ort.check(ort.add_session_config_entry(options.get(), "session.load_model_format", "ONNX"));
  if (gpu) add_cuda_provider(options.get(), *gpu);
  Owned session = create(ort.release_session, ort.create_session_from_array, ort.environment,
                         bytes_.data(), bytes_.size(), options.get());
  // A forked child would wait for ever for the session's threads, which it does not have.
  return {session.release(), [&ort, maker = getpid()](Handle made) {
            if (getpid() == maker) ort.release_session(made);
          }};
}

std::string Model::text() const {
  return fmt::format("{}: the model takes {} and gives {}", path_, tensors_text(inputs_),
                     tensors_text(outputs_));
}

template <class Attempt>
std::string Model::run(const Attempt& attempt, const std::stop_token& stop) const {
  std::unique_lock lock(mutex_);
  std::shared_ptr<void> session = session_;
  const bool was_on_gpu = is_on_gpu_;
  lock.unlock();
  std::string problem = runtime_.problem(attempt(session.get()));
  if (problem.empty() || !was_on_gpu || stop.stop_requested()) return problem;
  session = open_session(std::nullopt, thread_count());
  std::string cpu_problem = runtime_.problem(attempt(session.get()));
  if (!cpu_problem.empty()) return cpu_problem;
  warn_of_cpu(path_, problem);
  lock.lock();
  session_ = session;
  is_on_gpu_ = false;
  return {};
}

Inference::Inference(std::shared_ptr<const Model> model, std::vector<Tensor> inputs)
    : model_(std::move(model)),
      inputs_(std::move(inputs)),
      options_(create(runtime().release_run_options, runtime().create_run_options)) {
  for (const Tensor& input : inputs_) {
    values_.push_back(add_buffer(input));
    input_names_.push_back(input.name.c_str());
  }
}

Inference::Inference(std::shared_ptr<const Model> model, std::vector<Tensor> inputs, Tensor output)
    : Inference(std::move(model), std::move(inputs)) {
  output_ = std::move(output);
  values_.push_back(add_buffer(output_));
}

Handle Inference::add_buffer(const Tensor& tensor) {
  const Runtime& ort = model_->runtime_;
  std::vector<std::byte>& buffer =
      buffers_.emplace_back(tensor.count() * element_bytes(tensor.element));
  owned_.push_back(create(ort.release_value, ort.create_tensor_with_data_as_ort_value,
                          ort.host_memory, buffer.data(), buffer.size(), tensor.shape.data(),
                          tensor.shape.size(), static_cast<int>(tensor.element)));
  return owned_.back().get();
}

void Inference::run_into(const char* name, Handle& answer, const std::stop_token& stop) {
  const Runtime& ort = model_->runtime_;
  ort.check(ort.run_options_unset_terminate(options_.get()));
  const std::stop_callback on_stop(
      stop, [&] { static_cast<void>(ort.problem(ort.run_options_set_terminate(options_.get()))); });
  const std::string problem = model_->run(
      [&](Handle session) {
        return ort.run(session, options_.get(), input_names_.data(), values_.data(), inputs_.size(),
                       &name, 1, &answer);
      },
      stop);
  if (problem.empty()) return;
  if (stop.stop_requested()) fail("{}: the model was stopped", model_->path());
  fail(
      "{}, but fails on {} ({}); give it a width and height that it was made for, or export it "
      "again",
      model_->text(), tensors_text(inputs_), problem);
}

void Inference::run(std::span<const float> values, std::span<float> answer,
                    const std::stop_token& stop) {
  for (size_t i = 0; i < inputs_.size(); ++i) {
    store_elements(values.first(inputs_[i].count()), inputs_[i].element, buffers_[i].data());
    values = values.subspan(inputs_[i].count());
  }
  run_into(output_.name.c_str(), values_.back(), stop);
  load_elements(buffers_.back().data(), output_.element, answer);
}

Tensor Inference::try_model(std::shared_ptr<const Model> model, std::vector<Tensor> inputs,
                            size_t output, const std::stop_token& stop) {
  const Runtime& ort = runtime();
  Inference trial(std::move(model), std::move(inputs));
  const std::string& name = trial.model_->outputs().at(output).name;
  Handle answer = nullptr;
  trial.run_into(name.c_str(), answer, stop);
  const Owned owned(answer, ort.release_value);
  return described(name, create(ort.release_type_info, ort.get_type_info, answer));
}

}  // namespace depthscope::onnx
