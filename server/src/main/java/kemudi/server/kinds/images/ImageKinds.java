package kemudi.server.kinds.images;

import java.util.List;
import kemudi.model.client.Client;
import kemudi.model.image.Repositories;
import kemudi.server.auth.Authorizer;
import kemudi.server.context.ServerContext;
import kemudi.server.images.Tagger;
import kemudi.server.rules.KindRules;

/// The kinds of `image.openshift.io`.
public final class ImageKinds {
  private ImageKinds() {}

  public static List<KindRules<?>> all(
      ServerContext context, Repositories repositories, Authorizer authorizer) {
    Client client = context.client();
    TagChecks checks = new TagChecks(authorizer);
    Tagger tagger = new Tagger(client, repositories, context.timers());
    Described described = new Described(repositories);
    return List.of(
        new ImageStreamRules(checks),
        new StreamTagRules(client, tagger, checks, described),
        new StreamImageRules(client, described),
        new ImportRules(client, repositories, tagger));
  }
}
