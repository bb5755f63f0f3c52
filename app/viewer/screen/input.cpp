#include "app/viewer/screen/input.h"

#include <imgui.h>

#include <utility>

#include "app/viewer/screen/glfw.h"

namespace depthscope::viewer {
namespace {

struct Key {
  int code;
  const char* name;
  ImGuiKey meaning;
};

constexpr Key named_keys[] = {
    {GLFW_KEY_SPACE, "Space", ImGuiKey_Space},
    {GLFW_KEY_LEFT, "Left", ImGuiKey_LeftArrow},
    {GLFW_KEY_RIGHT, "Right", ImGuiKey_RightArrow},
    {GLFW_KEY_UP, "Up", ImGuiKey_UpArrow},
    {GLFW_KEY_DOWN, "Down", ImGuiKey_DownArrow},
    {GLFW_KEY_HOME, "Home", ImGuiKey_Home},
    {GLFW_KEY_END, "End", ImGuiKey_End},
    {GLFW_KEY_TAB, "Tab", ImGuiKey_Tab},
    {GLFW_KEY_DELETE, "Delete", ImGuiKey_Delete},
    {GLFW_KEY_BACKSPACE, "Backspace", ImGuiKey_Backspace},
    {GLFW_KEY_ENTER, "Enter", ImGuiKey_Enter},
#if IMGUI_VERSION_NUM < 18700
    {GLFW_KEY_KP_ENTER, "Enter", ImGuiKey_KeyPadEnter},
#else
    {GLFW_KEY_KP_ENTER, "Enter", ImGuiKey_KeypadEnter},
#endif
    {GLFW_KEY_ESCAPE, "Esc", ImGuiKey_Escape},
    {GLFW_KEY_A, nullptr, ImGuiKey_A},
    {GLFW_KEY_C, nullptr, ImGuiKey_C},
    {GLFW_KEY_V, nullptr, ImGuiKey_V},
    {GLFW_KEY_X, nullptr, ImGuiKey_X},
    {GLFW_KEY_Y, nullptr, ImGuiKey_Y},
    {GLFW_KEY_Z, nullptr, ImGuiKey_Z},
};

// Null is the arrow.
GLFWcursor* make_cursor(ImGuiMouseCursor shape) {
  switch (shape) {
    case ImGuiMouseCursor_TextInput: return glfwCreateStandardCursor(GLFW_IBEAM_CURSOR);
    case ImGuiMouseCursor_ResizeEW: return glfwCreateStandardCursor(GLFW_HRESIZE_CURSOR);
    case ImGuiMouseCursor_ResizeNS: return glfwCreateStandardCursor(GLFW_VRESIZE_CURSOR);
    case ImGuiMouseCursor_ResizeAll: return glfwCreateStandardCursor(GLFW_CROSSHAIR_CURSOR);
    case ImGuiMouseCursor_Hand: return glfwCreateStandardCursor(GLFW_HAND_CURSOR);
    default: return nullptr;
  }
}

bool is_letter(unsigned c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Letters follow the keyboard's layout. Other signs are known by the character that they type,
// unless Ctrl stops them typing one.
std::string key_name(int code, int scancode, bool has_control) {
  for (const Key& key : named_keys)
    if (key.code == code && key.name != nullptr) return key.name;
  const char* typed = glfwGetKeyName(code, scancode);
  if (typed == nullptr) return {};
  if (is_letter(*typed)) return {static_cast<char>(*typed & ~0x20)};
  if (typed[1] != 0 && is_letter(code)) return {static_cast<char>(code)};  // another alphabet
  return has_control ? typed : "";
}

}  // namespace

template <auto Handler, class... Arguments>
void InputQueue::enqueue(GLFWwindow* window, Arguments... arguments) {
  auto* input = static_cast<InputQueue*>(glfwGetWindowUserPointer(window));
  if (input == nullptr) return;
  input->events_.emplace_back([=, arrival = glfwGetTime()] {
    input->arrival_s_ = arrival;
    return (input->*Handler)(arguments...);
  });
}

InputQueue::InputQueue(GLFWwindow* window) : window_(window) {
  ImGuiIO& io = ImGui::GetIO();
  for (const Key& key : named_keys) io.KeyMap[key.meaning] = key.code;
  io.GetClipboardTextFn = [](void*) { return glfwGetClipboardString(nullptr); };
  io.SetClipboardTextFn = [](void*, const char* text) { glfwSetClipboardString(nullptr, text); };

  glfwSetWindowUserPointer(window, this);
  glfwSetCursorPosCallback(window, enqueue<&InputQueue::on_move>);
  glfwSetCursorEnterCallback(window, enqueue<&InputQueue::on_enter>);
  glfwSetMouseButtonCallback(window, enqueue<&InputQueue::on_button>);
  glfwSetScrollCallback(window, enqueue<&InputQueue::on_scroll>);
  glfwSetKeyCallback(window, enqueue<&InputQueue::on_key>);
  glfwSetCharCallback(window, enqueue<&InputQueue::on_character>);
  glfwSetWindowRefreshCallback(window, enqueue<&InputQueue::on_refresh>);
  glfwSetFramebufferSizeCallback(window, enqueue<&InputQueue::on_resize>);
  glfwSetDropCallback(window, [](GLFWwindow* target, int count, const char** paths) {
    auto* input = static_cast<InputQueue*>(glfwGetWindowUserPointer(target));
    if (input == nullptr) return;
    input->events_.emplace_back([input, files = std::vector<std::string>(paths, paths + count)] {
      input->gestures_.dropped_files = files;
      return false;
    });
  });
}

InputQueue::~InputQueue() { glfwSetWindowUserPointer(window_, nullptr); }

const Gestures& InputQueue::feed(float pixels_per_unit) {
  if (const int cursor = ImGui::GetMouseCursor(); std::exchange(cursor_, cursor) != cursor) {
    // Only once it is needed: on a Wayland seat with no mouse, GLFW 3.3 crashes in making one.
    if (!cursors_.contains(cursor)) cursors_[cursor] = make_cursor(cursor);
    glfwSetCursor(window_, cursors_[cursor]);
  }
  pixels_per_unit_ = pixels_per_unit;
  gestures_.strokes.clear();
  gestures_.dropped_files.clear();
  has_moved_ = false;
  for (bool takes_more = true; takes_more && has_events();) {
    takes_more = events_.front()();
    if (!std::exchange(is_deferred_, false)) events_.pop_front();
  }
  return gestures_;
}

bool InputQueue::on_move(double x, double y) {
  ImGui::GetIO().MousePos = {static_cast<float>(x * pixels_per_unit_),
                             static_cast<float>(y * pixels_per_unit_)};
  has_moved_ = true;
  return true;
}

bool InputQueue::on_enter(int has_entered) {
  if (has_entered == 0 && !ImGui::IsAnyMouseDown()) ImGui::GetIO().MousePos = {-FLT_MAX, -FLT_MAX};
  return true;
}

bool InputQueue::on_button(int button, int action, int /*modifiers*/) {
  is_deferred_ = has_moved_;  // a drag must reach its end before it is let go
  if (is_deferred_) return false;
  // A double click goes by when the presses came, and not by when slow frames got round to them.
  if (action == GLFW_PRESS)
    ImGui::GetIO().MouseDoubleClickTime =
        arrival_s_ - std::exchange(last_press_s_, arrival_s_) < 0.4 ? 60 : 0;
  if (button < ImGuiMouseButton_COUNT) ImGui::GetIO().MouseDown[button] = action == GLFW_PRESS;
  ++fed_;
  return false;
}

bool InputQueue::on_scroll(double /*x*/, double y) {
  ImGui::GetIO().MouseWheel += static_cast<float>(y);
  ++fed_;
  return true;
}

bool InputQueue::on_key(int key, int scancode, int action, int modifiers) {
  ImGuiIO& io = ImGui::GetIO();
  const bool has_control = (modifiers & GLFW_MOD_CONTROL) != 0;
  const bool types = key < GLFW_KEY_ESCAPE && !has_control;
  is_deferred_ = !types && !io.InputQueueCharacters.empty();
  if (is_deferred_) return false;
  ++fed_;
  if (key < 0) return true;
  io.KeysDown[key] = action != GLFW_RELEASE;
  io.KeyCtrl = io.KeysDown[GLFW_KEY_LEFT_CONTROL] || io.KeysDown[GLFW_KEY_RIGHT_CONTROL];
  io.KeyShift = io.KeysDown[GLFW_KEY_LEFT_SHIFT] || io.KeysDown[GLFW_KEY_RIGHT_SHIFT];
  const std::string name = key_name(key, scancode, has_control);
  if (action == GLFW_RELEASE) {
    gestures_.held.erase(key);
  } else if (!name.empty() && (modifiers & (GLFW_MOD_ALT | GLFW_MOD_SUPER)) == 0) {
    const bool has_shift = (modifiers & GLFW_MOD_SHIFT) != 0 && is_letter(name[0]);
    gestures_.held[key] = (has_control ? "Ctrl+" : "") + (has_shift ? "Shift+" + name : name);
    gestures_.strokes.push_back({gestures_.held[key], action == GLFW_REPEAT});
  }
  return action == GLFW_REPEAT || (types && io.WantTextInput);
}

bool InputQueue::on_character(unsigned character) {
  ImGuiIO& io = ImGui::GetIO();
  io.AddInputCharacter(character);
  if (character > ' ' && character < 0x7F && !is_letter(character))
    gestures_.strokes.push_back({{static_cast<char>(character)}});
  return true;
}

}  // namespace depthscope::viewer
