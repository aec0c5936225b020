import { json } from "./http.js";

/**
 * Why the user may not do something, or "" if they may. This only spares them a refusal: the server
 * decides again when they act, so a review that fails is no obstacle.
 * @param {string} verb
 * @param {{kind: {group: string, resource: string}, namespace?: string, name?: string}} subject
 * @param {string} [subresource]
 */
export async function obstacleTo(verb, { kind, namespace, name }, subresource) {
  const { group, resource } = kind;
  /** @type {{status: {allowed: boolean}} | undefined} */
  const review = await json("/k8s/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", {
    body: {
      apiVersion: "authorization.k8s.io/v1",
      kind: "SelfSubjectAccessReview",
      spec: { resourceAttributes: { verb, group, resource, subresource, namespace, name } },
    },
  }).catch(() => undefined);
  if (review?.status.allowed ?? true) return "";
  const what = subresource ? `${resource}/${subresource}` : resource;
  return `You may not ${verb} ${what}${namespace ? ` in ${namespace}` : ""}.`;
}
