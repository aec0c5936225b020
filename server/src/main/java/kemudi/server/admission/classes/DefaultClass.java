package kemudi.server.admission.classes;

import java.util.Optional;
import java.util.function.Supplier;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.IngressClass;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.ingress.IngressClasses;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.storage.Claims;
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
            StorageClass.TYPE, classes -> Claims.defaultAmong(classes).map(StorageClass::name)));
  }

  public static DefaultClass ofIngresses(Configuration configuration) {
    return new DefaultClass(
        Ingress.TYPE,
        "ingressClassName",
        "kubernetes.io/ingress.class",
        configuration.digest(
            IngressClass.TYPE,
            classes ->
                classes.stream()
                    .filter(IngressClasses::isDefault)
                    .min(Resource.newestFirst())
                    .map(IngressClass::name)));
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
}
