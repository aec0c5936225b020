package kemudi.app.cli;

import java.nio.file.Path;
import java.util.Optional;
import kemudi.app.machine.Config;
import kemudi.app.machine.ConfigFile;
import kemudi.app.machine.Request;
import kemudi.model.net.IpAddress;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options that `up` and `join` share.
final class MachineOptions {
  @Option(
      names = "--node-name",
      paramLabel = "N",
      description = "The node's name. Default: the host name, in lower case.")
  @Nullable String nodeName;

  @Option(
      names = "--node-ip",
      paramLabel = "IP",
      description =
          "Where other machines reach this one. Default: the address of the default route's link, or for `join` the one from which it reaches the server.")
  @Nullable IpAddress nodeIp;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "What must be chosen before the first start: see below.")
  @Nullable Path config;

  @Option(
      names = {"-y", "--yes"},
      description = "Install missing Debian packages without asking.")
  boolean yes;

  /// Reads the config file, and takes what only `up` can be told.
  Request request(boolean noNode, Optional<Path> dataFolder) {
    return new Request(
        noNode,
        Optional.ofNullable(nodeName),
        Optional.ofNullable(nodeIp),
        dataFolder,
        config == null ? Config.NONE : ConfigFile.read(config));
  }
}
