#include "app/viewer/viewer.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <thread>
#include <utility>

#include "app/viewer/calibrating.h"
#include "app/viewer/keeper.h"
#include "app/viewer/layout.h"
#include "app/viewer/models.h"
#include "app/viewer/opening.h"
#include "app/viewer/saving.h"
#include "app/viewer/screen/window.h"
#include "app/viewer/state/warning_inbox.h"

namespace depthscope::viewer {
namespace {

using Clock = std::chrono::steady_clock;

// ImGui lays a change out over a few frames.
constexpr int frames_after_change = 2;

double seconds_between(Clock::time_point from, Clock::time_point to) {
  return std::chrono::duration<double>(to - from).count();
}

// New frames shown each second.
class RateMeter {
 public:
  void count(uint64_t delivery) {
    if (std::exchange(last_, delivery) != delivery) {
      times_.push_back(Clock::now());
      ++total_;
    }
    while (!times_.empty() && seconds_between(times_.front(), Clock::now()) > 2) times_.pop_front();
  }
  [[nodiscard]] uint64_t total() const { return total_; }
  [[nodiscard]] float rate() const {
    return times_.size() < 2 ? 0
                             : (times_.size() - 1) / seconds_between(times_.front(), times_.back());
  }

 private:
  uint64_t last_ = 0, total_ = 0;
  std::deque<Clock::time_point> times_;
};

struct Gui {
  Gui() {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    ui::apply_theme(1);
  }
  ~Gui() { ImGui::DestroyContext(); }
  Gui(const Gui&) = delete;
  Gui& operator=(const Gui&) = delete;
};

// Draws a frame whenever something has happened, and otherwise sleeps.
class Viewer {
 public:
  Viewer(const ViewerOptions& options, Document document, Preferences preferences,
         const std::shared_ptr<Stream>& stream)
      : window_(options.window_size ? options.window_size : preferences.window),
        path_(interop::choose_screen_path(
            window_.instance(), {window_.surface(), window_.pixels(), options.vulkan_device},
            options.backend)),
        input_(window_.handle()),
        screen_(path_),
        bench_(path_, std::move(document), std::move(preferences), waker()),
        keeper_(bench_.document, bench_.notices, waker()) {
    bench_.exports.renderer = options.renderer;
    show_stream(bench_, stream);
    bench_.opened.publish_to(options.ros2_address);
    if (!options.ros2_address.empty()) bench_.exports.ros2_address = options.ros2_address;
    if (options.starts_paused)
      bench_.opened.steer([](Transport& transport) { transport.is_playing = false; });
    ask_for_model(bench_);
  }

  void offer(const ViewerOptions& options, std::vector<std::string> recordings) {
    bench_.opened.steer([](Transport& transport) { transport.is_playing = false; });
    offer_recordings(bench_, options.addresses[0], std::move(recordings), options.source);
    // One dialog shows at a time, so a model is asked for after the recording.
    auto& take = bench_.requests.file->take;
    take = [this, open = take](const std::string& address) {
      open(address);
      ask_for_model(bench_);
    };
  }

  void run(const std::stop_token& close) {
    const std::stop_callback on_close(close, waker());
    WarningInbox warnings(waker());
    path_.warn_of_refusals();
    while (!close.stop_requested() && !closes()) {
      wait();
      for (std::string& warning : warnings.take()) bench_.notices.tell(std::move(warning), true);
      const bool is_due = redraw_at_ && Clock::now() >= *redraw_at_;
      if (input_.has_events()) frames_owed_ = std::max(frames_owed_, 1);
      if (!window_.is_minimised() && (is_woken_.exchange(false) || frames_owed_ > 0 || is_due))
        draw();
    }
    bench_.recording.stop(bench_.document.revision(), bench_.notices);
    keeper_.keep(bench_.panes.lasting(), bench_.recovery);
  }

 private:
  std::function<void()> waker() {
    return [this] {
      is_woken_ = true;
      Window::wake();
    };
  }

  // An export under way is given up only when asked twice.
  bool closes() {
    if (!window_.take_close_request() && !std::exchange(bench_.requests.quit, false)) return false;
    const std::string warning = "An export is still running. Close again to cancel it";
    if (!bench_.tasks.is_running("Exporting") ||
        std::ranges::count(bench_.notices.all(), warning, &Notice::text) > 0)
      return true;
    bench_.notices.tell(warning, true);
    frames_owed_ = frames_after_change;
    return false;
  }

