package kemudi.node.network.kernel;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;

/// A socket of a kind that the JDK lacks, through the C library. No call on it ever blocks.
final class RawSocket implements AutoCloseable {
  static final int INET = 2;
  static final int NETLINK = 16;

  private static final int RAW_NONBLOCKING_CLOSE_ON_EXEC = 3 | 0x800 | 0x80000;
  private static final int EAGAIN = 11;
  private static final int ENOBUFS = 105;
  private static final int LONGEST_MESSAGE = 65536;

  // Every argument of these is a whole register on the 64-bit machines that Java runs on, so one
  // shape of handle serves them all and the JVM builds one stub instead of six.
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                  JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
              Linker.Option.captureCallState("errno"));
  private static final MemorySegment SOCKET = function("socket");
  private static final MemorySegment BIND = function("bind");
  private static final MemorySegment RECEIVE = function("recv");
  private static final MemorySegment SEND_TO = function("sendto");
  private static final MemorySegment IOCTL = function("ioctl");
  private static final MemorySegment CLOSE = function("close");

  private final Arena arena = Arena.ofShared();
  private final MemorySegment errno = arena.allocate(Linker.Option.captureStateLayout());
  private final MemorySegment buffer = arena.allocate(LONGEST_MESSAGE);
  private final int descriptor;

  RawSocket(int family, int protocol) throws IOException {
    descriptor = call(SOCKET, family, RAW_NONBLOCKING_CLOSE_ON_EXEC, protocol);
    if (descriptor < 0) {
      IOException failure = failure("open a raw socket");
      arena.close();
      throw failure;
    }
  }

  synchronized void bind(byte[] address) throws IOException {
    if (call(BIND, descriptor, place(0, address), address.length) < 0) {
      throw failure("bind a raw socket");
    }
  }

  /// Sends a message, and returns whether the kernel took it.
  synchronized boolean send(byte[] message, byte[] address) {
    long to = place(0, address);
    return call(
            SEND_TO,
            descriptor,
            place(address.length, message),
            message.length,
            0,
            to,
            address.length)
        >= 0;
  }

  /// Hands over each message that is waiting. Returns false if the kernel had to drop some.
  synchronized boolean drain(Consumer<ByteBuffer> reader) {
    boolean complete = true;
    while (true) {
      int length = call(RECEIVE, descriptor, buffer.address(), LONGEST_MESSAGE, 0);
      if (length >= 0) {
        reader.accept(buffer.asSlice(0, length).asByteBuffer());
      } else if (lastError() == ENOBUFS) {
        complete = false;
      } else {
        return complete && lastError() == EAGAIN;
      }
    }
  }

  /// Makes a request about a link, whose `ifreq` points to `data`.
  synchronized void control(int request, String link, byte[] data) throws IOException {
    int nameLength = 16;
    int requestLength = 40;
    long start = place(0, Arrays.copyOf(link.getBytes(UTF_8), requestLength));
    buffer.set(JAVA_LONG.withByteAlignment(1), nameLength, place(requestLength, data));
    if (call(IOCTL, descriptor, request, start) < 0) {
      throw failure("change link " + link);
    }
  }

  private long place(int offset, byte[] bytes) {
    MemorySegment.copy(bytes, 0, buffer, JAVA_BYTE, offset, bytes.length);
    return buffer.address() + offset;
  }

  private int call(MemorySegment function, long... arguments) {
    long[] all = Arrays.copyOf(arguments, 6);
    try {
      return (int)
          CALL.invokeExact(function, errno, all[0], all[1], all[2], all[3], all[4], all[5]);
    } catch (Throwable e) {
      throw new IllegalStateException("a call to the C library failed", e);
    }
  }

  private int lastError() {
    return errno.get(JAVA_INT, 0);
  }

  private IOException failure(String what) {
    return new IOException("could not " + what + " (errno " + lastError() + ")");
  }

  private static MemorySegment function(String name) {
    return Linker.nativeLinker().defaultLookup().findOrThrow(name);
  }

  @Override
  public synchronized void close() {
    if (arena.scope().isAlive()) {
      call(CLOSE, descriptor);
      arena.close();
    }
  }
}
