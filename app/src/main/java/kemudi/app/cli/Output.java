package kemudi.app.cli;

import picocli.CommandLine.Option;

/// The `-o` of whatever prints a table.
final class Output {
  enum Format {
    TABLE,
    JSON
  }

  @Option(
      names = {"-o", "--output"},
      paramLabel = "table|json",
      description = "How to print it. Default: table.")
  Format format = Format.TABLE;

  boolean isJson() {
    return format == Format.JSON;
  }
}
