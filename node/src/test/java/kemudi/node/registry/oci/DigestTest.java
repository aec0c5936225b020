package kemudi.node.registry.oci;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DigestTest {
  @ParameterizedTest
  @CsvSource({"sha256, 0", "sha256, 70000", "sha256, 5000001", "sha512, 5000001"})
  void aFileHasTheDigestOfItsBytesWhoeverComputesIt(
      String algorithm, int size, @TempDir Path folder) throws IOException {
    byte[] content = new byte[size];
    new Random(size).nextBytes(content);
    assertThat(Digest.of(algorithm, Files.write(folder.resolve("blob"), content)))
        .isEqualTo(Digest.of(algorithm, content));
  }

  @Test
  void libcryptoIsUsedWhereItIsInstalled() {
    assumeTrue(
        Files.exists(Path.of("/usr/lib/x86_64-linux-gnu/libcrypto.so.3")),
        "needs Debian's libssl3 for amd64");
    assertThat(LibCrypto.ofThisMachine()).isPresent();
  }

  @Test
  void aMissingLibraryIsNoFailure() {
    assertThat(LibCrypto.load("libcrypto.so.absent")).isEmpty();
  }
}
