package kemudi.node.network.ports;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.host.Listeners;
import kemudi.node.network.kernel.Links;
import kemudi.node.network.nat.Backend;
import kemudi.node.network.nat.Frontend;
import kemudi.node.network.nat.Protocol;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Who has which frontend of this machine. The first to ask keeps it. Used by the rule loop alone.
public final class PortClaims implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PortClaims.class);

  /// A wish for a frontend, and where what is sent to it on localhost is relayed.
  public record Claim(Frontend frontend, Backend relayTo) {}

  private record Holding(String owner, Claim claim, AutoCloseable socket) {}

  private final Map<Frontend, Holding> holdings = new HashMap<>();
  private final Map<String, List<Claim>> claimsByOwner = new HashMap<>();

  /// Finding the program on a port means reading every process, so it is done once for each
  /// refusal.
  private final Map<Frontend, String> programs = new HashMap<>();

  /// Replaces an owner's claims, and returns the holder of each frontend that it cannot have.
  ///
  /// @param owner as people know it, such as `Service default/web`
  public Map<Frontend, String> claim(String owner, List<Claim> claims) {
    List<Claim> before =
        claims.isEmpty() ? claimsByOwner.remove(owner) : claimsByOwner.put(owner, claims);
    for (Claim old : requireNonNullElse(before, List.<Claim>of())) {
      if (!claims.contains(old)) {
        release(owner, old.frontend());
      }
    }
    Map<Frontend, String> refused = new LinkedHashMap<>();
    for (Claim claim : claims) {
      take(owner, claim).ifPresent(holder -> refused.put(claim.frontend(), holder));
    }
    return refused;
  }

  private Optional<String> take(String owner, Claim claim) {
    Frontend frontend = claim.frontend();
    Holding held = holdings.get(frontend);
    if (held != null) {
      return Optional.of(held.owner()).filter(holder -> !holder.equals(owner));
    }
    try {
      holdings.put(frontend, new Holding(owner, claim, bind(claim)));
      programs.remove(frontend);
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(
          overlapping(frontend)
              .orElseGet(() -> programs.computeIfAbsent(frontend, _ -> program(frontend, e))));
    }
  }

  private static AutoCloseable bind(Claim claim) throws IOException {
    Frontend frontend = claim.frontend();
    if (!frontend.isEverywhere() && !Links.isLocal(frontend.address())) {
      return () -> {}; // it is only routed here, so no program can be listening on it
    }
    InetSocketAddress address = new InetSocketAddress(frontend.address().inet(), frontend.port());
    return switch (frontend.protocol()) {
      case TCP -> new TcpRelay(address, claim.relayTo().socket());
      case UDP -> new UdpRelay(address, claim.relayTo().socket());
      case SCTP ->
          () -> {}; // binding would load the kernel's SCTP, which breaks stacks in user space
    };
  }

  private Optional<String> overlapping(Frontend frontend) {
    return holdings.values().stream()
        .filter(
            held -> {
              Frontend other = held.claim().frontend();
              return other.port() == frontend.port()
                  && other.protocol() == frontend.protocol()
                  && (other.isEverywhere() || frontend.isEverywhere());
            })
        .map(Holding::owner)
        .findFirst();
  }

  private static String program(Frontend frontend, IOException refusal) {
    return (frontend.protocol() == Protocol.UDP
            ? Listeners.udpHolder(frontend.port())
            : Listeners.holder(frontend.port()))
        .orElse("another program (" + refusal.getMessage() + ")");
  }

  private void release(String owner, Frontend frontend) {
    programs.remove(frontend);
    Holding held = holdings.get(frontend);
    if (held != null && held.owner().equals(owner)) {
      holdings.remove(frontend);
      close(held);
    }
  }

  private static void close(Holding held) {
    try {
      held.socket().close();
    } catch (Exception e) {
      LOG.warn("could not release {}", held.claim().frontend(), e);
    }
  }

  @Override
  public void close() {
    holdings.values().forEach(PortClaims::close);
    holdings.clear();
  }
}
