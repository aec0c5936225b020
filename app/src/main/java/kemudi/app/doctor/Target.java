package kemudi.app.doctor;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.traffic.Url;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;

/// What doctor is asked about, or where from.
public sealed interface Target {
  /// The kinds that have a walk, each with the spellings that kubectl takes.
  enum Kind {
    SERVICE("service services svc"),
    INGRESS("ingress ingresses ing"),
    ROUTE("route routes"),
    POD("pod pods po"),
    DEPLOYMENT("deployment deployments deploy"),
    STATEFULSET("statefulset statefulsets sts"),
    DAEMONSET("daemonset daemonsets ds"),
    JOB("job jobs"),
    BUILD("build builds"),
    NODE("node nodes no"),
    CRONJOB("cronjob cronjobs cj");

    private final String spellings;

    Kind(String spellings) {
      this.spellings = spellings;
    }

    private boolean isSpelled(String word) {
      // The group, as in `deployment.apps/web`, adds nothing.
      return List.of(spellings.split(" "))
          .contains(word.toLowerCase(Locale.ROOT).replaceFirst("\\..*", ""));
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record WholeCluster() implements Target {}

  record Named(Kind kind, ObjectKey key) implements Target {}

  record Address(Url url, String namespace) implements Target {}

  /// A request as one pod or node makes it.
  record Called(Target target, Suspect from) implements Target {}

  /// This target as called from `pod/NAME`, `pod/NAMESPACE/NAME` or `node/NAME`; from "", itself.
  default Target from(String text, String namespace) {
    if (text.isEmpty()) {
      return this;
    }
    if (!(this instanceof Address
        || (this instanceof Named named
            && Set.of(Kind.SERVICE, Kind.INGRESS, Kind.ROUTE).contains(named.kind())))) {
      throw new Problem(
          "bad-target",
          "--from needs something to call",
          "Name service/NAME, ingress/NAME, route/NAME or a URL.");
    }
    Matcher pod = Pattern.compile("(?:pods?|po)/(?:([^/]+)/)?([^/]+)").matcher(text);
    if (pod.matches()) {
      return new Called(
          this,
          new Suspect("pod", Objects.requireNonNullElse(pod.group(1), namespace), pod.group(2)));
    }
    if (text.matches("(nodes?|no)/[^/]+")) {
      return new Called(this, new Suspect("node", "", text.substring(text.indexOf('/') + 1)));
    }
    throw new Problem(
        "bad-target",
        "Doctor cannot call from \"" + text + "\"",
        "Name pod/NAME, pod/NAMESPACE/NAME or node/NAME.");
  }

  /// Reads `KIND/NAME` or a URL.
  static Target parse(String text, String namespace) {
    String[] sides = text.split("/", -1);
    return Stream.of(Kind.values())
        .filter(kind -> sides.length == 2 && !sides[1].isEmpty() && kind.isSpelled(sides[0]))
        .findFirst()
        .<Target>map(
            kind -> new Named(kind, new ObjectKey(kind == Kind.NODE ? "" : namespace, sides[1])))
        .or(() -> Url.parse(text).map(url -> new Address(url, namespace)))
        .orElseThrow(
            () ->
                new Problem(
                    "bad-target",
                    "Doctor cannot examine \"" + text + "\"",
                    "Name one of "
                        + Stream.of(Kind.values())
                            .map(kind -> kind + "/NAME")
                            .collect(joining(", "))
                        + ", or a URL."));
  }
}
