package kemudi.server.rules;

import java.io.IOException;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.client.Verb;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.validation.FieldErrors;

/// A further door to an object, under its URL.
public sealed interface Subresource<T extends Resource<T>> {
  String name();

  /// Checks an update.
  @FunctionalInterface
  interface Check<T> {
    void validate(T object, T old, FieldErrors errors);
  }

  /// Makes the object to store from the one that was sent and the old one.
  @FunctionalInterface
  interface Merge<T> {
    T merge(T sent, T old, WriteContext context);
  }

  /// The `status` door. With it, a create clears the status and a plain update keeps the old one.
  static <T extends Resource<T>> Part<T> status(Check<T> check) {
    return new Part<>("status", Set.of("metadata", "status"), (object, _, _) -> object, check);
  }

  static <T extends Resource<T>> Part<T> status() {
    return status((_, _, _) -> {});
  }

  /// Reads and writes the whole object, but lets only a part of it change.
  ///
  /// @param writable the top-level keys that are taken from the request; the rest stay as they were
  /// @param merge narrows the change further
  /// @param check runs in place of the kind's own validation
  record Part<T extends Resource<T>>(
      String name, Set<String> writable, Merge<T> merge, Check<T> check, Set<Verb> verbs)
      implements Subresource<T> {
    public Part(String name, Set<String> writable, Merge<T> merge, Check<T> check) {
      this(name, writable, merge, check, Set.of(Verb.GET, Verb.PATCH, Verb.UPDATE));
    }

    public Part<T> merging(Merge<T> narrower) {
      return new Part<>(name, writable, narrower, check, verbs);
    }
  }

  /// The `scale` door. A write through it is then a plain update of the object.
  ///
  /// @param read gives a [Scale]'s spec and status; the write path adds its metadata
  record Scaling<T extends Resource<T>>(
      Function<T, Scale> read, BiFunction<T, Integer, T> withReplicas) implements Subresource<T> {
    @Override
    public String name() {
      return "scale";
    }
  }

  /// Takes a POST of another kind, such as a Binding, once that has passed admission.
  record Action<T extends Resource<T>, B extends Resource<B>>(
      String name, ResourceType<B> bodyType, Performer<T, B> performer) implements Subresource<T> {}

  /// Carries out an [Action], and returns the body of the 201 reply.
  @FunctionalInterface
  interface Performer<T, B> {
    JsonObject perform(Target<T> target, B body, WriteContext context);
  }

  /// The object that an [Action] is aimed at.
  interface Target<T> {
    /// The object as it is now; throws a 404 if there is none.
    T get();

    /// Stores a change with no validation or admission, trying again if it loses a race. In a dry
    /// run it stores nothing.
    T modify(UnaryOperator<T> change);
  }

  /// Hands the HTTP request itself to the kind, for logs, terminals and proxies.
  ///
  /// @param kind what discovery shows, such as `Pod` or `PodExecOptions`
  record Connection<T extends Resource<T>>(
      String name, String kind, Set<Verb> verbs, Connector<T> connector)
      implements Subresource<T> {}

  /// Serves a [Connection]. It may throw an `ApiException` until it has begun to reply.
  @FunctionalInterface
  interface Connector<T> {
    void connect(T object, Exchange exchange) throws IOException, InterruptedException;

    /// The object that a URL's name stands for. A proxy's has a scheme and a port around it.
    default String objectName(String segment) {
      return segment;
    }
  }
}
