package kemudi.model.probe;

import java.time.Duration;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.client.Call;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;

/// One question for a node's agent, whose answer is an `A`.
public interface Probe<A> {
  /// The parameter that names the probe in a request.
  String NAME = "probe";

  /// The parameter that holds its arguments, as JSON.
  String ARGUMENTS = "arguments";

  String name();

  default JsonObject arguments() {
    return JsonObject.EMPTY;
  }

  /// The longest that an agent works on it.
  default Duration patience() {
    return Duration.ofSeconds(1);
  }

  A read(JsonObject answer);

  /// Asks it about one pod. It goes by way of `exec`, so that roles and admission let exactly those
  /// probe from a pod who could run a command in it.
  default Call aboutPod(ObjectKey pod) {
    return in(Call.of(Verb.CREATE, Pod.TYPE, pod).withSubresource("exec"));
  }

  /// Asks it about a node, which takes `create` on `nodes/proxy`.
  default Call aboutNode(String node) {
    return in(
        Call.of(Verb.CREATE, Node.TYPE, ObjectKey.cluster(node)).withSubresource("proxy/probe"));
  }

  private Call in(Call call) {
    return call.withParameter(NAME, name()).withParameter(ARGUMENTS, arguments().toString());
  }
}
