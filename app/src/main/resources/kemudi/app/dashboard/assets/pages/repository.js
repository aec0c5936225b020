// One repository's images, and the layers of the one that is chosen.

import { ApiError, json, send } from "../api/http.js";
import { go, objectAt, pageAt, query, revisit } from "../shell/address.js";
import { button, choice } from "../ui/controls.js";
import { ask } from "../ui/dialog.js";
import { el } from "../ui/dom.js";
import { ago, bytes, count, shortDigest } from "../ui/format.js";
import { card, chips, facts, heading, lines, link, muted, section, table } from "../ui/layout.js";
import { command, failure, notice } from "../ui/states.js";
import { toast } from "../ui/toast.js";

const MOST_PODS = 5;

/**
 * @param {Repository} repository
 * @param {RegistryImage} image
 */
function remove({ name, images }, { digest, tags, pods }) {
  const title = tags.length > 0 ? `${name}:${tags.join(", ")}` : `${name}@${shortDigest(digest)}`;
  const inUse = `It is run by ${count(pods.length, "pod")}. A node that lacks the image could no longer start one.`;
  ask({
    title: `Delete ${title}?`,
    body: [
      el("p", {}, "The image and all its tags will be deleted. This cannot be undone."),
      pods.length > 0 && notice("underway", inUse),
    ],
    verb: "Delete",
    danger: true,
    async act() {
      await send("/registry/image", {
        method: "DELETE",
        query: { repository: name, reference: digest },
      });
      toast(`Deleted ${title}.`);
      if (images.length > 1) revisit({ image: "", platform: "" });
      else go(pageAt(["registry"]));
    },
  });
}

/**
 * @param {Repository} repository
 * @param {RegistryImage} image
 * @param {boolean} chosen
 */
function row(repository, image, chosen) {
  const { digest, tags, size, created, pods } = image;
  const href = pageAt(["registry", ...repository.name.split("/")], { image: digest });
  const obstacle = repository.deletable ? "" : `You may not delete images of ${repository.name}.`;
  const users = pods
    .slice(0, MOST_PODS)
    .map(({ namespace, name }) => link(objectAt("pods", namespace, name), name));
  return [
    el(
      "strong",
      {},
      el("a", { href, "aria-current": chosen && "true" }, tags.join(", ") || "No tag"),
    ),
    el("code", { class: "muted" }, shortDigest(digest)),
    bytes(size),
    ago(created) || muted("Not recorded"),
    lines(
      users,
      pods.length > MOST_PODS && muted(`and ${pods.length - MOST_PODS} more`),
      pods.length === 0 && muted("No pod"),
    ),
    button("Delete", () => remove(repository, image), { look: "danger", obstacle }),
  ];
}

/**
 * @param {string} repository
 * @param {RegistryImage} image
 * @param {AbortSignal} signal
 */
async function contents(repository, image, signal) {
  const asked = { repository, reference: image.digest, platform: query("platform") };
  /** @type {ImageContents} */
  const {
    layers,
    config = {},
    platform,
    platforms,
  } = await json("/registry/image", { query: asked, signal });
  const words = [...(config.Entrypoint ?? []), ...(config.Cmd ?? [])].join(" ");
  const about = facts([
    [
      "Platform",
      platforms.length > 1
        ? choice("", platforms, platform, (other) => revisit({ platform: other }))
        : platform,
    ],
    ["Command", words && el("code", {}, words)],
    ["Ports", chips(Object.keys(config.ExposedPorts ?? {}))],
    ["User", config.User],
    ["Folder", config.WorkingDir],
    ["Digest", el("code", {}, image.digest)],
  ]);
  const rows = layers.map((layer) => [
    el("code", { class: "muted" }, shortDigest(layer.digest)),
    bytes(layer.size),
    layer.command ? el("code", {}, layer.command) : muted("Not recorded"),
  ]);
  return [
    section(
      `Image ${image.tags[0] ?? shortDigest(image.digest)}`,
      card(el("div", { class: "stack" }, command(image.name), about)),
    ),
    section("Layers", table(["Layer", "Size", "Made by"], rows)),
  ];
}

/** @param {Visit} visit */
export async function page({ parts, signal }) {
  const name = parts.join("/");
  /** @type {Repository[]} */
  const all = await json("/registry", { signal });
  const repository = all.find((each) => each.name === name);
  if (!repository?.images.length)
    throw new ApiError(404, `The registry has no images of ${name} that you may see.`);
  const { images } = repository;
  const chosen = images.find(({ digest }) => digest === query("image")) ?? images[0];
  const rows = images.map((image) => row(repository, image, image === chosen));
  return [
    heading(name, { above: [link(pageAt(["registry"]), "Registry")] }),
    table(["Tags", "Digest", "Size", "Made", "Run by", ""], rows),
    await contents(name, chosen, signal).catch(failure),
  ];
}
