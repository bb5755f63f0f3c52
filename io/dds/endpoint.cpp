#include "io/dds/endpoint.h"

#include <dds/dds.h>
#include <dds/ddsi/ddsi_sertype.h>

#include <algorithm>
#include <mutex>
#include <utility>

#include "io/dds/raw_type.h"
#include "io/support/lines.h"

namespace depthscope::dds {
namespace {

// Cyclone logs why a call fails on the thread that made it.
thread_local std::array<char, 256> last_logged;

using QosHandle = std::unique_ptr<dds_qos_t, decltype(&dds_delete_qos)>;

QosHandle qos_of(const Channel& channel, int32_t depth) {
  QosHandle qos(dds_create_qos(), dds_delete_qos);
  dds_qset_reliability(qos.get(),
                       channel.is_reliable ? DDS_RELIABILITY_RELIABLE : DDS_RELIABILITY_BEST_EFFORT,
                       DDS_MSECS(100));
  dds_qset_durability(
      qos.get(), channel.is_latched ? DDS_DURABILITY_TRANSIENT_LOCAL : DDS_DURABILITY_VOLATILE);
  dds_qset_history(qos.get(), DDS_HISTORY_KEEP_LAST, depth);
  const dds_data_representation_id_t plain = DDS_DATA_REPRESENTATION_XCDR1;
  dds_qset_data_representation(qos.get(), 1, &plain);
  const std::string notes =
      (channel.hash.empty() ? "" : fmt::format("typehash={};", channel.hash)).append(own_mark);
  dds_qset_userdata(qos.get(), notes.data(), notes.size());
  return qos;
}

ddsi_sertype* type_of(const Channel& channel) {
  const std::vector<std::string_view> parts = split(channel.type, "/");
  return new_raw_type(fmt::format("{}::msg::dds_::{}_", parts.front(), parts.back()));
}

// `type` may be exchanged for an equal one that Cyclone has already.
dds_entity_t make_topic(const Entity& participant, const Channel& channel, ddsi_sertype*& type) {
  const std::string name = channel.topic == discovery_topic ? channel.topic : "rt" + channel.topic;
  const dds_entity_t topic = dds_create_topic_sertype(participant.handle(), name.c_str(), &type,
                                                      nullptr, nullptr, nullptr);
  if (topic < 0) ddsi_sertype_free(type);
  return topic;
}

dds_entity_t make_writer(const Entity& participant, const Entity& topic, const Channel& channel) {
  constexpr int32_t depth = 5;  // that of ROS 2's profile for sensor data
  const QosHandle qos = qos_of(channel, channel.is_latched ? 1 : depth);
  dds_qset_writer_data_lifecycle(qos.get(), false);
  return dds_create_writer(participant.handle(), topic.handle(), qos.get(), nullptr);
}

void take_all(dds_entity_t reader, void* listener) {
  ddsi_serdata* sample = nullptr;
  dds_sample_info_t info;
  while (dds_takecdr(reader, &sample, 1, &info, DDS_ANY_STATE) == 1) {
    try {
      Blob message = take_message(sample);
      if (info.valid_data) (*static_cast<Reader::Listener*>(listener))(std::move(message));
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): that message is lost
    }
  }
}

dds_entity_t make_reader(const Entity& participant, const Entity& topic, const Channel& channel,
                         Reader::Listener& listener) {
  constexpr int32_t depth = 100;  // tf2's. Each is taken as it comes.
  const QosHandle qos = qos_of(channel, depth);
  dds_qset_ignorelocal(qos.get(), DDS_IGNORELOCAL_PARTICIPANT);
  const std::unique_ptr<dds_listener_t, decltype(&dds_delete_listener)> calls(
      dds_create_listener(&listener), dds_delete_listener);
  dds_lset_data_available(calls.get(), take_all);
  return dds_create_reader(participant.handle(), topic.handle(), qos.get(), calls.get());
}

std::string policy_name(uint32_t refusals, uint32_t policy) {
  if (refusals == 0) return {};
  switch (policy) {
    case DDS_RELIABILITY_QOS_POLICY_ID: return "reliability";
    case DDS_DURABILITY_QOS_POLICY_ID: return "durability";
    case DDS_DEADLINE_QOS_POLICY_ID: return "deadline";
    case DDS_LIVELINESS_QOS_POLICY_ID: return "liveliness";
    case DDS_OWNERSHIP_QOS_POLICY_ID: return "ownership";
    case DDS_DATA_REPRESENTATION_QOS_POLICY_ID: return "data representation";
    default: return fmt::format("policy {}", policy);
  }
}

}  // namespace

int32_t checked(int32_t result, std::string_view action) {
  const std::string logged(trim(std::exchange(last_logged, {}).data(), " .\n"));
  if (result < 0)
    fail("DDS could not {} ({}); check the network, and CYCLONEDDS_URI if it is set", action,
         logged.empty() ? dds_strretcode(result) : logged);
  return result;
}

void catch_log() {
  dds_set_log_sink(
      [](void*, const dds_log_data_t* entry) {
        const bool is_first_error = entry->priority != DDS_LC_WARNING && last_logged[0] == '\0';
        if (is_first_error)
          std::copy_n(entry->message, std::min(entry->size, last_logged.size() - 1),
                      last_logged.begin());
      },
      nullptr);
}

Entity::~Entity() { dds_delete(handle_); }

Guid Entity::guid() const {
  dds_guid_t guid{};
  dds_get_guid(handle_, &guid);
  return std::to_array(guid.v);
}

Blob padded(std::string message) {
  message.resize((message.size() + 3) / 4 * 4);
  const auto owner = std::make_shared<const std::string>(std::move(message));
  return {as_bytes(*owner), owner};
}

Writer::Writer(const Entity& participant, const Channel& channel)
    : type_(type_of(channel)),
      topic_(make_topic(participant, channel, type_), "name " + channel.topic),
      writer_(make_writer(participant, topic_, channel), "publish " + channel.topic) {}

void Writer::write(const Blob& message) const {
  dds_writecdr(writer_.handle(), new_raw_sample(type_, message));
}

void Writer::wait_for_readers(std::chrono::nanoseconds longest) const {
  dds_wait_for_acks(writer_.handle(), std::max<int64_t>(longest.count(), 0));
}

bool Writer::has_readers() const {
  dds_publication_matched_status_t status{};
  dds_get_publication_matched_status(writer_.handle(), &status);
  return status.current_count > 0;
}

std::string Writer::refused_policy() const {
  dds_offered_incompatible_qos_status_t status{};
  dds_get_offered_incompatible_qos_status(writer_.handle(), &status);
  return policy_name(status.total_count, status.last_policy_id);
}

Reader::Reader(const Entity& participant, const Channel& channel, Listener listener)
    : listener_(std::move(listener)),
      type_(type_of(channel)),
      topic_(make_topic(participant, channel, type_), "name " + channel.topic),
      reader_(make_reader(participant, topic_, channel, listener_),
              "subscribe to " + channel.topic) {}

std::string Reader::refused_policy() const {
  dds_requested_incompatible_qos_status_t status{};
  dds_get_requested_incompatible_qos_status(reader_.handle(), &status);
  return policy_name(status.total_count, status.last_policy_id);
}

}  // namespace depthscope::dds
