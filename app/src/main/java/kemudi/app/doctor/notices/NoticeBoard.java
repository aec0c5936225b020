package kemudi.app.doctor.notices;

import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.EventSource;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;

/// Writes findings as Events. An Event's name follows from its object and its fault, so each is
/// written once, whichever server leads and however often it is found.
record NoticeBoard(Client client, InstantSource clock) {
  private static final String SOURCE = "kemudi-doctor";
  private static final int LONGEST_MESSAGE = 1024;

  /// Examines an object as a viewer of its namespace would, and returns whether it has a fault.
  boolean post(Resource<?> object, Function<Sight, List<Finding>> examination) {
    try (Sight sight = new Sight(new ViewersClient(client, object.namespace()), clock)) {
      List<Finding> findings = Sight.ifSeen(() -> examination.apply(sight)).orElse(List.of());
      findings.forEach(finding -> write(object, finding));
      return !findings.isEmpty();
    }
  }

  private void write(Resource<?> object, Finding finding) {
    String name =
        object.name().substring(0, Math.min(object.name().length(), 200)).replaceAll("[.-]+$", "")
            + ".doctor"
            + Integer.toHexString(
                (object.uid() + finding.code().text() + finding.fix()).hashCode());
    ObjectKey key = new ObjectKey(object.namespace(), name);
    Instant now = clock.instant();
    try {
      client.createIfAbsent(
          Event.TYPE
              .named(key)
              .withInvolvedObject(object.reference())
              .withType("Warning")
              .withReason(reason(finding))
              .withMessage(message(finding))
              .withSource(EventSource.EMPTY.withComponent(SOURCE))
              .withReportingComponent(SOURCE)
              .withFirstTimestamp(now)
              .withLastTimestamp(now)
              .withCount(1));
    } catch (ApiException e) {
      if (e.code() >= 500) { // else its namespace is going, or has a quota of Events
        throw e;
      }
    }
  }

  /// `image-not-found` is `ImageNotFound`.
  private static String reason(Finding finding) {
    return Pattern.compile("(?:^|-)(\\w)")
        .matcher(finding.code().text())
        .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
  }

  /// A command is given whole or not at all.
  private static String message(Finding finding) {
    String whole = finding.cause() + " Fix: " + finding.fix();
    return whole.length() <= LONGEST_MESSAGE
        ? whole
        : finding.cause().substring(0, Math.min(finding.cause().length(), LONGEST_MESSAGE));
  }
}
