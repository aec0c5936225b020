package kemudi.app.daemon;

import java.util.function.Consumer;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Component;

/// Everything that runs in a machine's daemon.
public sealed interface Parts extends Component permits ServerParts, WorkerParts {
  /// Answers a command's question, or throws a [Problem].
  JsonObject answer(Question question, String argument, Consumer<String> listener);

  /// Stops this machine's pods in good order, because it is going off.
  void stopPods();
}
