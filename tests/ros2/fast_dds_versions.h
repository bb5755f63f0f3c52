// What differs between Fast DDS 2 (Debian 12, ROS 2 up to Jazzy) and 3 (Debian 13).
#pragma once

#include <fastdds/dds/domain/DomainParticipantListener.hpp>
#include <fastdds/dds/topic/TopicDataType.hpp>
#include <string>

#if FAST_DDS_MAJOR >= 3
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.hpp>
#include <fastdds/utils/IPLocator.hpp>
#else
#include <fastdds/rtps/transport/UDPv4TransportDescriptor.h>
#endif

namespace peer {

using namespace eprosima::fastdds::dds;
#if FAST_DDS_MAJOR >= 3
namespace rtps = eprosima::fastdds::rtps;
constexpr auto success = RETCODE_OK;
#else
namespace rtps = eprosima::fastrtps::rtps;
constexpr auto success = ReturnCode_t::RETCODE_OK;
#endif

struct Endpoint {
  const char* topic;
  const char* type;
  const rtps::GUID_t& guid;
  const ReliabilityQosPolicy& reliability;
  const DurabilityQosPolicy& durability;
  const UserDataQosPolicy& user_data;
};

// A sample is a string that holds a serialised message.
// NOLINTBEGIN(readability-identifier-naming): Fast DDS's names
class SerialisedType final : public TopicDataType {
 public:
#if FAST_DDS_MAJOR >= 3
  explicit SerialisedType(const std::string& name) {
    set_name(name);
    max_serialized_type_size = 64;
  }
  bool serialize(const void* data, rtps::SerializedPayload_t& to, DataRepresentationId_t) override {
    return write(data, to);
  }
  bool deserialize(rtps::SerializedPayload_t& from, void* to) override { return read(from, to); }
  uint32_t calculate_serialized_size(const void* data, DataRepresentationId_t) override {
    return size_of(data);
  }
  void* create_data() override { return new std::string; }
  void delete_data(void* data) override { delete static_cast<std::string*>(data); }
  bool compute_key(rtps::SerializedPayload_t&, rtps::InstanceHandle_t&, bool) override {
    return false;
  }
  bool compute_key(const void*, rtps::InstanceHandle_t&, bool) override { return false; }
#else
  explicit SerialisedType(const std::string& name) {
    setName(name.c_str());
    m_typeSize = 64;
    m_isGetKeyDefined = false;
    auto_fill_type_object(false);
    auto_fill_type_information(false);
  }
  bool serialize(void* data, rtps::SerializedPayload_t* to) override { return write(data, *to); }
  bool deserialize(rtps::SerializedPayload_t* from, void* to) override { return read(*from, to); }
  std::function<uint32_t()> getSerializedSizeProvider(void* data) override {
    return [data] { return size_of(data); };
  }
  void* createData() override { return new std::string; }
  void deleteData(void* data) override { delete static_cast<std::string*>(data); }
  bool getKey(void*, rtps::InstanceHandle_t*, bool) override { return false; }
#endif

 private:
  static uint32_t size_of(const void* data) {
    return static_cast<const std::string*>(data)->size();
  }
  static bool write(const void* data, rtps::SerializedPayload_t& payload) {
    const auto& bytes = *static_cast<const std::string*>(data);
    payload.length = bytes.copy(reinterpret_cast<char*>(payload.data), payload.max_size);
    return true;
  }
  static bool read(const rtps::SerializedPayload_t& payload, void* data) {
    static_cast<std::string*>(data)->assign(reinterpret_cast<char*>(payload.data), payload.length);
    return true;
  }
};
// NOLINTEND(readability-identifier-naming)

class DiscoveryListener : public DomainParticipantListener {
  virtual void found(const rtps::GUID_t& participant, const UserDataQosPolicy& user_data) = 0;
  virtual void found(const char* kind, const Endpoint& endpoint) = 0;

#if FAST_DDS_MAJOR >= 3
  void on_participant_discovery(DomainParticipant*, rtps::ParticipantDiscoveryStatus status,
                                const ParticipantBuiltinTopicData& one, bool& is_ignored) override {
    is_ignored = false;
    if (status == rtps::ParticipantDiscoveryStatus::DISCOVERED_PARTICIPANT)
      found(one.guid, one.user_data);
  }
  void on_data_writer_discovery(DomainParticipant*, rtps::WriterDiscoveryStatus status,
                                const PublicationBuiltinTopicData& one, bool& is_ignored) override {
    is_ignored = false;
    if (status == rtps::WriterDiscoveryStatus::DISCOVERED_WRITER) found("writer", endpoint(one));
  }
  void on_data_reader_discovery(DomainParticipant*, rtps::ReaderDiscoveryStatus status,
                                const SubscriptionBuiltinTopicData& one,
                                bool& is_ignored) override {
    is_ignored = false;
    if (status == rtps::ReaderDiscoveryStatus::DISCOVERED_READER) found("reader", endpoint(one));
  }
  static Endpoint endpoint(const auto& one) {
    return {one.topic_name.c_str(), one.type_name.c_str(), one.guid,
            one.reliability,        one.durability,        one.user_data};
  }
#else
  using DomainParticipantListener::on_participant_discovery;
  void on_participant_discovery(DomainParticipant*, rtps::ParticipantDiscoveryInfo&& one) override {
    if (one.status == rtps::ParticipantDiscoveryInfo::DISCOVERED_PARTICIPANT)
      found(one.info.m_guid, one.info.m_userData);
  }
  void on_publisher_discovery(DomainParticipant*, rtps::WriterDiscoveryInfo&& one) override {
    if (one.status == rtps::WriterDiscoveryInfo::DISCOVERED_WRITER)
      found("writer", endpoint(one.info));
  }
  void on_subscriber_discovery(DomainParticipant*, rtps::ReaderDiscoveryInfo&& one) override {
    if (one.status == rtps::ReaderDiscoveryInfo::DISCOVERED_READER)
      found("reader", endpoint(one.info));
  }
  static Endpoint endpoint(const auto& one) {
    return {one.topicName().c_str(), one.typeName().c_str(), one.guid(),
            one.m_qos.m_reliability, one.m_qos.m_durability, one.m_qos.m_userData};
  }
#endif
};

}  // namespace peer
