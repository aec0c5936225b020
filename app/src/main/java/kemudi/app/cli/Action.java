package kemudi.app.cli;

import java.io.IOException;
import java.util.concurrent.Callable;

/// One command. It ends well unless it throws, best a [kemudi.model.lifecycle.Problem].
interface Action extends Callable<Integer> {
  void run() throws IOException;

  @Override
  default Integer call() throws IOException {
    run();
    return 0;
  }
}
