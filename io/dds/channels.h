#pragma once

#include "io/dds/endpoint.h"

// The types that depthscope publishes, with the hashes that REP 2011 gives their definitions.
namespace depthscope::dds {

inline Channel image_channel(std::string topic) {
  return {std::move(topic), "sensor_msgs/msg/Image",
          "RIHS01_d31d41a9a4c4bc8eae9be757b0beed306564f7526c88ea6a4588fb9582527d47"};
}

inline Channel camera_info_channel(std::string topic) {
  return {std::move(topic), "sensor_msgs/msg/CameraInfo",
          "RIHS01_b3dfd68ff46c9d56c80fd3bd4ed22c7a4ddce8c8348f2f59c299e73118e7e275"};
}

inline Channel cloud_channel(std::string topic) {
  return {std::move(topic), "sensor_msgs/msg/PointCloud2",
          "RIHS01_9198cabf7da3796ae6fe19c4cb3bdd3525492988c70522628af5daa124bae2b5"};
}

inline Channel pose_channel(std::string topic) {
  return {std::move(topic), "geometry_msgs/msg/PoseStamped",
          "RIHS01_10f3786d7d40fd2b54367835614bff85d4ad3b5dab62bf8bca0cc232d73b4cd8"};
}

inline Channel transforms_channel(bool is_static) {
  return {is_static ? "/tf_static" : "/tf", "tf2_msgs/msg/TFMessage",
          "RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087", true,
          is_static};
}

inline Channel discovery_channel() {
  return {std::string(discovery_topic), "rmw_dds_common/msg/ParticipantEntitiesInfo",
          "RIHS01_91a0593bacdcc50ea9bdcf849a938b128412cc1ea821245c663bcd26f83c295e", true, true};
}

}  // namespace depthscope::dds
