package kemudi.app.doctor.traffic;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.channels.DatagramChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.probe.ConnectProbe;
import kemudi.model.probe.Dock;
import kemudi.model.probe.FirewallProbe;
import kemudi.model.probe.Outcome;
import kemudi.node.probe.Dialer;
import kemudi.node.probe.Standpoint;

/// Calls a node's port from the machine that doctor runs on, as the user who gave the URL did.
///
/// @param reached where the node sends the call, if anywhere
record OwnCallCheck(
    Sight sight, Suspect object, String node, Dock called, Supplier<Optional<Dock>> reached)
    implements Check {
  @Override
  public String label() {
    return "from here";
  }

  @Override
  public Verdict examine() {
    Optional<Dock> behind = reached.get();
    if (behind.isEmpty()) {
      return new Verdict.Skipped("it has no ready endpoint");
    }
    Outcome outcome = call(called);
    if (outcome == Outcome.ANSWERED) {
      return new Verdict.Sound(called + " answers");
    }
    List<Finding> findings = new ArrayList<>();
    sourceToward(called.address())
        .ifPresent(
            source ->
                findings.addAll(
                    Verdicts.unlessForbidden(
                        () ->
                            FirewallCheck.drops(
                                sight,
                                node,
                                new FirewallProbe(source, called, behind.get()),
                                "calls from " + source + " to " + called),
                        List.of())));
    findings.add(
        TrafficCode.CONNECTION_FAILED.at(
            object,
            ConnectionCheck.sentence("this machine to " + called, outcome),
            "Allow TCP port %d to node %s in whatever lies between: this machine's firewall, a router, or the cloud's security group."
                .formatted(called.port(), node)));
    return new Verdict.Broken(findings);
  }

  static Outcome call(Dock dock) {
    try {
      return new Dialer(Standpoint.HERE).connect(new ConnectProbe(dock.address(), dock.port()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  /// This machine's address on the way there. Nothing is sent.
  static Optional<IpAddress> sourceToward(IpAddress address) {
    try (DatagramChannel channel = DatagramChannel.open()) {
      channel.connect(new InetSocketAddress(address.inet(), Ports.HTTP));
      return Optional.of(IpAddress.of(channel.socket().getLocalAddress()));
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
