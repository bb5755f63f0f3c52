#include "track/equations.h"

#include <cstring>

namespace depthscope::track {

void Equations::add(const Slopes& slopes, float weight) {
  const float residual = 0;
  add({&slopes, 1}, &residual, &weight);
}

void Equations::add(std::span<const Slopes> slopes, const float* residuals, const float* weights) {
  using Four = float __attribute__((vector_size(16)));
  // Rows 4 and 5 of the triangle lie wholly in the right half.
  Four left[4]{}, right[6]{};
  for (size_t i = 0; i < slopes.size(); ++i) {
    const Slopes& slope = slopes[i];
    Four first;
    std::memcpy(&first, slope.data(), sizeof first);
    first *= weights[i];
    const Four rest = Four{slope[4], slope[5], residuals[i], 0} * weights[i];
#pragma GCC unroll 6
    for (int row = 0; row < 6; ++row) {
      if (row < 4) left[row] += first * slope[row];
      right[row] += rest * slope[row];
    }
  }
  for (int row = 0; row < 6; ++row)
    for (int column = row; column < 7; ++column)
      sums_[row][column] += column < 4 ? left[row][column] : right[row][column - 4];
}

void Equations::add(const Equations& other, double weight) {
  for (int row = 0; row < 6; ++row)
    for (int column = row; column < 7; ++column)
      sums_[row][column] += weight * other.sums_[row][column];
}

// By hand, as a library's order of operations varies with the instruction set.
std::optional<Twist> Equations::solve() const {
  auto rows = sums_;
  for (int pivot = 0; pivot < 6; ++pivot) {
    if (!(rows[pivot][pivot] > 0)) return std::nullopt;
    for (int row = pivot + 1; row < 6; ++row)
      for (int column = row; column < 7; ++column)
        rows[row][column] -= rows[pivot][row] / rows[pivot][pivot] * rows[pivot][column];
  }
  std::array<float, 6> found{};
  for (int row = 5; row >= 0; --row) {
    for (int column = row + 1; column < 6; ++column)
      rows[row][6] -= rows[row][column] * found[column];
    found[row] = static_cast<float>(rows[row][6] / rows[row][row]);
  }
  return Twist{{found[0], found[1], found[2]}, {found[3], found[4], found[5]}};
}

}  // namespace depthscope::track
