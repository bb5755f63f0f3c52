#pragma once

#include "io/folder/sequence.h"
#include "io/poses/trajectory.h"

// The ways in which a recording comes by its poses.
namespace depthscope {

// What `--poses`, or a description's `poses`, chooses in place of the source's own.
class ChosenPoses {
 public:
  // "none", or a TUM trajectory, which it reads; empty chooses nothing. Throws Error.
  explicit ChosenPoses(const std::string& choice, const Path& base = {});

  // The trajectory's times are those of the frames, with the time offset that they have by now
  // and any that is still to be added.
  void give_to(Recording& recording, int64_t later_offset_ns = 0) const;

 private:
  bool is_chosen_, tracks_;
  Path file_;
  std::shared_ptr<const Trajectory> trajectory_;
};

// A file of one matrix for each depth file, matched by their numbers. Throws Error for a bad one.
void use_pose_files(Files files, const std::string& origin, Recording& recording);

// Takes the folder's groundtruth.txt, or pose files that lie beside the frames or in pose/. One
// that is bad becomes the recording's `poses_fault`, and does not keep the images from opening.
void find_poses(const Listing& listing, Recording& recording);

// The cameras of a rig that have no poses ride with the first that has.
void share_poses(std::span<Recording* const> cameras);
// `--poses` for a rig: a trajectory is the first camera's, and the others ride with it.
void choose_poses(const std::string& choice, std::span<Recording* const> cameras);

}  // namespace depthscope
