package kemudi.node.registry.oci;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import kemudi.model.Fuzz;
import org.junit.jupiter.api.Test;

class OciFuzzTest {
  private static final Descriptor BLOB = Descriptor.of(MediaTypes.LAYER, new byte[] {1});

  @Test
  void anImageNameIsRefusedOrReadsTheSameAgain() {
    Fuzz.refusedBy(RegistryError.class)
        .texts(
            text -> {
              ImageName name = ImageName.parse(text);
              assertThat(ImageName.parse(name.toString())).isEqualTo(name);
              assertThat(List.of(name.path().text().split("/"))).doesNotContain("", ".", "..");
              assertThat(name.host()).as("it names a folder").matches("[\\w\\[][\\w.:\\[\\]-]*");
            },
            "nginx",
            "localhost:5000/team/web:1.2",
            "[::1]:5000/web",
            "quay.io/a__b/c-d:v1@" + BLOB.digest());
  }

  @Test
  void aManifestIsReadWholeOrRefused() {
    Manifest image = Manifest.ofImage(BLOB, List.of(BLOB, BLOB));
    Fuzz.refusedBy(RegistryError.class)
        .bytes(
            bytes -> {
              Manifest read = new Manifest(bytes, "", BLOB.digest());
              assertThat(read.descriptor().size()).isEqualTo(bytes.length);
              assertThat(Stream.concat(read.blobs().stream(), read.children().stream()))
                  .allMatch(part -> part.size() >= 0 && part.digest().hex().matches("[0-9a-f]+"));
            },
            image.bytes(),
            Manifest.ofIndex(List.of(image.descriptor())).bytes());
  }
}
