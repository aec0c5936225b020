package kemudi.app.training;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kemudi.app.login.Kubeconfig;
import kemudi.model.host.Layout;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainingRunTest {
  /// The launcher only warns of a failed trial run, so this is what keeps it working.
  @Test
  void runsAServerWithoutRoot(@TempDir Path folder) throws IOException {
    Layout layout = Layout.under(folder);
    TrainingRun.run(layout);
    assertThat(
            java.nio.file.attribute.PosixFilePermissions.toString(
                Files.getPosixFilePermissions(Kubeconfig.adminFile(layout))))
        .isEqualTo("rw-------");
  }
}
