#pragma once

#include "core/backend.h"
#include "core/kernel_table.h"
#include "cuda/device.h"

struct CUstream_st;

namespace depthscope::cuda {

// A surface object, of a plane's size and format, that the plane's kernel also writes to.
struct SurfaceTarget {
  PlaneId plane = no_plane;
  uint64_t surface = 0;
  bool operator==(const SurfaceTarget&) const = default;
};

// What the CUDA backend offers beyond any backend, for sharing planes with a renderer.
class Backend : public depthscope::Backend {
 public:
  // run(), with at most one surface for each wanted plane.
  virtual void run_into(const Frame& frame, std::span<const SurfaceTarget> surfaces) = 0;
  // Waits for the kernels and drops the graphs, so that surfaces can be destroyed. Never throws.
  virtual void forget_surfaces() = 0;
  [[nodiscard]] virtual const Device& gpu() const = 0;
  // Every kernel runs on this stream.
  [[nodiscard]] virtual CUstream_st* stream() const = 0;
};

// Sees each plan before it is loaded, and throws Failure to refuse it.
using Vet = std::function<void(const Plan&)>;

// Throws Error.
std::unique_ptr<Backend> make_backend(const Device& device, const Vet& vet = {});

// The steps that each of its kernels runs.
std::span<const StepTypes> kernel_types();

// A surface for each plane that a plan wants, on arrays of CUDA's own. The backend must outlive it.
class PlanSurfaces {
 public:
  virtual ~PlanSurfaces() = default;
  [[nodiscard]] virtual std::span<const SurfaceTarget> targets() const = 0;
  [[nodiscard]] virtual OwnedPlane read(PlaneId plane) const = 0;
};
std::unique_ptr<PlanSurfaces> make_surfaces(Backend& backend, const Plan& plan);

// Copies an image that is on the device to rows without padding, and waits. Throws Error.
void download(const RawView& image, std::byte* host);

}  // namespace depthscope::cuda
