package kemudi.node.network.peers;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import kemudi.model.host.Program;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonReader;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.node.network.kernel.RouteTable;
import org.jspecify.annotations.Nullable;

/// Keeps the kernel's routes as they are wanted. It starts a process only when they differ.
final class Routes {
  private @Nullable Map<Cidr, Route> applied;

  static void undo() {
    Program.of("ip", "-4", "route", "flush", "proto", Route.PROTOCOL).output();
  }

  /// Applies what is new or has gone missing, and takes away our routes that are not wanted.
  void keep(List<Route> wanted, RouteTable table) {
    Map<Cidr, Route> before = requireNonNullElse(applied, Map.of());
    Map<Cidr, Route> now = new LinkedHashMap<>();
    wanted.forEach(route -> now.put(route.target(), route));
    List<String> commands = new ArrayList<>();
    for (Route route : now.values()) {
      if (!route.equals(before.get(route.target()))
          || !table.has(route.target(), route.gateway())) {
        commands.add(route.command());
      }
    }
    for (Cidr target : applied == null ? leftByLastRun() : before.keySet()) {
      if (!now.containsKey(target) && table.has(target)) {
        commands.add("route flush exact " + target + " proto " + Route.PROTOCOL);
      }
    }
    applied = now; // one that fails is missing from the next table, and so is tried again
    if (!commands.isEmpty()) {
      Program.of("ip", "-4", "-force", "-batch", "-")
          .withInput(String.join("\n", commands) + "\n")
          .output();
    }
  }

  private static List<Cidr> leftByLastRun() {
    return JsonReader.read(
                Program.of("ip", "-4", "-json", "route", "show", "proto", Route.PROTOCOL).output())
            instanceof JsonArray routes
        ? routes.objects().stream()
            .map(route -> route.string("dst"))
            .flatMap(
                target ->
                    Cidr.tryParse(target)
                        .or(() -> IpAddress.tryParse(target).map(Cidr::of))
                        .stream())
            .toList()
        : List.of();
  }
}
