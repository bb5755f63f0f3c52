#include "engine/findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/paired_source.h"
#include "io/pairing.h"

namespace depthscope {
namespace {

constexpr double late_periods = 0.75;  // jitter stays below this, and a dropped frame is above it
constexpr double nearly_empty_share = 0.05;  // of the usual fill rate
constexpr size_t neighbours_a_side = 5;

// 0 of none.
double median_of(std::vector<double> values) {
  if (values.empty()) return 0;
  const auto upper = values.begin() + values.size() / 2;
  std::ranges::nth_element(values, upper);
  return values.size() % 2 == 1 ? *upper : (*upper + *std::max_element(values.begin(), upper)) / 2;
}

double usual_step_ns(const RecordingFigures& figures) {
  std::vector<double> steps;
  std::optional<int64_t> last;
  for (const FrameFigures& frame : figures.frames) {
    if (!frame.is_damaged && last && frame.stamp_ns > *last)
      steps.push_back(frame.stamp_ns - *last);
    last = frame.is_damaged ? std::nullopt : std::optional(frame.stamp_ns);
  }
  return median_of(std::move(steps));
}

// The frames that take a neighbour's colour, in order: as the source paired them, or by the same
// rule from the stamps that were read, where it had only estimates.
std::vector<int64_t> frames_lacking_color(const Source& source, const RecordingFigures& figures) {
  std::vector<int64_t> frames, stamps, color_stamps;
  for (int64_t frame = figures.first; frame < figures.end(); ++frame) {
    const FrameFigures& own = figures.at(frame);
    if (!own.color_stamp_ns) continue;
    frames.push_back(frame);
    stamps.push_back(own.stamp_ns);
    color_stamps.push_back(*own.color_stamp_ns);
  }
  if (frames.empty()) return {};
  const std::vector<bool> by_stamps =
      lacking_partners(stamps, color_stamps, nearest_stamps(stamps, color_stamps),
                       std::llround(1e9 / source.info().fps));
  const auto* paired = dynamic_cast<const PairedSource*>(&source);
  std::vector<int64_t> lacking;
  for (size_t i = 0; i < frames.size(); ++i)
    if ((paired != nullptr ? paired->lacks_color(frames[i]) : std::nullopt).value_or(by_stamps[i]))
      lacking.push_back(frames[i]);
  return lacking;
}

std::string span_text(double ns) {
  return ns < 1e9 ? fmt::format("{:.3g} ms", ns * 1e-6) : fmt::format("{:.1f} s", ns * 1e-9);
}

class Judge {
 public:
  Judge(const Source& source, const RecordingFigures& figures)
      : source_(source),
        figures_(figures),
        period_ns_(usual_step_ns(figures)),
        lacking_color_(frames_lacking_color(source, figures)) {
    std::vector<double> fill_rates;
    for (const FrameFigures& frame : figures.frames) {
      if (frame.fill_rate > 0) fill_rates.push_back(frame.fill_rate);
      if (frame.change) changes_.push_back(*frame.change);
    }
    usual_fill_rate_ = median_of(std::move(fill_rates));
  }

  std::vector<Finding> run() && {
    for (frame_ = figures_.first; frame_ < figures_.end(); ++frame_) {
      const FrameFigures& now = figures_.at(frame_);
      if (now.is_damaged) {
        note_damage();
        continue;
      }
      judge_time(now);
      judge_depth(now);
      judge_color(now);
      if (now.change) ++next_change_;
      last_whole_ = frame_;
    }
    if (!figures_.frames.empty() && figures_.end() == source_.info().frames) note_cut_files();
    return std::move(findings_);
  }

 private:
  void note(const char* kind, std::string detail, std::string_view stream = "depth") {
    findings_.push_back({frame_, kind, source_.file_of(frame_, stream), std::move(detail)});
  }

  void note_damage() {
    const std::string& error = figures_.damage.at(frame_);
    for (const StreamShape& stream : source_.info().shape.streams)
      if (const std::string head = source_.file_of(frame_, stream.name) + ": ";
          error.starts_with(head))
        return note("damaged", error.substr(head.size()), stream.name);
    note("damaged", error);
  }

  // The frames that such a file has lost have no number, so its reader's warning is all there is.
  void note_cut_files() {
    for (const std::string& warning : source_.info().warnings) {
      const size_t at = std::min(warning.find(": is cut off"), warning.find(": is damaged at"));
      if (at != std::string::npos)
        findings_.push_back(
            {figures_.end() - 1, "cut_off", warning.substr(0, at), "it" + warning.substr(at + 1)});
    }
  }

  void judge_time(const FrameFigures& now) {
    if (last_whole_ < 0) return;
    const auto step = static_cast<double>(now.stamp_ns - figures_.at(last_whole_).stamp_ns);
    if (step < 0) note("time_reversed", "time runs back by " + span_text(-step));
    if (period_ns_ > 0 && step > (frame_ - last_whole_ + late_periods) * period_ns_)
      note("gap", fmt::format("it comes {} after frame {}, where a step is usually {}",
                              span_text(step), last_whole_, span_text(period_ns_)));
  }

