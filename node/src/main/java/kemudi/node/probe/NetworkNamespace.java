package kemudi.node.probe;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/// Enters another network namespace, which the kernel allows one thread at a time.
final class NetworkNamespace {
  private static final int NETWORK = 0x40000000;
  private static final int READ_ONLY_CLOSE_ON_EXEC = 0x80000;

  private static final MethodHandle OPEN =
      function(
          "open",
          FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.JAVA_INT));
  private static final MethodHandle ENTER =
      function(
          "setns",
          FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));
  private static final MethodHandle CLOSE =
      function("close", FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT));

  private NetworkNamespace() {}

  /// The thread is made for this and ends with it, so no other work can find itself in there.
  static <T> T openIn(Path namespace, Standpoint.Opening<T> opening)
      throws IOException, InterruptedException {
    FutureTask<T> task =
        new FutureTask<>(
            () -> {
              if (!enter(namespace)) {
                throw new IOException("the pod's network cannot be entered");
              }
              return opening.open();
            });
    Thread.ofPlatform().daemon().name("probe").start(task);
    try {
      return task.get();
    } catch (ExecutionException e) {
      throw new IOException(String.valueOf(e.getCause()), e);
    }
  }

  private static boolean enter(Path namespace) {
    try (Arena arena = Arena.ofConfined()) {
      int descriptor =
          (int) OPEN.invokeExact(arena.allocateFrom(namespace.toString()), READ_ONLY_CLOSE_ON_EXEC);
      if (descriptor < 0) {
        return false;
      }
      boolean entered = (int) ENTER.invokeExact(descriptor, NETWORK) == 0;
      int _ = (int) CLOSE.invokeExact(descriptor);
      return entered;
    } catch (Throwable e) {
      throw new IllegalStateException("a call to the C library failed", e);
    }
  }

  private static MethodHandle function(String name, FunctionDescriptor shape) {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), shape);
  }
}
