package kemudi.app.dashboard;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;

/// The page's files, each read from the jar when it is first asked for.
final class Assets {
  private static final String FOLDER = "assets/";
  private static final String PAGE = "index.html";

  /// No part begins with a dot, so none leads out of the folder.
  private static final Pattern NAME = Pattern.compile("(?:[\\w-]++/)++\\w[\\w.-]*\\.(\\w+)");

  private static final Map<String, String> TYPES =
      Map.of(
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "mjs", "text/javascript; charset=utf-8",
          "json", "application/json",
          "png", "image/png",
          "svg", "image/svg+xml",
          "txt", "text/plain; charset=utf-8",
          "woff2", "font/woff2");

  private static final class Packed {
    final byte[] gzip;
    final String tag;

    Packed(byte[] content) throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (OutputStream out = new GZIPOutputStream(bytes)) {
        out.write(content);
      }
      CRC32 sum = new CRC32();
      sum.update(content);
      this.gzip = bytes.toByteArray();
      this.tag = "W/\"%x-%x\"".formatted(content.length, sum.getValue());
    }
  }

  private final Map<String, Packed> files = new ConcurrentHashMap<>();

  /// Takes the path below the dashboard's own. Any that names no file is one of the page's views.
  void serve(Exchange exchange, String path) throws IOException {
    if (!Set.of("GET", "HEAD").contains(exchange.method())) {
      throw ApiException.methodNotAllowed();
    }
    if (!path.startsWith(FOLDER)) {
      send(exchange, file(PAGE), "text/html; charset=utf-8");
      return;
    }
    Matcher name = NAME.matcher(path);
    String type = name.matches() ? TYPES.get(name.group(1)) : null;
    if (type == null) {
      throw ApiException.noSuchPath();
    }
    send(exchange, file(path), type);
  }

  private Packed file(String name) throws IOException {
    Packed file = files.get(name);
    if (file == null) {
      try (InputStream in = Assets.class.getResourceAsStream(name)) {
        if (in == null) {
          throw ApiException.noSuchPath();
        }
        file = new Packed(in.readAllBytes());
      }
      files.put(name, file);
    }
    return file;
  }

  private static void send(Exchange exchange, Packed file, String type) throws IOException {
    exchange
        .addHeader("ETag", file.tag)
        .addHeader("Cache-Control", "no-cache")
        .addHeader("Vary", "Accept-Encoding");
    if (exchange.header("If-None-Match").contains(file.tag)) {
      exchange.send(304);
    } else if (exchange.header("Accept-Encoding").contains("gzip")) {
      exchange.addHeader("Content-Encoding", "gzip").send(200, type, file.gzip);
    } else {
      try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(file.gzip))) {
        exchange.send(200, type, in.readAllBytes());
      }
    }
  }
}
