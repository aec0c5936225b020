package kemudi.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kemudi.model.settings.Setting;
import org.junit.jupiter.api.Test;

class ReferencePageTest {
  private final List<CommandHelp> commands =
      CommandHelp.below(Kemudi.model(Terminal.system()).getCommandSpec());

  @Test
  void thePageSaysWhatTheCodeDoes() throws IOException {
    String current = ReferencePage.of(commands, Setting.ALL);
    Files.writeString(Files.createDirectories(Path.of("target")).resolve("commands.md"), current);

    assertThat(Files.readString(Path.of("../docs/commands.md")))
        .withFailMessage(
            "docs/commands.md is stale. To regenerate it, run: cp app/target/commands.md docs/")
        .isEqualTo(current);
  }

  @Test
  void everyCommandAndArgumentIsListedOnceAndExplained() {
    assertThat(commands)
        .extracting(CommandHelp::name)
        .contains("kemudi up", "kemudi image ls")
        .doesNotHaveDuplicates();
    assertThat(commands).extracting(CommandHelp::text).doesNotContain("");
    assertThat(commands)
        .flatExtracting(CommandHelp::arguments)
        .allSatisfy(argument -> assertThat(argument.text()).as(argument.label()).isNotEmpty());
  }
}
