package kemudi.server.kinds.devices;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.model.api.resource.AllocationResult;
import kemudi.model.api.resource.NetworkDeviceData;
import kemudi.model.api.resource.ResourceClaim;
import kemudi.model.api.resource.ResourceClaimConsumerReference;
import kemudi.model.api.resource.ResourceClaimStatus;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.pod.spec.AffinityChecks;
import kemudi.server.validation.AddressChecks;
import kemudi.server.validation.ConditionChecks;
import kemudi.server.validation.FieldErrors;

/// Checks the status of a ResourceClaim: the devices that it was given, and who uses them.
final class Allocations {
  private static final int MOST_CONSUMERS = 256;

  private Allocations() {}

  static ResourceClaimStatus withoutAlphaFields(ResourceClaimStatus status) {
    ResourceClaimStatus result = status.editEachOfDevices(device -> device.withShareID(null));
    return status.allocation() == null
        ? result
        : result.editAllocation(
            allocation ->
                allocation
                    .withAllocationTimestamp(null)
                    .editDevices(
                        devices ->
                            devices.editEachOfResults(
                                each ->
                                    each.withTolerations(List.of())
                                        .withShareID(null)
                                        .withConsumedCapacity(Map.of())
                                        .withBindingConditions(List.of())
                                        .withBindingFailureConditions(List.of()))));
  }

  static void validate(
      ResourceClaim claim, ResourceClaim old, AdminAccess admin, FieldErrors errors) {
    AllocationResult allocation = claim.status().allocation();
    consumers(claim, old, errors.at("reservedFor"));
    devices(claim.status(), errors.at("devices"));
    if (allocation != null && old.status().allocation() != null) {
      errors.at("allocation").requireUnchanged(allocation, old.status().allocation());
    } else if (allocation != null) {
      allocation(allocation, ClaimSpecs.requestNames(claim.spec()), errors.at("allocation"));
      errors
          .at("allocation", "devices", "results")
          .each(
              allocation.devices().results(),
              (result, at) -> {
                if (result.adminAccessOr(false)) {
                  admin.require(claim.namespace(), at.at("adminAccess"));
                }
              });
    }
  }

  private static void consumers(ResourceClaim claim, ResourceClaim old, FieldErrors errors) {
    List<ResourceClaimConsumerReference> consumers = claim.status().reservedFor();
    Set<String> uids = new HashSet<>();
    DeviceChecks.list(
        consumers,
        MOST_CONSUMERS,
        errors,
        (consumer, at) -> {
          at.at("resource").requireSet(consumer.resource());
          at.at("name").requireSet(consumer.name());
          at.at("uid").requireSet(consumer.uid());
          if (!uids.add(consumer.uid())) {
            at.at("uid").duplicate(consumer.uid());
          }
        });
    if (!consumers.isEmpty() && claim.status().allocation() == null) {
      errors.forbidden("may not be specified when `allocated` is not set");
    } else if (claim.isDeleting() && !old.status().reservedFor().containsAll(consumers)) {
      errors.forbidden(
          "new entries may not be added while `deallocationRequested` or `deletionTimestamp` are set");
    }
  }

  private static void allocation(
      AllocationResult allocation, Set<String> requests, FieldErrors errors) {
    DeviceChecks.list(
        allocation.devices().results(),
        DeviceChecks.MOST,
        errors.at("devices", "results"),
        (result, at) -> {
          ClaimSpecs.reference(result.request(), requests, at.at("request"));
          device(result.json(), at);
        });
    DeviceChecks.list(
        allocation.devices().config(),
        2 * DeviceChecks.MOST,
        errors.at("devices", "config"),
        (config, at) -> {
          if (at.at("source").requireSet(config.source())) {
            at.at("source").requireOneOf(config.source(), "FromClaim", "FromClass");
          }
          ClaimSpecs.references(config.requests(), requests, at.at("requests"));
          DeviceChecks.opaque(config.opaque(), at);
        });
    if (allocation.nodeSelector() != null) {
      AffinityChecks.nodeSelector(allocation.nodeSelectorOrEmpty(), errors.at("nodeSelector"));
    }
  }

  private static void device(JsonObject device, FieldErrors errors) {
    DeviceChecks.driver(device.string("driver"), errors.at("driver"));
    DeviceChecks.pool(device.string("pool"), errors.at("pool"));
    errors.at("device").requireName(device.string("device"), NameRule.DNS_LABEL);
  }

  private static String id(JsonObject device) {
    return device.string("driver") + "/" + device.string("pool") + "/" + device.string("device");
  }

  private static void devices(ResourceClaimStatus status, FieldErrors errors) {
    Set<String> allocated =
        status.allocationOrEmpty().devices().results().stream()
            .map(each -> id(each.json()))
            .collect(Collectors.toSet());
    Set<String> seen = new HashSet<>();
    errors.each(
        status.devices(),
        (device, at) -> {
          String id = id(device.json());
          device(device.json(), at);
          at.require(allocated.contains(id), id, "must be an allocated device in the claim");
          if (!seen.add(id)) {
            at.at("deviceID").duplicate(id);
          }
          at.at("conditions").requireAtMostItems(device.conditions().size(), 8);
          ConditionChecks.validate(device.conditions(), at.at("conditions"));
          Json data = device.data();
          if (data != null && !(data instanceof JsonNull)) {
            DeviceChecks.data(data, at.at("data"));
          }
          NetworkDeviceData network = device.networkDataOrEmpty();
          at.at("networkData", "interfaceName").requireAtMostBytes(network.interfaceName(), 256);
          at.at("networkData", "hardwareAddress")
              .requireAtMostBytes(network.hardwareAddress(), 128);
          DeviceChecks.list(
              network.ips(),
              16,
              at.at("networkData", "ips"),
              (address, place) ->
                  place.require(
                      AddressChecks.parseRange(address).isPresent(),
                      address,
                      "must be a valid address in CIDR form, (e.g. 10.9.8.7/24 or 2001:db8::1/64)"));
          at.at("networkData", "ips").requireDistinct(network.ips());
        });
  }
}
