package kemudi.node.ingress;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Informer;
import kemudi.model.host.Listeners;
import kemudi.model.ingress.DoorReport;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.workload.PodFacts;
import kemudi.node.context.NodeContext;

/// Which of ports 80 and 443 the front door can have. A pod's `hostPort` wins over it, and so does
/// whatever listened first.
final class DoorPorts {
  private static final List<Integer> BOTH = List.of(Ports.HTTP, Ports.HTTPS);

  private final NodeContext context;
  private final Informer<Pod> pods;

  /// Finding a port's holder means reading every process, so it is done once for each refusal.
  private final Map<Integer, String> holders = new HashMap<>();

  private Set<String> toldPods = Set.of();

  DoorPorts(NodeContext context) {
    this.context = context;
    this.pods = context.pods();
  }

  void onChange(Runnable listener) {
    pods.onChange(
        pod -> {
          if (BOTH.stream().anyMatch(port -> PodFacts.holdsHostPort(pod, port))) {
            listener.run();
          }
        });
  }

  /// The ports to listen on, given those that it has now, and why not the others.
  DoorReport choose(Set<Integer> held) {
    pods.awaitSynced();
    Set<Integer> ports = new HashSet<>();
    Set<String> winners = new HashSet<>();
    List<String> troubles = new ArrayList<>();
    for (int port : BOTH) {
      Optional<Pod> winner =
          pods.list().stream().filter(pod -> PodFacts.holdsHostPort(pod, port)).findFirst();
      if (winner.isPresent()) {
        yieldTo(winner.get(), port, winners);
        troubles.add("Port " + port + " is left to a pod that has it as a hostPort.");
      } else if (held.contains(port) || isFree(port)) {
        ports.add(port);
        holders.remove(port);
      } else {
        String holder = holders.computeIfAbsent(port, _ -> holder(port));
        troubles.add(
            "Port "
                + port
                + " is in use by "
                + holder
                + ". Free it, or run `kemudi config set ingress other`.");
      }
    }
    toldPods = winners;
    return new DoorReport(ports, String.join(" ", troubles));
  }

  private void yieldTo(Pod pod, int port, Set<String> winners) {
    String mark = pod.uid() + ":" + port;
    winners.add(mark);
    if (!toldPods.contains(mark)) {
      context
          .events()
          .normal(
              pod.reference(),
              "IngressPortYielded",
              "The built-in front door leaves port "
                  + port
                  + " of node "
                  + context.name()
                  + " to this pod");
    }
  }

  private static String holder(int port) {
    String holder = Listeners.holder(port).orElse("another program");
    return holder.endsWith("(pid " + ProcessHandle.current().pid() + ")") ? "a Service" : holder;
  }

  private static boolean isFree(int port) {
    try (ServerSocket trial = new ServerSocket()) {
      trial.setReuseAddress(true);
      trial.bind(new InetSocketAddress(IpAddress.ANY.inet(), port));
      return true;
    } catch (IOException _) {
      return false;
    }
  }
}
