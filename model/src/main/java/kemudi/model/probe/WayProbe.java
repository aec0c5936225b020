package kemudi.model.probe;

import java.time.Duration;
import kemudi.model.json.JsonObject;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;

/// Has a node try its way to another node, and to that one's pods.
///
/// @param share the other node's part of the pod range
public record WayProbe(IpAddress peer, Cidr share) implements Probe<WayProbe.Way> {
  public static final String WAY = "way";

  /// How the kernel routes to the peer's pods.
  public enum Carriage {
    DIRECT,
    TUNNEL,
    /// By a route that is not the cluster's, or by none.
    ASTRAY
  }

  /// What the trial showed.
  ///
  /// @param route the kernel's route to the peer's pods, in the words of `ip route get`
  /// @param card the link that leads to the peer
  /// @param largest the largest packet that the peer's own address answered, or 0
  /// @param podsReached whether anything came back along the pods' route
  public record Way(
      Carriage carriage,
      String route,
      String card,
      int cardMtu,
      int largest,
      boolean peerReached,
      boolean podsReached) {
    public JsonObject json() {
      return JsonObject.of("carriage", carriage.name())
          .with("route", route)
          .with("card", card)
          .with("cardMtu", cardMtu)
          .with("largest", largest)
          .with("peerReached", peerReached)
          .with("podsReached", podsReached);
    }
  }

  public static WayProbe of(JsonObject arguments) {
    return new WayProbe(
        Arguments.address(arguments, "peer"),
        Cidr.tryParse(arguments.string("share"))
            .filter(share -> !share.network().isV6() && share.size() > 2)
            .orElseThrow(() -> Arguments.wrong("share", "an IPv4 range")));
  }

  @Override
  public String name() {
    return WAY;
  }

  @Override
  public JsonObject arguments() {
    return JsonObject.of("peer", peer.toString()).with("share", share.toString());
  }

  @Override
  public Duration patience() {
    return Duration.ofSeconds(3);
  }

  @Override
  public Way read(JsonObject answer) {
    return new Way(
        Carriage.valueOf(answer.string("carriage")),
        answer.string("route"),
        answer.string("card"),
        (int) answer.integer("cardMtu"),
        (int) answer.integer("largest"),
        answer.isTrue("peerReached"),
        answer.isTrue("podsReached"));
  }
}
