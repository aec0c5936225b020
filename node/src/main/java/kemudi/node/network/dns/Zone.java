package kemudi.node.network.dns;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;

/// The names that we answer ourselves. Reading takes no lock, and a name that stays through a
/// change is never missing during it.
final class Zone {
  private static final String REVERSE = ".in-addr.arpa";

  private static final Pattern MADE_UP = Pattern.compile("\\d+-\\d+-\\d+-\\d+\\.");

  private final ClusterNetwork network;
  private final String suffix;
  private final String podSuffix;
  private final List<DnsRecord> authority;
  private final Map<Object, List<DnsRecord>> byOwner = new HashMap<>();
  private final Map<String, List<DnsRecord>> byName = new ConcurrentHashMap<>();

  /// How many records lie below each name. Such a name exists, or resolvers would deny those below.
  private final Map<String, Integer> ancestors = new ConcurrentHashMap<>();

  private final AtomicInteger turn = new AtomicInteger();

  Zone(ClusterNetwork network) {
    this.network = network;
    String domain = network.domain();
    suffix = "." + domain;
    podSuffix = ".pod." + domain;
    authority = List.of(DnsRecord.authority(domain));
    put(
        domain,
        List.of(
            authority.getFirst(),
            DnsRecord.pointer(domain, DnsRecord.NS, "ns.dns." + domain),
            DnsRecord.address("ns.dns." + domain, network.dnsAddress()),
            DnsRecord.text("dns-version." + domain, "1.1.0")));
  }

  /// Replaces an owner's records.
  synchronized void put(Object owner, List<DnsRecord> records) {
    List<DnsRecord> before =
        requireNonNullElse(
            records.isEmpty() ? byOwner.remove(owner) : byOwner.put(owner, records), List.of());
    if (before.equals(records)) {
      return;
    }
    records.forEach(record -> countAncestors(record.name(), 1));
    Map<String, List<DnsRecord>> fresh =
        records.stream().collect(Collectors.groupingBy(DnsRecord::name));
    Map<String, List<DnsRecord>> old =
        before.stream().collect(Collectors.groupingBy(DnsRecord::name));
    Stream.concat(fresh.keySet().stream(), old.keySet().stream())
        .distinct()
        .forEach(
            name -> {
              Set<DnsRecord> leaving = new HashSet<>(old.getOrDefault(name, List.of()));
              List<DnsRecord> now = new ArrayList<>(byName.getOrDefault(name, List.of()));
              now.removeIf(leaving::remove);
              now.addAll(fresh.getOrDefault(name, List.of()));
              byName.compute(name, (_, _) -> now.isEmpty() ? null : List.copyOf(now));
            });
    before.forEach(record -> countAncestors(record.name(), -1));
  }

  private void countAncestors(String name, int step) {
    for (int dot = name.indexOf('.');
        dot >= 0 && name.endsWith(suffix);
        dot = name.indexOf('.', dot + 1)) {
      ancestors.merge(
          name.substring(dot + 1), step, (count, more) -> count + more == 0 ? null : count + more);
    }
  }

  List<DnsRecord> recordsOf(String name) {
    return byName.getOrDefault(name, List.of());
  }

  /// Our answer, if the name is ours. It may be an alias, which is left to the caller to follow.
  Optional<Answer> answer(String name, int type) {
    List<DnsRecord> all = name.endsWith(podSuffix) ? podRecords(name) : recordsOf(name);
    if (all.isEmpty()) {
      if (name.endsWith(suffix)) {
        return Optional.of(
            nothing(
                ancestors.containsKey(name) || isAbovePods(name)
                    ? Answer.Code.OK
                    : Answer.Code.NO_SUCH_NAME));
      }
      return isOurReverse(name)
          ? Optional.of(Answer.of(Answer.Code.NO_SUCH_NAME))
          : Optional.empty();
    }
    List<DnsRecord> matching = new ArrayList<>();
    for (DnsRecord record : all) {
      if (record.type() == type || record.type() == DnsRecord.CNAME || type == DnsRecord.ANY) {
        matching.add(record);
      }
    }
    if (matching.isEmpty()) {
      return Optional.of(
          name.endsWith(suffix) || name.equals(network.domain())
              ? nothing(Answer.Code.OK)
              : Answer.of(Answer.Code.OK));
    }
    // A pod's own host name goes first, or a reverse lookup could give one that a Service made up.
    if (type == DnsRecord.PTR) {
      matching.sort(Comparator.comparing(record -> MADE_UP.matcher(record.target()).lookingAt()));
    } else if (matching.size() > 1) { // most clients take the first, so each has its turn
      Collections.rotate(matching, turn.incrementAndGet());
    }
    return Optional.of(
        new Answer(
            Answer.Code.OK,
            matching,
            List.of(),
            type == DnsRecord.SRV ? addressesOfTargets(matching) : List.of()));
  }

  private Answer nothing(Answer.Code code) {
    return new Answer(code, List.of(), authority, List.of());
  }

  private List<DnsRecord> addressesOfTargets(List<DnsRecord> services) {
    return services.stream()
        .filter(record -> record.type() == DnsRecord.SRV)
        .map(DnsRecord::target)
        .distinct()
        .flatMap(target -> recordsOf(target).stream())
        .filter(record -> record.type() == DnsRecord.A)
        .toList();
  }

  /// `10-244-0-5.NAMESPACE.pod.DOMAIN` is the address that it spells.
  private List<DnsRecord> podRecords(String name) {
    String[] labels = name.substring(0, name.length() - podSuffix.length()).split("\\.", -1);
    return labels.length != 2
        ? List.of()
        : IpAddress.tryParseV4(labels[0].replace('-', '.'))
            .map(address -> DnsRecord.address(name, address))
            .stream()
            .toList();
  }

  private boolean isAbovePods(String name) {
    return podSuffix.equals("." + name)
        || (name.endsWith(podSuffix) && name.indexOf('.') == name.length() - podSuffix.length());
  }

  /// No resolver outside can know the name of a pod's or a Service's address.
  private boolean isOurReverse(String name) {
    if (!name.endsWith(REVERSE)) {
      return false;
    }
    List<String> labels =
        List.of(name.substring(0, name.length() - REVERSE.length()).split("\\.", -1));
    return IpAddress.tryParseV4(String.join(".", labels.reversed()))
        .filter(address -> network.pods().contains(address) || network.services().contains(address))
        .isPresent();
  }
}
