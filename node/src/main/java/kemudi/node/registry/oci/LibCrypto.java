package kemudi.node.registry.oci;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.function.BiFunction;

/// Hashes files with the machine's OpenSSL. The JDK uses the processor's SHA instructions only
/// under the optimizing compiler, which the daemon runs without, and is many times slower there.
final class LibCrypto {
  private static final int BUFFER = 256 << 10;

  /// A class of its own, so that the library is loaded on first use.
  private static final class Loaded {
    static final Optional<LibCrypto> LIBRARY =
        load("libcrypto.so.3").or(() -> load("libcrypto.so.1.1"));
  }

  private final MethodHandle newContext;
  private final MethodHandle freeContext;
  private final MethodHandle sha256;
  private final MethodHandle sha512;
  private final MethodHandle begin;
  private final MethodHandle update;
  private final MethodHandle finish;

  private LibCrypto(SymbolLookup library) {
    BiFunction<String, FunctionDescriptor, MethodHandle> link =
        (name, shape) -> Linker.nativeLinker().downcallHandle(library.findOrThrow(name), shape);
    newContext = link.apply("EVP_MD_CTX_new", FunctionDescriptor.of(ADDRESS));
    freeContext = link.apply("EVP_MD_CTX_free", FunctionDescriptor.ofVoid(ADDRESS));
    sha256 = link.apply("EVP_sha256", FunctionDescriptor.of(ADDRESS));
    sha512 = link.apply("EVP_sha512", FunctionDescriptor.of(ADDRESS));
    begin =
        link.apply("EVP_DigestInit_ex", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS));
    update =
        link.apply(
            "EVP_DigestUpdate", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, JAVA_LONG));
    finish =
        link.apply(
            "EVP_DigestFinal_ex", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS));
  }

  static Optional<LibCrypto> ofThisMachine() {
    return Loaded.LIBRARY;
  }

  static Optional<LibCrypto> load(String name) {
    try {
      return Optional.of(new LibCrypto(SymbolLookup.libraryLookup(name, Arena.global())));
    } catch (IllegalArgumentException
        | IllegalCallerException
        | NoSuchElementException
        | UnsupportedOperationException _) {
      return Optional.empty();
    }
  }

  /// The hash of what is left in a file.
  @SuppressWarnings("ThreadPriorityCheck") // a virtual thread keeps its carrier until it yields
  byte[] hash(String algorithm, ReadableByteChannel file) throws IOException {
    MemorySegment context = (MemorySegment) call(newContext);
    check(context.address() != 0);
    try (Arena arena = Arena.ofConfined()) {
      Object kind = call(algorithm.equals(Digest.SHA256) ? sha256 : sha512);
      check((int) call(begin, context, kind, MemorySegment.NULL) == 1);
      MemorySegment memory = arena.allocate(BUFFER);
      ByteBuffer buffer = memory.asByteBuffer();
      while (file.read(buffer.clear()) >= 0) {
        check((int) call(update, context, memory, (long) buffer.position()) == 1);
        Thread.yield(); // a small machine has few carriers, and the API's requests need them too
      }
      MemorySegment length = arena.allocate(JAVA_INT);
      check((int) call(finish, context, memory, length) == 1);
      return memory.asSlice(0, length.get(JAVA_INT, 0)).toArray(JAVA_BYTE);
    } finally {
      call(freeContext, context);
    }
  }

  private static Object call(MethodHandle function, Object... arguments) {
    try {
      return function.invokeWithArguments(arguments);
    } catch (Throwable e) {
      throw new IllegalStateException("a call to libcrypto failed", e);
    }
  }

  private static void check(boolean succeeded) throws IOException {
    if (!succeeded) {
      throw new IOException("libcrypto could not compute a hash");
    }
  }
}
