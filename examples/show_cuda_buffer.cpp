// Shows depth that lives in a CUDA buffer of your own: here, ripples on a wall.
#include <cuda_runtime_api.h>
#include <depthscope/viewer.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <future>
#include <thread>

namespace ds = depthscope::api;

namespace {

constexpr int width = 640, height = 480;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

// Stands for your kernels or your network.
void compute_depth(float seconds, void* buffer, size_t pitch, cudaStream_t stream) {
  std::vector<float> metres(width * height);
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x)
      metres[y * width + x] = 2 + 0.05F * std::sin(std::hypot(x - 320, y - 240) / 12 - 4 * seconds);
  check(cudaMemcpy2DAsync(buffer, pitch, metres.data(), width * sizeof(float),
                          width * sizeof(float), height, cudaMemcpyHostToDevice, stream));
}

}  // namespace

int main() try {
  void* buffer = nullptr;
  size_t pitch = 0;
  cudaStream_t stream = nullptr;
  check(cudaMallocPitch(&buffer, &pitch, width * sizeof(float), height));
  check(cudaStreamCreate(&stream));

  ds::Frame frame;
  frame.depth = {buffer, pitch, ds::Sample::f32, ds::Channels::grey};
  frame.depth.camera = {width, height, 525, 525, 319.5F, 239.5F};
  frame.depth.is_on_device = true;
  frame.metres_per_unit = 1;
  frame.stream = stream;

  ds::Viewer viewer;
  auto producer = std::async(std::launch::async, [&] {
    do {
      std::this_thread::sleep_for(std::chrono::milliseconds(33));
      frame.stamp_ns += 33'000'000;
      compute_depth(frame.stamp_ns * 1e-9F, buffer, pitch, stream);
    } while (viewer.push(frame));
  });
  viewer.run();
  producer.get();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
