package kemudi.model.settings;

import java.util.stream.Stream;
import kemudi.model.net.IpAddress;

/// How far one kind of port is open to callers from outside the cluster.
///
/// @param sources where they may call from
/// @param addresses which of a machine's addresses they may call
public record Exposure(Ranges sources, Ranges addresses) {
  /// The API's port, and the node's.
  public static Exposure ofApi(Settings settings) {
    return new Exposure(settings.get(Setting.API_SOURCES), settings.get(Setting.API_ADDRESSES));
  }

  public static Exposure ofRegistry(Settings settings) {
    return new Exposure(
        settings.get(Setting.REGISTRY_SOURCES), settings.get(Setting.REGISTRY_ADDRESSES));
  }

  public static Exposure ofNodePorts(Settings settings) {
    return new Exposure(
        settings.get(Setting.NODE_PORT_SOURCES), settings.get(Setting.NODE_PORT_ADDRESSES));
  }

  public boolean isUnlimited() {
    return sources.any() && addresses.any();
  }

  public boolean admits(IpAddress source, IpAddress called) {
    return sources.contains(source) && addresses.contains(called);
  }

  /// Who gets through, in words.
  @Override
  public String toString() {
    if (Stream.of(sources, addresses).anyMatch(side -> !side.any() && side.ranges().isEmpty())) {
      return "the cluster";
    }
    return isUnlimited()
        ? "anyone"
        : "the cluster, and "
            + (sources.any() ? "anyone" : sources)
            + (addresses.any() ? "" : " at " + addresses);
  }
}
