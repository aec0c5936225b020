package kemudi.server.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqliteStoreTest extends StoreContract {
  @TempDir Path folder;

  private Path file() {
    return folder.resolve("a folder?/objects.db");
  }

  @Override
  Store store(long historyBytes) {
    return new SqliteStore(file(), historyBytes);
  }

  @Test
  void onlyItsOwnerCanReadTheFiles() throws IOException {
    put(open(), "things/a", "secret");
    try (Stream<Path> files = Files.list(file().getParent())) {
      for (Path each : files.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(each)))
            .isEqualTo("rw-------");
      }
    }
  }

  @Test
  void compactionReturnsSpace() throws IOException {
    Store store = open(SMALL_HISTORY);
    IntStream.range(0, 40).forEach(i -> put(store, "things/" + i, "x".repeat(500_000)));
    IntStream.range(0, 40).forEach(i -> delete(store, "things/" + i));
    IntStream.range(0, 200).forEach(_ -> put(store, "things/small", "x".repeat(1000)));
    store.close();
    assertThat(Files.size(file())).isLessThan(3 << 20);
  }

  @Test
  void aSecondStoreOnOneFileIsRefused() {
    open().close();
    open();
    assertRefused("store-in-use");
  }

  @ParameterizedTest
  @CsvSource({"user_version = 2, store-too-new", "application_id = 7, store-foreign"})
  void whatIsNotOursToReadIsLeftUntouched(String pragma, String code)
      throws IOException, SQLException {
    open().close();
    try (var connection = DriverManager.getConnection("jdbc:sqlite:" + file().toUri());
        var statement = connection.createStatement()) {
      statement.execute("PRAGMA " + pragma);
    }
    byte[] before = Files.readAllBytes(file());
    assertRefused(code);
    assertThat(file()).hasBinaryContent(before);
  }

  @Test
  void aDamagedFileIsNeverReplaced() throws IOException {
    SafeFiles.write(file(), "not a database ".repeat(100));
    assertRefused("store-damaged");
    assertThat(file()).hasContent("not a database ".repeat(100));
  }

  private void assertRefused(String code) {
    assertThatThrownBy(this::open)
        .isInstanceOfSatisfying(
            Problem.class, problem -> assertThat(problem.code()).isEqualTo(code));
  }
}
