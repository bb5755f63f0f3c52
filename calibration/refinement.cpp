#include "calibration/refinement.h"

#include <Eigen/Cholesky>

#include "core/parallel.h"
#include "track/aligner.h"

namespace depthscope::calibration {
namespace {

using Block = Eigen::Matrix<double, 6, 6>;
using Six = Eigen::Matrix<double, 6, 1>;

constexpr int most_rounds = 12;
constexpr double settled = 2e-5;  // metres and radians
constexpr size_t fewest_shared = 20;

// One camera's points, as another sees them.
struct Link {
  size_t key, frame;
  track::Fit fit;
  track::Equations equations;
};

// Takes a twist in one frame to the same in another.
Block adjoint(const Pose& pose) {
  const std::array<float, 12> rows = matrix_of(pose);
  const Eigen::Matrix<double, 3, 4> matrix =
      Eigen::Map<const Eigen::Matrix<float, 3, 4, Eigen::RowMajor>>(rows.data()).cast<double>();
  const auto [x, y, z] = pose.translation;
  Eigen::Matrix3d crossing;
  crossing << 0, -z, y, z, 0, -x, -y, x, 0;
  Block block = Block::Zero();
  block.topLeftCorner<3, 3>() = block.bottomRightCorner<3, 3>() = matrix.leftCols<3>();
  block.topRightCorner<3, 3>() = crossing * matrix.leftCols<3>();
  return block;
}

// A twist for each camera, in its own frame.
Eigen::VectorXd best_step(std::span<const Link> links, size_t cameras) {
  const auto size = static_cast<Eigen::Index>(6 * cameras);
  Eigen::MatrixXd sums = Eigen::MatrixXd::Identity(size, size);
  Eigen::VectorXd pulls = Eigen::VectorXd::Zero(size);
  for (const Link& link : links) {
    Block own;
    Six pull;
    for (int row = 0; row < 6; ++row) {
      for (int column = 0; column < 6; ++column) own(row, column) = link.equations.at(row, column);
      pull(row) = link.equations.at(row, 6);
    }
    const std::array<std::pair<size_t, Block>, 2> ends{
        {{link.key, Block::Identity()}, {link.frame, -adjoint(link.fit.to_frame.inverse())}}};
    for (const auto& [a, by_a] : ends) {
      if (a == 0) continue;
      pulls.segment<6>(6 * a) += by_a.transpose() * pull;
      for (const auto& [b, by_b] : ends)
        if (b != 0) sums.block<6, 6>(6 * a, 6 * b) += by_a.transpose() * own * by_b;
    }
  }
  return sums.llt().solve(pulls);
}

}  // namespace

void refine_together(std::span<const Sight* const> sights, std::span<std::optional<Pose>> poses) {
  std::vector<Link> links;
  int levels = track::most_levels;
  for (size_t key = 0; key < sights.size(); ++key) {
    for (size_t frame = 0; frame < sights.size(); ++frame) {
      if (key == frame || !poses[key] || !poses[frame]) continue;
      links.push_back({key, frame});
      levels = std::min(levels, sights[key]->key.levels);
    }
  }
  std::vector<track::Aligner> aligners(thread_count());
  std::vector<track::Keyframe> shared_keys(thread_count());
  for (int level = levels - 1; level >= 0; --level) {
    for (int round = 0; round < most_rounds; ++round) {
      parallel_for(static_cast<int>(links.size()), [&](int index, int worker) {
        auto& [key, frame, fit, equations] = links[index];
        fit.to_frame = poses[frame]->inverse() * *poses[key];
        track::Keyframe& shared = shared_keys[worker];
        keep_shared(*sights[key], *sights[frame], fit.to_frame, level, 1.0F + level,
                    shared.level[level]);
        equations = shared.level[level].facets.points.size() < fewest_shared
                        ? track::Equations{}
                        : aligners[worker].equations({shared, sights[frame]->pyramid}, level, fit);
      });
      const Eigen::VectorXd step = best_step(links, sights.size());
      if (!step.allFinite()) return;
      for (size_t camera = 1; camera < sights.size(); ++camera) {
        const Eigen::Matrix<float, 6, 1> own = step.segment<6>(6 * camera).cast<float>();
        const track::Twist twist{{own(0), own(1), own(2)}, {own(3), own(4), own(5)}};
        if (poses[camera])
          poses[camera] = track::made_rigid(*poses[camera] * track::pose_of(twist));
      }
      if (step.cwiseAbs().maxCoeff() < settled * (1 << 2 * level)) break;
    }
  }
}

}  // namespace depthscope::calibration
