#pragma once

#include "app/viewer/ui/theme.h"

namespace depthscope::viewer::ui {

enum class Icon {
  none,
  play,
  pause,
  previous,
  next,
  loop,
  record,
  one_view,
  two_views,
  three_views,
  four_views,
  pointer,
  wand,
  probe,
  line,
  rectangle,
  split,
  difference,
  eye,
  dropper,
  reset,
  undo,
  redo,
  close,
  more,
  open,
  closed,
  folder,
  file,
  up,
};

// Draws it 16 pixels across, at the usual size, into the current window.
void draw_icon(Icon icon, ImVec2 centre, ImU32 color);

}  // namespace depthscope::viewer::ui
