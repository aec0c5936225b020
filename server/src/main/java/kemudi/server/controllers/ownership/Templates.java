package kemudi.server.controllers.ownership;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.zip.CRC32;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.json.JsonWriter;
import kemudi.model.object.Resource;

/// What controllers make of a pod template.
public final class Templates {
  /// Stand for the ten digits. Without vowels, a hash spells no word.
  private static final String HASH_LETTERS = "456789bcdf";

  private Templates() {}

  /// A pod that `owner` controls, and that the API will name after it.
  public static Pod pod(Resource<?> owner, PodTemplateSpec template) {
    return Pod.EMPTY
        .withMetadata(
            ObjectMeta.EMPTY
                .withNamespace(owner.namespace())
                .withGenerateName(owner.name() + "-")
                .withLabels(template.metadata().labels())
                .withAnnotations(template.metadata().annotations())
                .withFinalizers(template.metadata().finalizers())
                .addToOwnerReferences(owner.asController()))
        .withSpec(template.spec());
  }

  /// A short name for a template, which is another after each collision.
  public static String hash(PodTemplateSpec template, int collisions) {
    CRC32 checksum = new CRC32();
    checksum.update(JsonWriter.bytes(template.json()));
    checksum.update(Integer.toString(collisions).getBytes(UTF_8));
    StringBuilder hash = new StringBuilder();
    Long.toString(checksum.getValue())
        .chars()
        .forEach(digit -> hash.append(HASH_LETTERS.charAt(digit - '0')));
    return hash.toString();
  }
}
