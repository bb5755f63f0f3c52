// usage: network_bench SOURCE MODEL [network.KEY=VALUE...]
// Times the network pass, and ONNX Runtime alone on the same model, by turns. The model must take
// floats of a fixed size.
#include <chrono>
#include <thread>

#include "core/network/model.h"
#include "core/network/model_file.h"
#include "core/parallel.h"
#include "cpu/backend.h"
#include "engine/timing.h"

namespace depthscope {
namespace {

// The runtime's own call and nothing else.
class BareModel {
 public:
  BareModel(const std::string& path, bool spins) : model_(path, std::nullopt, 1) {
    const std::string bytes = onnx::read_model_file(path);
    onnx::Runtime::Handle options = nullptr;
    ort_.check(ort_.create_session_options(&options));
    ort_.check(ort_.set_intra_op_num_threads(options, thread_count()));
    ort_.check(ort_.add_session_config_entry(options, "session.intra_op.allow_spinning",
                                             spins ? "1" : "0"));
    ort_.check(ort_.create_session_from_array(ort_.environment, bytes.data(), bytes.size(), options,
                                              &session_));
    const onnx::Tensor& input = model_.inputs().at(0);
    values_.assign(input.count(), 0.5F);
    ort_.check(ort_.create_tensor_with_data_as_ort_value(
        ort_.host_memory, values_.data(), values_.size() * sizeof(float), input.shape.data(),
        input.shape.size(), static_cast<int>(onnx::Element::f32), &input_));
  }

  void run() {
    const char *in = model_.inputs()[0].name.c_str(), *out = model_.outputs()[0].name.c_str();
    ort_.check(ort_.run(session_, nullptr, &in, &input_, 1, &out, 1, &output_));
  }

 private:
  const onnx::Runtime& ort_ = onnx::runtime();
  onnx::Model model_;
  std::vector<float> values_;
  onnx::Runtime::Handle session_ = nullptr, input_ = nullptr, output_ = nullptr;
};

void take_turn(std::vector<double>& times_ms, const std::function<void(int)>& run) {
  using namespace std::chrono;
  std::this_thread::sleep_for(200ms);  // until the last turn's threads have stopped spinning
  for (int i = 0; i < 25; ++i) {
    const auto start = steady_clock::now();
    run(i);
    if (i >= 5)
      times_ms.push_back(duration<double, std::milli>(steady_clock::now() - start).count());
  }
}

void run(const std::string& address, const std::string& model, std::span<char*> settings) {
  Preset preset = parse_preset("pass = [{type = 'network', out = 'answer'}]", "network_bench");
  override_setting(preset, "network.model=" + model);
  for (const char* setting : settings) override_setting(preset, setting);
  const auto source = open_source(address);
  std::vector<Frame> frames;
  for (int64_t index = 0; index < std::min<int64_t>(source->info().frames, 25); ++index)
    frames.push_back(source->read(index));
  Engine engine(cpu::make_backend);
  engine.configure(preset, {{"answer"}});
  require_runnable(preset, engine.chain().prepare(frames[0]));

  BareModel resting(model, false), spinning(model, true);
  std::vector<double> pass_ms, resting_ms, spinning_ms;
  for (int round = 0; round < 10; ++round) {
    take_turn(pass_ms, [&](int i) {
      engine.push(frames[i % frames.size()]);
      engine.deliver();
    });
    take_turn(resting_ms, [&](int /*i*/) { resting.run(); });
    take_turn(spinning_ms, [&](int /*i*/) { spinning.run(); });
  }
  const double pass = summarise(pass_ms).median_ms;
  fmt::print("ONNX Runtime {}, {} threads\nthe pass, with ingest          {:6.2f} ms\n",
             onnx::runtime().version, thread_count(), pass);
  const auto print_alone = [&](const char* how, double ms) {
    fmt::print("the model, threads {:11} {:6.2f} ms; the pass adds {:.2f}\n", how, ms, pass - ms);
  };
  print_alone("resting", summarise(resting_ms).median_ms);
  print_alone("spinning", summarise(spinning_ms).median_ms);
}

}  // namespace
}  // namespace depthscope

int main(int argc, char** argv) try {
  if (argc < 3) depthscope::fail("usage: network_bench SOURCE MODEL [network.KEY=VALUE...]");
  depthscope::run(argv[1], argv[2], std::span(argv + 3, argv + argc));
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
