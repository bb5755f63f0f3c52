// A Fast DDS participant that passes serialised messages between its pipes and the network.
// usage: fast_dds_peer DOMAIN [loopback]. Each command is a line, and each event too:
//   publish|subscribe TOPIC TYPE reliable|sensor|latched USER_DATA     withdraw TOPIC
//   store TOPIC BYTES, then the bytes     send TOPIC NUMBER [STAMP_NS]     brief
//   message TOPIC TIME_NS BYTES, then the bytes     sent TOPIC TIME_NS STAMP_NS
//   matched TOPIC COUNT     participant GUID USER_DATA
//   writer|reader TOPIC TYPE GUID RELIABLE LATCHED USER_DATA
#include <atomic>
#include <chrono>
#include <cstring>
#include <fastdds/dds/domain/DomainParticipant.hpp>
#include <fastdds/dds/domain/DomainParticipantFactory.hpp>
#include <fastdds/dds/publisher/DataWriter.hpp>
#include <fastdds/dds/publisher/Publisher.hpp>
#include <fastdds/dds/subscriber/DataReader.hpp>
#include <fastdds/dds/subscriber/SampleInfo.hpp>
#include <fastdds/dds/subscriber/Subscriber.hpp>
#include <iostream>
#include <map>
#include <mutex>
#include <sstream>

#include "fast_dds_versions.h"

namespace {

using namespace peer;

int64_t now_ns() { return std::chrono::steady_clock::now().time_since_epoch().count(); }

std::string hex_of(const rtps::GUID_t& guid) {
  constexpr const char* digits = "0123456789abcdef";
  std::string text;
  for (const uint8_t byte : guid.guidPrefix.value) text += {digits[byte >> 4], digits[byte & 15]};
  for (const uint8_t byte : guid.entityId.value) text += {digits[byte >> 4], digits[byte & 15]};
  return text;
}

std::string text_of(const std::vector<uint8_t>& data) {
  return data.empty() ? "-" : std::string(data.begin(), data.end());
}

class Events final : public DiscoveryListener {
 public:
  template <class... Words>
  void tell(std::string_view bytes, const Words&... words) {
    const std::scoped_lock lock(mutex_);
    ((std::cout << words << ' '), ...) << '\n' << bytes << std::flush;
  }

  std::atomic<bool> is_brief = false;  // only the start of a message is told, with its stamp

 private:
  void found(const rtps::GUID_t& participant, const UserDataQosPolicy& user_data) override {
    tell("", "participant", hex_of(participant), text_of(user_data.data_vec()));
  }
  void found(const char* kind, const Endpoint& one) override {
    tell("", kind, one.topic, one.type, hex_of(one.guid),
         one.reliability.kind == RELIABLE_RELIABILITY_QOS,
         one.durability.kind != VOLATILE_DURABILITY_QOS, text_of(one.user_data.data_vec()));
  }
  void on_publication_matched(DataWriter* writer, const PublicationMatchedStatus& now) override {
    tell("", "matched", writer->get_topic()->get_name(), now.current_count);
  }
  void on_subscription_matched(DataReader* reader, const SubscriptionMatchedStatus& now) override {
    tell("", "matched", reader->get_topicdescription()->get_name(), now.current_count);
  }
  void on_data_available(DataReader* reader) override {
    thread_local std::string bytes;
    for (SampleInfo info; reader->take_next_sample(&bytes, &info) == success;) {
      const std::string_view told = std::string_view(bytes).substr(0, is_brief ? 12 : bytes.size());
      if (info.valid_data)
        tell(told, "message", reader->get_topicdescription()->get_name(), now_ns(), told.size());
    }
  }

