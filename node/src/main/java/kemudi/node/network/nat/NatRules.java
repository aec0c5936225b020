package kemudi.node.network.nat;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.net.ClusterNetwork;
import kemudi.node.network.nat.Translation.Masquerade;
import kemudi.node.network.nft.Item.Lookup;
import kemudi.node.network.nft.Ruleset;

/// The rules for translations.
///
/// A packet's destination is looked up in one map. For an ordinary frontend that leads to a chain
/// that all frontends with as many backends share, which draws a number and looks the backend up in
/// a second map: adding one is adding elements. Only affinity, source ranges, the Local policy and
/// `hostPort` need a chain of their own.
public record NatRules(ClusterNetwork network) {
  /// Refuses a connection at once. A reset, unlike an ICMP error, is never rate limited.
  public static final String REFUSE = "goto refuse";

  /// The bit that CNI plugins leave to the Service proxy.
  private static final String MARK = "meta mark set meta mark | 0x4000";

  private static final Lookup ADDRESSES =
      Lookup.map("addresses", "type ipv4_addr . inet_proto . inet_service : verdict");
  private static final Lookup PORTS =
      Lookup.map("ports", "type inet_proto . inet_service : verdict");
  private static final Lookup EMPTY_PORTS =
      Lookup.set("empty-ports", "type inet_proto . inet_service");
  private static final Lookup HAIRPINS = Lookup.set("hairpins", "type ipv4_addr . ipv4_addr");

  /// The rules that are there whatever is translated.
  public Ruleset base() {
    Ruleset.Builder rules = new Ruleset.Builder();
    List.of(ADDRESSES, PORTS, EMPTY_PORTS, HAIRPINS).forEach(rules::declare);
    rules.chain("refuse", List.of("meta l4proto tcp reject with tcp reset", "reject"));
    rules.chain(
        "translate",
        List.of(
            "ip daddr . meta l4proto . th dport vmap @addresses",
            "ip daddr " + network.services() + " " + REFUSE,
            // The daemon relays what is sent to localhost: the kernel would need route_localnet.
            "ip daddr != 127.0.0.0/8 fib daddr type local meta l4proto . th dport vmap @ports",
            "ip daddr 127.0.0.0/8 meta l4proto . th dport @empty-ports " + REFUSE));
    rules.hook("translate-prerouting", "nat hook prerouting priority -100", "goto translate");
    rules.hook("translate-output", "nat hook output priority -100", "goto translate");
    rules.hook(
        "translate-postrouting",
        "nat hook postrouting priority 100",
        // The mark is cleared, or a tunnel's outer packet would be masqueraded too.
        "meta mark & 0x4000 != 0 meta mark set meta mark ^ 0x4000 masquerade fully-random",
        "ct status dnat ip saddr . ip daddr @hairpins masquerade fully-random");
    return rules.build();
  }

  /// The rules for one owner's translations. They share what they remember of clients, under a name
  /// that is made from `owner`.
  public Ruleset of(String owner, List<Translation> translations) {
    Ruleset.Builder rules = new Ruleset.Builder();
    String scope = Integer.toHexString(owner.hashCode());
    for (Translation translation : translations) {
      Frontend frontend = translation.frontend();
      if (translation.allBackends().isEmpty() && network.services().contains(frontend.address())) {
        // The whole range refuses. So a new Service needs no commit that its endpoints would wait
        // for.
        continue;
      }
      String port = frontend.protocol() + " . " + frontend.port();
      String verdict = verdict(translation, scope, rules);
      if (frontend.isEverywhere()) {
        rules.put(PORTS, port, verdict);
        if (translation.backends().isEmpty()) {
          rules.add(EMPTY_PORTS, port);
        }
      } else {
        rules.put(ADDRESSES, frontend.address() + " . " + port, verdict);
      }
      // Not only the local ones: a hand-made endpoint may be a pod here, and not say so.
      translation
          .allBackends()
          .forEach(backend -> rules.add(HAIRPINS, backend.address() + " . " + backend.address()));
    }
    return rules.build();
  }

