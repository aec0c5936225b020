package kemudi.node.ingress.haproxy;

import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import kemudi.node.ingress.plan.Backend;
import kemudi.node.ingress.plan.Members;
import kemudi.node.ingress.plan.Plan;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Knows what HAProxy has been told, and tells it the difference: members in place, the rest by a
/// reload. Used by one thread at a time.
public final class LiveProxy {
  private static final Logger LOG = LoggerFactory.getLogger(LiveProxy.class);
  private static final Pattern USUAL_REPLY =
      Pattern.compile("|New server registered.*|.*Already exists.*");

  private final Haproxy haproxy;
  private final Map<String, Members> members = new HashMap<>();

  /// Servers that get no more requests. One cannot be deleted until its last connection ends.
  private final Set<String> leaving = new HashSet<>();

  private Map<String, BackendText> backends = Map.of();
  private Optional<Plan> loaded = Optional.empty();

  public LiveProxy(Haproxy haproxy) {
    this.haproxy = haproxy;
  }

  /// Whether HAProxy runs, and is known to hold what it was told.
  public boolean isInStep() {
    return loaded.isPresent() && haproxy.isRunning();
  }

  public boolean runs(Plan plan) {
    return isInStep() && loaded.get().equals(plan);
  }

  /// Starts or reloads HAProxy.
  public void load(Plan plan, Map<String, Members> all) throws IOException {
    haproxy.load(plan, all);
    loaded = Optional.of(plan);
    backends =
        plan.backends().stream()
            .collect(
                toMap(Backend::name, backend -> new BackendText(backend, plan, haproxy.folder())));
    members.clear();
    members.putAll(all);
    leaving.clear();
  }

  /// Changes the members of those backends that are loaded.
  public void setMembers(Map<String, Members> wanted) {
    if (!isInStep()) {
      return;
    }
    List<String> commands = new ArrayList<>();
    wanted.forEach(
        (name, after) -> {
          BackendText backend = backends.get(name);
          Members before = members.getOrDefault(name, Members.NONE);
          if (backend != null && !before.equals(after)) {
            members.put(name, after);
            commands.addAll(backend.arrivals(before, after));
            after.weights().keySet().forEach(member -> leaving.remove(backend.address(member)));
            for (String server : backend.departures(before, after)) {
              commands.add("disable server " + server);
              leaving.add(server);
            }
          }
        });
    if (!commands.isEmpty()) {
      try {
        tell(commands);
      } catch (IOException e) {
        LOG.warn(
            "HAProxy did not take a change of endpoints, and will be reloaded: {}", e.getMessage());
        loaded = Optional.empty();
      }
    }
  }

  private void tell(List<String> commands) throws IOException {
    Optional<String> complaint =
        haproxy
            .socket()
            .tell(commands)
            .lines()
            .filter(line -> !USUAL_REPLY.matcher(line).matches())
            .findFirst();
    if (complaint.isPresent()) {
      throw new IOException(complaint.get());
    }
  }

  /// Deletes the servers that have left and are idle by now.
  public void sweep() throws IOException {
    if (!leaving.isEmpty() && isInStep()) {
      for (String server : List.copyOf(leaving)) {
        String reply = haproxy.socket().tell(List.of("del server " + server));
        if (reply.contains("Server deleted") || reply.contains("No such")) {
          leaving.remove(server);
        }
      }
    }
  }
}
