package kemudi.server.admission.classes;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.IngressClass;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import kemudi.server.admission.Configuration;

/// Gives a new object that names no class the default one: the newest, if several are marked.
public final class DefaultClass implements Admission {
  private final ResourceType<?> type;
  private final String field;
  private final String oldAnnotation;
  private final Supplier<Optional<String>> chosen;

  private DefaultClass(
      ResourceType<?> type, String field, String oldAnnotation, Supplier<Optional<String>> chosen) {
    this.type = type;
    this.field = field;
    this.oldAnnotation = oldAnnotation;
    this.chosen = chosen;
  }

  public static DefaultClass ofClaims(Configuration configuration) {
    return new DefaultClass(
        PersistentVolumeClaim.TYPE,
        "storageClassName",
        ClaimClasses.OLD_ANNOTATION,
        configuration.digest(
            StorageClass.TYPE,
            classes ->
                newestMarked(
                    classes,
                    "storageclass.kubernetes.io/is-default-class",
                    "storageclass.beta.kubernetes.io/is-default-class")));
  }

  public static DefaultClass ofIngresses(Configuration configuration) {
    return new DefaultClass(
        Ingress.TYPE,
        "ingressClassName",
        "kubernetes.io/ingress.class",
        configuration.digest(
            IngressClass.TYPE,
            classes -> newestMarked(classes, "ingressclass.kubernetes.io/is-default-class")));
  }

  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    if (!request.is(Operation.CREATE, type)
        || object.at("spec", field) != null
        || object.at("metadata", "annotations", oldAnnotation) != null) {
      return object;
    }
    return chosen
        .get()
        .map(name -> object.edit("spec", spec -> spec.with(field, name)))
        .orElse(object);
  }

  private static <T extends Resource<T>> Optional<String> newestMarked(
      List<T> classes, String... marks) {
    Comparator<T> byAge =
        Comparator.comparing(each -> each.metadata().creationTimestampOr(Instant.EPOCH));
    return classes.stream()
        .filter(
            each -> Stream.of(marks).anyMatch(mark -> "true".equals(each.annotations().get(mark))))
        .min(byAge.reversed().thenComparing(Resource::name))
        .map(Resource::name);
  }
}
