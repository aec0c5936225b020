package kemudi.app.doctor.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Function;
import kemudi.app.machine.FileFailures;
import kemudi.model.json.Json;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonString;

/// One cluster, user or context of a kubeconfig.
///
/// @param kind `cluster`, `user` or `context`
record Entry(Path file, String kind, String name, JsonObject fields) {
  /// A field's text, or "".
  String text(String field) {
    return switch (fields.get(field)) {
      case null -> "";
      case JsonNull _ -> "";
      case JsonString(String text) -> text;
      case Json other ->
          throw bad(field, "is " + other.typeName() + ", not text", "Put its value in quotes.");
    };
  }

  /// The PEM text that is embedded as `FIELD-data`, or is in the file that `FIELD` names.
  <T> Optional<T> pem(String field, Function<String, T> reader) {
    String embedded = field + "-data";
    String data = text(embedded);
    if (!data.isEmpty() && !text(field).isEmpty()) {
      throw bad(field, "is given beside " + embedded, "Take one of the two out.");
    }
    Optional<String> text = data.isEmpty() ? fileIn(field) : Optional.of(decoded(embedded, data));
    try {
      return text.map(reader);
    } catch (IllegalArgumentException e) {
      throw bad(
          data.isEmpty() ? field : embedded, "is of no use: " + e.getMessage(), LoginCode.RENEW);
    }
  }

  private String decoded(String field, String data) {
    try {
      return new String(Base64.getDecoder().decode(data.replaceAll("[\r\n]", "")), UTF_8);
    } catch (IllegalArgumentException _) {
      throw bad(
          field,
          data.contains("-----BEGIN") ? "is PEM text, not base64" : "is not valid base64",
          "Give it the output of `base64 -w0 FILE`, whole and on one line.");
    }
  }

  /// The content of the file that a field names. A relative path starts at the kubeconfig's folder.
  Optional<String> fileIn(String field) {
    String value = text(field);
    if (value.isEmpty()) {
      return Optional.empty();
    }
    // What was pasted here by mistake may be a key, so it is not repeated.
    if (value.length() > 255 || value.startsWith("LS0t") || value.matches("(?s).*\\p{Cc}.*")) {
      throw bad(
          field, "must be a file's path", "For embedded content the key is " + field + "-data.");
    }
    Path named = file.resolveSibling(value);
    try {
      return Optional.of(new String(KubeconfigFile.bytes(named), UTF_8));
    } catch (IOException e) {
      throw new Unusable(
          LoginCode.KUBECONFIG_UNREADABLE.in(
              file,
              "The %s of %s is the file %s, which cannot be read: %s."
                  .formatted(field, this, named, FileFailures.reason(e)),
              value.startsWith("~")
                  ? "Write the path out: `~` means nothing in a kubeconfig."
                  : "Put that file in place, or mend the path."));
    }
  }

  Unusable bad(String field, String what, String fix) {
    return new Unusable(
        LoginCode.KUBECONFIG_BAD_VALUE.in(
            file, "The " + field + " of " + this + " " + what + ".", fix));
  }

  @Override
  public String toString() {
    return kind + " \"" + name + "\"";
  }
}
