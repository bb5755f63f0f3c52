#pragma once

#include "depthscope/engine.h"

namespace depthscope::api {

struct ViewerOptions {
  std::string preset = "default";  // a file or a built-in name
  Backend backend = Backend::automatic;
};

// The depthscope window, showing a program's own frames as a live source.
class Viewer {
 public:
  explicit Viewer(const ViewerOptions& options = {});
  ~Viewer();

  // Call from any thread. The frame is copied to host memory, so that the window can run it again
  // while paused, and replaces any that is not yet shown. Returns false once the window has closed.
  bool push(const Frame& frame);
  // Opens the window, and returns when it is closed. Call it once, from the main thread.
  void run();
  // Makes run() return, even if it has yet to be called. Call from any thread.
  void close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace depthscope::api
