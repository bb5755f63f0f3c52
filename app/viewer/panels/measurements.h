#pragma once

#include "app/viewer/ui/theme.h"
#include "app/viewer/workbench.h"

namespace depthscope::viewer {

// The strip beneath the views, with a card for each mark. Figures that need many frames come from a
// job that runs the recording, or from a live source's frames as they go by.
class Measurements {
 public:
  void draw(Workbench& bench, const ImRect& area);
  // When nothing is marked.
  void forget(Tasks& tasks);

 private:
  // All that a study depends on.
  struct Subject {
    std::weak_ptr<Stream> stream;
    size_t camera = 0;
    uint64_t revision = 0;
    Marks marks;
    int64_t first = 0, end = 0;
  };

  void follow(Workbench& bench);
  void start_study(Workbench& bench);
  void draw_probe(Workbench& bench) const;
  void draw_box(Workbench& bench) const;

  Subject subject_;
  std::optional<Study> study_;
  bool is_current_ = false;
};

}  // namespace depthscope::viewer
