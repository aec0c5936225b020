package kemudi.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import kemudi.model.lifecycle.Problem;

/// Gets a backup's passphrase, never from the command line, where others could see it.
final class Passphrase {
  private static final int LONGEST = 4096;

  private Passphrase() {}

  /// The first line of a file, however an editor saved it.
  static String from(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(in.readNBytes(LONGEST))).toString();
      return nonEmpty(text.replaceFirst("^\uFEFF", "").lines().findFirst().orElse(""));
    } catch (CharacterCodingException e) {
      throw new Problem(
          "bad-passphrase",
          file + " is not text in UTF-8",
          "Put the passphrase on its first line.",
          e);
    }
  }

  static String askForNew() {
    String first = ask("Passphrase: ");
    if (!first.equals(ask("The same again: "))) {
      throw new Problem("bad-passphrase", "The two passphrases differ", "Run the command again.");
    }
    return first;
  }

  static String ask(String prompt) {
    Console console =
        Optional.ofNullable(System.console())
            .filter(Console::isTerminal)
            .orElseThrow(
                () ->
                    new Problem(
                        "no-passphrase",
                        "An encrypted backup needs a passphrase, and there is no terminal to ask at",
                        "Give --passphrase-file."));
    char[] typed = console.readPassword("%s", prompt);
    return nonEmpty(typed == null ? "" : new String(typed));
  }

  private static String nonEmpty(String passphrase) {
    if (passphrase.isBlank()) {
      throw new Problem("bad-passphrase", "The passphrase is empty", "Give one of several words.");
    }
    return passphrase;
  }
}
