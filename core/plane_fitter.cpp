#include "core/plane_fitter.h"

#include <algorithm>

namespace depthscope {
namespace {

using Row = std::array<double, 3>;
using Matrix = std::array<Row, 3>;  // always symmetric

double inner(const Row& a, const Row& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
double trace(const Matrix& m) { return m[0][0] + m[1][1] + m[2][2]; }

template <class Element>
Matrix make_matrix(const Element& element) {
  Matrix m{};
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j) m[i][j] = element(i, j);
  return m;
}

// The direction of least spread is the adjugate's direction of most, which squaring brings out.
std::optional<Row> thinnest_direction(const Matrix& spread) {
  Matrix m = make_matrix([&](int i, int j) {
    const Row &a = spread[(i + 1) % 3], &b = spread[(i + 2) % 3];
    return a[(j + 1) % 3] * b[(j + 2) % 3] - a[(j + 2) % 3] * b[(j + 1) % 3];
  });
  if (!(trace(m) > 1e-10 * trace(spread) * trace(spread))) return std::nullopt;
  for (int round = 0; round < 24; ++round) {
    const double scale = trace(m);
    m = make_matrix([&](int i, int j) { return inner(m[i], m[j]) / (scale * scale); });
  }
  Row direction = std::ranges::max(m, {}, [](const Row& row) { return inner(row, row); });
  const double size = std::sqrt(inner(direction, direction));
  for (double& part : direction) part /= size;
  return direction;
}

Vec3 to_vec3(const Row& row) {
  return {static_cast<float>(row[0]), static_cast<float>(row[1]), static_cast<float>(row[2])};
}

}  // namespace

void PlaneFitter::add(Vec3 point) {
  const Row whole{point.x, point.y, point.z};
  if (count_++ == 0) origin_ = whole;
  const Row p{whole[0] - origin_[0], whole[1] - origin_[1], whole[2] - origin_[2]};
  for (int i = 0; i < 3; ++i) {
    sums_[i] += p[i];
    for (int j = 0; j < 3; ++j) products_[i][j] += p[i] * p[j];
  }
}

std::optional<PlaneFit> PlaneFitter::fit() const {
  if (count_ < 3) return std::nullopt;
  const Matrix spread = make_matrix(
      [&](int i, int j) { return (products_[i][j] - sums_[i] * sums_[j] / count_) / count_; });
  const std::optional<Row> normal = thinnest_direction(spread);
  if (!normal) return std::nullopt;
  const Row& n = *normal;
  const double offset = inner(n, origin_) + inner(n, sums_) / count_;
  const double variance = inner(n, {inner(spread[0], n), inner(spread[1], n), inner(spread[2], n)});
  return PlaneFit{{to_vec3(n) * (offset < 0 ? -1 : 1), static_cast<float>(std::abs(offset))},
                  std::sqrt(std::max(variance, 0.0))};
}

}  // namespace depthscope
