package kemudi.app.doctor.machine;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import kemudi.app.daemon.Daemon;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.doctor.report.Finding;
import kemudi.app.machine.Machine;
import kemudi.app.machine.NodeChoices;
import kemudi.app.machine.Role;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.net.ClusterNetwork;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ObituaryTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
          T2 INFO Daemon: stopped; ''; true; daemon-stopped; it was stopped at T2
          T2 INFO Daemon: started; ''; false; daemon-stopped; is not running on a.
          T2 WARN Store: slow; ''; true; daemon-crashed; last words: "T2 WARN Store: slow"
          T2 INFO Daemon: started; Terminating due to java.lang.OutOfMemoryError; true; daemon-crashed; OutOfMemoryError
          T2 ERROR Daemon: the start failed: no room | at a.B.c(B.java); ''; true; daemon-crashed; failed: no room"
          """)
  void theLastRunTellsHowItEnded(
      String last, String jvm, boolean sinceBoot, String code, String words, @TempDir Path folder)
      throws IOException {
    Layout layout = Layout.under(folder);
    if (sinceBoot) {
      SafeFiles.write(DaemonProcess.pidFile(layout), "7\n");
    }
    SafeFiles.write(DaemonProcess.jvmLog(layout), jvm);
    SafeFiles.write(
        Daemon.logFile(layout),
        "T0 INFO Daemon: stopped\nT1 INFO Daemon: starting a as server\n" + last + "\n");

    Finding found =
        Obituary.of(
            new Machine(
                Role.SERVER,
                "a",
                layout,
                ClusterNetwork.DEFAULT,
                Optional.empty(),
                NodeChoices.NONE));

    assertThat(found.code().text()).isEqualTo(code);
    assertThat(found.cause()).contains(words);
  }
}
