#include "io/poses/trajectory.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/pairing.h"

namespace depthscope {
namespace {

using Quaternion = std::array<double, 4>;

double quaternion_dot(const Quaternion& a, const Quaternion& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Quaternion normalised(Quaternion turn) {
  const double length = std::sqrt(quaternion_dot(turn, turn));
  for (double& part : turn) part /= length;
  return turn;
}

bool is_known(const StampedPose& sample) {
  const auto& [x, y, z] = sample.translation;
  return std::isfinite(x + y + z + quaternion_dot(sample.rotation, sample.rotation));
}

StampedPose between(const StampedPose& from, const StampedPose& to, double share) {
  const Quaternion a = normalised(from.rotation), b = normalised(to.rotation);
  const double cosine = quaternion_dot(a, b), angle = std::acos(std::min(1.0, std::abs(cosine)));
  const auto weight = [&](double part) { return angle < 1e-6 ? part : std::sin(part * angle); };
  StampedPose made;
  for (int i = 0; i < 3; ++i)
    made.translation[i] = std::lerp(from.translation[i], to.translation[i], share);
  // A quaternion and its negative are one turn, and the shorter way is the true one.
  for (int i = 0; i < 4; ++i)
    made.rotation[i] = weight(1 - share) * a[i] + std::copysign(weight(share), cosine) * b[i];
  return made;
}

}  // namespace

Pose StampedPose::pose() const {
  const auto [x, y, z, w] = normalised(rotation);
  const auto row = [](double a, double b, double c) {
    return Vec3{static_cast<float>(a), static_cast<float>(b), static_cast<float>(c)};
  };
  return {row(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
          row(2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
          row(2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)),
          row(translation[0], translation[1], translation[2])};
}

StampedPose stamped(const Pose& pose, int64_t stamp_ns) {
  const auto& [x, y, z, t] = pose;
  const double xx = x.x, xy = x.y, xz = x.z, yx = y.x, yy = y.y, yz = y.z, zx = z.x, zy = z.y,
               zz = z.z;
  // Each is the quaternion times one of its own parts; that of the largest part is the most exact.
  const std::array<Quaternion, 4> scaled{{{1 + xx - yy - zz, xy + yx, xz + zx, zy - yz},
                                          {xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx},
                                          {xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy},
                                          {zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz}}};
  size_t best = 3;
  for (size_t i = 0; i < 3; ++i)
    if (scaled[i][i] > scaled[best][best]) best = i;
  return {stamp_ns, {t.x, t.y, t.z}, normalised(scaled[best])};
}

Trajectory::Trajectory(std::vector<StampedPose> samples, int64_t longest_step_ns)
    : samples_(std::move(samples)) {
  std::ranges::stable_sort(samples_, {}, &StampedPose::stamp_ns);
  std::vector<int64_t> stamps(samples_.size());
  std::ranges::transform(samples_, stamps.begin(), &StampedPose::stamp_ns);
  const int64_t usual = std::min(typical_period_ns(stamps), INT64_MAX / 5);
  longest_gap_ns_ = std::min(std::max<int64_t>(250'000'000, usual * 5 / 2), longest_step_ns);
}

std::optional<Pose> Trajectory::at(int64_t stamp_ns) const {
  constexpr int64_t slack_ns = 1'000'000;
  const auto distance = [](int64_t earlier, int64_t later) {
    int64_t span = 0;
    return __builtin_sub_overflow(later, earlier, &span) ? INT64_MAX : span;
  };
  const auto after = std::ranges::lower_bound(samples_, stamp_ns, {}, &StampedPose::stamp_ns);
  const int64_t ahead = after == samples_.end() ? INT64_MAX : distance(stamp_ns, after->stamp_ns);
  const int64_t behind =
      after == samples_.begin() ? INT64_MAX : distance(after[-1].stamp_ns, stamp_ns);
  if (ahead > 0 && behind <= longest_gap_ns_ - ahead && is_known(after[-1]) && is_known(*after))
    return between(after[-1], *after, static_cast<double>(behind) / (behind + ahead)).pose();
  if (std::min(ahead, behind) > slack_ns) return std::nullopt;
  const StampedPose& nearest = after[ahead <= behind ? 0 : -1];
  return is_known(nearest) ? std::optional(nearest.pose()) : std::nullopt;
}

}  // namespace depthscope