  void wait() {
    const bool is_hidden = window_.is_minimised();
    if (!is_hidden && (frames_owed_ > 0 || input_.has_events() || is_woken_))
      return Window::wait(0);
    // A thread that presents reads the display's socket too. An event that it takes from there
    // is queued, but would not end our wait.
    if (path_.queue->is_lent()) return Window::wait(0.005);
    if (is_hidden) return Window::wait(std::nullopt);
    Window::wait(redraw_at_ ? std::optional(seconds_between(Clock::now(), *redraw_at_))
                            : std::nullopt);
  }

  // A desktop that states no scale still gets larger text on a very large window.
  void fit_theme(Size pixels) {
    const float by_size =
        std::floor(std::min(pixels.width / 1920.0F, pixels.height / 1000.0F) * 2) / 2;
    const float wanted =
        std::max({window_.content_scale(), by_size, 1.0F}) * bench_.preferences.text_scale;
    const float most = std::floor(std::min(pixels.width / 800.0F, pixels.height / 480.0F) * 8) / 8;
    const float scale = std::min(wanted, std::max(most, 1.0F));
    ui::report("scale", std::to_string(scale));
    if (std::exchange(scale_, scale) == scale) return;
    ui::apply_theme(scale);
    screen_.reload_fonts();
  }

  void take_input(Size pixels) {
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = ImVec2(pixels.width, pixels.height);
    const Clock::time_point now = Clock::now();
    io.DeltaTime = std::max(1e-4, seconds_between(std::exchange(last_frame_, now), now));
    const bool is_in_menu = ImGui::IsPopupOpen(ImGuiID{0}, ImGuiPopupFlags_AnyPopup);
    const bool is_typing =
        ImGui::GetInputTextState(ImGui::GetActiveID()) != nullptr && ImGui::GetActiveID() != 0;
    const uint64_t fed = input_.fed();
    const bool drags = input_.has_events() && ImGui::IsAnyMouseDown();
    const Gestures& gestures =
        input_.feed(static_cast<float>(pixels.width) / std::max(1, window_.size().width));
    // A mouse that only hovers changes nothing that takes further frames.
    if (input_.fed() != fed || drags) frames_owed_ = frames_after_change;
    bench_.look.shows_raw = false;
    obey_keys(bench_, gestures, is_typing || is_in_menu);
    if (!gestures.dropped_files.empty()) open_dropped(bench_, gestures.dropped_files);
    const bool escapes = std::ranges::count(gestures.strokes, "Esc", &Gestures::Stroke::chord) > 0;
    if (is_in_menu && escapes && !is_typing) ImGui::ClosePopupToLevel(0, true);
  }

  // Presenting does not always wait for the display, and a mouse can move a thousand times a
  // second.
  void keep_pace() const {
    std::this_thread::sleep_until(last_frame_ + std::chrono::duration<double>(shortest_frame_s_));
  }

