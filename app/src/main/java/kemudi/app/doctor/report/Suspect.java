package kemudi.app.doctor.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;

/// The object or machine that a finding is about.
///
/// @param kind as kubectl takes it, such as `service`
/// @param namespace "" for what has none
public record Suspect(String kind, String namespace, String name) {
  public static Suspect of(Resource<?> object) {
    return of(object.resourceType(), object.key());
  }

  public static Suspect of(ResourceType<?> type, ObjectKey key) {
    return new Suspect(type.kind().toLowerCase(Locale.ROOT), key.namespace(), key.name());
  }

  /// A kubectl command about this object, safe to paste whatever the words hold.
  public String kubectl(String verb, String... words) {
    List<String> command = new ArrayList<>(List.of("kubectl"));
    if (!namespace.isEmpty()) {
      command.addAll(List.of("-n", namespace));
    }
    command.addAll(List.of(verb.split(" ")));
    command.add(toString());
    command.addAll(List.of(words));
    return Shell.command(command);
  }

  @Override
  public String toString() {
    return kind + "/" + name;
  }
}
