package kemudi.server.context;

import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import kemudi.model.host.Layout;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;

/// What a server must know before it starts.
///
/// @param address where other machines reach it
/// @param bindAddress where it listens: [IpAddress#ANY], or loopback in a test
/// @param port 0 for any free one
/// @param otherNames further names and addresses for its certificate
/// @param etcd empty for a server that keeps its objects in SQLite
/// @param embedded whether it is a test's: its objects and keys are in memory alone, and the
///   addresses of its nodes and pods are made up, so it must not call them
public record ServerConfig(
    Layout layout,
    IpAddress address,
    IpAddress bindAddress,
    int port,
    List<String> otherNames,
    ClusterNetwork network,
    Optional<EtcdConfig> etcd,
    boolean embedded) {
  /// That of a server whose data outlives it.
  public ServerConfig(
      Layout layout,
      IpAddress address,
      IpAddress bindAddress,
      int port,
      List<String> otherNames,
      ClusterNetwork network,
      Optional<EtcdConfig> etcd) {
    this(layout, address, bindAddress, port, otherNames, network, etcd, false);
  }

  /// That of a server on SQLite.
  public ServerConfig(
      Layout layout,
      IpAddress address,
      IpAddress bindAddress,
      int port,
      List<String> otherNames,
      ClusterNetwork network) {
    this(layout, address, bindAddress, port, otherNames, network, Optional.empty());
  }

  /// That of a server on any free port of loopback, which writes no file but its audit log.
  public static ServerConfig embeddedIn(Layout layout, IpAddress address) {
    return new ServerConfig(
        layout,
        address,
        IpAddress.LOOPBACK,
        0,
        List.of(),
        ClusterNetwork.DEFAULT,
        Optional.empty(),
        true);
  }

  /// Opens the authority in a file of the data folder, or makes one.
  public CertificateAuthority authority(String file, String name, InstantSource clock) {
    return embedded
        ? CertificateAuthority.create(name, clock)
        : CertificateAuthority.open(layout.data().resolve(file), name, clock);
  }
}
