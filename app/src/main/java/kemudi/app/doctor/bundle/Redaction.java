package kemudi.app.doctor.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;

/// Takes secrets out of text: those that are known, and whatever has the shape of one.
record Redaction(List<String> known) {
  private static final String HIDDEN = "[hidden]";
  private static final int SHORTEST = 6;
  private static final String TELLING =
      "(?:pass(?:word|wd|phrase)?|secret|token|credential|api[_-]?key|access[_-]?key|key-data)";
  private static final Pattern TELLING_NAME = Pattern.compile("(?i)" + TELLING + "|key$");

  /// Keys of a Secret whose values are all over any report, and no secret.
  private static final Set<String> OPEN_KEYS = Set.of("namespace", "ca.crt", "tls.crt", "username");

  /// In each, group 1 stays and the rest goes.
  private static final List<Pattern> SHAPES =
      Stream.of(
              "(?s)()-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)",
              "()\\bkemudi1_[\\w-]+",
              "()\\beyJ[\\w-]+\\.[\\w.-]+",
              "(?i)(\\b(?:bearer|basic) )[\\w.~+/=-]{8,}",
              "(://)[^/\\s@]+(?=@)",
              "(/webhooks/)[^/\\s]+",
              "(?i)([?&](?:sig|signature|x-amz-[\\w-]+|key|auth)=)[^&\\s\"]+",
              "(?i)(" + TELLING + "\\w*\\\\?[\"']?(?:=|: ?)\\\\?[\"'])[^\"'\\n]+",
              "(?i)(" + TELLING + "\\w*(?:=|: ))[^\\s\"'&,]+",
              // Digests and ids are in lower case, and stay.
              "()(?<![\\w+=-])(?=[\\w+=-]*[A-Z])(?=[\\w+=-]*[a-z])(?=[\\w+=-]*\\d)[A-Za-z\\d+]{40,}=*")
          .map(Pattern::compile)
          .toList();

  /// Knows the values of these Secrets, and of these pods' variables that are named like secrets.
  static Redaction knowing(List<Secret> secrets, List<Pod> pods) {
    Stream<String> stored =
        secrets.stream()
            .flatMap(secret -> secret.data().entrySet().stream())
            .filter(entry -> !OPEN_KEYS.contains(entry.getKey()))
            .flatMap(
                entry ->
                    Stream.concat(
                        new String(entry.getValue(), UTF_8).lines(),
                        Stream.of(Base64.getEncoder().encodeToString(entry.getValue()))));
    Stream<String> inline =
        pods.stream()
            .flatMap(
                pod ->
                    Stream.concat(
                        pod.spec().initContainers().stream(), pod.spec().containers().stream()))
            .flatMap(container -> container.env().stream())
            .filter(variable -> TELLING_NAME.matcher(variable.name()).find())
            .map(EnvVar::value);
    return new Redaction(
        Stream.concat(stored, inline)
            .map(String::strip)
            .filter(value -> value.length() >= SHORTEST)
            .distinct()
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList());
  }

  String of(String text) {
    String rest = text;
    for (String value : known) {
      rest = rest.replace(value, HIDDEN);
    }
    for (Pattern shape : SHAPES) {
      rest = shape.matcher(rest).replaceAll("$1" + HIDDEN);
    }
    return rest;
  }
}
