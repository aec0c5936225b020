package kemudi.server.streams;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Set;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.client.Verb;
import kemudi.model.http.Exchange;
import kemudi.model.http.Upgrades;
import kemudi.model.probe.Probe;
import kemudi.server.rules.Subresource;

/// A pod's `exec`, `attach` and `portforward` subresources. The request is checked here, and the
/// connection then joined to the pod's node, which speaks the protocols.
record PodSessions(NodeAgents agents) {
  private static final int LONGEST_ANSWER = 4 << 20;

  List<Subresource<Pod>> subresources() {
    Set<Verb> verbs = Set.of(Verb.CREATE, Verb.GET);
    return List.of(
        new Subresource.Connection<>("attach", "PodAttachOptions", verbs, this::attach),
        new Subresource.Connection<>("exec", "PodExecOptions", verbs, this::exec),
        new Subresource.Connection<>(
            "portforward", "PodPortForwardOptions", verbs, this::portForward));
  }

  private void exec(Pod pod, Exchange exchange) throws IOException {
    Query asked = new Query(exchange.parameters());
    if (!asked.text(Probe.NAME).isEmpty()) {
      probe(pod, asked, exchange);
      return;
    }
    Query query = streams(asked).with("command", asked.all("command"));
    join(pod, "/exec/" + container(pod, asked), query, exchange);
  }

  /// See [Probe#aboutPod].
  private void probe(Pod pod, Query asked, Exchange exchange) throws IOException {
    if (!exchange.method().equals("POST")) { // a plain GET has not been authorized as a command
      throw ApiException.methodNotAllowed();
    }
    Query query =
        Query.EMPTY
            .with(Probe.NAME, asked.all(Probe.NAME))
            .with(Probe.ARGUMENTS, asked.all(Probe.ARGUMENTS));
    try (InputStream answer =
        agents.post(nodeOf(pod), "/probe/" + pod.key() + "?" + query.encoded())) {
      exchange.send(200, "application/json", answer.readNBytes(LONGEST_ANSWER));
    }
  }

  private void attach(Pod pod, Exchange exchange) throws IOException {
    Query asked = new Query(exchange.parameters());
    join(pod, "/attach/" + container(pod, asked), streams(asked), exchange);
  }

  private void portForward(Pod pod, Exchange exchange) throws IOException {
    Query query = Query.EMPTY.with("port", new Query(exchange.parameters()).all("ports"));
    join(pod, "/portForward/" + pod.key(), query, exchange);
  }

  private static String container(Pod pod, Query asked) {
    return pod.key() + "/" + PodContainers.choose(pod, asked.text("container"));
  }

  private static Query streams(Query asked) {
    return Query.EMPTY
        .withFlag("input", asked.flag("stdin"))
        .withFlag("output", asked.flag("stdout"))
        .withFlag("error", asked.flag("stderr"))
        .withFlag("tty", asked.flag("tty"));
  }

  private static String nodeOf(Pod pod) {
    if (pod.spec().nodeName().isEmpty()) {
      throw ApiException.badRequest("pod " + pod.name() + " does not have a host assigned");
    }
    return pod.spec().nodeName();
  }

  private void join(Pod pod, String path, Query query, Exchange exchange) throws IOException {
    String node = nodeOf(pod);
    if (!Upgrades.isAskedFor(exchange)) {
      throw ApiException.badRequest("Upgrade request required");
    }
    agents.join(node, path + "?" + query.encoded(), exchange);
  }
}