  std::mutex mutex_;
};

// UDP alone, since shared memory reaches beyond a network namespace.
DomainParticipantQos participant_qos(bool is_on_loopback) {
  DomainParticipantQos qos;
  const auto udp = std::make_shared<eprosima::fastdds::rtps::UDPv4TransportDescriptor>();
  udp->sendBufferSize = udp->receiveBufferSize = 32 << 20;
  qos.transport().use_builtin_transports = false;
  qos.transport().user_transports.push_back(udp);
  if (!is_on_loopback) return qos;
  udp->interfaceWhiteList.emplace_back("127.0.0.1");
  rtps::Locator_t here;
  rtps::IPLocator::setIPv4(here, "127.0.0.1");
  qos.wire_protocol().builtin.initialPeersList.push_back(here);
  qos.wire_protocol().builtin.metatrafficUnicastLocatorList.push_back(here);
  return qos;
}

// As rmw_fastrtps sets them.
template <class Qos>
Qos endpoint_qos(Qos qos, const std::string& profile, const std::string& user_data) {
  qos.reliability().kind =
      profile == "sensor" ? BEST_EFFORT_RELIABILITY_QOS : RELIABLE_RELIABILITY_QOS;
  qos.durability().kind =
      profile == "latched" ? TRANSIENT_LOCAL_DURABILITY_QOS : VOLATILE_DURABILITY_QOS;
  qos.history().kind = KEEP_LAST_HISTORY_QOS;
  qos.history().depth = 10;
  qos.endpoint().history_memory_policy = rtps::PREALLOCATED_WITH_REALLOC_MEMORY_MODE;
  qos.data_sharing().off();
  qos.user_data().data_vec({user_data.begin(), user_data.end()});
  return qos;
}

void obey(DomainParticipant& participant, Events& events) {
  Publisher& publisher = *participant.create_publisher(PUBLISHER_QOS_DEFAULT);
  Subscriber& subscriber = *participant.create_subscriber(SUBSCRIBER_QOS_DEFAULT);
  std::map<std::string, Topic*> topics;
  std::map<std::string, DataWriter*> writers;
  std::map<std::string, std::vector<std::string>> stored;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::string command, name;
    words >> command >> name;
    if (command == "publish" || command == "subscribe") {
      std::string type, profile, user_data;
      words >> type >> profile >> user_data;
      if (participant.find_type(type).empty())
        participant.register_type(TypeSupport(new SerialisedType(type)));
      Topic*& topic = topics[name];
      if (topic == nullptr) topic = participant.create_topic(name, type, TOPIC_QOS_DEFAULT);
      if (command == "publish")
        writers[name] = publisher.create_datawriter(
            topic, endpoint_qos(DATAWRITER_QOS_DEFAULT, profile, user_data), &events);
      else
        subscriber.create_datareader(
            topic, endpoint_qos(DATAREADER_QOS_DEFAULT, profile, user_data), &events);
    } else if (command == "withdraw") {
      publisher.delete_datawriter(writers.extract(name).mapped());
    } else if (command == "store") {
      std::streamsize size = 0;
      words >> size;
      std::cin.read(stored[name].emplace_back(size, '\0').data(), size);
    } else if (command == "send") {
      size_t number = 0;
      int64_t stamp_ns = 0;
      words >> number;
      std::string& bytes = stored[name].at(number);
      if (words >> stamp_ns) {
        const int32_t stamp[] = {static_cast<int32_t>(stamp_ns / 1'000'000'000),
                                 static_cast<int32_t>(stamp_ns % 1'000'000'000)};
        std::memcpy(bytes.data() + 4, stamp, sizeof stamp);
      }
      const int64_t start = now_ns();
      writers.at(name)->write(&bytes);
      events.tell("", "sent", name, start, stamp_ns);
    } else if (command == "brief") {
      events.is_brief = true;
    }
  }
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 2) return 2;
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  Events events;
  DomainParticipantFactory& factory = *DomainParticipantFactory::get_instance();
  DomainParticipant* participant = factory.create_participant(
      std::stoi(arguments[1]), participant_qos(count > 2), &events, StatusMask::none());
  if (participant == nullptr) return 1;
  obey(*participant, events);
  participant->delete_contained_entities();
  factory.delete_participant(participant);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
