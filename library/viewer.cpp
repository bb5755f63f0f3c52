#include "depthscope/viewer.h"

#include "library/convert.h"
#include "library/window.h"

namespace depthscope::api {

struct Viewer::State {
  ViewerOptions options;
  library::Window window;
};

Viewer::Viewer(const ViewerOptions& options) : state_(std::make_unique<State>()) {
  state_->options = options;
}

Viewer::~Viewer() = default;

bool Viewer::push(const Frame& frame) {
  depthscope::Frame own;
  library::from_api(frame, own);
  return state_->window.push(std::move(own));
}

void Viewer::run() {
  state_->window.run(
      {.preset = state_->options.preset, .backend = library::from_api(state_->options.backend)});
}

void Viewer::close() { state_->window.close(); }

}  // namespace depthscope::api
