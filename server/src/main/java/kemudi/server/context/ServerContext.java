package kemudi.server.context;

import io.vertx.core.Vertx;
import java.util.random.RandomGenerator;
import kemudi.model.client.Client;
import kemudi.model.control.Informers;
import kemudi.model.lifecycle.Timers;
import kemudi.model.pki.CertificateAuthority;

/// What the parts of a server share.
///
/// @param client acts in this process as a member of `system:masters`. A get through it reads the
///   store's memory behind its barrier, so it is quick and never stale.
/// @param informers shared by the API, the controllers and the scheduler
public record ServerContext(
    ServerConfig config,
    CertificateAuthority authority,
    Client client,
    Informers informers,
    Timers timers,
    RandomGenerator random,
    Vertx vertx) {
  /// The same, once the API has its port.
  public ServerContext withPort(int port) {
    ServerConfig bound =
        new ServerConfig(
            config.layout(),
            config.address(),
            config.bindAddress(),
            port,
            config.otherNames(),
            config.network(),
            config.etcd(),
            config.embedded());
    return new ServerContext(bound, authority, client, informers, timers, random, vertx);
  }

  /// The same, with informers that can be closed apart from the API's.
  public ServerContext withInformers(Informers own) {
    return new ServerContext(config, authority, client, own, timers, random, vertx);
  }

  /// The same, with writes that show under another name.
  public ServerContext withClient(Client other) {
    return new ServerContext(config, authority, other, informers, timers, random, vertx);
  }
}
