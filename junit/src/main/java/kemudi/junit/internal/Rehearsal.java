package kemudi.junit.internal;

import io.netty.handler.ssl.SslContextBuilder;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.net.ssl.SSLException;
import kemudi.model.api.core.Service;
import kemudi.model.http.HttpListener;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Subject;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Normalizer;
import kemudi.model.selector.Selector;
import kemudi.server.ControlPlane;

/// Most of a first start goes into loading classes, one after another. This has other cores load
/// those of the later steps meanwhile, by doing something like them and dropping the result.
final class Rehearsal implements AutoCloseable {
  private static final AtomicBoolean HELD = new AtomicBoolean();

  /// Nearly all of whose classes a start needs, in the order in which it needs them.
  private static final List<String> SERVER_PACKAGES =
      List.of("kinds", "admission", "api", "apply", "validation", "controllers", "scheduler");

  private volatile boolean over;
  private final ExecutorService threads =
      Executors.newThreadPerTaskExecutor(Thread.ofPlatform().name("rehearsal").daemon().factory());

  Rehearsal() {
    if (!HELD.getAndSet(true)) {
      threads.execute(Rehearsal::secure);
      threads.execute(Rehearsal::readAndWrite);
      threads.execute(this::loadTheServer);
    }
  }

  private static void secure() {
    Identity identity =
        CertificateAuthority.create("rehearsal", InstantSource.system())
            .server(Subject.of("rehearsal"), List.of("localhost"));
    HttpListener.secure(IpAddress.LOOPBACK, 0, identity);
    try {
      SslContextBuilder.forClient().trustManager(Pem.certificate(identity.authority())).build();
    } catch (SSLException _) {
      // the real start will meet it too, and say so
    }
  }

  private static void readAndWrite() {
    JsonObject service =
        JsonReader.readObject(
            "{\"metadata\": {\"name\": \"a\"}, \"spec\": {\"ports\": [{\"port\": 1}]}}");
    JsonWriter.bytes(
        Normalizer.normalize(service, BuiltInSchemas.named(Service.TYPE.definition())));
    Selector.parse("a=b");
  }

  private void loadTheServer() {
    try (ZipFile jar =
        new ZipFile(
            new File(
                ControlPlane.class.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
      List<String> files =
          jar.stream()
              .map(ZipEntry::getName)
              .filter(
                  file ->
                      file.startsWith("kemudi/server/")
                          && !file.contains("$")
                          && file.endsWith(".class"))
              .toList();
      for (String part : SERVER_PACKAGES) {
        String folder = "kemudi/server/" + part + "/";
        for (String file : files) {
          if (!over && file.startsWith(folder)) {
            link(file.substring(0, file.lastIndexOf('.')).replace('/', '.'));
          }
        }
      }
    } catch (IOException
        | URISyntaxException
        | ClassNotFoundException
        | IllegalArgumentException _) {
      // The classes are not in a plain jar, so the start loads them by itself.
    }
  }

  /// Reflection verifies a class without running its initializer, which could deadlock with the
  /// start's.
  private static void link(String name) throws ClassNotFoundException {
    var _ = Class.forName(name, false, ControlPlane.class.getClassLoader()).getConstructors();
  }

  @Override
  public void close() {
    over = true;
    threads.close();
  }
}
