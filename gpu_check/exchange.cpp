#include <cstring>

#include "cpu/backend.h"
#include "cuda/backend.h"
#include "cuda/handles.h"
#include "gpu_check/gpu_check.h"
#include "gpu_check/workloads.h"
#include "library/dlpack.h"

namespace depthscope::gpu_check {
namespace {

// Stands for PyTorch: it queues its work on streams of its own, and never waits for it.
class TensorLibrary {
 public:
  explicit TensorLibrary(int gpu) : gpu_(gpu) {}

  [[nodiscard]] cudaStream_t producer() const { return producer_.get(); }

  DLManagedTensor* produce(const RawView& host) {
    RawView made = host;
    made.pitch = host.row_bytes();  // DLPack has no pitch of an odd number of bytes
    std::byte* staged = pinned_.emplace_back(cuda::allocate_pinned(made.bytes())).get();
    std::byte* tensor = tensors_.emplace_back(cuda::allocate_device(made.bytes())).get();
    for (int y = 0; y < host.size.height; ++y)
      std::memcpy(staged + y * made.pitch, host.row(y), made.pitch);
    cuda::check(cudaMemcpyAsync(tensor, staged, made.bytes(), cudaMemcpyHostToDevice, producer()),
                "fill a tensor");
    made.data = tensor;
    made.is_on_device = true;
    return library::lend(library::array_of(made, nullptr, gpu_));
  }

  void overwrite(const RawView& tensor) const {
    cuda::check(cudaMemsetAsync(const_cast<std::byte*>(tensor.data), 1, tensor.bytes(), producer()),
                "overwrite a tensor");
  }

  // Lets go of it at once. The copy, like `like`, is there after finish().
  PlaneView consume(DLManagedTensor* tensor, const PlaneView& like) {
    const library::Array array = library::array_of(tensor);
    const RawView from = library::image_in(array, false, consumer_.get());
    std::byte* to = pinned_.emplace_back(cuda::allocate_pinned(like.bytes())).get();
    cuda::check(cudaMemcpy2DAsync(to, like.pitch, from.data, from.pitch, from.row_bytes(),
                                  from.size.height, cudaMemcpyDeviceToHost, consumer_.get()),
                "read a tensor");
    return {like.kind, like.size, to, like.pitch};
  }

  void finish() const {
    cuda::synchronize(producer());
    cuda::synchronize(consumer_.get());
  }

 private:
  int gpu_;
  std::vector<cuda::PinnedBytes> pinned_;
  std::vector<cuda::DeviceBytes> tensors_;
  cuda::Stream producer_ = cuda::make_stream(), consumer_ = cuda::make_stream();
};

std::string exchange_tensors(const cuda::Device& gpu, Size size) {
  constexpr int frames = 6;
  const Workload work = reference_chain(size);
  const std::unique_ptr<Backend> on_cpu = cpu::make_backend(), on_gpu = cuda::make_backend(gpu);
  on_cpu->load(work.plan);
  on_gpu->load(work.plan);
  TensorLibrary other(gpu.ordinal);
  std::vector<std::pair<Result, PlaneView>> expected_and_found;
  for (int index = 0; index < frames; ++index) {
    library::reclaim_lent_memory();
    Frame frame = work.frame(index);
    on_cpu->run(frame);
    std::vector<library::Array> inputs;
    for (StreamImage& stream : frame.streams) {
      const RawFormat format = stream.pixels.format;
      inputs.push_back(library::array_of(other.produce(stream.pixels)));
      stream.pixels = library::image_in(inputs.back(), false, other.producer());
      stream.pixels.format = format;
    }
    on_gpu->run(frame);
    for (const StreamImage& stream : frame.streams) other.overwrite(stream.pixels);
    for (const char* name : {"depth", "color"}) {
      const Result expected = on_cpu->read(work.plan->find(name));
      const Result made = on_gpu->take(work.plan->find(name), Place::device);
      on_gpu->finish();
      expected_and_found.emplace_back(
          expected, other.consume(library::lend(library::array_of(made, gpu.ordinal)), expected));
    }
    on_cpu->advance();
    on_gpu->advance();
  }
  other.finish();
  library::reclaim_lent_memory();
  for (size_t i = 0; i < expected_and_found.size(); ++i)
    if (const auto& [expected, found] = expected_and_found[i];
        OwnedPlane(expected) != OwnedPlane(found))
      return fmt::format("the {} of frame {} differs from the CPU's", kind_name(found.kind), i / 2);
  return "";
}

}  // namespace

void check_exchange(const cuda::Device& gpu, const Scale& scale, Report& report) {
  report.heading("DLPack, as Python uses it");
  report.check("tensors in and out, in stream order",
               [&] { return exchange_tensors(gpu, scale.camera_size); });
}

}  // namespace depthscope::gpu_check
