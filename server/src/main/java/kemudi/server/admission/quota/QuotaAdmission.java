package kemudi.server.admission.quota;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.ResourceQuota;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.model.value.Quantity;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import kemudi.server.admission.Versions;
import org.jspecify.annotations.Nullable;

/// Refuses a write that would take a namespace past a quota. What is stored counts, and so does
/// what was admitted and is on its way to the store.
public final class QuotaAdmission implements Admission {
  /// A pod must say what it needs of these, or a quota on them would mean nothing.
  private static final Set<String> MANDATORY =
      Set.of("cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory");

  private record Underway(String resource, String namespace, JsonObject object) {}

  private final Census census;
  private final Versions versions;
  private final Map<Object, Underway> underway = new ConcurrentHashMap<>();

  /// Namespaces share these by their hash. One is held while counting, but not during a commit.
  private final List<ReentrantLock> locks = Stream.generate(ReentrantLock::new).limit(16).toList();

  public QuotaAdmission(Census census, Versions versions) {
    this.census = census;
    this.versions = versions;
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    String namespace = request.key().namespace();
    if (object == null || namespace.isEmpty() || !mayCost(request)) {
      return;
    }
    List<ResourceQuota> quotas = census.quotas(namespace);
    if (quotas.isEmpty()) {
      return;
    }
    String resource = versions.storedAs(request.type());
    List<Allowance> allowances =
        quotas.stream()
            .flatMap(quota -> Allowance.of(quota).stream())
            .filter(each -> each.resource().equals(resource) && each.covers(object))
            .toList();
    if (resource.equals(Charges.PODS)) {
      allowances.forEach(
          allowance -> requireStated(Pod.TYPE.view(object).spec(), allowance, request));
    }
    List<Allowance> charged =
        allowances.stream().filter(each -> !increase(each, object, request).isEmpty()).toList();
    if (!charged.isEmpty()) {
      census.typeOf(resource).ifPresent(type -> reserve(type, charged, object, request));
    }
  }

  private static boolean mayCost(AdmissionRequest request) {
    return request.operation() == Operation.UPDATE
        ? (request.subresource().isEmpty() || request.subresource().equals("resize"))
            && Charges.isMeasured(request.type().groupResource())
        : request.is(Operation.CREATE, request.type());
  }

  private void reserve(
      ResourceType<?> type,
      List<Allowance> allowances,
      JsonObject object,
      AdmissionRequest request) {
    Underway write = new Underway(type.groupResource(), request.key().namespace(), object);
    ReentrantLock lock = locks.get(Math.floorMod(write.namespace().hashCode(), locks.size()));
    lock.lock();
    try {
      // In this order: a write leaves `underway` only after its commit, so it is seen at least
      // once.
      List<JsonObject> present = new ArrayList<>();
      underway.values().stream()
          .filter(
              other ->
                  other.namespace().equals(write.namespace())
                      && other.resource().equals(write.resource()))
          .forEach(other -> present.add(other.object()));
      present.addAll(census.objects(type, write.namespace()));
      allowances.forEach(allowance -> requireRoom(allowance, present, object, request));
      if (!request.context().dryRun()) {
        Object ticket = new Object();
        underway.put(ticket, write);
        request.afterAttempt().accept(() -> underway.remove(ticket));
      }
    } finally {
      lock.unlock();
    }
  }

  private static void requireRoom(
      Allowance allowance, List<JsonObject> present, JsonObject object, AdmissionRequest request) {
    Map<String, Quantity> used = allowance.used(present, request.context().now());
    Map<String, Quantity> excess = increase(allowance, object, request);
    excess
        .entrySet()
        .removeIf(
            asked ->
                asked
                        .getValue()
                        .plus(requireNonNull(used.get(asked.getKey())))
                        .compareTo(requireNonNull(allowance.hard().get(asked.getKey())))
                    <= 0);
    if (!excess.isEmpty()) {
      Function<Map<String, Quantity>, String> shown =
          amounts ->
              excess.keySet().stream()
                  .map(name -> name + "=" + amounts.get(name))
                  .collect(Collectors.joining(","));
      throw request.forbidden(
          "exceeded quota: %s, requested: %s, used: %s, limited: %s"
              .formatted(
                  allowance.quota().name(),
                  shown.apply(excess),
                  shown.apply(used),
                  shown.apply(allowance.hard())));
    }
  }

  /// What the write takes beyond what the object has taken so far.
  private static Map<String, Quantity> increase(
      Allowance allowance, JsonObject object, AdmissionRequest request) {
    Instant now = request.context().now();
    Map<String, Quantity> more = allowance.charge(object, now);
    allowance
        .charge(request.old(), now)
        .forEach((name, before) -> more.computeIfPresent(name, (_, after) -> after.minus(before)));
    more.values().removeIf(amount -> amount.signum() <= 0);
    return more;
  }

  /// A pod that is older than the quota can still be labelled and deleted.
  private static void requireStated(PodSpec pod, Allowance allowance, AdmissionRequest request) {
    JsonObject old = request.old();
    boolean settled = old != null && request.subresource().isEmpty() && allowance.covers(old);
    if (settled
        || !pod.resourcesOrEmpty().requests().isEmpty()
        || !pod.resourcesOrEmpty().limits().isEmpty()) {
      return;
    }
    List<String> missing = new ArrayList<>();
    for (String name : allowance.hard().keySet().stream().filter(MANDATORY::contains).toList()) {
      String resource = name.substring(name.indexOf('.') + 1);
      List<String> silent =
          Stream.concat(pod.containers().stream(), pod.initContainers().stream())
              .filter(
                  each ->
                      !(name.startsWith("limits.")
                              ? each.resources().limits()
                              : each.resources().requests())
                          .containsKey(resource))
              .map(Container::name)
              .sorted()
              .toList();
      if (!silent.isEmpty()) {
        missing.add(name + " for: " + String.join(",", silent));
      }
    }
    if (!missing.isEmpty()) {
      throw request.forbidden(
          "failed quota: "
              + allowance.quota().name()
              + ": must specify "
              + String.join("; ", missing));
    }
  }
}
