package kemudi.model.probe;

import java.time.Duration;
import java.util.regex.Pattern;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;

/// Has a pod or a node send an HTTP `HEAD` request. The answer is the status, or 0 if none came.
/// With `tls`, any certificate is taken.
public record HeadProbe(IpAddress address, int port, boolean tls, String host, String path)
    implements Probe<Integer> {
  public static final String HEAD = "head";
  public static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final Pattern PATH = Pattern.compile("/[!-~]{0,2000}");

  public static HeadProbe of(JsonObject arguments) {
    if (!isPath(arguments.string("path"))) {
      throw Arguments.wrong("path", "a URL's path");
    }
    return new HeadProbe(
        Arguments.address(arguments, "address"),
        Arguments.port(arguments, "port"),
        arguments.isTrue("tls"),
        Arguments.name(arguments, "host"),
        arguments.string("path"));
  }

  /// Whether it can stand in a request as it is.
  public static boolean isPath(String text) {
    return PATH.matcher(text).matches();
  }

  public static JsonObject answer(int status) {
    return JsonObject.EMPTY.with("status", status);
  }

  @Override
  public String name() {
    return HEAD;
  }

  @Override
  public JsonObject arguments() {
    return JsonObject.of("address", address.toString())
        .with("port", port)
        .with("tls", tls)
        .with("host", host)
        .with("path", path);
  }

  @Override
  public Duration patience() {
    return PATIENCE;
  }

  @Override
  public Integer read(JsonObject answer) {
    return (int) answer.integer("status");
  }
}
