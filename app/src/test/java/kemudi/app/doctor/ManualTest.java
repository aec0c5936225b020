package kemudi.app.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Code;
import org.junit.jupiter.api.Test;

class ManualTest {
  private static final String PAGE = "docs/troubleshooting.md";

  @Test
  void everyCodeIsExplained() throws IOException {
    Path root = Path.of("").toAbsolutePath();
    String manual =
        Files.readString(
            (Files.exists(root.resolve(PAGE)) ? root : root.getParent()).resolve(PAGE));
    List<String> codes =
        new ClassFileImporter()
                .withImportOption(location -> !location.contains("Test"))
                .importPackages("kemudi.app.doctor")
                .stream()
                .filter(type -> type.isEnum() && type.isAssignableTo(Code.class))
                .flatMap(type -> Stream.ofNullable(type.reflect().getEnumConstants()))
                .flatMap(Stream::of)
                .map(code -> ((Code) code).text())
                .toList();

    assertThat(codes).contains("node-not-ready");
    assertThat(codes.stream().filter(code -> !manual.contains("`" + code + "`"))).isEmpty();
  }
}
