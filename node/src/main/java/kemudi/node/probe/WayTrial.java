package kemudi.node.probe;

import java.io.IOException;
import java.net.NetworkInterface;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.probe.ConnectProbe;
import kemudi.model.probe.Outcome;
import kemudi.model.probe.WayProbe;
import kemudi.node.network.kernel.Heading;
import kemudi.node.network.kernel.Links;
import kemudi.node.network.kernel.Pinger;
import kemudi.node.network.peers.Member;
import kemudi.node.network.peers.Tunnel;

/// Tries the way from this node to one peer. The peer's kernel answers, so its daemon may be away.
record WayTrial(Member self, Member peer) {
  /// Not that of the daemon's own probes, so that they take none of these answers for theirs.
  private static final short IDENTIFIER = 0x6472;

  private static final List<Integer> SIZES =
      List.of(
          64, 576, 700, 800, 900, 1000, 1100, 1200, 1240, 1260, 1280, 1300, 1320, 1340, 1350, 1360,
          1380, 1400, 1420, 1440, 1450, 1460, 1480, 1492, 1500, 4000, 8000, 9000);

  /// A lost packet is not a narrow way, and a router's complaint helps only the next round.
  private static final int ROUNDS = 3;

  private static final int LOOKS_PER_ROUND = 25;
  private static final Duration LOOK = Duration.ofMillis(10);

  WayProbe.Way run() throws IOException, InterruptedException {
    Heading toPeer = Heading.to(peer.address());
    Heading toPods = Heading.to(peer.share().address(2));
    WayProbe.Carriage carriage =
        toPods.link().equals(Tunnel.LINK)
            ? WayProbe.Carriage.TUNNEL
            : toPods.gateway().equals(peer.address().toString())
                ? WayProbe.Carriage.DIRECT
                : WayProbe.Carriage.ASTRAY;
    FutureTask<Boolean> pods =
        new FutureTask<>(
            () ->
                switch (carriage) {
                  case TUNNEL -> answers(self.tunnelEnd(), peer.tunnelEnd());
                  case DIRECT -> answers(self.directEnd(), peer.directEnd());
                  case ASTRAY -> false;
                });
    Thread.startVirtualThread(pods);
    NetworkInterface card = NetworkInterface.getByName(toPeer.link());
    int mtu = card == null ? Links.mtuAt(self.address()) : card.getMTU();
    int largest = largest(self.address(), peer.address(), Math.min(mtu, SIZES.getLast()));
    boolean peerReached = largest > 0 || takesCalls(self.address(), peer.address());
    try {
      return new WayProbe.Way(
          carriage,
          toPods.toString(),
          toPeer.link(),
          Math.min(mtu, SIZES.getLast()),
          largest,
          peerReached,
          pods.get());
    } catch (ExecutionException e) {
      throw new IOException("the pods' route cannot be tried: " + e.getCause(), e);
    }
  }

  private static boolean answers(IpAddress source, IpAddress target)
      throws IOException, InterruptedException {
    return largest(source, target, SIZES.getFirst()) > 0 || takesCalls(source, target);
  }

  /// For networks that drop pings. A refusal has made the journey too.
  private static boolean takesCalls(IpAddress source, IpAddress target)
      throws IOException, InterruptedException {
    Outcome outcome =
        new Dialer(Standpoint.HERE).connect(source, new ConnectProbe(target, Ports.NODE_AGENT));
    return outcome == Outcome.ANSWERED || outcome == Outcome.REFUSED;
  }

  private static int largest(IpAddress source, IpAddress target, int full)
      throws IOException, InterruptedException {
    int largest = 0;
    try (Pinger pinger = new Pinger(source, IDENTIFIER)) {
      for (int round = 0; round < ROUNDS && largest < full; round++) {
        pinger.send(target, full);
        if (round > 0) {
          SIZES.reversed().stream()
              .filter(size -> size < full)
              .forEach(size -> pinger.send(target, size));
        }
        for (int look = 0; look < LOOKS_PER_ROUND && largest < full; look++) {
          Thread.sleep(LOOK);
          largest = Math.max(largest, pinger.takeAnswers().getOrDefault(target, 0));
        }
      }
    }
    return largest;
  }
}
