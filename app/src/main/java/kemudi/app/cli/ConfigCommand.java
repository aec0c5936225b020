package kemudi.app.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import kemudi.app.daemon.DaemonProcess;
import kemudi.app.daemon.Question;
import kemudi.app.machine.MachineFiles;
import kemudi.app.machine.Preflight;
import kemudi.app.settings.SettingsDesk;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.settings.Setting;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "config",
    header = "Show or change the cluster's settings.",
    customSynopsis = {
      "kemudi config list [-o json]",
      "       kemudi config get NAME [-o json]",
      "       kemudi config set NAME VALUE [-o json]"
    },
    description = {
      "A setting is stored in the cluster and applies at once, on every node. Set it on the server.",
      ""
    },
    footer = {"", "Example:", "  sudo kemudi config set service-node-port-range 8000-32767"})
final class ConfigCommand implements Action {
  @Parameters(hidden = true)
  List<String> words = new ArrayList<>();

  @Mixin Output output = new Output();

  private final MachineFiles files;
  private final Terminal terminal;

  ConfigCommand(MachineFiles files, Terminal terminal) {
    this.files = files;
    this.terminal = terminal;
  }

  @Spec @Nullable CommandSpec spec;

  @Override
  public void run() throws IOException {
    switch (words.isEmpty() ? "" : words.getFirst() + "/" + (words.size() - 1)) {
      case "list/0" -> list();
      case "get/1" -> get(SettingsDesk.named(words.get(1)));
      case "set/2" -> set(SettingsDesk.named(words.get(1)), words.get(2).strip());
      default ->
          throw new ParameterException(
              requireNonNull(spec).commandLine(),
              "`kemudi config` takes `list`, `get NAME` or `set NAME VALUE`");
    }
  }

  private void list() throws IOException {
    JsonObject values = ask(Question.SETTINGS, "");
    if (output.isJson()) {
      terminal.print(
          JsonObject.of(
                  "settings",
                  JsonArray.from(
                      Setting.ALL,
                      setting -> SettingsDesk.described(setting, values.string(setting.name()))))
              .toString());
    } else {
      terminal.table(
          Stream.concat(
                  Stream.of(List.of("NAME", "VALUE", "MEANING")),
                  Setting.ALL.stream()
                      .map(
                          setting ->
                              List.of(
                                  setting.name(),
                                  SettingsDesk.shown(values.string(setting.name())),
                                  setting.description())))
              .toList());
    }
  }

  private void get(Setting<?> setting) throws IOException {
    String value = ask(Question.SETTINGS, "").string(setting.name());
    terminal.print(output.isJson() ? SettingsDesk.described(setting, value).toString() : value);
  }

  private void set(Setting<?> setting, String value) throws IOException {
    SettingsDesk.check(setting, value);
    JsonArray outside = ask(Question.SET, setting.name() + "=" + value).array("outside");
    if (output.isJson()) {
      terminal.print(SettingsDesk.described(setting, value).with("outside", outside).toString());
      return;
    }
    terminal.print(setting.name() + " is now " + SettingsDesk.shown(value) + ".");
    if (!outside.isEmpty()) {
      terminal.print("These Services keep their node ports, which are outside it:");
      terminal.table(
          outside.objects().stream()
              .map(
                  each ->
                      List.of(
                          "  " + each.string("service"), Long.toString(each.integer("nodePort"))))
              .toList());
    }
  }

  private JsonObject ask(Question question, String argument) throws IOException {
    Preflight.requireRoot("config");
    return new DaemonProcess(files.layout()).ask(question, argument, terminal::progress);
  }
}
