package kemudi.server.controllers;

import static kemudi.server.controllers.Samples.key;

import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;
import kemudi.server.TestServer;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/// A whole server, and the few things that tests do to it in place of users and nodes.
public final class TestCluster implements AutoCloseable {
  public final TestServer server = TestServer.whole();
  public final Client client = server.client();
  private int addresses;

  public static void eventually(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(30))
        .ignoreExceptionsInstanceOf(ApiException.class)
        .untilAsserted(assertion);
  }

  /// Moves the time on in steps until an assertion holds, and returns how far it went.
  public Duration advanceUntil(Duration step, ThrowingRunnable assertion) {
    Duration start = server.timers().elapsed();
    eventually(
        () -> {
          server.timers().advance(step);
          assertion.run();
        });
    return server.timers().elapsed().minus(start);
  }

  public <T extends Resource<T>> T get(ResourceType<T> type, String name) {
    return client.get(type, type.namespaced() ? key(name) : ObjectKey.cluster(name));
  }

  public <T extends Resource<T>> List<T> list(ResourceType<T> type, String selector) {
    return client.list(type, Query.in("default").withLabels(Selector.parse(selector))).items();
  }

  /// Changes an object, whatever controllers write to it meanwhile.
  public <T extends Resource<T>> void edit(
      ResourceType<T> type, String name, UnaryOperator<T> change) {
    eventually(() -> client.update(change.apply(get(type, name))));
  }

  public <T extends Resource<T>> void editStatus(
      ResourceType<T> type, String name, UnaryOperator<T> change) {
    eventually(() -> client.updateStatus(change.apply(get(type, name))));
  }

  /// Reports a pod as running and ready, and returns its address.
  public String run(String pod) {
    String address = "10.244.0." + ++addresses;
    editStatus(Pod.TYPE, pod, each -> Samples.running(each, address, server.timers().instant()));
    return address;
  }

  public void runAll(String selector) {
    list(Pod.TYPE, selector).stream()
        .filter(pod -> !PodFacts.isReady(pod) && !pod.isDeleting())
        .forEach(pod -> run(pod.name()));
  }

  /// Ends a pod's deletion, as its node would.
  public void finishDeleting(Pod pod) {
    client.delete(pod, DeleteOptions.EMPTY.withGracePeriodSeconds(0L));
  }

  public List<String> events(String reason) {
    return list(Event.TYPE, "").stream()
        .filter(event -> event.reason().equals(reason))
        .map(Event::message)
        .toList();
  }

  /// A condition as `status reason`, or "" if there is none.
  public static String condition(Resource<?> object, String type) {
    return StatusConditions.find(object, type)
        .map(found -> found.status() + " " + found.reason())
        .orElse("");
  }

  @Override
  public void close() {
    server.close();
  }
}
