package kemudi.app.training;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import kemudi.app.daemon.DaemonFlags;
import kemudi.app.daemon.Parts;
import kemudi.app.daemon.Question;
import kemudi.app.daemon.ServerParts;
import kemudi.app.machine.MachineFiles;
import kemudi.model.host.Layout;
import kemudi.model.join.JoinToken;
import kemudi.model.net.IpAddress;

/// A real server without a node, on a free port of loopback.
final class TrialServer implements AutoCloseable {
  private final Parts parts;

  private TrialServer(Parts parts) {
    this.parts = parts;
  }

  /// Takes the layout that [TypicalCommands] has set up.
  static TrialServer start(Layout layout) {
    Parts parts =
        new ServerParts(
            new MachineFiles(layout).find().orElseThrow(), IpAddress.LOOPBACK, 0, _ -> {});
    try {
      parts.start();
      parts.answer(Question.READY, "", _ -> {});
      parts.answer(Question.SETTINGS, "", _ -> {});
      parts.answer(Question.STATUS, "", _ -> {});
      return new TrialServer(parts);
    } catch (RuntimeException e) {
      parts.close();
      throw e;
    }
  }

  /// Runs [#main] with this JVM's flags, but as no part of its training.
  static Process spawn(Path folder) throws IOException {
    List<String> words =
        List.of(Files.readString(Path.of("/proc/self/cmdline"), UTF_8).split("\0", -1));
    List<String> command =
        new ArrayList<>(words.subList(0, words.indexOf(TrainingRun.class.getName())));
    command.removeIf(word -> word.startsWith("-XX:AOT"));
    command.add(1, DaemonFlags.SERVER.cacheFlag(Path.of(System.getProperty("java.class.path"))));
    command.addAll(List.of(TrialServer.class.getName(), folder.toString()));
    return new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
  }

  /// Prints a token, and serves from a folder until standard input ends.
  public static void main(String[] arguments) throws IOException {
    try (TrialServer server = start(Layout.under(Path.of(arguments[0])))) {
      System.out.println(server.token().text());
      System.in.transferTo(OutputStream.nullOutputStream());
    }
    System.exit(0);
  }

  /// A token that names loopback alone.
  JoinToken token() {
    JoinToken token =
        JoinToken.parse(parts.answer(Question.TOKEN, "PT10M", _ -> {}).string("token"));
    return new JoinToken(
        List.of(IpAddress.LOOPBACK.toString()),
        token.port(),
        token.authorityHash(),
        token.secret(),
        token.expiry());
  }

  @Override
  public void close() {
    parts.close();
  }
}
