#pragma once

#include <span>

#include "io/poses/trajectory.h"
#include "io/support/file.h"

// Poses in text files. The readers throw Error, naming the file.
namespace depthscope {

// NaN for "nan", "-inf" and old Windows' "-1.#INF".
std::optional<double> number_or_unknown(std::string_view cell);
// Calls on_row(line number, cells) for each line of numbers, and on_title(line) for the comments
// and words above the first.
void for_each_row(std::string_view text, const std::function<void(std::string_view)>& on_title,
                  const std::function<void(int, const std::vector<std::string>&)>& on_row);

// TUM's format: `seconds tx ty tz qx qy qz qw` on each line.
Trajectory read_trajectory(const Path& path);
std::string format_trajectory_line(const StampedPose& pose);

// One matrix. None where its numbers are not finite, which is how writers say "unknown".
std::optional<Pose> read_pose_file(const Path& path);
std::string format_pose_file(const std::optional<Pose>& pose);

// From 12 or 16 numbers, row by row. Its Error is a complaint that lacks a subject.
Pose pose_from_matrix(std::span<const double> matrix);

}  // namespace depthscope
