package kemudi.app.daemon;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.Consumer;
import kemudi.app.machine.FileFailures;
import kemudi.model.host.Layout;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Threads;

/// The socket on which root asks the daemon a [Question]. It spares a command the start of TLS, and
/// works whatever state the API is in.
final class ControlSocket implements Component {
  /// Answers one question, or throws a [Problem].
  @FunctionalInterface
  interface Answers {
    JsonObject answer(Question question, String argument, Consumer<String> progress);
  }

  private final Path file;
  private final Answers answers;
  private final Lifecycle parts = new Lifecycle();

  ControlSocket(Layout layout, Answers answers) {
    this.file = file(layout);
    this.answers = answers;
  }

  static Path file(Layout layout) {
    return layout.run().resolve("control/daemon.sock");
  }

  @Override
  public void start() {
    try {
      // It hands out credentials, and a socket is born open, so its folder is closed first.
      Files.setPosixFilePermissions(
          Files.createDirectories(requireNonNull(file.getParent())),
          PosixFilePermissions.fromString("rwx------"));
      Files.deleteIfExists(file);
      ServerSocketChannel socket = parts.own(ServerSocketChannel.open(StandardProtocolFamily.UNIX));
      socket.bind(UnixDomainSocketAddress.of(file));
      Threads threads = parts.own(new Threads("control socket"));
      threads.start(
          () -> {
            while (!threads.isClosed()) {
              SocketChannel caller = socket.accept();
              threads.start(() -> serve(caller));
            }
          });
    } catch (IOException e) {
      throw FileFailures.problem(e);
    }
  }

  private void serve(SocketChannel caller) throws IOException {
    try (caller) {
      JsonObject request = JsonReader.readObject(Channels.newInputStream(caller).readAllBytes());
      Question question = Question.valueOf(request.string("question"));
      Replies.write(
          Channels.newOutputStream(caller),
          progress -> answers.answer(question, request.string("argument"), progress));
    }
  }

  @Override
  public void close() {
    parts.close();
  }
}
