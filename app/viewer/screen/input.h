#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <vector>

struct GLFWwindow;
struct GLFWcursor;

namespace depthscope::viewer {

// What the keyboard and the desktop did in one frame. Chords read like "Ctrl+Shift+Z" or "?".
struct Gestures {
  struct Stroke {
    std::string chord;
    bool is_repeat = false;
  };

  std::vector<Stroke> strokes;
  std::map<int, std::string> held;  // by key
  std::vector<std::string> dropped_files;
};

// Feeds ImGui. Events are queued and let out a few at a time, because ImGui 1.86 reads states, and
// would miss a click or a key that came and went within one slow frame.
class InputQueue {
 public:
  explicit InputQueue(GLFWwindow* window);
  ~InputQueue();
  InputQueue(const InputQueue&) = delete;
  InputQueue& operator=(const InputQueue&) = delete;

  [[nodiscard]] bool has_events() const { return !events_.empty(); }
  // Before ImGui::NewFrame.
  const Gestures& feed(float pixels_per_unit);
  // Counts the presses and releases of keys and buttons that have been fed.
  [[nodiscard]] uint64_t fed() const { return fed_; }

 private:
  // Returns whether the frame can take another event after this one.
  using Event = std::function<bool()>;

  template <auto Handler, class... Arguments>
  static void enqueue(GLFWwindow* window, Arguments... arguments);
  bool on_move(double x, double y);
  bool on_enter(int has_entered);
  bool on_button(int button, int action, int modifiers);
  bool on_scroll(double x, double y);
  bool on_key(int key, int scancode, int action, int modifiers);
  bool on_character(unsigned character);
  bool on_refresh() { return true; }
  bool on_resize(int /*width*/, int /*height*/) { return true; }

  GLFWwindow* window_;
  std::deque<Event> events_;
  Gestures gestures_;
  std::map<int, GLFWcursor*> cursors_;  // by ImGui's name for each
  int cursor_ = 0;
  float pixels_per_unit_ = 1;
  bool has_moved_ = false, is_deferred_ = false;
  uint64_t fed_ = 0;
  double arrival_s_ = 0, last_press_s_ = -1;
};

}  // namespace depthscope::viewer
