#include "io/dds/graph.h"

#include <dds/dds.h>

#include "io/dds/address.h"
#include "io/dds/environment.h"
#include "io/support/lines.h"

namespace depthscope::dds {
namespace {

constexpr size_t max_endpoints = 65536;

std::string user_data_of(const dds_qos_t* qos) {
  void* data = nullptr;
  size_t size = 0;
  if (!dds_qget_userdata(qos, &data, &size) || data == nullptr) return {};
  const std::unique_ptr<void, decltype(&dds_free)> owner(data, dds_free);
  return {static_cast<const char*>(data), size};
}

// None for a service, or for DDS that is not ROS 2.
std::optional<Offer> offer_of(const dds_builtintopic_endpoint_t& endpoint) {
  std::string_view topic = endpoint.topic_name;
  const std::vector<std::string_view> type = split(endpoint.type_name, ":");
  if (type.size() != 4 || type[1] != "msg" || type[2] != "dds_" || !type[3].ends_with('_'))
    return std::nullopt;
  if (topic != discovery_topic) {
    if (!topic.starts_with("rt/") || !is_full_name(topic.substr(2))) return std::nullopt;
    topic.remove_prefix(2);
  }
  Offer offer{{std::string(topic),
               fmt::format("{}/msg/{}", type[0], type[3].substr(0, type[3].size() - 1))}};
  const std::string notes = user_data_of(endpoint.qos);
  constexpr std::string_view hash_key = "typehash=";
  for (const std::string_view note : split(notes, ";"))
    if (note.starts_with(hash_key)) offer.hash = note.substr(hash_key.size(), 80);
  offer.is_depthscope = contains(notes, own_mark);
  dds_reliability_kind_t reliability = DDS_RELIABILITY_RELIABLE;
  dds_durability_kind_t durability = DDS_DURABILITY_VOLATILE;
  dds_qget_reliability(endpoint.qos, &reliability, nullptr);
  dds_qget_durability(endpoint.qos, &durability);
  offer.is_reliable = reliability == DDS_RELIABILITY_RELIABLE;
  offer.is_latched = durability != DDS_DURABILITY_VOLATILE;
  return offer;
}

dds_entity_t watch(const Entity& participant, dds_entity_t built_in_topic) {
  return dds_create_reader(participant.handle(), built_in_topic, nullptr, nullptr);
}

}  // namespace

Graph::Graph(const Entity& participant)
    : own_(participant.guid()),
      publications_(watch(participant, DDS_BUILTIN_TOPIC_DCPSPUBLICATION), "list publishers"),
      subscriptions_(watch(participant, DDS_BUILTIN_TOPIC_DCPSSUBSCRIPTION), "list subscribers") {}

void Graph::update() {
  take(publications_, publishers_, true);
  take(subscriptions_, subscribers_, false);
}

void Graph::take(const Entity& reader, Endpoints& endpoints, bool keeps_every_topic) const {
  dds_sample_info_t info;
  for (void* loan = nullptr; dds_take(reader.handle(), &loan, &info, 1, 1) == 1; loan = nullptr) {
    const auto& endpoint = *static_cast<const dds_builtintopic_endpoint_t*>(loan);
    if (info.instance_state != DDS_IST_ALIVE) {
      endpoints.erase(info.instance_handle);
    } else if (info.valid_data && std::to_array(endpoint.participant_key.v) != own_ &&
               endpoints.size() < max_endpoints) {
      const std::optional<Offer> offer = offer_of(endpoint);
      if (offer && (keeps_every_topic || offer->topic == discovery_topic))
        endpoints[info.instance_handle] = *offer;
    }
    dds_return_loan(reader.handle(), &loan, 1);
  }
}

std::vector<Offer> Graph::offers() const {
  std::vector<Offer> all;
  for (const auto& [handle, offer] : publishers_)
    if (offer.topic != discovery_topic) all.push_back(offer);
  return all;
}

// Type hashes came with the shorter name, in Iron. Where releases are mixed the earlier form wins,
// since Humble can run out of memory on the later one.
std::optional<size_t> Graph::gid_bytes() const {
  std::optional<size_t> bytes;
  for (const auto& [handle, subscriber] : subscribers_) {
    if (subscriber.hash.empty()) return early_gid_bytes;
    bytes = later_gid_bytes;
  }
  return bytes;
}

}  // namespace depthscope::dds
