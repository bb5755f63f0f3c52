#include "core/network/hole_filler.h"

#include <algorithm>
#include <cmath>

#include "core/parallel.h"

namespace depthscope {
namespace {

constexpr double pairs_wanted = 2000;
constexpr size_t fewest_pairs = 16;
constexpr int fitting_rounds = 8;
// A pair that misses the line by this many median misses has no say.
constexpr float outlying = 5;
// Estimates that differ by this share of their spread may be of different surfaces.
constexpr float unlike_share = 0.25F;

}  // namespace

HoleFiller::HoleFiller(Size size)
    : spacing_(std::max(1, static_cast<int>(std::sqrt(size.area() / pairs_wanted)))) {
  pairs_.reserve(Size{size.width / spacing_ + 1, size.height / spacing_ + 1}.area());
  sorted_.reserve(pairs_.capacity());
  for (Sweep& one : sweeps_) {
    one.votes.resize(size.area());
    for (auto& row : one.rows) row.resize(size.width);
  }
}

template <class Of>
float HoleFiller::median(const Of& of) {
  sorted_.resize(pairs_.size());
  std::ranges::transform(pairs_, sorted_.begin(), of);
  const auto middle = sorted_.begin() + std::ssize(sorted_) / 2;
  std::ranges::nth_element(sorted_, middle);
  return *middle;
}

std::optional<HoleFiller::Line> HoleFiller::fit_line() {
  if (pairs_.size() < fewest_pairs) return std::nullopt;
  const Pair centre{median(&Pair::estimate), median(&Pair::reading)};
  Line line;
  for (const Pair& pair : pairs_)
    line.spread += std::abs(pair.estimate - centre.estimate) / pairs_.size();
  if (line.spread <= 0) return std::nullopt;
  // The median of the slopes from the centre starts the search clear of outliers.
  line.scale = median([&](const Pair& pair) {
    const float run = pair.estimate - centre.estimate;
    return run != 0 ? (pair.reading - centre.reading) / run : 0;
  });
  line.shift = median([&](const Pair& pair) { return pair.reading - line.scale * pair.estimate; });
  const auto miss = [&](const Pair& pair) {
    return std::abs(line.scale * pair.estimate + line.shift - pair.reading);
  };
  for (int round = 0; round < fitting_rounds; ++round) {
    const float limit = std::max(outlying * median(miss), 1e-4F * centre.reading);
    double total = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (const Pair& pair : pairs_) {
      const float share = std::min(1.0F, miss(pair) / limit), root = 1 - share * share;
      const double weight = root * root, run = pair.estimate - centre.estimate;
      total += weight;
      x += weight * run;
      y += weight * pair.reading;
      xx += weight * run * run;
      xy += weight * run * pair.reading;
    }
    const double variance = total * xx - x * x;
    if (!(variance > 0)) break;
    const double scale = (total * xy - x * y) / variance;
    line.scale = static_cast<float>(scale);
    line.shift = static_cast<float>((y - scale * x) / total - scale * centre.estimate);
  }
  return line;
}

void HoleFiller::sweep(View<const float> depth, View<const float> estimate,
                       const Settings& settings, const Line& line, int step, Sweep& sweep) {
  struct Direction {
    int x, y;
    float length;
  };
  const std::array<Direction, 4> directions{
      {{-step, 0, 1}, {0, -step, 1}, {-1, -step, 1.4142135F}, {1, -step, 1.4142135F}}};
  const float per_unlike = 1 / (unlike_share * line.spread);
  for (int y = step > 0 ? 0 : depth.height - 1; y >= 0 && y < depth.height; y += step) {
    for (int x = step > 0 ? 0 : depth.width - 1; x >= 0 && x < depth.width; x += step) {
      if (depth.at(x, y) > 0) continue;
      Votes votes;
      for (size_t i = 0; i < directions.size(); ++i) {
        const int from_x = x + directions[i].x, from_y = y + directions[i].y;
        Rim& rim = sweep.rows[y & 1][x][i] = {};
        if (!depth.contains(from_x, from_y)) continue;
        if (const float metres = depth.at(from_x, from_y); metres > 0) {
          rim = {{estimate.at(from_x, from_y), settings.convert(metres)}};
        } else {
          rim = sweep.rows[from_y & 1][from_x][i];
          if (rim.distance == 0) continue;
        }
        rim.distance += directions[i].length;
        const float rise = estimate.at(x, y) - rim.estimate, unlike = rise * per_unlike;
        const float weight = 1 / (rim.distance * (1 + unlike * unlike));
        votes.sum += weight * (rim.reading + line.scale * rise);
        votes.weight += weight;
      }
      sweep.votes[static_cast<size_t>(y) * depth.width + x] = votes;
    }
  }
}

void HoleFiller::fill(View<const float> depth, View<const float> estimate, const Settings& settings,
                      View<float> out) {
  pairs_.clear();
  for (int y = spacing_ / 2; y < depth.height; y += spacing_)
    for (int x = spacing_ / 2; x < depth.width; x += spacing_)
      if (depth.at(x, y) > 0)
        pairs_.push_back({estimate.at(x, y), settings.convert(depth.at(x, y))});
  const std::optional<Line> line = fit_line();
  if (line)
    parallel_for(2, [&](int half, int /*worker*/) {
      sweep(depth, estimate, settings, *line, half == 0 ? 1 : -1, sweeps_[half]);
    });
  parallel_for(depth.height, [&](int y, int /*worker*/) {
    std::copy_n(depth.row(y), depth.width, out.row(y));
    for (int x = 0; line && x < depth.width; ++x) {
      if (depth.at(x, y) > 0) continue;
      const size_t at = static_cast<size_t>(y) * depth.width + x;
      const Votes &down = sweeps_[0].votes[at], &up = sweeps_[1].votes[at];
      const float weight = down.weight + up.weight;
      const float metres =
          settings.convert(weight > 0 ? (down.sum + up.sum) / weight
                                      : line->scale * estimate.at(x, y) + line->shift);
      out.at(x, y) = metres > 0 && metres <= settings.far_m ? metres : 0;
    }
  });
}

}  // namespace depthscope
