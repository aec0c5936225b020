package kemudi.server;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.batch.CronJob;
import kemudi.model.image.Repositories;
import kemudi.model.lifecycle.Component;
import kemudi.server.auth.Authorizer;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.deploymentconfigs.DeploymentConfigController;
import kemudi.server.controllers.images.AnnotationTriggers;
import kemudi.server.controllers.images.SharedNamespace;
import kemudi.server.controllers.images.StreamFollower;
import kemudi.server.controllers.images.TagImporter;
import kemudi.server.http.Route;
import kemudi.server.kinds.deploymentconfigs.DeploymentConfigRules;
import kemudi.server.kinds.images.ImageKinds;
import kemudi.server.kinds.projects.ProjectRequestRules;
import kemudi.server.kinds.projects.ProjectRules;
import kemudi.server.kinds.projects.Questions;
import kemudi.server.kinds.projects.UserRules;
import kemudi.server.kinds.templates.ProcessingRules;
import kemudi.server.kinds.templates.TemplateRules;
import kemudi.server.rules.KindRules;
import kemudi.server.streams.Streams;

/// The kinds and controllers of images, projects, templates and DeploymentConfigs.
record OpenShiftParts(Repositories repositories, Authorizer authorizer) {
  List<KindRules<?>> kinds(ServerContext context, Streams streams) {
    List<KindRules<?>> kinds = new ArrayList<>(ImageKinds.all(context, repositories, authorizer));
    kinds.addAll(
        List.of(
            new ProjectRules(context.client(), authorizer),
            new ProjectRequestRules(context.client(), authorizer),
            new UserRules(),
            new TemplateRules(),
            new ProcessingRules(),
            new DeploymentConfigRules(context.client(), streams.podLogs())));
    return kinds;
  }

  Route questions() {
    return new Questions(authorizer);
  }

  List<Component> controllers(ServerContext context) {
    Repositories fenced = repositories.writingThrough(context.client());
    return List.of(
        new StreamFollower(context, fenced),
        new TagImporter(context, fenced),
        new SharedNamespace(context),
        new AnnotationTriggers<>(context, Deployment.TYPE),
        new AnnotationTriggers<>(context, StatefulSet.TYPE),
        new AnnotationTriggers<>(context, DaemonSet.TYPE),
        new AnnotationTriggers<>(context, CronJob.TYPE),
        new DeploymentConfigController(context));
  }
}
