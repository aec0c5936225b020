package kemudi.server.traffic;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import kemudi.model.host.RotatingFile;
import kemudi.model.http.Exchange;
import kemudi.model.http.Upgrades;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.value.Times;
import kemudi.server.auth.Access;
import kemudi.server.auth.User;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Who changed what, who ran what in a pod, and who was refused: one `audit.k8s.io/v1` Event a
/// line. It holds no body, query or header, since any of them may hold a secret.
public final class AuditLog implements AutoCloseable {
  /// The note on an [Exchange] that names whoever acts as the request's user.
  public static final String IMPERSONATOR = "impersonator";

  /// The note that names an object whose name is not in the URL.
  public static final String NAME = "name";

  private static final String LEFT_TO_DOOR = "left-to-door";
  private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);
  private static final long FILE_BYTES = 20 << 20;
  private static final int LONGEST_TEXT = 512;
  private static final Set<String> READS = Set.of("get", "list", "watch", "head", "options");
  private static final Set<String> SESSIONS = Set.of("attach", "exec", "portforward");

  /// These would fill the log, and wear an idle machine's disk, without telling anything.
  private static final Set<String> ROUTINE =
      Set.of(
          "events",
          "leases",
          "localsubjectaccessreviews",
          "selfsubjectaccessreviews",
          "selfsubjectreviews",
          "selfsubjectrulesreviews",
          "subjectaccessreviews",
          "tokenreviews");

  /// A custom resource may have any of those names.
  private static final Set<String> ROUTINE_GROUPS =
      Set.of(
          "",
          "authentication.k8s.io",
          "authorization.k8s.io",
          "authorization.openshift.io",
          "coordination.k8s.io",
          "events.k8s.io");

  private final Path folder;
  private final InstantSource clock;
  private final Map<String, RotatingFile> files = new HashMap<>();
  private boolean failing;

  public AuditLog(Path folder, InstantSource clock) {
    this.folder = folder;
    this.clock = clock;
  }

  /// A session may last for hours, so it is also recorded as it begins.
  public void begun(Exchange exchange, User user, Access access) {
    if (isSession(exchange, access)) {
      write(event(exchange, user, access).with("stage", "RequestReceived"));
    }
  }

  public void ended(Exchange exchange, User user, Access access) {
    if (exchange.notes().containsKey(LEFT_TO_DOOR)) {
      return;
    }
    int status = exchange.status();
    if (status == 401
        || status == 403
        || isSession(exchange, access)
        || (status != 429 && isChange(user, access))) {
      write(completed(event(exchange, user, access), status));
    }
  }

  /// Has [#ended] pass over a request that a node may have sent for someone else.
  public static void leaveToDoor(Exchange exchange) {
    exchange.notes().put(LEFT_TO_DOOR, "");
  }

  /// Records a call at a door that finds out for itself who is calling: a step of joining or
  /// renewing, or a call to the registry.
  public void atDoor(Exchange exchange, User user) {
    Access access = new Access.ToPath(exchange.method().toLowerCase(Locale.ROOT), exchange.path());
    write(completed(event(exchange, user, access), exchange.status()));
  }

  /// Records what a browser has done beside the API, such as `create` of `credentials`.
  public void byBrowser(Exchange exchange, User user, String verb, String resource, String name) {
    Access access = new Access.ToResource(verb, "kemudi.io", "", resource, "", "", name);
    write(completed(event(exchange, user, access), 200));
  }

  /// Records what root has done with a command on this server, such as `revoke` of `credentials`.
  public void byCommand(String verb, String resource, String name) {
    User root = new User("root", "", List.of(), Map.of());
    JsonObject event =
        blank(verb)
            .with("user", root.info().json())
            .with("userAgent", "kemudi")
            .with(
                "objectRef",
                reference(
                    new Access.ToResource(verb, "kemudi.io", "", resource, "", "", name), name));
    write(completed(event, 200));
  }

  private static JsonObject completed(JsonObject event, int status) {
    return event
        .with("stage", "ResponseComplete")
        .with("responseStatus", JsonObject.EMPTY.with("code", status));
  }

  private JsonObject blank(String verb) {
    return JsonObject.of("apiVersion", "audit.k8s.io/v1")
        .with("kind", "Event")
        .with("level", "Metadata")
        .with("stageTimestamp", Times.micros(clock.instant()))
        .with("verb", cut(verb));
  }

  /// A node's proxy leads to the same sessions as a pod's subresources do.
  private static boolean isSession(Exchange exchange, Access access) {
    return access instanceof Access.ToResource to
        && (SESSIONS.contains(to.subresource())
            || (to.subresource().equals("proxy") && Upgrades.isAskedFor(exchange)));
  }

  private static boolean isChange(User user, Access access) {
    return access instanceof Access.ToResource to
        && !READS.contains(to.verb())
        && !(ROUTINE.contains(to.resource()) && ROUTINE_GROUPS.contains(to.group()))
        && !(to.subresource().equals("status") && user.groups().contains("system:nodes"));
  }

  private JsonObject event(Exchange exchange, User user, Access access) {
    Map<String, String> notes = new TreeMap<>(exchange.notes());
    notes.remove(LEFT_TO_DOOR);
    String impersonator = notes.remove(IMPERSONATOR);
    String name = requireNonNullElse(notes.remove(NAME), "");
    JsonObject event =
        blank(access.verb())
            .with("sourceIPs", JsonArray.ofStrings(List.of(exchange.remoteAddress().toString())))
            .with("userAgent", cut(exchange.header("User-Agent")))
            .with(impersonator == null ? "user" : "impersonatedUser", user.info().json());
    if (impersonator != null) {
      event = event.with("user", JsonObject.of("username", impersonator));
    }
    for (var note : notes.entrySet()) {
      event = event.edit("annotations", all -> all.with(note.getKey(), cut(note.getValue())));
    }
    return switch (access) {
      case Access.ToPath to -> event.with("requestURI", cut(to.path()));
      case Access.ToResource to ->
          event.with("objectRef", reference(to, to.name().isEmpty() ? name : to.name()));
    };
  }

  private static JsonObject reference(Access.ToResource to, String name) {
    return JsonObject.of("apiGroup", cut(to.group()))
        .with("resource", cut(to.resource()))
        .with("subresource", cut(to.subresource()))
        .with("namespace", cut(to.namespace()))
        .with("name", cut(name));
  }

  private static String cut(String text) {
    return text.substring(0, Math.min(text.length(), LONGEST_TEXT));
  }

  /// Strangers have a file of their own, so that they cannot push the rest out of the log. A full
  /// disk costs lines, not requests.
  private void write(JsonObject event) {
    String name =
        event.object("user").string("username").equals(User.ANONYMOUS.name())
            ? "audit-strangers.log"
            : "audit.log";
    append(name, JsonWriter.line(event));
  }

  private synchronized void append(String name, byte[] line) {
    try {
      RotatingFile file = files.get(name);
      if (file == null) {
        file = new RotatingFile(Files.createDirectories(folder).resolve(name), FILE_BYTES);
        files.put(name, file);
      }
      file.write(line);
      failing = false;
    } catch (IOException e) {
      if (!failing) {
        LOG.error("cannot write to {}: {}", folder.resolve(name), e.toString());
      }
      failing = true;
    }
  }

  @Override
  public synchronized void close() throws IOException {
    for (RotatingFile file : files.values()) {
      file.close();
    }
  }
}