  void draw() {
    keep_pace();
    const Size pixels = window_.pixels();
    frames_owed_ = std::max(0, frames_owed_ - 1);
    redraw_at_.reset();
    if (pixels.area() == 0) return;
    if (std::exchange(last_pixels_, pixels) != pixels) frames_owed_ = frames_after_change;
    take_input(pixels);
    if (keeper_.reload_preset()) recall_models(bench_.preferences, bench_.document);
    keeper_.follow_named_files();
    const size_t notices = bench_.notices.all().size();
    if (bench_.begin_frame()) frames_owed_ = frames_after_change;
    fit_theme(pixels);

    render::Submission& submission = path_.queue->begin();
    const std::span<const interop::Delivery* const> deliveries = bench_.opened.acquire(submission);
    bench_.modelling.begin_frame(submission);
    const interop::Delivery* shown = deliveries[bench_.selection.camera()];
    if (shown != nullptr) rate_.count(shown->index);
    const auto release = [&] { bench_.opened.release(submission); };

    // A screenshot is of the frame after the click, without the notices and the tooltip.
    const bool takes_screenshot = std::exchange(bench_.requests.screenshot, false);
    ImGui::NewFrame();
    const Backdrop backdrop = layout_.draw(bench_, deliveries, rate_.rate(), !takes_screenshot);
    const bool is_in_gesture = ImGui::IsAnyMouseDown();
    ImGui::Render();
    if (!is_in_gesture) bench_.document.end_gesture();
    bench_.feed_model();
    gather_stills(bench_);
    const bool has_ordered = bench_.opened.end_frame(bench_.document, bench_.selection);

    bool is_shown = false;
    if (takes_screenshot) {
      bench_.tasks.later([this, picture = screen_.capture(submission, pixels, backdrop, release)] {
        save_screenshot(bench_, picture);
      });
    } else {
      is_shown = screen_.present(submission, pixels, backdrop, release,
                                 bench_.opened.status().transport.is_playing);
    }
    if (!is_shown || bench_.tasks.has_waiting() || notices != bench_.notices.all().size())
      frames_owed_ = frames_after_change;
    if (const auto seconds = ui::take_redraw_request())
      redraw_at_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                      std::chrono::duration<double>(*seconds));
    bench_.preferences.window = window_.size();
    if (!is_in_gesture && frames_owed_ == 0) keeper_.keep(bench_.panes.lasting(), bench_.recovery);
    window_.set_title(bench_.opened.stream()->title() + " – depthscope");
    report(shown, frames_owed_ == 0 && !has_ordered && !bench_.opened.status().is_busy &&
                      !input_.has_events());
  }

  void report(const interop::Delivery* shown, bool is_settled) {
    ui::report("source", bench_.opened.stream()->title());
    ui::report("shown", shown != nullptr ? std::to_string(shown->index) : "");
    ui::report("delivered", std::to_string(rate_.total()));
    ui::report("settled", is_settled ? "yes" : "no");
    ui::report("events", std::to_string(input_.fed()));
    ui::report("mouse", fmt::format("{} {}", ImGui::GetMousePos().x, ImGui::GetMousePos().y));
    ui::report("drawn", std::to_string(ImGui::GetFrameCount()));
    ui::report("modelling", bench_.modelling.is_busy() ? "yes" : "no");
    ui::report("jobs", std::to_string(bench_.tasks.job_count()));
    const bool is_checking =
        !bench_.opened.stream()->is_live() && bench_.opened.overview().progress < 1;
    ui::report("checking", is_checking ? "yes" : "no");
    const std::vector<Notice>& notices = bench_.notices.all();
    ui::report("notice", notices.empty() ? "" : notices.back().text);
    std::string errors;
    for (const Notice& notice : notices) errors += notice.is_error ? notice.text : "";
    ui::report("errors", errors);
    ui::report_place("window", {{}, ImGui::GetIO().DisplaySize});
    ui::finish_report();
  }

  std::atomic<bool> is_woken_ = false;
  Window window_;
  interop::ScreenPath path_;
  Gui gui_;
  InputQueue input_;
  Screen screen_;
  Layout layout_;
  Workbench bench_;
  Keeper keeper_;
  RateMeter rate_;
  float scale_ = 1;
  Size last_pixels_;
  double shortest_frame_s_ = 0.5 / Window::fastest_refresh_hz();
  int frames_owed_ = frames_after_change;
  Clock::time_point last_frame_ = Clock::now();
  std::optional<Clock::time_point> redraw_at_;
};

}  // namespace

void run_viewer(const ViewerOptions& options) {
  Document document(options.preset);
  Preset preset = document.preset();
  for (const std::string& setting : options.settings) override_setting(preset, setting);
  document.edit(preset);
  document.end_gesture();
  auto [stream, choices] = try_opening(options.addresses, options.source);
  // The window always has a source, so the demo stands behind the choices.
  if (!stream) stream = std::make_shared<Stream>(ViewerOptions{}.addresses, SourceOptions{});
  std::vector<std::string> warnings = stream->warnings();
  if (const auto source = stream->source(0))
    if (const auto warning = rate_warning(preset, source->info().fps)) warnings.push_back(*warning);
  Preferences preferences = read_preferences(preferences_file());
  recall_models(preferences, document);
  Viewer viewer(options, std::move(document), std::move(preferences),
                std::exchange(stream, nullptr));
  if (!choices.empty()) viewer.offer(options, std::move(choices));
  std::ranges::for_each(warnings, warn);
  viewer.run(options.close);
}

}  // namespace depthscope::viewer