  private String verdict(Translation translation, String scope, Ruleset.Builder rules) {
    Frontend frontend = translation.frontend();
    String name = frontend.protocol() + "-" + frontend.address() + "-" + frontend.port();
    String usual;
    if (translation.backends().isEmpty()) {
      usual = REFUSE;
    } else if (translation.affinity().isZero() && translation.masquerade() != Masquerade.NONE) {
      usual = drawFromMap(translation, rules);
    } else {
      List<String> steps = new ArrayList<>(marking(translation.masquerade()));
      steps.addAll(drawFromList(translation, translation.backends(), scope, rules));
      usual = own(name + "-any", steps, rules);
    }

    List<String> steps = new ArrayList<>();
    if (!translation.clients().isEmpty()) {
      steps.add(Ruleset.outside("ip saddr", translation.clients()) + "drop");
    }
    translation
        .outsideBackends()
        .ifPresent(
            local ->
                steps.add(
                    "ip saddr != "
                        + network.pods()
                        + " fib saddr type != local "
                        + (local.isEmpty()
                            ? REFUSE
                            : own(
                                name + "-local",
                                drawFromList(translation, local, scope, rules),
                                rules))));
    if (steps.isEmpty()) {
      return usual;
    }
    steps.add(usual);
    return own(name, steps, rules);
  }

  private String drawFromMap(Translation translation, Ruleset.Builder rules) {
    Frontend frontend = translation.frontend();
    // Each protocol has its own map because nft 1.0 cannot read back one typed with `th dport`.
    String family = frontend.protocol() + (frontend.isEverywhere() ? "-port" : "-address");
    String port = frontend.protocol() + " dport";
    String fields = (frontend.isEverywhere() ? "" : "ip daddr . ") + port + " . numgen random mod ";
    String key =
        (frontend.isEverywhere() ? "" : frontend.address() + " . ") + frontend.port() + " . ";
    Lookup map = Lookup.map(family + "-backends", "typeof " + fields + "1 : ip daddr . " + port);
    List<Backend> backends = translation.backends();
    for (int i = 0; i < backends.size(); i++) {
      rules.put(map, key + i, backends.get(i).address() + " . " + backends.get(i).port());
    }
    List<String> steps = new ArrayList<>(marking(translation.masquerade()));
    steps.add("dnat ip to " + fields + backends.size() + " map @" + map.name());
    String suffix = translation.masquerade() == Masquerade.ALL ? "-masqueraded" : "";
    return own(family + "-one-of-" + backends.size() + suffix, steps, rules);
  }

  private static List<String> drawFromList(
      Translation translation, List<Backend> backends, String scope, Ruleset.Builder rules) {
    List<String> remembered = new ArrayList<>();
    List<String> drawn = new ArrayList<>();
    for (Backend backend : backends) {
      String send = "meta l4proto " + translation.frontend().protocol() + " dnat to " + backend;
      int left = backends.size() - drawn.size();
      String draw = left == 1 ? "" : "numgen random mod " + left + " == 0 ";
      if (translation.affinity().isZero()) {
        drawn.add(draw + send);
        continue;
      }
      Lookup clients =
          Lookup.set(
              "clients-" + scope + "-" + backend.address() + "-" + backend.port(),
              "type ipv4_addr; flags dynamic,timeout");
      rules.declare(clients);
      String remember =
          "update @"
              + clients.name()
              + " { ip saddr timeout "
              + translation.affinity().toSeconds()
              + "s } ";
      remembered.add("ip saddr @" + clients.name() + " " + remember + send);
      drawn.add(draw + remember + send);
    }
    if (!remembered.isEmpty()) {
      drawn.add(
          "meta l4proto "
              + translation.frontend().protocol()
              + " dnat to "
              + backends.getLast()); // if its set is full
    }
    remembered.addAll(drawn);
    return remembered;
  }

  private List<String> marking(Masquerade masquerade) {
    return switch (masquerade) {
      case NONE -> List.of();
      case ALL_BUT_PODS -> List.of("ip saddr != " + network.pods() + " " + MARK);
      case ALL -> List.of(MARK);
    };
  }

  private static String own(String chain, List<String> steps, Ruleset.Builder rules) {
    rules.chain(chain, steps);
    return "goto " + chain;
  }
}
