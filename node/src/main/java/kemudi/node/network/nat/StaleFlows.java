package kemudi.node.network.nat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.Program;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.IpAddress;
import kemudi.node.network.kernel.Links;

/// Ends the UDP flows that conntrack still sends to where a frontend no longer leads. TCP learns of
/// a lost backend by itself, but a UDP client that keeps its port would stay with it for ever.
public final class StaleFlows implements AutoCloseable {
  private static final Pattern FLOW =
      Pattern.compile("dst=(\\S+) sport=\\d+ dport=(\\d+) .*?src=(\\S+) dst=\\S+ sport=(\\d+)");

  /// The flows that called one address and port, and are answered from another.
  record Flow(IpAddress called, int calledPort, IpAddress answering, int answeringPort) {}

  private final Map<Frontend, List<Backend>> unchecked = new ConcurrentHashMap<>();
  private final WorkQueue<String> queue;

  public StaleFlows(Timers timers) {
    queue = new WorkQueue<>("stale flows", timers);
    queue.serve(1, _ -> sweep());
  }

  /// Says where a frontend leads now that its rules are in.
  public void check(Frontend frontend, List<Backend> backends) {
    if (frontend.protocol() == Protocol.UDP) {
      unchecked.put(frontend, backends);
      queue.add("udp");
    }
  }

  private Next sweep() {
    Map<Frontend, List<Backend>> batch = Map.copyOf(unchecked);
    String listing = Program.of("conntrack", "-L", "-f", "ipv4", "-p", "udp").output();
    Map<IpAddress, Boolean> local = new HashMap<>();
    for (Flow flow :
        stale(listing, batch, address -> local.computeIfAbsent(address, Links::isLocal))) {
      Program.of(
              "conntrack",
              "-D",
              "-p",
              "udp",
              "--orig-dst",
              flow.called().toString(),
              "--orig-port-dst",
              Integer.toString(flow.calledPort()),
              "--reply-src",
              flow.answering().toString(),
              "--reply-port-src",
              Integer.toString(flow.answeringPort()))
          .run(); // fails if they have ended meanwhile
    }
    batch.forEach(unchecked::remove);
    return Next.DONE;
  }

  static List<Flow> stale(
      String listing, Map<Frontend, List<Backend>> frontends, Predicate<IpAddress> isLocal) {
    return FLOW.matcher(listing)
        .results()
        .map(found -> List.of(found.group(1), found.group(2), found.group(3), found.group(4)))
        .distinct()
        .map(
            words ->
                new Flow(
                    IpAddress.parse(words.get(0)),
                    Integer.parseInt(words.get(1)),
                    IpAddress.parse(words.get(2)),
                    Integer.parseInt(words.get(3))))
        .filter(
            flow -> {
              List<Backend> backends =
                  frontends.get(new Frontend(flow.called(), Protocol.UDP, flow.calledPort()));
              List<Backend> everywhere =
                  frontends.get(Frontend.everywhere(Protocol.UDP, flow.calledPort()));
              if (backends == null
                  && everywhere != null
                  && !flow.called().isLoopback()
                  && isLocal.test(flow.called())) {
                backends = everywhere;
              }
              return backends != null
                  && backends.stream()
                      .noneMatch(
                          backend ->
                              backend.address().equals(flow.answering())
                                  && backend.port() == flow.answeringPort());
            })
        .toList();
  }

  @Override
  public void close() {
    queue.close();
  }
}
