// Asks the passes what they would launch, with memory that does not exist.

#include "core/binding.h"
#include "cuda/kernel_list.h"
#include "gpu_check/gpu_check.h"
#include "gpu_check/workloads.h"

namespace depthscope::gpu_check {
namespace {

class NoMemory final : public Memory {
 public:
  std::shared_ptr<std::byte> allocate(size_t /*bytes*/) override {
    return std::make_shared<std::byte>();
  }
  void clear(void* /*memory*/, size_t /*bytes*/) override {}
  void upload(const PlaneView& /*host*/, const PlaneView& /*to*/) override {}
  void download(const PlaneView& /*from*/, const PlaneView& /*host*/) override {}
};

class Counter final : public cuda::Context {
 public:
  void enqueue(const void* /*entry*/, const cuda::Grid& grid, void** /*arguments*/) override {
    ++launches;
    most_shared_bytes = std::max(most_shared_bytes, grid.shared_bytes);
  }

  int launches = 0;
  size_t most_shared_bytes = 0, moved_bytes = 0;

 private:
  void* scratch_bytes(size_t bytes) override {
    moved_bytes += 2 * bytes;
    return this;
  }
  void set_bytes(void* /*memory*/, size_t bytes, uint8_t /*byte*/) override {
    ++launches;
    moved_bytes += bytes;
  }
};

size_t bytes_of(const PlaneView& plane) { return plane.row_bytes() * plane.rows(); }

// Each plane once: borders that blocks read twice are left to the caches.
size_t plane_bytes(const Plan& plan, const Stage& stage, Calls calls) {
  size_t bytes = 0;
  for (size_t i = 0; i < calls.size(); ++i) {
    const Call& call = calls[i];
    const Step& step = plan.steps[stage.first_step + i];
    bytes += call.raw.row_bytes() * call.raw.size.height;
    for (size_t input = i == 0 ? 0 : 1; input < call.in.size(); ++input) {
      bytes += bytes_of(call.in[input]);
    }
    if (call.out) bytes += bytes_of(call.out);
    if (step.output_is_history) bytes += bytes_of(call.out);
    if (plan.planes[step.output].is_wanted) bytes += bytes_of(call.out);
  }
  return bytes;
}

void count(const std::string& title, const Workload& work, Report& report) {
  const Size size = work.plan->shape.depth().size;
  report.heading(fmt::format("{} at {}, with surfaces", title, size_text(size)));
  NoMemory memory;
  Binding binding(memory);
  binding.load(work.plan, cuda::kernel_table().types);
  for (size_t step = 0; step < work.plan->steps.size(); ++step) {
    const RawView* raw = ingested_image(work.plan->steps[step], work.frame(0));
    if (raw != nullptr) binding.calls()[step].raw = *raw;
  }
  const auto text = [&](const Counter& counter) {
    return fmt::format("{} launches, {:5.1f} MB ({:4.1f} bytes a pixel)", counter.launches,
                       counter.moved_bytes / 1e6, 1.0 * counter.moved_bytes / size.area());
  };
  Counter total;
  for (const Stage& stage : binding.stages()) {
    Counter counter;
    cuda::kernel_table().kernels[stage.kernel](counter, binding.calls(stage));
    counter.moved_bytes += plane_bytes(*work.plan, stage, binding.calls(stage));
    report.fact(
        work.stage_name(stage.first_step, stage.step_count),
        fmt::format("{}, {} bytes dynamic shared", text(counter), counter.most_shared_bytes));
    total.launches += counter.launches;
    total.moved_bytes += counter.moved_bytes;
  }
  report.fact("a frame", text(total));
}

}  // namespace

void count_work(const Scale& scale, Report& report) {
  count("Front end", front_end(scale.front_size), report);
  count("Reference chain", reference_chain(scale.chain_size), report);
}

}  // namespace depthscope::gpu_check
