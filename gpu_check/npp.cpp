// NPP's nearest operations to the reference chain's. It is far larger than the bundle, so it is
// loaded where it is installed, and the little that is needed of its headers is declared here.

#include <dlfcn.h>

#include <cmath>
#include <numeric>

#include "cpu/backend.h"
#include "gpu_check/gpu_check.h"
#include "gpu_check/timing.h"
#include "gpu_check/workloads.h"

namespace depthscope::gpu_check {
namespace {

// Size stands for NppiSize and Point for NppiPoint.
struct Point {
  int x = 0, y = 0;
};
constexpr int replicate_border = 2;

struct NppStream {
  cudaStream_t stream;
  int device, multiprocessors, threads_per_multiprocessor, threads_per_block;
  size_t shared_bytes_per_block;
  int major, minor;
  unsigned stream_flags;
  int reserved;
};

NppStream describe(const cuda::Device& gpu, cudaStream_t stream) {
  cudaDeviceProp properties{};
  cuda::check(cudaGetDeviceProperties(&properties, gpu.ordinal), "query the GPU");
  return {stream,
          gpu.ordinal,
          properties.multiProcessorCount,
          properties.maxThreadsPerMultiProcessor,
          properties.maxThreadsPerBlock,
          properties.sharedMemPerBlock,
          properties.major,
          properties.minor,
          cudaStreamNonBlocking,
          0};
}

// The arguments must have exactly the types that the function takes.
template <class... Arguments>
void call(void* library, const char* name, Arguments... arguments) {
  void* function = library != nullptr ? dlsym(library, name) : nullptr;
  if (function == nullptr) fail("{} is not installed", name);
  const int status = reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
  if (status < 0) fail("{} failed with status {}", name, status);
}

template <class T>
int pitch(View<T> plane) {
  return plane.stride * static_cast<int>(sizeof(T));
}

class Npp {
 public:
  Npp(const cuda::Device& gpu, const Scale& scale)
      : context_(gpu.ordinal),
        stream_(describe(gpu, context_.stream())),
        size_(scale.chain_size),
        timed_frames_(scale.timed_frames),
        is_emulated_(is_emulated(gpu)) {
    const Workload work = reference_chain(size_, {{"raw_color", "mask"}});
    const auto cpu = cpu::make_backend();
    cpu->load(work.plan);
    for (const Frame& frame : work.frames) {
      cpu->run(frame);
      const auto copy_of = [&](const char* name, Channels channels) {
        const PlaneView plane = cpu->read(work.plan->find(name));
        return to_device(context_, {plane.row(0), size_, plane.pitch, {Sample::u8, channels}});
      };
      inputs_.push_back({to_device(context_, frame.depth().pixels),
                         copy_of("raw_color", Channels::rgba), copy_of("mask", Channels::grey)});
    }
  }

  double ingest_depth() {
    void *exchange = open_library("idei"), *arithmetic = open_library("ial");
    const auto out = context_.scratch_plane<float>(size_);
    return time(&Input::depth, [&](const std::byte* in, int in_pitch) {
      call(exchange, "nppiConvert_16u32f_C1R_Ctx", in, in_pitch, out.data, pitch(out), size_,
           stream_);
      call(arithmetic, "nppiMulC_32f_C1IR_Ctx", 0.001F, out.data, pitch(out), size_, stream_);
    });
  }

  double morphology() {
    void* library = open_library("im");
    const Size window{7, 7};
    auto* ones = context_.scratch<uint8_t>(window.area());
    context_.clear(ones, window.area(), 1);
    const auto eroded = context_.scratch_plane<std::byte>(size_);
    const auto out = context_.scratch_plane<std::byte>(size_);
    const auto sweep = [&](const char* name, const std::byte* in, int in_pitch,
                           View<std::byte> to) {
      call(library, name, in, in_pitch, size_, Point{}, to.data, pitch(to), size_, ones, window,
           Point{3, 3}, replicate_border, stream_);
    };
    return time(&Input::mask, [&](const std::byte* in, int in_pitch) {
      sweep("nppiErodeBorder_8u_C1R_Ctx", in, in_pitch, eroded);
      sweep("nppiDilateBorder_8u_C1R_Ctx", eroded.data, pitch(eroded), out);
    });
  }

  // One unbounded transform for each side, without putting the two together.
  double sdf() {
    void* library = open_library("if");
    size_t bytes = 0;
    call(library, "nppiDistanceTransformPBAGetBufferSize", size_, &bytes);
    auto* buffer = context_.scratch<uint8_t>(bytes);
    const auto out = context_.scratch_plane<float>(size_);
    int16_t* const unwanted = nullptr;
    return time(&Input::mask, [&](const std::byte* in, int in_pitch) {
      for (const int low : {0, 128}) {
        call(library, "nppiDistanceTransformPBA_8u32f_C1R_Ctx", in, in_pitch,
             static_cast<uint8_t>(low), static_cast<uint8_t>(low + 127), unwanted, 0, unwanted, 0,
             unwanted, 0, out.data, pitch(out), size_, buffer, stream_);
      }
    });
  }

  // Without the mask.
  double blur() {
    void* library = open_library("if");
    constexpr int taps = 19;
    std::array<float, taps> weights{};
    for (int tap = 0; tap < taps; ++tap) weights[tap] = std::exp(-(tap - 9.0F) * (tap - 9.0F) / 18);
    const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
    for (float& weight : weights) weight /= sum;
    const RawView kernel = to_device(
        context_,
        {reinterpret_cast<std::byte*>(weights.data()), {taps, 1}, sizeof weights, {Sample::f32}});
    const auto out = context_.scratch_plane<Rgba>(size_);
    return time(&Input::color, [&](const std::byte* in, int in_pitch) {
      call(library, "nppiFilterGaussAdvancedBorder_8u_C4R_Ctx", in, in_pitch, size_, Point{},
           out.data, pitch(out), size_, taps, kernel.data, replicate_border, stream_);
    });
  }

 private:
  struct Input {
    RawView depth, color, mask;
  };

  // Null when it is not installed, or would be handed the host shim's pointers. It stays loaded.
  [[nodiscard]] void* open_library(const char* part) const {
    if (is_emulated_) return nullptr;
    return dlopen(fmt::format("libnpp{}.so.{}", part, CUDART_VERSION / 1000).c_str(), RTLD_NOW);
  }

  double time(RawView Input::* which, const std::function<void(const std::byte*, int)>& work) {
    return median_ms(context_.stream(), timed_frames_, [&](int frame) {
      const RawView& in = inputs_[frame % inputs_.size()].*which;
      work(in.data, static_cast<int>(in.pitch));
    });
  }

  cuda::StreamContext context_;
  NppStream stream_;
  Size size_;
  int timed_frames_;
  bool is_emulated_;
  std::vector<Input> inputs_;
};

}  // namespace

void time_npp(const cuda::Device& gpu, const Scale& scale, Report& report) {
  report.heading(
      fmt::format("NPP at {}, beside the unfused stages above", size_text(scale.chain_size)));
  const std::pair<const char*, double (Npp::*)()> operations[] = {
      {"ingest_depth", &Npp::ingest_depth},
      {"morphology", &Npp::morphology},
      {"sdf", &Npp::sdf},
      {"blur", &Npp::blur}};
  std::optional<Npp> npp;
  for (const auto& [name, operation] : operations) {
    try {
      if (!npp) npp.emplace(gpu, scale);
      report.measurement(name, ms_text(((*npp).*operation)()));
    } catch (const Error& error) {
      report.fact(name, fmt::format("skipped: {}", error.what()));
    }
  }
}

}  // namespace depthscope::gpu_check