  [[nodiscard]] bool is_empty(const FrameFigures& frame) const {
    return frame.fill_rate <= nearly_empty_share * usual_fill_rate_;
  }

  void judge_depth(const FrameFigures& now) {
    if (is_empty(now))
      return note("empty_depth",
                  now.fill_rate == 0
                      ? "the depth is empty"
                      : fmt::format("{:.2g}% of the depth has readings, where {:.3g}% is usual",
                                    now.fill_rate * 100, usual_fill_rate_ * 100));
    if (now.is_repeat)
      return note("repeated_depth", fmt::format("the depth repeats frame {}", now.earlier));
    if (now.earlier < 0 || is_empty(figures_.at(now.earlier))) return;
    const FrameFigures& before = figures_.at(now.earlier);
    if (last_sudden_ == now.earlier && recovers(now, before)) return;
    if (now.size != before.size) {
      note("sudden_change",
           fmt::format("the depth is {}x{}, and was {}x{} in frame {}", now.size.width,
                       now.size.height, before.size.width, before.size.height, now.earlier));
    } else if (now.change && is_sudden(now, before)) {
      note("sudden_change", fmt::format("{:.0f}% of the depth differs from frame {}",
                                        *now.change * 100, now.earlier));
    } else {
      return;
    }
    last_sudden_ = frame_;
  }

  // The good frame after a lone bad one differs from it as much, and is not to blame.
  [[nodiscard]] bool recovers(const FrameFigures& now, const FrameFigures& bad) const {
    if (now.size != figures_.at(bad.earlier).size) return false;
    return now.size != bad.size ||
           (now.change && now.change_over_two && *now.change_over_two < 0.75F * *now.change);
  }

  // Motion changes depth too, but in the frames around as well, and by more the longer it lasts.
  [[nodiscard]] bool is_sudden(const FrameFigures& now, const FrameFigures& before) const {
    const auto own = changes_.begin() + next_change_;
    // Each starts at the nearest.
    const auto back = std::make_reverse_iterator(own);
    std::vector<double> lead(back, back + std::min(next_change_, neighbours_a_side));
    std::vector<double> tail(
        own + 1, own + 1 + std::min(changes_.size() - next_change_ - 1, neighbours_a_side));
    // So few may be only the other edge of the same fault.
    if (lead.size() < 3 && tail.size() > lead.size()) lead = tail;
    if (tail.size() < 3 && lead.size() > tail.size()) tail = lead;
    if (lead.empty()) return false;
    const double busier = std::max(median_of(lead), median_of(tail));
    const double calmer =
        std::min(std::max(median_of(lead), lead[0]), std::max(median_of(tail), tail[0]));
    double steps = frame_ - now.earlier;
    if (period_ns_ > 0)
      steps = std::max(steps, std::round((now.stamp_ns - before.stamp_ns) / period_ns_));
    // The second finds the ends of a run of rubbish, whose frames all differ from each other.
    return *own > 0.25 + 1.5 * busier * steps || *own > 0.7 + calmer * steps;
  }

  void judge_color(const FrameFigures& now) {
    if (!now.color_stamp_ns) return;
    if (std::ranges::binary_search(lacking_color_, frame_)) {
      const auto apart = static_cast<double>(std::abs(*now.color_stamp_ns - now.stamp_ns));
      note("missing_color", fmt::format("it has no colour of its own, and takes {} from {} away",
                                        source_.file_of(frame_, "color"), span_text(apart)));
    } else if (now.is_black) {
      note("black_color", "the colour is black", "color");
    }
  }

  const Source& source_;
  const RecordingFigures& figures_;
  double period_ns_, usual_fill_rate_;
  std::vector<int64_t> lacking_color_;
  std::vector<double> changes_;  // of the frames that have one
  size_t next_change_ = 0;
  int64_t frame_ = 0, last_whole_ = -1, last_sudden_ = -1;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> find_suspects(const Source& source, const RecordingFigures& figures) {
  return Judge(source, figures).run();
}

std::vector<int64_t> rig_frames_of(const Rig& rig, size_t camera,
                                   std::span<const Finding> findings) {
  std::vector<int64_t> frames;
  frames.reserve(findings.size());
  for (const Finding& finding : findings) frames.push_back(finding.frame);
  if (camera == 0 || frames.empty()) return frames;
  std::vector<int64_t> own_stamps = frames, rig_stamps(rig.frames());
  for (int64_t& stamp : own_stamps) stamp = rig.cameras()[camera].source->stamp_ns(stamp);
  for (int64_t i = 0; i < rig.frames(); ++i) rig_stamps[i] = rig.first().stamp_ns(i);
  std::ranges::copy(nearest_stamps(own_stamps, rig_stamps), frames.begin());
  return frames;
}

}  // namespace depthscope
