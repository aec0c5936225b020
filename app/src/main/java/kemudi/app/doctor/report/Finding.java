package kemudi.app.doctor.report;

import java.util.List;
import java.util.stream.Stream;
import kemudi.model.json.JsonObject;

/// One fault.
///
/// @param cause whole sentences, with the evidence
/// @param fix a command alone where one can mend it, so that it can be pasted; else a sentence
/// @param effects what is broken only because of this
public record Finding(Code code, Suspect object, String cause, String fix, List<Finding> effects) {
  public Finding causing(Finding effect) {
    return new Finding(
        code,
        object,
        cause,
        fix,
        Stream.concat(effects.stream(), effect.withEffects())
            .map(Finding::alone)
            .distinct()
            .toList());
  }

  /// This finding, then its effects.
  Stream<Finding> withEffects() {
    return Stream.concat(Stream.of(this), effects.stream());
  }

  Finding alone() {
    return new Finding(code, object, cause, fix, List.of());
  }

  /// Whether two findings are one fault, as when the pods of one Deployment name a wrong image.
  boolean isOneWith(Finding other) {
    return code.equals(other.code)
        && object.namespace().equals(other.object.namespace())
        && fix.equals(other.fix);
  }

  public JsonObject json() {
    return JsonObject.of("code", code.text())
        .with("hop", code.hop().toString())
        .with("object", object.toString())
        .with("namespace", object.namespace())
        .with("cause", cause)
        .with("fix", fix);
  }
}
