package kemudi.model.probe;

import java.time.Duration;
import java.util.List;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;

/// Has a pod or a node ask one DNS server for the IPv4 addresses of one whole name.
public record LookupProbe(IpAddress server, int port, String host)
    implements Probe<LookupProbe.Reply> {
  public static final String LOOKUP = "lookup";
  public static final Duration PATIENCE = Duration.ofSeconds(2);

  /// What came back.
  ///
  /// @param conclusive whether the server said what the name is, or that there is none
  public record Reply(Outcome outcome, boolean conclusive, List<IpAddress> addresses) {
    public static Reply none(Outcome why) {
      return new Reply(why, false, List.of());
    }

    public JsonObject json() {
      return JsonObject.of("outcome", outcome.name())
          .with("conclusive", conclusive)
          .with("addresses", Arguments.written(addresses));
    }
  }

  public LookupProbe(IpAddress server, String host) {
    this(server, 53, host);
  }

  public static LookupProbe of(JsonObject arguments) {
    return new LookupProbe(
        Arguments.address(arguments, "server"),
        Arguments.port(arguments, "port"),
        Arguments.name(arguments, "host"));
  }

  /// Whether a name can be asked for.
  public static boolean isName(String text) {
    return Arguments.isName(text);
  }

  @Override
  public String name() {
    return LOOKUP;
  }

  @Override
  public JsonObject arguments() {
    return JsonObject.of("server", server.toString()).with("port", port).with("host", host);
  }

  @Override
  public Duration patience() {
    return PATIENCE;
  }

  @Override
  public Reply read(JsonObject answer) {
    return new Reply(
        Outcome.valueOf(answer.string("outcome")),
        answer.isTrue("conclusive"),
        Arguments.addresses(answer, "addresses"));
  }
}
