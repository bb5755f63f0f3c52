#pragma once

#include "engine/backend_choice.h"
#include "interop/handoff.h"
#include "render/open_device.h"

namespace depthscope::interop {

enum class Way { zero_copy, host_copy, cpu };

// The way from frames to the screen: what runs the passes, what draws, and what joins the two.
struct ScreenPath : render::OpenDevice {
  std::string name;    // for the status bar: "CUDA, zero-copy"
  std::string reason;  // why this way and no faster one
  // As chosen at the start. An engine whose GPU fails later goes on with the same handoff.
  Way way = Way::cpu;
  bool has_failed_faster = false;  // a faster way was on offer, and did not work

  BackendMaker make_backend;
  // For one engine. Call it on the drawing thread, and destroy what it gives before the path.
  std::function<std::unique_ptr<Handoff>(size_t cameras)> make_handoff;
};

// Takes the fastest way that works. Without a surface it draws off screen. Throws Error when
// nothing can draw, or when CUDA is asked for and cannot be had. The instance must outlive it.
ScreenPath choose_screen_path(const render::Instance& instance,
                              const render::DeviceRequest& drawing, BackendRequest request);

}  // namespace depthscope::interop
