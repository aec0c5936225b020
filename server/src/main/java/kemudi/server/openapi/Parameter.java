package kemudi.server.openapi;

import java.util.List;
import java.util.stream.Stream;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;

/// A parameter of a request's query.
record Parameter(String name, String type, String description) {
  private static final List<Parameter> SELECTING =
      List.of(
          new Parameter(
              "continue",
              "string",
              "The token for the next page, from the previous page's metadata."),
          new Parameter(
              "fieldSelector",
              "string",
              "Keeps the objects whose fields match, as in spec.nodeName=a."),
          new Parameter(
              "labelSelector", "string", "Keeps the objects whose labels match, as in app=web."),
          new Parameter("limit", "integer", "The most objects to return in one page."),
          new Parameter("resourceVersion", "string", "The version to read at, or to watch from."),
          new Parameter(
              "resourceVersionMatch",
              "string",
              "How resourceVersion is meant: Exact or NotOlderThan."),
          new Parameter("timeoutSeconds", "integer", "Ends the call after this long."));

  private static final List<Parameter> WATCHING =
      List.of(
          new Parameter("allowWatchBookmarks", "boolean", "Lets a watch send BOOKMARK events."),
          new Parameter(
              "sendInitialEvents",
              "boolean",
              "Starts a watch with the current objects and a BOOKMARK."),
          new Parameter("watch", "boolean", "Streams changes instead of listing."));

  private static final Parameter DRY_RUN =
      new Parameter("dryRun", "string", "With All, checks the request but stores nothing.");

  private static final List<Parameter> WRITING =
      List.of(
          DRY_RUN,
          new Parameter(
              "fieldManager",
              "string",
              "Who comes to own the fields that are set. Required for an apply."),
          new Parameter(
              "fieldValidation",
              "string",
              "What to do about unknown and repeated fields: Ignore, Warn or Strict."));

  private static final List<Parameter> FORCING =
      List.of(new Parameter("force", "boolean", "Lets an apply take fields that others own."));

  private static final List<Parameter> DELETING =
      List.of(
          DRY_RUN,
          new Parameter(
              "gracePeriodSeconds", "integer", "How long the object has before it is removed."),
          new Parameter("orphanDependents", "boolean", "Deprecated: use propagationPolicy."),
          new Parameter(
              "propagationPolicy",
              "string",
              "What becomes of dependents: Orphan, Background or Foreground."));

  static List<Parameter> of(Verb verb) {
    return switch (verb) {
      case GET -> List.of();
      case LIST, WATCH -> both(SELECTING, WATCHING);
      case CREATE, UPDATE -> WRITING;
      case PATCH -> both(WRITING, FORCING);
      case DELETE -> DELETING;
      case DELETECOLLECTION -> both(DELETING, SELECTING);
    };
  }

  private static List<Parameter> both(List<Parameter> first, List<Parameter> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  JsonObject inQuery(Dialect dialect) {
    JsonObject parameter =
        JsonObject.of("name", name).with("in", "query").with("description", description);
    return dialect == Dialect.V2
        ? parameter.with("type", type)
        : parameter.with("schema", JsonObject.of("type", type));
  }

  JsonObject inPath(Dialect dialect) {
    return inQuery(dialect).with("in", "path").with("required", true);
  }
}
