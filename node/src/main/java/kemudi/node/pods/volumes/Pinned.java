package kemudi.node.pods.volumes;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;

/// A file or folder that is held open without being read. Its [#handle] keeps meaning that very
/// file whatever is renamed or linked meanwhile, so what was checked is what gets used. The JDK
/// does not tell a descriptor's number, hence the two calls into the C library.
record Pinned(int descriptor) implements AutoCloseable {
  private static final int O_PATH = 010000000;
  private static final int O_CLOEXEC = 02000000;
  private static final Linker LINKER = Linker.nativeLinker();
  private static final MethodHandle OPEN =
      LINKER.downcallHandle(
          LINKER.defaultLookup().findOrThrow("open"),
          FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.JAVA_INT),
          Linker.Option.firstVariadicArg(2));
  private static final MethodHandle CLOSE =
      LINKER.downcallHandle(
          LINKER.defaultLookup().findOrThrow("close"),
          FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT));

  static Pinned open(Path path) throws IOException {
    int descriptor;
    try (Arena arena = Arena.ofConfined()) {
      descriptor = (int) OPEN.invokeExact(arena.allocateFrom(path.toString()), O_PATH | O_CLOEXEC);
    } catch (Throwable e) {
      throw new IllegalStateException("a call into the C library failed", e);
    }
    if (descriptor < 0) {
      throw new IOException("cannot open " + path.getFileName());
    }
    return new Pinned(descriptor);
  }

  /// A name for it that other processes can use too.
  Path handle() {
    return Path.of("/proc/" + ProcessHandle.current().pid() + "/fd/" + descriptor);
  }

  /// Where it really is.
  Path location() throws IOException {
    return Files.readSymbolicLink(handle());
  }

  @Override
  public void close() {
    try {
      CLOSE.invokeExact(descriptor);
    } catch (Throwable e) {
      throw new IllegalStateException("a call into the C library failed", e);
    }
  }
}
