package kemudi.node.context;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.host.Program;

/// What a part needs of the machine, so that `up` can check all of it before it changes anything.
public record Needs(List<Tool> tools, List<Port> ports) {
  /// A program, any one of whose `places` will do: each a name on the PATH or a whole path.
  public record Tool(String debianPackage, List<String> places) {
    public static Tool of(String debianPackage, String... places) {
      return new Tool(debianPackage, List.of(places));
    }

    public Optional<Path> find() {
      return places.stream().flatMap(place -> Program.find(place).stream()).findFirst();
    }
  }

  /// A TCP port that must be free, and what for, such as "the registry".
  public record Port(int number, String purpose) {}

  public Needs and(Needs other) {
    return new Needs(
        Stream.concat(tools.stream(), other.tools.stream()).distinct().toList(),
        Stream.concat(ports.stream(), other.ports.stream()).toList());
  }

  public Needs withoutPort(int number) {
    return new Needs(tools, ports.stream().filter(port -> port.number() != number).toList());
  }
}
